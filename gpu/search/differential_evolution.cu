#include "gpu/search/differential_evolution.h"

#include "gpu/core/launch.h"
#include "gpu/core/random.h"

namespace evoscope::inline EVO_BACKEND {
namespace {

/// In [0, 1). Any lane can compute it for any coordinate.
EVO_DEVICE double uniformAt(u64 key, int coordinate)
{
    return uniformFrom(scramble(key + u64(coordinate) * 0x9e3779b97f4a7c15UL));
}

struct Variation {
    Span<double> members;
    Span<int> ranking;
    Span<DifferentialRates> rates;
    Span<double> trials;
    Span<DifferentialRates> trialRates;
    DifferentialOptions options;
    u64 seed;
    i64 generation;
};

EVO_DEVICE void spreadVector(const Warp& team, int index, const Variation& variation)
{
    const Span<double> trial = variation.trials.row(index, variation.trials.size / variation.rates.size);
    const u64 key = Random(variation.seed, variation.generation, index, Purpose::Birth).wideBits();
    for (const int coordinate : team.share(int(trial.size)))
        trial[coordinate] = uniformAt(key, coordinate);
    if (team.leads())
        variation.trialRates[index] = {variation.options.weight, variation.options.crossoverRate};
}

EVO_DEVICE DifferentialRates ratesOfTrial(DifferentialRates inherited, const DifferentialOptions& options,
                                          Random& random)
{
    constexpr float renewal = 0.1f;
    if (!options.adapts)
        return {options.weight, options.crossoverRate};
    const float weight = random.chance(renewal) ? 0.1f + 0.9f * random.uniform() : inherited.weight;
    return {weight, random.chance(renewal) ? random.uniform() : inherited.crossoverRate};
}

EVO_DEVICE void varyVector(const Warp& team, int index, const Variation& variation)
{
    const int population = int(variation.rates.size);
    const int dimensions = int(variation.members.size / population);
    Random random(variation.seed, variation.generation, index, Purpose::Breeding);
    const auto another = [&](int first, int second) {
        int drawn = index;
        while (drawn == index || drawn == first || drawn == second)
            drawn = random.below(population);
        return drawn;
    };
    const int plus = another(index, index);
    const int minus = another(plus, plus);
    const bool isGreedy = variation.options.mutation == DifferentialOptions::Mutation::Greedy;
    const int base = isGreedy ? variation.ranking[random.below(greater(population / 10, 2))] : another(plus, minus);
    const DifferentialRates rates = ratesOfTrial(variation.rates[index], variation.options, random);
    const int certain = random.below(dimensions);
    const u64 key = random.wideBits();

    for (const int coordinate : team.share(dimensions)) {
        const auto of = [&](int member) { return variation.members[i64(member) * dimensions + coordinate]; };
        const double parent = of(index);
        double value = parent;
        if (coordinate == certain || uniformAt(key, coordinate) < rates.crossoverRate) {
            value = (isGreedy ? parent + rates.weight * (of(base) - parent) : of(base)) +
                    rates.weight * (of(plus) - of(minus));
            value = value < 0 ? parent / 2 : value > 1 ? (parent + 1) / 2 : value; // Half the way to the bound.
        }
        variation.trials[i64(index) * dimensions + coordinate] = value;
    }
    if (team.leads())
        variation.trialRates[index] = rates;
}

EVO_DEVICE void keepWinner(const Warp& team, int index, const CostedVectors& members, const CostedVectors& trials,
                           Span<DifferentialRates> rates, Span<DifferentialRates> trialRates, bool isNew)
{
    const bool wins = isNew || trials.costs[index] <= members.costs[index];
    team.sync();
    if (!wins)
        return;
    const i64 dimensions = members.coordinates.size / rates.size;
    copyTogether(team, trials.coordinates.row(index, dimensions), members.coordinates.row(index, dimensions).data);
    if (team.leads()) {
        members.costs[index] = trials.costs[index];
        rates[index] = trialRates[index];
    }
}

}

DifferentialEvolution::DifferentialEvolution(Stream& stream, int population, u64 seed)
    : m_stream(stream), m_seed(seed), m_rates(stream, population), m_trialRates(stream, population)
{
}

void DifferentialEvolution::askAnew(i64 generation, Span<double> trials, const DifferentialOptions& options)
{
    forEachWarp<spreadVector>(
        m_stream, {m_rates.size()},
        Variation{{}, {}, view(m_rates), trials, view(m_trialRates), options, m_seed, generation});
}

void DifferentialEvolution::ask(i64 generation, Span<double> members, Span<int> ranking, Span<double> trials,
                                const DifferentialOptions& options)
{
    forEachWarp<varyVector>(
        m_stream, {m_rates.size()},
        Variation{members, ranking, view(m_rates), trials, view(m_trialRates), options, m_seed, generation});
}

void DifferentialEvolution::tell(CostedVectors members, CostedVectors trials, bool isNew)
{
    forEachWarp<keepWinner>(m_stream, {m_rates.size()}, members, trials, view(m_rates), view(m_trialRates), isNew);
}

void DifferentialEvolution::save(Archive& archive) const
{
    store(archive, "rates", download(m_rates, m_stream));
}

void DifferentialEvolution::load(const Archive& archive)
{
    m_rates = uploadLike(m_rates, archive, "rates", m_stream);
}

}
