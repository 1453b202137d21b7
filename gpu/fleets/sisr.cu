// A population of plans under simulated annealing. In a generation, a plan may take the better routes of a mate, and
// then tries some thousands of moves. Annealing needs a horizon and a run may have none, so it cools again and again,
// each time for twice as long.

#include "gpu/core/algorithm.h"
#include "gpu/core/cpu/cpu_stream.h"
#include "gpu/core/histogram.h"
#include "gpu/fleets/annealing.h"
#include "gpu/fleets/audit.h"
#include "gpu/fleets/family.h"
#include "gpu/fleets/plan_breeding.h"
#include "gpu/fleets/sisr_options.h"

namespace evoscope::inline EVO_BACKEND {
namespace {

/// Where a generation lies in its cooling. The first generation only makes the plans.
struct Cooling {
    i64 length;
    i64 step;

    Cooling(i64 generation, int firstLength) : length(firstLength), step(generation - 2)
    {
        for (; step >= length; length *= 2)
            step -= length;
    }

    bool ends() const { return step == length - 1; }
};

struct PlanScores {
    Span<PlanTotals> totals;
    Span<int> ranking;
    double costsPerUnit;

    EVO_DEVICE double operator()(int rank) const { return double(totals[ranking[rank]].score) / costsPerUnit; }
};

class Sisr final : public Evolution {
public:
    static double checkpointBytes(const Problem& problem, const SisrOptions& options)
    {
        const FleetProblem& fleet = problem.as<FleetProblem>();
        return (options.population + 1) * (4.0 * fleet.size() + 16.0 * routeRoom(fleet));
    }

    static double bytesNeeded(const Problem& problem, const SisrOptions& options)
    {
        const FleetProblem& fleet = problem.as<FleetProblem>();
        return 2 * checkpointBytes(problem, options) + lineageBytes(options.population) + 256.0 * fleet.size() +
               4.0 * double(fleet.distances.size() + fleet.times.size()) + 2e7;
    }

    Sisr(const Problem& problem, const SisrOptions& options, std::unique_ptr<Stream> stream)
        : Evolution(std::move(stream), false), m_problem(problem.share<FleetProblem>()), m_options(options),
          m_hostModel(
              makeFleetModel(*m_problem, (queue().device().isGpu() ? describeCpu() : queue().device()).processors)),
          m_model(upload(m_hostModel, queue())),
          m_plans{firstPlans(options.population), firstPlans(options.population)}, m_champion(firstPlans(1)),
          m_ranking(queue(), options.population), m_stall(queue(), 1)
    {
        m_hostModel.distances = std::vector<int>();
        m_hostModel.times = std::vector<int>();
        keepAncestry(makeLineage(queue(), options.population));
    }

    double shareDone() override { return progress().generation == 0 ? double(m_served) / model().stopCount() : 0; }

private:
    FleetModel<View> model() const { return view(m_model); }
    PlanGenomes<View> plansOf(i64 generation) const { return view(m_plans[generation % 2]); }

    PlanGenomes<Device> firstPlans(int count) const
    {
        return upload(genomesOf(m_problem->warmStart, count, *m_problem, m_hostModel), queue());
    }

    void adopt(const Settings& settings) override { m_options = withLiveSettings(m_options, settings); }

    bool step(const GenerationContext& context) override
    {
        PlanBreeding breeding{.model = model(),
                              .parents = plansOf(context.generation - 1),
                              .children = plansOf(context.generation),
                              .champion = view(m_champion),
                              .births = births(),
                              .ranking = view(m_ranking),
                              .stall = m_stall.data(),
                              .seed = u64(m_options.seed),
                              .patience = m_options.patience,
                              .moves = 1,
                              .temperature = NAN};
        if (context.generation > 1)
            breedAndAnneal(breeding, context.generation);
        else if (!serveSomeStops())
            return false;
        forEachBlock<concludePlans>(queue(), {}, breeding, context);
        return true;
    }

    /// As many as make a slice of work. Returns whether those were the last.
    bool serveSomeStops()
    {
        const int stops = model().stopCount();
        const int slice = m_model.isTimed ? std::clamp(400'000 / m_model.stopsPerRoute, 10, 4000) : 4000;
        const int first = std::exchange(m_served, std::min(m_served + slice, stops));
        serveStops(plansOf(1), first, m_served);
        return m_served == stops;
    }

    /// It also measures the plans afresh.
    void serveStops(const PlanGenomes<View>& plans, int first, int last)
    {
        const AnnealingJob job{model(), plans, m_options.move, u64(m_options.seed), 1};
        const bool isGenerous = m_problem->warmStart.empty();
        if (m_model.isTimed)
            forEachWideBlock<servePlan<true>>(queue(), {plans.totals.size, annealingBytes<true>(job.model, 1)}, job,
                                              first, last, isGenerous);
        else
            forEachWideBlock<servePlan<false>>(queue(), {plans.totals.size, annealingBytes<false>(job.model, 1)}, job,
                                               first, last, isGenerous);
    }

    void breedAndAnneal(PlanBreeding& breeding, i64 generation)
    {
        const Cooling cooling(generation, m_options.firstCycle);
        const double cooled = double(cooling.step + 1) / double(cooling.length);
        const double stretch = double(cooling.length) / m_options.firstCycle;
        // A short cooling starts cooler, because it has too few moves to recover from the full temperature.
        const double startInLegs =
            m_options.startTemperature * (stretch > 1 ? std::min(std::sqrt(std::sqrt(stretch)) / 2, 1.0) : 1);
        const double temperatureInLegs =
            cooling.ends() ? 0 : std::pow(startInLegs, 1 - cooled) * std::pow(double(m_options.endTemperature), cooled);
        const int batch = m_options.movesAtOnce();
        MoveOptions move = m_options.move;
        move.pressure = cooled < 0.5 ? i64(temperatureInLegs * m_model.typicalLeg / 64) : 0;
        const AnnealingJob job{breeding.model,
                               breeding.children,
                               move,
                               breeding.seed,
                               generation,
                               batch,
                               (m_options.moves + batch - 1) / batch,
                               i64(temperatureInLegs * m_model.typicalLeg)};
        breeding.mating = float(m_options.crossover / std::sqrt(stretch));
        breeding.endsCooling = cooling.ends();
        breeding.moves = job.rounds * batch;
        breeding.temperature = double(job.temperature) / m_model.costsPerUnit;

        const int population = m_options.population;
        forEachBlock<breedPlan>(queue(), {population, PartitionCrossover::scratchBytes(job.model)}, breeding,
                                generation);
        if (m_model.isTimed)
            forEachWideBlock<annealPlan<true>>(queue(), {population, annealingBytes<true>(job.model, batch)}, job);
        else
            forEachWideBlock<annealPlan<false>>(queue(), {population, annealingBytes<false>(job.model, batch)}, job);
    }

    void fillSnapshot(Snapshot& snapshot, int mostMembers) override
    {
        const int population = m_options.population;
        const PlanGenomes<View> plans = plansOf(std::max<i64>(snapshot.generation, 1));
        if (snapshot.generation == 0) {
            serveStops(plans, 0, 0);
            forEachBlock<rankPlans>(queue(), {}, plans, view(m_ranking));
        }
        const std::vector<int> ranking = download(m_ranking, queue());
        const PlanGenomes<Host> all = download(plans, queue());
        const PlanGenomes<Host> champion = download(m_champion, queue());

        const FleetPlan best =
            planOf(snapshot.generation == 0 ? view(all)[ranking[0]] : view(champion)[0], *m_problem, m_hostModel);
        FleetSnapshot details{packPlan(best)};
        const int samples = std::min({population, mostMembers, std::max(16'000 / m_model.nodes, 4)});
        for (int sample = 0; sample < samples; ++sample) {
            const int rank = sampledRank(sample, samples, population);
            const PlanGenome genome = view(all)[ranking[rank]];
            appendRow(details.otherPlans, packPlan(planOf(genome, *m_problem, m_hostModel)));
            snapshot.members.push_back({double(genome.totals->score) / m_model.costsPerUnit, rank});
        }
        snapshot.best = auditPlan(*m_problem, best).score(*m_problem); // The search's whole costs may be rounded.
        snapshot.histogram =
            histogramOf(queue(), population, PlanScores{plans.totals, view(m_ranking), m_model.costsPerUnit});
        snapshot.details = std::move(details);
    }

    /// The first generation is not kept until it is complete.
    void save(Archive& archive) override
    {
        if (progress().generation == 0)
            return;
        store(archive, "plans", download(plansOf(progress().generation), queue()));
        store(archive, "champion", download(m_champion, queue()));
        store(archive, "stall", download(m_stall, queue()));
    }

    void load(const Archive& archive) override
    {
        const i64 generation = progress().generation;
        if (generation == 0)
            return;
        for (const auto& [name, plans] :
             {std::pair("plans", &m_plans[generation % 2]), std::pair("champion", &m_champion)}) {
            *plans = uploadLike(*plans, archive, name, queue());
            const auto stored = loaded<PlanGenomes<Host>>(archive, name);
            for (i64 index = 0; index < plans->totals.size(); ++index)
                requireSound(isWellFormed(view(stored)[index], m_hostModel), name);
            serveStops(view(*plans), 0, 0);
        }
        const auto stall = loaded<Stall>(archive, "stall");
        requireSound(std::abs(double(stall.record)) < 0x1p62 && stall.coolings >= 0 && stall.coolings < 1000, "stall");
        m_stall = upload(std::vector{stall}, queue());
        forEachBlock<rankPlans>(queue(), {}, plansOf(generation), view(m_ranking));
    }

    std::shared_ptr<const FleetProblem> m_problem;
    SisrOptions m_options;
    FleetModel<Host> m_hostModel; ///< Without its matrices.
    FleetModel<Device> m_model;
    std::array<PlanGenomes<Device>, 2> m_plans; ///< Of an even generation, and of an odd one.
    PlanGenomes<Device> m_champion;
    DeviceArray<int> m_ranking;
    DeviceArray<Stall> m_stall;
    int m_served = 0; ///< The stops that the first generation has been through.
};

Settings fitPopulation(const Problem&, Settings settings, const DeviceInfo& device)
{
    if (std::string& population = settings["population"]; population.empty() || population == "0")
        population = std::to_string(device.isGpu() ? std::max(device.processors, 20) : 4);
    return settings;
}

}

Algorithm sisrAlgorithm()
{
    return algorithmOf<Sisr, SisrOptions, FleetProblem>(
        {.name = "sisr",
         .summary = "Ruin and recreate under simulated annealing, with crossover of whole routes",
         .diversityName = "Legs that differ",
         .columns = {{"routes", routesColumn},
                     {"unserved", unservedColumn},
                     {"temperature", &Statistics::own3},
                     {"accepted", &Statistics::own4}},
         .changes = {{"group of routes from a mate", "groups of routes from mates"}, {"move", "moves"}},
         .fitToDevice = fitPopulation});
}

}
