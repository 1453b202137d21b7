#include "gpu/core/family.h"
#include "gpu/fleets/audit.h"
#include "gpu/fleets/family.h"
#include "gpu/functions/family.h"
#include "gpu/tasks/crowd.h"
#include "tests/support.h"

#include <set>

namespace evoscope {

/// What a snapshot knows of single members: the sample, its map, the champion's line, and the crowd.
class PopulationTest : public QObject {
    Q_OBJECT

    static int changesAlong(const std::vector<Ancestor>& line, int kind)
    {
        int sum = 0;
        for (const Ancestor& step : line)
            sum += step.changes.counts[kind];
        return sum;
    }

    /// By plain host code, from the genome alone.
    static double scoreOf(const Snapshot& alone, const Problem& problem)
    {
        if (problem.is<TourProblem>())
            return problem.as<TourProblem>().length(alone.as<TourSnapshot>().route);
        if (problem.is<FleetProblem>())
            return auditPlan(problem.as<FleetProblem>(), alone.as<FleetSnapshot>().plan())
                .score(problem.as<FleetProblem>());
        if (problem.is<Task>())
            return problem.as<Task>().replay(alone.as<NetworkSnapshot>().network, 1).frames.back().total;
        const Function& function = problem.as<Function>();
        if (!function.criteria.objectives.empty()) // ZDT1's first is its first variable.
            return alone.as<FunctionSnapshot>().champion.front();
        double squares = 0;
        for (const double value : function.valuesAt(alone.as<FunctionSnapshot>().champion))
            squares += value * value;
        return squares;
    }

private Q_SLOTS:
    void eachSampledGenomeEarnsItsScore()
    {
        for (const auto& [algorithm, input] : algorithmCases({"xor", "random:60", "sphere"})) {
            const Setup setup = setupOf(input, algorithm.name, {{"population", "300"}});
            const auto evolution = evolutionOf(setup);
            const Statistics last = evolve(*evolution, 3).back();
            const Snapshot snapshot = evolution->snapshot();
            const QByteArray name = (algorithm.name + " on " + input).c_str();
            QVERIFY2(snapshot.members.size() >= 8, name);
            QVERIFY2(std::ranges::is_sorted(snapshot.members, {}, &Member::rank), name);
            const double top = algorithm.keeps == Keeps::Elites ? last.best : last.top;
            VERIFY_NEAR(snapshot.members.front().score, top, 1e-5 * std::abs(top));
            int strays = 0;
            for (int place = 0; const Member& member : snapshot.members) {
                const double score = scoreOf(withChampion(snapshot, place++, setup.problem), setup.problem);
                strays += !(std::abs(member.score - score) < 2e-3 * (1 + std::abs(score)));
            }
            // A GPU rounds differently from the host, and a long walk through the maze magnifies that.
            const bool isChaotic = input == "maze" && testDevice() == "cuda";
            QVERIFY2(strays <= (isChaotic ? std::ssize(snapshot.members) / 8 : 0), name);
        }
    }

    void aNetworksLineAccountsForEveryNeuron()
    {
        const auto evolution = evolutionOf(setupOf("parity", "neat", {{"population", "60"}}));
        int hiddenSeen = 0;
        for (const int generation : {10, 40, 140, 300}) {
            evolve(*evolution, generation);
            const Snapshot snapshot = evolution->snapshot();
            const int hidden = int(snapshot.as<NetworkSnapshot>().network.neurons.size()) - 4;
            QCOMPARE(changesAlong(snapshot.ancestry, 1) - changesAlong(snapshot.ancestry, 2), hidden);
            QCOMPARE(snapshot.ancestry.front().generation, 1);
            hiddenSeen += hidden;
        }
        QVERIFY(hiddenSeen > 0);
    }

    void aToursAncestorsLivedWhenItsLineSays()
    {
        for (const char* algorithm : {"eax", "ga"}) {
            const Setup setup = setupOf("random:400", algorithm, {{"population", "8"}});
            const auto evolution = evolutionOf(setup);
            std::map<i64, std::map<double, std::vector<int>>> routes;
            Snapshot snapshot;
            for (i64 generation = 1; generation <= 150; ++generation) {
                evolve(*evolution, generation);
                snapshot = evolution->snapshot();
                for (int place = 0; const Member& member : snapshot.members)
                    routes[generation][member.score] = rowOf(snapshot.as<TourSnapshot>().otherRoutes, place++);
            }
            QVERIFY(snapshot.ancestry.size() > 3);
            QCOMPARE(snapshot.ancestry.back().score, snapshot.best);
            std::vector<int> parent;
            for (const Ancestor& step : snapshot.ancestry) {
                QVERIFY2(routes[step.generation].contains(step.score), algorithm);
                std::vector<int> child = routes[step.generation][step.score];
                if (!parent.empty())
                    QCOMPARE(step.changes.counts[1],
                             std::ssize(differingLegs(setup.problem.as<TourProblem>(), view(child), view(parent))));
                parent = std::move(child);
            }
        }
    }

    void aLineGoesOnThroughACheckpoint()
    {
        const Setup setup = setupOf("xor", "neat", {{"population", "50"}});
        const auto whole = evolutionOf(setup);
        const auto resumed = evolutionOf(setup);
        evolve(*resumed, 45);
        const auto restored = evolutionOf(setup);
        restored->restore(resumed->checkpoint());
        evolve(*whole, 200);
        evolve(*restored, 200);
        QVERIFY(std::ranges::equal(whole->snapshot().ancestry, restored->snapshot().ancestry, {}, &Ancestor::generation,
                                   &Ancestor::generation));
    }

    void aVeryLongLineStaysBoundedAndKeepsItsSums()
    {
        constexpr int generations = 300'000;
        std::vector<Birth> births;
        for (i64 generation = 1; generation <= generations; ++generation) {
            const MemberId parent = generation > 1 ? idOfBirth(generation - 1, 0) : nobody;
            births.push_back({idOfBirth(generation, 0), parent, double(generation - 1), {{1, int(generation % 2)}}});
            births.push_back({idOfBirth(generation, 1), parent, double(generation - 1), {{0, 7}}}); // It dies out.
        }
        Pedigree pedigree(births, generations);
        const MemberId last = idOfBirth(generations, 0);
        pedigree.prune(std::array{last});
        QVERIFY(pedigree.births().size() < 70'000);
        const std::vector<Ancestor> line = pedigree.line(last, generations, {});
        QVERIFY(line.size() <= 402);
        QCOMPARE(line.front().generation, 1);
        QCOMPARE(changesAlong(line, 0), generations);
        QCOMPARE(changesAlong(line, 1), generations / 2);
        for (const Ancestor& step : line)
            QCOMPARE(step.score, double(step.generation));
    }

    void theMapKeepsSpeciesTogetherAndTurnsSlowly()
    {
        const Setup setup = setupOf("xor", "neat", {{"population", "150"}});
        const auto evolution = evolutionOf(setup);
        Snapshot snapshot;
        for (int generation = 1; generation <= 40; ++generation) {
            evolve(*evolution, generation);
            const std::vector<float> before = snapshot.mapAxes;
            snapshot = evolution->snapshot();
            placeOnMap(snapshot, setup.problem, before);
            if (!before.empty()) // Each of the two axes has a length of 1.
                QVERIFY(std::inner_product(before.begin(), before.end(), snapshot.mapAxes.begin(), 0.0) > 1.9);
        }
        std::array<double, 2> distances{};
        std::array<int, 2> pairs{};
        for (const Member& a : snapshot.members) {
            for (const Member& b : snapshot.members) {
                distances[a.group == b.group] += std::hypot(a.x - b.x, a.y - b.y);
                pairs[a.group == b.group] += &a != &b;
            }
        }
        QVERIFY(distances[1] / pairs[1] < 0.8 * distances[0] / pairs[0]);
    }

    void eachOfACrowdPlaysAsItWouldAlone()
    {
        for (const char* input : {"cartpole", "pendulum", "acrobot", "mountain-car", "double-pole"}) {
            const Setup setup = setupOf(input, {}, {{"population", "12"}});
            const auto evolution = evolutionOf(setup);
            evolve(*evolution, 2);
            const Snapshot snapshot = evolution->snapshot();
            const Crowd crowd = crowdFrom(setup.problem.answer(crowdQuestion(snapshot)));
            QCOMPARE(crowd.figures.size(), snapshot.members.size());
            for (const CrowdFigure& figure : crowd.figures) {
                const Replay alone =
                    setup.problem.as<Task>().replay(snapshot.as<NetworkSnapshot>().member(figure.member), 1);
                QCOMPARE(figure.steps, std::ssize(alone.frames));
                QCOMPARE(figure.totals.back(), alone.frames.back().total);
                const std::vector<Stroke> pose = crowd.poseAt(figure, 1e6);
                QVERIFY2(!pose.empty(), input);
                for (const Stroke& stroke : pose)
                    QVERIFY(std::ranges::count(alone.frames.back().strokes, stroke.x2, &Stroke::x2) > 0);
            }
        }
    }

    void aSearchCanStartFromAPoint()
    {
        for (const char* algorithm : {"cmaes", "de", "es"}) {
            Settings settings{{"dimensions", "3"}, {"warm_start", "0.01,-0.02,0.01"}};
            if (algorithm != std::string("de"))
                settings["sigma"] = "0.0001";
            const auto evolution = evolutionOf(setupOf("rastrigin", algorithm, settings));
            QVERIFY2(evolve(*evolution, 1).back().best < 0.2, algorithm);
        }
    }
};

EVOSCOPE_SUITE("population", PopulationTest)

}

#include "population_test.moc"
