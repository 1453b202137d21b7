#include "gpu/core/algorithm.h"
#include "gpu/core/launch.h"
#include "gpu/core/primitives.h"
#include "gpu/core/selection.h"
#include "gpu/tours/path_operators.h"
#include "gpu/tours/tour_evolution.h"

namespace evoscope::inline EVO_BACKEND {
namespace {

constexpr int gaNeighbours = 16;

enum class Crossover { Order, PartiallyMapped };

struct GaOptions {
    CommonOptions common{.population = 256};
    bool localSearch = true;
    Selection selection = Selection::Tournament;
    int tournament = 2;
    Scaling scaling = Scaling::Sigma;
    int elitism = 2;
    int patience = 500;
    Crossover crossover = Crossover::Order;
    float crossoverRate = 0.9f;
    float inversionRate = 0.2f;
    float swapRate = 0.05f;
    float insertionRate = 0.2f;

    explicit GaOptions(const TourProblem&) {}

    void declare(Declarations& declare)
    {
        common.declare(declare);
        declare.flag("local_search", localSearch, "Improve every child by 2-opt and Or-opt.");
        declare.group("Selection", Change::Live);
        declare.choice("selection", selection, {"tournament", "roulette"},
                       "Parents win tournaments, or are drawn in proportion to their scaled scores.");
        declare.integer("tournament", tournament, 1, 100, "How many tours enter each tournament.");
        declare.choice("scaling", scaling, {"rank", "linear", "sigma", "none"},
                       "The roulette's shares: by rank, by the lead over the worst, by the lead over two standard "
                       "deviations behind the mean, or by the score itself.");
        declare.integer("elitism", elitism, 0, 1'000'000,
                        "How many of the best tours survive unchanged; all but one at most.");
        declare.integer("patience", patience, 1, 1'000'000'000, "Generations without a record until convergence.");
        declare.group("Variation", Change::Live);
        declare.choice("crossover", crossover, {"order", "pmx"}, "Order crossover, or partially mapped crossover.");
        declare.real("crossover_rate", crossoverRate, 0, 1, "The chance that a child has two parents.");
        declare.real("inversion_rate", inversionRate, 0, 1, "The chance that a stretch of a child is reversed.");
        declare.real("swap_rate", swapRate, 0, 1, "The chance that two of a child's cities change places.");
        declare.real("insertion_rate", insertionRate, 0, 1,
                     "The chance that a few of a child's cities move elsewhere.");
    }
};

struct Parentage {
    int first;
    int isCrossed;
};

struct Nursery {
    GaOptions options;
    CostModel<View> model;
    Tours<View> parents;
    Tours<View> children;
    Span<int> ranking;
    Span<i64> wheel;
    Agenda<View> agenda;
    Span<Parentage> parentage; ///< Of each child.
    BirthRecords births;
};

EVO_DEVICE void mutate(const Warp& team, const GaOptions& options, const Tour& tour, Random& random)
{
    if (random.chance(options.inversionRate))
        invert(team, tour, randomStretch(tour.size, random));
    if (random.chance(options.swapRate))
        swapEnds(team, tour, randomStretch(tour.size, random));
    if (random.chance(options.insertionRate)) {
        const Stretch stretch = randomStretch(tour.size, random);
        insertBehind(team, tour, stretch, 1 + random.below(lesser(stretch.length, 30)));
    }
}

EVO_DEVICE void breedTour(const Warp& team, int index, const Nursery& nursery, i64 generation)
{
    const GaOptions& options = nursery.options;
    const int population = options.common.population;
    Random random(options.common.seed, generation, index, Purpose::Breeding);
    const auto chooseRank = [&] {
        return options.selection == Selection::Roulette ? spinRoulette(nursery.wheel, random)
                                                        : holdTournament(population, options.tournament, random);
    };

    const bool isElite = index < lesser(options.elitism, population - 1);
    const int first = nursery.ranking[isElite ? index : chooseRank()];
    const Tour a = nursery.parents[first];
    const bool isCrossed = !isElite && random.chance(options.crossoverRate);
    const Tour b = isCrossed ? nursery.parents[nursery.ranking[chooseRank()]] : a;
    const Tour child = nursery.children[index];
    if (team.leads())
        nursery.parentage[index] = {first, isCrossed};
    if (isCrossed && options.crossover == Crossover::Order)
        orderCrossover(team, a, b, randomStretch(a.size, random), child);
    else
        mappedCrossover(team, a, b, isCrossed ? randomStretch(a.size, random) : Stretch{0, a.size}, child);

    if (!isElite) {
        mutate(team, options, child, random);
        honourTies(team, nursery.model, child, nursery.agenda.rings.row(index, child.size).data);
    }
    if (options.localSearch) {
        const auto isNew = [&](int from, int to) { return !a.joins(from, to) && !b.joins(from, to); };
        startAgenda(team, nursery.agenda, index, child, [&](int node) {
            return isNew(node, child.beside(node, 1)) || isNew(node, child.beside(node, -1));
        });
    }
}

/// After the local search, whose changes count too.
EVO_DEVICE void recordGaBirth(const Warp& team, int index, const Nursery& nursery, i64 generation)
{
    const Parentage parentage = nursery.parentage[index];
    const Tour parent = nursery.parents[parentage.first];
    const Tour child = nursery.children[index];
    int exchanged = 0;
    for (const int i : team.share(child.size))
        exchanged += !parent.joins(child.order[i], child.at(i + 1));
    Changes changes;
    changes.counts[TourCrossover] = parentage.isCrossed;
    changes.counts[EdgeExchange] = team.sum(exchanged);
    if (!team.leads())
        return;
    if (changes.counts[EdgeExchange] == 0)
        nursery.births.carryOver(generation, index, parentage.first);
    else
        nursery.births.bear(generation, index, parentage.first,
                            nursery.model.score(nursery.parents.costs[parentage.first]), changes);
}

EVO_DEVICE void replace(const Warp& team, int index, const Nursery& nursery)
{
    const Tour child = nursery.children[index];
    const Tour parent = nursery.parents[index];
    copyTogether(team, Span<int>{child.order, child.size}, parent.order);
    copyTogether(team, Span<int>{child.position, child.size}, parent.position);
}

EVO_DEVICE void concludeGa(const Block& team, int, const Nursery& nursery, const Standings<View>& standings,
                           const GenerationContext& context)
{
    const Statistics statistics =
        summariseTours(team, nursery.model, nursery.parents, standings, nursery.births, context);
    if (team.leads())
        context.record(statistics, nursery.options.common.population,
                       context.stalledFor() >= nursery.options.patience ? PopulationStatus::Converged
                                                                        : PopulationStatus::Evolving);
}

class Ga final : public TourEvolution {
public:
    static double bytesNeeded(const Problem& problem, const GaOptions& options)
    {
        const int population = options.common.population;
        return TourEvolution::bytesNeeded(problem.as<TourProblem>(), population, gaNeighbours) +
               8.0 * population * (nodeCount(problem.as<TourProblem>()) + 2);
    }

    static double checkpointBytes(const Problem& problem, const GaOptions& options)
    {
        return TourEvolution::checkpointBytes(problem.as<TourProblem>(), options.common.population);
    }

    Ga(const Problem& problem, const GaOptions& options, std::unique_ptr<Stream> stream)
        : TourEvolution(problem.share<TourProblem>(), options.common, gaNeighbours, FirstTours::Random,
                        std::move(stream)),
          m_options(options), m_children(makeTours(queue(), options.common.population, model().nodes)),
          m_wheel(queue(), options.common.population), m_parentage(queue(), options.common.population)
    {
    }

private:
    void adopt(const Settings& settings) override
    {
        m_options = withLiveSettings(m_options, settings);
        m_hasChildren = false;
    }
    bool step(const GenerationContext& context) override
    {
        if (!(context.isFirst ? initialise(context.generation, reach()) : raiseChildren(context.generation)))
            return false;
        rankTours();
        forEachBlock<concludeGa>(queue(), {}, nursery(), standings(), context);
        return true;
    }

    bool raiseChildren(i64 generation)
    {
        const Grid each{m_options.common.population};
        if (!m_hasChildren) {
            if (m_options.selection == Selection::Roulette) {
                forEachBlock<scaleCosts>(queue(), {}, standings().costs, m_options.scaling, view(m_wheel));
                inclusiveScanAsync(queue(), view(m_wheel));
            }
            forEachWarp<breedTour>(queue(), each, nursery(), generation);
        }
        m_hasChildren = !search().improve(model(), view(m_children), reach());
        if (m_hasChildren)
            return false;
        forEachWarp<recordGaBirth>(queue(), {births().population()}, nursery(), generation);
        forEachWarp<replace>(queue(), each, nursery());
        measureTours();
        return true;
    }

    Reach reach() const { return {m_options.localSearch ? gaNeighbours : 0, model().isSplit() ? 6 : 3}; }

    Nursery nursery()
    {
        return {m_options,     model(),           tours(),           view(m_children), standings().ranking,
                view(m_wheel), search().agenda(), view(m_parentage), births()};
    }

    GaOptions m_options;
    Tours<Device> m_children;
    DeviceArray<i64> m_wheel;
    DeviceArray<Parentage> m_parentage;
    bool m_hasChildren = false; ///< Bred, and not yet through their local search.
};

}

Algorithm gaAlgorithm()
{
    return algorithmOf<Ga, GaOptions, TourProblem>(
        {.name = "ga",
         .summary = "The textbook genetic algorithm for paths, with optional local search",
         .changes = tourChanges(),
         .unchangedSince = "0.2.0"});
}

}
