#include "gpu/functions/family.h"
#include "gpu/networks/assess.h"
#include "gpu/tasks/replay.h"
#include "tests/gpu/probes.h"
#include "tests/support.h"

#include <complex>
#include <numbers>
#include <random>
#include <set>

namespace evoscope {

/// MAP-Elites and NSGA-II.
class VarietyTest : public QObject {
    Q_OBJECT

    /// Whole numbers below `levels`, so that ties are common. A tenth are infeasible.
    static std::vector<Evaluated> randomResults(int count, int levels, std::mt19937& random)
    {
        std::vector<Evaluated> all(count);
        for (Evaluated& result : all) {
            result.score = double(random() % levels);
            for (int axis = 0; axis < VarietyMeasures::most; ++axis)
                result.measures.descriptors[axis] = result.measures.objectives[axis] = float(random() % levels);
            result.measures.violation = random() % 10 == 0 ? float(1 + random() % levels) : 0;
        }
        return all;
    }

    static ParetoOptions optionsOf(int objectives, double reference)
    {
        return {std::vector<NamedObjective>(objectives, {"f", false, reference})};
    }

    /// By peeling off one front after another.
    static std::vector<int> frontsOf(const std::vector<Evaluated>& all, int objectives)
    {
        const auto beats = [&](int a, int b) {
            const std::span first(all[a].measures.objectives, objectives);
            const std::span second(all[b].measures.objectives, objectives);
            return std::ranges::equal(first, second) ? a < b : std::ranges::equal(first, second, std::less_equal());
        };
        std::vector<int> fronts(all.size(), -1);
        std::vector<int> left;
        for (int index = 0; index < std::ssize(all); ++index) {
            if (all[index].measures.violation == 0)
                left.push_back(index);
        }
        for (int front = 0; !left.empty(); ++front) {
            for (const int index : left) {
                if (std::ranges::none_of(left, [&](int other) { return beats(other, index); }))
                    fronts[index] = front;
            }
            std::erase_if(left, [&](int index) { return fronts[index] >= 0; });
        }
        return fronts;
    }

    /// By counting the unit cubes below `levels` that some feasible point dominates.
    static int volumeOf(const std::vector<Evaluated>& all, int objectives, int levels)
    {
        int volume = 0;
        for (int cube = 0; cube < std::pow(levels, objectives); ++cube) {
            volume += std::ranges::any_of(all, [&](const Evaluated& point) {
                bool covers = point.measures.violation == 0;
                for (int axis = 0, rest = cube; axis < objectives; ++axis, rest /= levels)
                    covers &= point.measures.objectives[axis] <= float(rest % levels);
                return covers;
            });
        }
        return volume;
    }

    static Snapshot resultOf(const Setup& setup, int generations)
    {
        const auto evolution = evolutionOf(setup);
        evolve(*evolution, generations);
        return evolution->snapshot(fullSample, true);
    }

    /// Its fitness is its output, plus much noise. Its descriptor is the same output, so the truth is known.
    static Path noisyTask()
    {
        return scratchFile("noisy.cuh", R"(struct Noisy {
            static constexpr const char* inputs = "one";
            static constexpr const char* outputs = "level";
            static constexpr const char* descriptors = "level=0:1";
            static constexpr const char* objectives = "high:max, square";
            static constexpr const char* constraints = "limit";
            static constexpr int steps = 2;
            float level;
            Start luck;
            void reset(Start& start) { luck = start; }
            void observe(float* seen) const { seen[0] = 1; }
            Step step(const float* action)
            {
                level = action[0];
                luck.state += u64(level * 1e7f) * 77777;
                return {level + luck.uniform(-3, 3), true};
            }
            void describe(float* values) const { values[0] = level; }
            void measure(float* values) const { values[0] = level; values[1] = level * level; }
            void constrain(float* excess) const { excess[0] = level - 0.8f; }
        };)");
    }

private Q_SLOTS:
    void frontsAreThoseOfTheDefinition()
    {
        std::mt19937 random(1);
        for (int objectives = 2; objectives <= 4; ++objectives) {
            for (const auto& [count, levels] : {std::pair(2, 2), {255, 5}, {257, 1000}, {700, 12}}) {
                const std::vector<Evaluated> all = randomResults(count, levels, random);
                const Survivors<Host> sorted = probes().select(*openTestDevice(), optionsOf(objectives, 0), all, count);
                const std::vector<int> expected = frontsOf(all, objectives);
                for (int place = 0; place < count; ++place)
                    QCOMPARE(sorted.fronts[place], expected[sorted.candidates[place]]);
                QVERIFY(std::ranges::is_sorted(sorted.candidates, {}, [&](int index) {
                    return std::pair(all[index].measures.violation, expected[index]);
                }));
            }
        }
    }

    void theLoneliestOfAFrontSurvive()
    {
        std::vector<Evaluated> all;
        for (const float x : {0.0f, 0.1f, 0.15f, 0.2f, 0.6f, 0.95f, 1.0f})
            all.push_back({.measures = {.objectives = {x, 1 - x}}});
        const std::vector<int> kept = probes().select(*openTestDevice(), optionsOf(2, 1), all, 4).candidates;
        QCOMPARE(kept, (std::vector{0, 6, 4, 3}));
    }

    void theHypervolumeCountsTheDominatedCubes()
    {
        std::mt19937 random(2);
        for (int trial = 0; trial < 12; ++trial) {
            const int objectives = 2 + trial % 3;
            const std::vector<Evaluated> all = randomResults(3 + 5 * trial, 9, random);
            const Survivors<Host> kept =
                probes().select(*openTestDevice(), optionsOf(objectives, 7), all, int(all.size()));
            QCOMPARE(kept.state.front().progress.indicator, volumeOf(all, objectives, 7));
        }
    }

    void anArchiveHoldsTheFirstBestOfEachCell()
    {
        std::mt19937 random(3);
        for (int axes = 1; axes <= 4; ++axes) {
            const ArchiveGrid grid{axes, {{0, 10}, {0, 10}, {0, 10}, {0, 10}}, {10, 5, 2, 10}};
            const std::vector<Evaluated> all = randomResults(6000, 12, random);
            std::map<int, int> best;
            for (int index = 0; index < std::ssize(all); ++index) {
                int cell = 0;
                for (int axis = 0; axis < axes; ++axis)
                    cell = cell * 10 + std::min(int(all[index].measures.descriptors[axis]), 9) * grid.cells[axis] / 10;
                if (all[index].measures.violation == 0 &&
                    (!best.contains(cell) || all[index].score > all[best[cell]].score))
                    best[cell] = index;
            }
            std::multiset<float> expected;
            double sum = 0;
            for (const auto& [cell, index] : best) {
                expected.insert(float(index));
                sum += std::max(all[index].score - 4, 0.0);
            }
            Snapshot snapshot;
            const std::vector<float> held = probes().fillArchive(*openTestDevice(), grid, all, 1500, 4, snapshot);
            QVERIFY(std::multiset(held.begin(), held.end()) == expected);
            QCOMPARE(snapshot.variety.indicator, sum);
            QVERIFY(std::ranges::is_sorted(snapshot.members, std::greater(), &Member::score));
        }
    }

    void frontsReachTheirKnownVolumes_data()
    {
        QTest::addColumn<std::string>("name");
        QTest::addColumn<double>("volume"); // Of the true front, from 1.1 in each objective.
        QTest::addColumn<double>("share");
        QTest::newRow("zdt1") << std::string("zdt1") << 1.21 - 1.0 / 3 << 0.985;
        QTest::newRow("zdt2") << std::string("zdt2") << 1.21 - 2.0 / 3 << 0.98;
        QTest::newRow("zdt3") << std::string("zdt3") << 1.33176 << 0.99;
        QTest::newRow("dtlz2") << std::string("dtlz2") << 1.331 - std::numbers::pi / 6 << 0.85;
    }

    void frontsReachTheirKnownVolumes()
    {
        QFETCH(const std::string, name);
        QFETCH(const double, volume);
        QFETCH(const double, share);
        const double found = resultOf(setupOf(name), 300).variety.indicator;
        QCOMPARE_GT(found, share * volume);
        QCOMPARE_LT(found, volume);
    }

    /// Deb and Sundar give 2.38 for the cheapest beam, and 0.000439 for the stiffest.
    void theBeamsFrontSpansItsPublishedEnds()
    {
        const Snapshot result = resultOf(setupOf("welded-beam", {}, {{"population", "400"}}), 500);
        QVERIFY(result.best > 2.38 && result.best < 2.7);
        VERIFY_NEAR(double(std::ranges::min(result.variety.measures)), 0.000439, 2e-6);
    }

    void everyEliteIsWhatItClaims()
    {
        for (const char* variation : {"iso-line", "cma-mae"}) {
            const Setup setup = setupOf("arm", {}, {{"variation", variation}, {"cells", "20"}});
            const Snapshot result = resultOf(setup, 200);
            QVERIFY(result.variety.coverage() > 0.7); // The arm reaches a disc, which touches 86% of the cells.
            const Function& function = setup.problem.as<Function>();
            for (int member = 0; member < std::ssize(result.members); ++member) {
                const auto point = withChampion(result, member, setup.problem).as<FunctionSnapshot>().champion;
                std::complex<double> hand;
                double heading = 0;
                for (const double angle : function.valuesAt(point))
                    hand += std::polar(1.0 / 12, heading += angle);
                VERIFY_NEAR(hand.real(), double(result.variety.measure(member, 0)), 1e-5);
                VERIFY_NEAR(hand.imag(), double(result.variety.measure(member, 1)), 1e-5);
            }
        }
    }

    void aLargeArchiveIsJoinedUntilItIsAskedForWhole()
    {
        const auto evolution = evolutionOf(setupOf("arm", {}, {{"cells", "1024"}, {"population", "20000"}}));
        evolve(*evolution, 3);
        const Snapshot live = evolution->snapshot();
        const Snapshot whole = evolution->snapshot(fullSample, true);
        QVERIFY(live.variety.stride > 1 && live.members.size() <= 10'000 && whole.members.size() > 40'000);
        QCOMPARE(std::ssize(whole.members), live.variety.count);
        QCOMPARE(live.members.front().score, whole.best);
    }

    void luckWearsOff()
    {
        const auto excessOf = [](const char* retests) {
            const Settings settings{{"retests", retests}, {"cells", "20"},        {"population", "40"},
                                    {"hidden", "none"},   {"normalise", "false"}, {"sigma", "0.5"}};
            const Snapshot result = resultOf(setupOf(noisyTask(), "map-elites", settings), 300);
            std::array<double, 2> excess{};
            for (int member = 0; member < std::ssize(result.members); ++member) {
                const double truth = result.variety.measure(member, 0);
                excess[0] += (result.members[member].score - truth) / double(result.members.size());
                excess[1] += (result.variety.freshScores[member] - truth) / double(result.members.size());
            }
            return excess;
        };
        QCOMPARE_GT(excessOf("0")[0], 2.8);
        QCOMPARE_LT(excessOf("0.5")[0], 2);
        QCOMPARE_LT(std::abs(excessOf("0.5")[1]), 1);
    }

    void aTasksObjectivesAndConstraintsCount()
    {
        const Setup setup = setupOf(noisyTask(), {}, {{"population", "100"}, {"reference", "0,1"}});
        QCOMPARE(setup.spec.algorithm, "nsga2");
        const Variety front = resultOf(setup, 60).variety;
        QCOMPARE(front.count, 50);
        QVERIFY(std::ranges::max(front.measures) <= 0.8f);
        VERIFY_NEAR(front.indicator, 0.8 - std::pow(0.8, 3) / 3, 0.02);
    }

    void aChampionKeepsItsTasksConstraints()
    {
        for (const char* algorithm : {"map-elites", "nsga2"}) {
            const Setup setup = setupOf(noisyTask(), algorithm, {{"population", "100"}});
            const Network champion = resultOf(setup, 30).as<NetworkSnapshot>().network;
            QVERIFY(setup.problem.as<Task>().replay(champion, 1).frames.front().outputs.front() < 0.801f);
        }
    }

    void aFrontThatAdvancesBeyondTheReferenceHasNotConverged()
    {
        const auto evolution =
            evolutionOf(setupOf("zdt1", {}, {{"dimensions", "300"}, {"population", "20"}, {"patience", "30"}}));
        QCOMPARE(evolve(*evolution, 100).back().*indicatorColumn, 0);
        QCOMPARE(evolution->progress().bornAt, 1);
    }

    void sizeIsTradedAgainstFitness()
    {
        const Setup setup = setupOf("xor", "nsga2", {{"population", "400"}});
        const Snapshot result = resultOf(setup, 150);
        std::map<int, float> fitness;
        for (int member = 0; member < std::ssize(result.members); ++member) {
            const Network network = result.as<NetworkSnapshot>().member(member);
            const auto size = int(std::ranges::count(network.connections, 1U, &Connection::enabled));
            QCOMPARE(result.variety.measure(member, 1), size);
            if (result.variety.fronts[member] == 0)
                fitness[size] = assess(setup.problem.as<Task>(), network, 4, 1, *openTestDevice()).score;
        }
        QVERIFY(fitness.size() >= 3 && fitness.begin()->first == 0);
        QVERIFY(std::ranges::is_sorted(fitness, {}, &decltype(fitness)::value_type::second));
    }

    void onlyTheArchiveLeadsThroughTheMaze()
    {
        const auto solutions = [](const char* algorithm, int generations) {
            int solved = 0;
            for (const char* seed : {"1", "2", "3"}) {
                const auto evolution = evolutionOf(setupOf("maze", algorithm, {{"population", "256"}, {"seed", seed}}));
                evolve(*evolution, generations, {});
                solved += evolution->progress().solved;
            }
            return solved;
        };
        QCOMPARE_GE(solutions("map-elites", 1000), 2);
        QCOMPARE(solutions("es", 200), 0);
    }

    void emittersResume()
    {
        for (const char* input : {"arm", "maze"}) {
            const Setup setup = setupOf(input, "map-elites", {{"variation", "cma-mae"}, {"population", "80"}});
            const auto whole = evolutionOf(setup);
            evolve(*whole, 10);
            const auto resumed = evolutionOf(setup);
            resumed->restore(whole->checkpoint());
            QVERIFY(isSameHistory(evolve(*resumed, 25), evolve(*whole, 25)));
        }
    }

    void whatCannotWorkIsRefused()
    {
        VERIFY_REFUSED(setupOf("cartpole", "map-elites"), "needs descriptors");
        VERIFY_REFUSED(setupOf("sphere", "nsga2"), "needs several objectives");
        VERIFY_REFUSED(setupOf("arm", {}, {{"cells", "1296"}}), "along each descriptor");
        VERIFY_REFUSED(setupOf("arm", {}, {{"cells", "3,4,5"}}), "each of the 2");
        VERIFY_REFUSED(setupOf("arm", {}, {{"floor", "low"}}), "number or auto");
        VERIFY_REFUSED(setupOf("zdt1", {}, {{"reference", "1"}}), "each of the 2");
        VERIFY_REFUSED(setupOf("zdt1", {}, {{"population", "100001"}}), "at most 100000");
        VERIFY_REFUSED(parseCriteria("x=1:0", ""), "LOW below HIGH");
        VERIFY_REFUSED(parseCriteria("x=0:1,x=0:2", ""), "Two descriptors");
        VERIFY_REFUSED(parseCriteria("", "a"), "from 2 to 4");
        VERIFY_REFUSED(parseCriteria("", "a,b:most"), "NAME:max");
    }
};

EVOSCOPE_SUITE("variety", VarietyTest)

}

#include "variety_test.moc"
