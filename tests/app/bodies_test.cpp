#include "app/families/code/untrusted_code.h"
#include "gpu/networks/assess.h"
#include "tests/app/body_support.h"

namespace evoscope {

/// Evolving a body, on the device that is being tested.
class BodiesTest : public QObject {
    Q_OBJECT

    static Network championOf(Evolution& evolution) { return evolution.snapshot().as<NetworkSnapshot>().network; }

    static Assessment assessOn(const std::string& device, const std::string& input, const Settings& settings,
                               const Network& network, int episodes)
    {
        return assess(setupOf(input, {}, settings).problem.as<Task>(), network, episodes, 1, *openTestDevice(device));
    }

    /// A network that always gives the same output.
    static Network steady(int inputs, float output)
    {
        Network network{.layers = {inputs, 1}, .weights = std::vector<float>(inputs + 1)};
        network.weights.back() = std::atanh(2 * output - 1);
        return network;
    }

private Q_SLOTS:
    void initTestCase() { REQUIRE_MUJOCO(); }

    void everyAlgorithmLearnsToWalk_data()
    {
        QTest::addColumn<std::string>("algorithm");
        QTest::addColumn<Settings>("settings");
        QTest::newRow("es") << std::string("es") << Settings();
        QTest::newRow("es with memory") << std::string("es")
                                        << Settings{{"hidden", "8"},
                                                    {"recurrent", "true"},
                                                    {"initial_spread", "0.3"},
                                                    {"sigma", "0.1"}};
        QTest::newRow("cmaes") << std::string("cmaes") << Settings();
        QTest::newRow("neat") << std::string("neat") << Settings();
    }

    void everyAlgorithmLearnsToWalk()
    {
        QFETCH(const std::string, algorithm);
        QFETCH(const Settings, settings);
        const Settings task{{"actions", "200"}};
        const char* population = algorithm == "neat" ? "512" : "64"; // With 64, half of its seeds only stand.
        const auto evolution = evolutionOf(
            setupOf("quadruped", algorithm, overridden(overridden(task, settings), {{"population", population}})));
        const std::vector<Statistics> history = evolve(*evolution, 150);
        const double best = history.back().best;
        QCOMPARE_GT(best, history.front().best);
        QCOMPARE_GT(best, 280); // Standing still earns 200.
        const Settings inMujoco = overridden(task, {{"physics", "mujoco"}});
        QCOMPARE_GT(assessOn("cpu", "quadruped", inMujoco, championOf(*evolution), 30).score, 0.7 * best);
    }

    /// Without noise at the start, a replay is the episode that was counted. It finds its footfalls on the host.
    void anElitesDescriptorsAreItsReplays_data()
    {
        QTest::addColumn<Settings>("settings");
        QTest::newRow("feet") << Settings();
        QTest::newRow("position") << Settings{{"descriptors", "position"}, {"reach", "0.5"}};
        if (testDevice() == "cpu")
            QTest::newRow("feet in MuJoCo") << Settings{{"physics", "mujoco"}};
    }

    void anElitesDescriptorsAreItsReplays()
    {
        QFETCH(const Settings, settings);
        const Setup setup =
            setupOf("quadruped", "map-elites",
                    overridden(settings, {{"actions", "20"}, {"start_noise", "0"}, {"population", "32"}}));
        const Task& task = setup.problem.as<Task>();
        const auto evolution = evolutionOf(setup);
        evolve(*evolution, 4);
        const Snapshot snapshot = evolution->snapshot();
        const bool isOfFeet = !settings.contains("descriptors");
        QCOMPARE(snapshot.variety.axes(), isOfFeet ? 4 : 2);
        QVERIFY(snapshot.members.size() > 10);
        double error = 0;
        for (int member = 0; member < std::ssize(snapshot.members); ++member) {
            const std::vector<Frame> frames = task.replay(snapshot.as<NetworkSnapshot>().member(member), 1).frames;
            for (int axis = 0; axis < snapshot.variety.axes(); ++axis) {
                const auto& links = task.body->model.links;
                const auto foot =
                    std::ranges::find(links, task.criteria.descriptors[axis].name, &bodies::Link::name) - links.begin();
                const auto isDown = [&](const Frame& frame) { return frame.footfalls[foot] != 0; };
                const double seen = isOfFeet ? double(std::ranges::count_if(frames, isDown)) / double(frames.size())
                                             : frames.back().positions[axis];
                error += std::abs(seen - snapshot.variety.measure(member, axis));
            }
        }
        QCOMPARE_LT(error / double(snapshot.variety.measures.size()), 0.01);
    }

    /// A force of 2 N on 1 kg, for n steps of h seconds under Euler's method, moves it h * h * n * (n + 1) metres.
    void theRewardIsTheSpeedForward()
    {
        const Path model = scratchFile("puck.xml", puckModel);
        const Settings plain{{"actions", "10"},
                             {"steps_per_action", "5"},
                             {"start_noise", "0"},
                             {"control_cost", "0"},
                             {"healthy_reward", "0"}};
        const auto returnWith = [&](const Settings& settings) {
            return assessOn(testDevice(), model, overridden(plain, settings), steady(1, 0.75f), 1).score;
        };
        const double metres = 0.01 * 0.01 * 50 * 51;
        VERIFY_NEAR(returnWith({}), metres / 0.05, 1e-3);
        VERIFY_NEAR(returnWith({{"direction", "120"}, {"forward_reward", "3"}}), -1.5 * metres / 0.05, 1e-3);
        VERIFY_NEAR(returnWith({{"forward_reward", "0"}, {"control_cost", "2"}, {"healthy_reward", "3"}}),
                    10 * (3 - 2 * 0.25), 1e-3);
        VERIFY_NEAR(returnWith({{"forward_reward", "0"}, {"control_cost", "1"}, {"max_height", "0.9"}}), -0.25, 1e-3);
    }

    void massesAndMotorsVaryBetweenEpisodes()
    {
        const Path model = scratchFile("puck.xml", puckModel);
        const Settings plain{{"actions", "10"}, {"start_noise", "0"}, {"control_cost", "0"}, {"healthy_reward", "0"}};
        const float usual = assessOn(testDevice(), model, plain, steady(1, 0.75f), 1).score;
        for (const auto& [key, low, high] : {std::tuple("mass_spread", 1 / 1.5, 2.0), {"motor_spread", 0.5, 1.5}}) {
            const auto [least, most] = std::ranges::minmax(
                assessOn(testDevice(), model, overridden(plain, {{key, "0.5"}}), steady(1, 0.75f), 500).returns);
            VERIFY_NEAR(least / usual, low, 0.04);
            VERIFY_NEAR(most / usual, high, 0.04);
        }
    }

    void ownRulesReplaceTheObservationAndTheReward()
    {
        scratchFile("stop.cuh", stopRules);
        const Setup setup = setupOf(scratchFile("puck.xml", puckModel), "cmaes",
                                    {{"code", "stop.cuh"}, {"actions", "100"}, {"population", "32"}});
        QCOMPARE(setup.problem.as<Task>().inputs, (std::vector<std::string>{"to go", "speed"}));
        const auto evolution = evolutionOf(setup);
        const auto history = evolve(*evolution, 40);
        QCOMPARE_LT(history.front().best, -50); // It starts at least half a metre away.
        QCOMPARE_GT(history.back().best, -35);
    }

    void rulesThatHaveChangedSinceTheyWereStoredAreMentioned()
    {
        scratchFile("edited.cuh", stopRules);
        const Setup first = setupOf(scratchFile("puck.xml", puckModel), "cmaes", {{"code", "edited.cuh"}});
        const auto warnings = [&] { return joined(prepareWithFiles(first.spec).warnings, " "); };
        QVERIFY(warnings().find("has changed") == std::string::npos);
        scratchFile("edited.cuh", std::string(stopRules) + "// Edited.\n");
        QVERIFY(warnings().find("edited.cuh has changed") != std::string::npos);
    }

    void aBodyThatBlowsUpRanksLast()
    {
        // A spring far too stiff for the time step, which only a push beyond 0.5 sets off.
        const std::string stiff = replaced(replaced(puckModel, "axis='1 0 0'", "axis='1 0 0' stiffness='1e7'"),
                                           "gear='4'", "gear='4' forcerange='0 1'");
        const Path model = scratchFile("stiff.xml", stiff);
        for (const char* physics : {"auto", "mujoco"}) {
            const Setup setup = setupOf(
                model, "es", {{"start_noise", "0"}, {"actions", "50"}, {"population", "32"}, {"physics", physics}});
            const auto evolution = evolutionOf(setup, openTestDevice(setup.problem.needsCpu ? "cpu" : testDevice()));
            evolve(*evolution, 1);
            const std::vector<Member> members = evolution->snapshot().members;
            QVERIFY(std::isfinite(members.front().score));
            QVERIFY(!std::isfinite(members.back().score));
            const Statistics last = evolve(*evolution, 5).back();
            QCOMPARE(last.generation, 5);
            VERIFY_NEAR(last.best, 50.0, 1);
        }
    }

    void threadsCutsAndCheckpointsChangeNothing()
    {
        for (const char* algorithm : {"es", "neat"}) {
            const Setup setup = setupOf("walker", algorithm, {{"population", "20"}, {"episodes", "2"}});
            const auto expected = evolve(*evolutionOf(setup, openTestDevice(testDevice(), 1)), 6);

            auto impatient = openTestDevice(testDevice(), 3);
            impatient->setSliceNanoseconds(0);
            const auto first = evolutionOf(setup, std::move(impatient));
            auto history = evolve(*first, 3);
            const auto second = evolutionOf(setup);
            second->restore(first->checkpoint());
            std::ranges::copy(evolve(*second, 6), std::back_inserter(history));
            QVERIFY2(isSameHistory(history, expected), algorithm);
        }
    }

    void theDeviceChoosesThePopulation()
    {
        const Setup setup = setupOf("walker", {}, {{"actions", "200"}});
        const double population = evolve(*evolutionOf(setup), 1).back().evaluations;
        const int processors = openTestDevice()->device().processors;
        QVERIFY(testDevice() == "cpu" ? population == 64
                                      : population >= 64 * processors && population < 128 * processors);
        VERIFY_REFUSED(setupOf("walker", "neat", {{"population", "1"}}), "at least 2");
    }

    void theDeviceAgreesWithMujocoOverEpisodes()
    {
        const Settings task{{"actions", "20"}, {"friction_spread", "0.5"}, {"contact_cost", "0.01"}};
        Network network{.layers = {27, 8}, .weights = std::vector<float>(28 * 8)};
        Start random{0, false, 3};
        std::ranges::generate(network.weights, [&] { return random.uniform(-0.1f, 0.1f); });
        const Assessment ours = assessOn(testDevice(), "quadruped", task, network, 100);
        const Assessment theirs = assessOn("cpu", "quadruped", overridden(task, {{"physics", "mujoco"}}), network, 100);
        std::vector<float> errors(100);
        std::ranges::transform(ours.returns, theirs.returns, errors.begin(),
                               [](float a, float b) { return std::abs(a - b); });
        std::ranges::sort(errors);
        QCOMPARE_LT(errors[80], 0.01);
        QCOMPARE_GT(std::ranges::max(theirs.returns) - std::ranges::min(theirs.returns), 0.1);
    }
};

EVOSCOPE_SUITE("bodies", BodiesTest)

}

#include "bodies_test.moc"
