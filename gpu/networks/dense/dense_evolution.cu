#include "gpu/networks/dense/dense_evolution.h"

#include "gpu/core/gather.h"
#include "gpu/core/launch.h"
#include "gpu/core/random.h"

namespace evoscope::inline EVO_BACKEND {
namespace {

constexpr int observedEpisodes = 32;

ScaledWeights<Host> blankWeights(const DenseOptions& options)
{
    const int scaled = options.normalises ? options.shape.widths[0] : 0;
    return {std::vector<float>(options.shape.weightCount()), std::vector<float>(scaled), std::vector<float>(scaled, 1)};
}

/// Weights shrink with a layer's inputs, so that no neuron starts saturated. Biases start at zero.
EVO_DEVICE void drawWeight(int index, const DenseShape& shape, Span<float> weights, float spread, u64 seed,
                           i64 generation)
{
    const int layer = firstWhere(shape.layers, [&](int candidate) { return shape.firstWeight(candidate + 1) > index; });
    const bool isBias = index >= shape.firstWeight(layer + 1) - shape.widths[layer + 1];
    weights[index] =
        isBias ? 0
               : spread * Random(seed, generation, index, Purpose::Birth).normal() / sqrtf(float(shape.fanIn(layer)));
}

EVO_DEVICE void chooseContender(int index, const DenseNetworks& networks, const int* fittest, Span<float> centre,
                                Span<float> contender)
{
    contender[index] = fittest ? networks.weight(*fittest, index) : centre[index];
}

EVO_DEVICE void learnScaling(const Block& team, const DenseState<View>& state, Span<float> episodes)
{
    if (episodes.size == 0)
        return;
    const int columns = int(state.observed.size);
    for (const int column : team.share(columns)) {
        for (i64 cell = column; cell < episodes.size; cell += columns)
            state.observed[column] += isFinite(episodes[cell]) ? episodes[cell] : 0;
    }
    team.sync();
    for (const int input : team.share(int(state.centre.inputMeans.size))) {
        const double steps = greater(state.observed[0], 1.0);
        const double mean = state.observed[1 + 2 * input] / steps;
        const double variance = state.observed[2 + 2 * input] / steps - mean * mean;
        state.centre.inputMeans[input] = float(mean);
        state.centre.inputScales[input] = variance > 1e-5 * mean * mean + 1e-20 ? float(1 / sqrt(variance)) : 1;
    }
}

EVO_DEVICE void keepPlayed(const Block& team, const DenseNetworks& networks, const PlayedNetworks<View>& played)
{
    copyTogether(team, networks.inputMeans, played.networks.inputMeans.data);
    copyTogether(team, networks.inputScales, played.networks.inputScales.data);
    if (team.leads()) {
        played.sigma[0] = networks.sigma;
        played.noiseKey[0] = networks.noiseKey;
    }
}

EVO_DEVICE void gatherSampledWeight(i64 cell, Span<Sampled> sample, Span<float> rows, Span<float> gathered)
{
    const i64 width = gathered.size / sample.size;
    gathered[cell] = rows[sample[cell / width].index * width + cell % width];
}

EVO_DEVICE void concludeDense(const Block& team, int, const DenseState<View>& state, const DenseNetworks& networks,
                              const PlayedNetworks<View>& played, Span<float> contender, Span<float> observed,
                              const Scores<View>& scores, Effort effort, const GenerationContext& context,
                              const StepSize* stepSize, RestartOptions restarts)
{
    if (updateChampion(team, scores, context)) {
        copyTogether(team, contender, state.champion.weights.data);
        copyTogether(team, state.centre.inputMeans, state.champion.inputMeans.data);
        copyTogether(team, state.centre.inputScales, state.champion.inputScales.data);
    }
    keepPlayed(team, networks, played);
    learnScaling(team, state, observed);

    const int population = int(scores.fitness.size);
    const double mean = meanOfFinite(team, scores.fitness);
    Statistics statistics = summarise(team, scores, effort, context);
    if (!team.leads())
        return;
    statistics.mean = mean;
    statistics.diversity = stepSize ? stepSize->last : networks.sigma;
    const PopulationStatus status = populationStatus(scores, context, restarts);
    const bool isSpent = status == PopulationStatus::Evolving && stepSize && stepSize->isSpent != 0;
    context.record(statistics, population, isSpent ? PopulationStatus::Restarting : status);
}

}

double DenseEvolution::bytesNeeded(const DenseOptions& options)
{
    return Evaluation::bytesNeeded(options.evaluation) + 36.0 * options.shape.weightCount();
}

DenseEvolution::DenseEvolution(const Task& task, const DenseOptions& options, int rows, std::unique_ptr<Stream> stream)
    : Evolution(std::move(stream), true), m_options(options), m_isBody(task.body != nullptr),
      m_warmStart(task.warmStart), m_evaluation(task, options.evaluation, queue(), options.shape),
      m_contender(queue(), options.shape.weightCount())
{
    const int columns = options.normalises ? 1 + 2 * task.inputCount() : 0;
    DenseState<Host> state{blankWeights(options), blankWeights(options), std::vector<double>(columns)};
    if (!m_warmStart.isEmpty()) {
        if (m_warmStart.layers != layersOf(options.shape) ||
            m_warmStart.weights.size() != state.centre.weights.size() ||
            m_warmStart.inputMeans.size() != state.centre.inputMeans.size())
            throw InputError("The warm start must be a dense network with the same hidden, recurrent and normalise.");
        state.centre = {m_warmStart.weights, m_warmStart.inputMeans, m_warmStart.inputScales};
    }
    m_state = upload(state, queue());
    const auto scaled = std::ssize(state.centre.inputMeans);
    m_played = {
        {{queue(), i64(rows) * weightCount()}, {queue(), scaled}, {queue(), scaled}}, {queue(), 1}, {queue(), 1}};
    m_oddCentre = upload(state.centre.weights, queue());
    // A warm start keeps its scaling, which its weights are fitted to.
    m_observed = {queue(), m_warmStart.isEmpty()
                               ? std::min(observedEpisodes, options.evaluation.common.population) * i64(columns)
                               : 0};
}

void DenseEvolution::initialiseCentre(i64 generation)
{
    if (generation > 1 || m_warmStart.isEmpty())
        forEach<drawWeight>(queue(), weightCount(), m_options.shape, centre(generation), m_options.initialSpread,
                            u64(m_options.evaluation.common.seed), generation);
}

DenseNetworks DenseEvolution::networksOf(Span<float> weights, float sigma, u64 noiseKey) const
{
    return {m_options.shape,
            m_options.shape.weightCount(),
            weights,
            sigma,
            noiseKey,
            view(m_state.centre.inputMeans),
            view(m_state.centre.inputScales)};
}

void DenseEvolution::play(DenseNetworks networks, const GenerationContext& context)
{
    networks.observed = observedIn(context.generation);
    if (m_isBody) {
        forEach<chooseContender>(queue(), weightCount(), networks, static_cast<int*>(nullptr),
                                 centre(context.generation), view(m_contender));
        m_evaluation.trainAndTest(networks, networksOf(view(m_contender)), context);
        return;
    }
    m_evaluation.train(networks, context);
    const bool testsCentre = m_options.evaluation.keeps == Keeps::Champion && context.generation % 2 == 1 &&
                             (context.generation == 1 || !m_options.evaluation.hasFixedEpisodes);
    forEach<chooseContender>(queue(), weightCount(), networks,
                             testsCentre ? nullptr : scores(context.generation).ranking.data,
                             centre(context.generation), view(m_contender));
    m_evaluation.test(networksOf(view(m_contender)), nullptr, context);
}

void DenseEvolution::conclude(const DenseNetworks& networks, const GenerationContext& context, RestartOptions restarts,
                              const StepSize* stepSize)
{
    forEach<copyCell<float>>(queue(), m_played.networks.weights.size(), networks.weights,
                             view(m_played.networks.weights));
    forEachBlock<concludeDense>(queue(), {}, view(m_state), networks, view(m_played), view(m_contender),
                                observedIn(context.generation), scores(context.generation), m_evaluation.effort(),
                                context, stepSize, restarts);
}

NetworkSnapshot DenseEvolution::championDetails()
{
    const auto [centre, champion, observed] = download(m_state, queue());
    return {.network = {.layers = layersOf(m_options.shape),
                        .isRecurrent = m_options.isRecurrent,
                        .weights = champion.weights,
                        .inputMeans = champion.inputMeans,
                        .inputScales = champion.inputScales},
            .dense = {.inputMeans = centre.inputMeans, .inputScales = centre.inputScales}};
}

void DenseEvolution::fillSnapshot(Snapshot& snapshot, int mostMembers)
{
    if (snapshot.generation == 0)
        return;
    NetworkSnapshot details = championDetails();
    snapshot.histogram = m_evaluation.histogram(snapshot.generation);
    if (snapshot.generation > m_unrecorded) {
        constexpr int mostWeights = 60'000;
        const bool hasRows = m_played.networks.weights.size() > weightCount();
        const DeviceArray<Sampled> sample = m_evaluation.sample(
            snapshot.generation,
            hasRows ? std::min(mostMembers, std::max(mostWeights / weightCount(), 2)) : mostMembers);
        const DeviceArray<float> rows(queue(), hasRows ? sample.size() * weightCount() : 0);
        PlayedNetworks<View> shown = view(m_played);
        forEach<gatherSampledWeight>(queue(), rows.size(), view(sample), shown.networks.weights, view(rows));
        if (hasRows)
            shown.networks.weights = view(rows);
        const PlayedNetworks<Host> played = download(shown, queue());
        details.dense = {played.networks.weights,    played.sigma[0],
                         played.noiseKey[0],         {},
                         played.networks.inputMeans, played.networks.inputScales};
        for (const Sampled& sampled : download(sample, queue())) {
            snapshot.members.push_back(sampled.member);
            details.dense.numbers.push_back(sampled.index);
        }
    }
    snapshot.details = std::move(details);
}

void DenseEvolution::save(Archive& archive)
{
    DenseState<View> state = view(m_state);
    state.centre.weights = centre(progress().generation);
    store(archive, "dense", download(state, queue()));
    if (progress().generation > m_unrecorded)
        store(archive, "played", download(m_played, queue()));
    m_evaluation.save(archive, progress().generation);
}

void DenseEvolution::load(const Archive& archive)
{
    m_state = uploadLike(m_state, archive, "dense", queue());
    m_oddCentre = uploadLike(m_oddCentre, archive, "dense.centre.weights", queue());
    m_evaluation.load(archive);
    m_unrecorded = archive.contains("played.sigma") ? 0 : progress().generation;
    if (archive.contains("played.sigma"))
        m_played = uploadLike(m_played, archive, "played", queue());
}

}
