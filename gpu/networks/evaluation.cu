#include "gpu/networks/evaluation.h"

#include "gpu/core/histogram.h"
#include "gpu/core/random.h"

namespace evoscope::inline EVO_BACKEND {
namespace {

EVO_DEVICE void recallReturn(int episode, Span<float> returns, const int* contender, Span<float> recalled)
{
    recalled[episode] = returns.row(*contender, recalled.size)[episode];
}

EVO_DEVICE void averageReturns(int index, Span<float> returns, const Scores<View>& scores, Span<u32> keys,
                               Span<EpisodeMark> marks, Span<i64> steps, Span<VarietyMeasures> measures)
{
    const i64 episodes = returns.size / keys.size;
    float sum = 0;
    for (const float value : returns.row(index, episodes))
        sum += value;
    scores.fitness[index] = episodes == 1 ? sum : float(double(sum) / double(episodes));
    for (const VarietyMeasures& measured : measures.row(index, measures.size / keys.size)) {
        if (measured.violation != 0)
            scores.fitness[index] = NAN; // So that it is no contender.
    }
    scores.ranking[index] = index;
    keys[index] = descendingKey(scores.fitness[index]);
    if (steps.size == 0)
        return;
    i64 played = 0;
    for (const EpisodeMark mark : marks.row(index, episodes))
        played += mark.steps;
    steps[index] = played;
}

EVO_DEVICE void averageMeasures(int network, Span<float> returns, Span<VarietyMeasures> measures, int episodes,
                                int fresh, Span<Evaluated> results)
{
    const int counted = episodes - fresh;
    const i64 first = i64(network) * episodes;
    const auto meanOf = [&](int from, int count, auto valueAt) {
        double sum = 0;
        for (int episode = from; episode < from + count; ++episode)
            sum += valueAt(first + episode);
        return float(sum / count);
    };
    const auto returnAt = [&](i64 index) { return returns[index]; };
    Evaluated result{meanOf(0, counted, returnAt), meanOf(counted, fresh, returnAt), {}};
    results[network] = result;
    if (measures.size == 0)
        return;
    for (int axis = 0; axis < VarietyMeasures::most; ++axis) {
        result.measures.descriptors[axis] = meanOf(0, counted, [&](i64 at) { return measures[at].descriptors[axis]; });
        result.measures.objectives[axis] = meanOf(0, counted, [&](i64 at) { return measures[at].objectives[axis]; });
    }
    result.measures.violation = meanOf(0, counted, [&](i64 at) { return measures[at].violation; });
    results[network] = result;
}

/// The fittest of a generation is its contender even if all are infeasible.
EVO_DEVICE void disqualifyInfeasible(int, const Scores<View>& scores)
{
    if (!isFinite(scores(0)))
        scores.records[0].latest = {NAN, 0};
}

EVO_DEVICE void sampleNetwork(int place, int count, const Scores<View>& scores, Span<Sampled> sample)
{
    const int rank = sampledRank(place, count, int(scores.ranking.size));
    sample[place] = {{scores(rank), rank}, scores.ranking[rank]};
}

/// By each network's first episode.
EVO_DEVICE void measureShareDone(const Block& team, int, Span<EpisodeMark> marks, int episodes, u32 attempt,
                                 int longestEpisode, double* share)
{
    const int population = int(marks.size / episodes);
    double done = 0;
    for (const int network : team.share(population)) {
        if (const EpisodeMark mark = marks[i64(network) * episodes]; mark.attempt == attempt)
            done += mark.isFinished ? 1 : double(mark.steps) / longestEpisode;
    }
    done = team.sum(done);
    if (team.leads())
        *share = done / population;
}

}

double Evaluation::bytesNeeded(const EvaluationOptions& options)
{
    return options.common.population * ((options.keeps == Keeps::Champion ? 12.0 : 48.0) * options.episodes + 64);
}

Evaluation::Evaluation(const Task& task, const EvaluationOptions& options, Stream& stream, const DenseShape& shape)
    : m_stream(stream),
      m_evaluator(options.keeps == Keeps::Elites && task.makeDescribingEvaluator ? task.makeDescribingEvaluator(stream)
                                                                                 : task.makeEvaluator(stream)),
      m_seed(options.common.seed), m_testKey(drawOnHost(m_seed, 0, 0, Purpose::Testing)),
      m_testsRepeatTraining(task.hasFixedEpisodes && task.testEpisodes == options.episodes),
      m_episodes(options.episodes), m_longestEpisode(task.steps),
      m_marks(stream, i64(options.common.population) * options.episodes), m_testMarks(stream, task.testEpisodes),
      m_steps(stream, task.steps > 1 ? options.common.population : 0), m_returns(stream, m_marks.size()),
      m_testReturns(stream, task.testEpisodes),
      m_measures(stream, options.keeps == Keeps::Champion || task.data ? 0 : m_marks.size()),
      m_keys(stream, options.common.population),
      m_scores{{stream, 2 * m_keys.size()}, {stream, 2 * m_keys.size()}, {stream, 1}, {stream, task.data ? 2 : 0}}
{
    m_evaluator->prepare(shape);
}

Scores<View> Evaluation::scores(i64 generation) const
{
    Scores<View> scores = view(m_scores);
    scores.fitness = scores.fitness.row(generation % 2, m_keys.size());
    scores.ranking = scores.ranking.row(generation % 2, m_keys.size());
    return scores;
}

Episodes Evaluation::trainingEpisodes(const GenerationContext& context) const
{
    const u64 key = drawOnHost(m_seed, context.generation, 0, Purpose::Training);
    return {key,           m_episodes,    false,   nullptr, view(m_returns), 0,
            context.slice, view(m_marks), nullptr, 0,       view(m_measures)};
}

Episodes Evaluation::testEpisodes(const int* contender, const GenerationContext& context) const
{
    return {m_testKey,     int(m_testReturns.size()), true, contender, view(m_testReturns), 0,
            context.slice, view(m_testMarks)};
}

void Evaluation::trainAndTest(const DenseNetworks& networks, const DenseNetworks& contender,
                              const GenerationContext& context)
{
    m_stream.inParallel([&] { m_evaluator->play(contender, testEpisodes(nullptr, context)); },
                        [&] { m_evaluator->play(networks, trainingEpisodes(context)); });
    rank(context.generation);
    judge(context.generation);
}

void Evaluation::judge(i64 generation)
{
    m_evaluator->judge(view(m_testReturns), &m_scores.records.data()->latest);
    m_evaluator->measure(view(m_testReturns), m_scores.qualities.data());
    forEach<disqualifyInfeasible>(m_stream, m_measures.size() > 0, scores(generation));
}

void Evaluation::rank(i64 generation)
{
    forEach<averageReturns>(m_stream, m_keys.size(), view(m_returns), scores(generation), view(m_keys), view(m_marks),
                            view(m_steps), view(m_measures));
    sortByKeyAsync(m_stream, view(m_keys), scores(generation).ranking);
}

void Evaluation::report(Span<Evaluated> results, int freshEpisodes)
{
    forEach<averageMeasures>(m_stream, results.size, view(m_returns), view(m_measures), m_episodes, freshEpisodes,
                             results);
}

double Evaluation::shareDone(u32 attempt)
{
    const DeviceArray<double> share(m_stream, 1);
    forEachBlock<measureShareDone>(m_stream, {}, view(m_marks), m_episodes, attempt, m_longestEpisode, share.data());
    return download(share, m_stream).front();
}

void Evaluation::recallReturns(const int* contender)
{
    forEach<recallReturn>(m_stream, m_testReturns.size(), view(m_returns), contender, view(m_testReturns));
}

Histogram Evaluation::histogram(i64 generation)
{
    return histogramOf(m_stream, int(m_keys.size()), scores(generation));
}

DeviceArray<Sampled> Evaluation::sample(i64 generation, int count, int spareRoom)
{
    count = int(std::min<i64>(count, m_keys.size()));
    DeviceArray<Sampled> sampled(m_stream, count + spareRoom);
    forEach<sampleNetwork>(m_stream, count, count, scores(generation), view(sampled));
    return sampled;
}

void Evaluation::save(Archive& archive, i64 generation)
{
    store(archive, "scores", download(scores(generation), m_stream));
}

void Evaluation::load(const Archive& archive)
{
    auto stored = loaded<Scores<Host>>(archive, "scores");
    const auto isMember = [&](int index) { return index >= 0 && index < m_keys.size(); };
    requireSound(i64(stored.fitness.size()) == m_keys.size() && stored.ranking.size() == stored.fitness.size() &&
                     std::all_of(stored.ranking.begin(), stored.ranking.end(), isMember) &&
                     stored.records.size() == 1 && i64(stored.qualities.size()) == m_scores.qualities.size(),
                 "scores");
    const auto repeat = [](auto& values) { // For both kinds of generation.
        values.resize(2 * values.size());
        std::copy_n(values.begin(), values.size() / 2, values.begin() + i64(values.size() / 2));
    };
    repeat(stored.fitness);
    repeat(stored.ranking);
    m_scores = upload(stored, m_stream);
}

}
