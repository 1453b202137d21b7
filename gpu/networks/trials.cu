#include "gpu/networks/trials.h"

#include "gpu/core/histogram.h"
#include "gpu/core/random.h"

namespace evoscope::inline EVO_BACKEND {
namespace {

/// Ascending keys are descending fitness.
EVO_DEVICE u32 sortKey(float fitness)
{
    if (!isFinite(fitness))
        return ~0U;
    const auto bits = bitCast<u32>(fitness + 0.0f);
    return bits >> 31 ? bits : ~bits & 0x7fffffff;
}

EVO_DEVICE void recallReturn(int episode, Span<float> returns, const int* contender, Span<float> recalled)
{
    recalled[episode] = returns.row(*contender, recalled.size)[episode];
}

EVO_DEVICE void averageReturns(int index, Span<float> returns, const Scores<View>& scores, Span<u32> keys)
{
    const i64 episodes = returns.size / keys.size;
    float sum = 0;
    for (const float value : returns.row(index, episodes))
        sum += value;
    scores.fitness[index] = episodes == 1 ? sum : float(double(sum) / double(episodes));
    scores.ranking[index] = index;
    keys[index] = sortKey(scores.fitness[index]);
}

}

double Trials::bytesNeeded(const TrialOptions& options)
{
    return options.common.population * (4.0 * options.episodes + 48);
}

Trials::Trials(const Task& task, const TrialOptions& options, Stream& stream)
    : m_stream(stream), m_evaluator(task.makeEvaluator(stream)), m_seed(options.common.seed),
      m_testKey(drawOnHost(m_seed, 0, 0, Purpose::Testing)),
      m_testsRepeatTraining(task.hasFixedEpisodes && task.testEpisodes == options.episodes),
      m_returns(stream, i64(options.common.population) * options.episodes), m_testReturns(stream, task.testEpisodes),
      m_keys(stream, options.common.population),
      m_scores{{stream, m_keys.size()}, {stream, m_keys.size()}, {stream, 1}, {stream, task.data ? 2 : 0}}
{
}

Episodes Trials::trainingEpisodes(i64 generation) const
{
    const u64 key = drawOnHost(m_seed, generation, 0, Purpose::Training);
    return {key, int(m_returns.size() / m_keys.size()), false, nullptr, view(m_returns)};
}

void Trials::rank()
{
    forEach<averageReturns>(m_stream, m_keys.size(), view(m_returns), scores(), view(m_keys));
    sortByKeyAsync(m_stream, view(m_keys), scores().ranking);
}

void Trials::recallReturns(const int* contender)
{
    forEach<recallReturn>(m_stream, m_testReturns.size(), view(m_returns), contender, view(m_testReturns));
}

Histogram Trials::histogram()
{
    return histogramOf(m_stream, int(m_keys.size()), scores());
}

void Trials::save(Archive& archive)
{
    store(archive, "scores", download(m_scores, m_stream));
}

void Trials::load(const Archive& archive)
{
    const auto stored = loaded<Scores<Host>>(archive, "scores");
    const auto isMember = [&](int index) { return index >= 0 && index < m_keys.size(); };
    requireSound(i64(stored.fitness.size()) == m_keys.size() && stored.ranking.size() == stored.fitness.size() &&
                     std::all_of(stored.ranking.begin(), stored.ranking.end(), isMember) &&
                     stored.records.size() == 1 && i64(stored.qualities.size()) == m_scores.qualities.size(),
                 "scores");
    m_scores = upload(stored, m_stream);
}

}
