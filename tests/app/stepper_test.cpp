#include "app/families/code/nvrtc.h"
#include "app/families/networks/compiled_task.h"
#include "gpu/bodies/feet.h"
#include "gpu/bodies/placed_geoms.h"
#include "gpu/bodies/tracing/stepper.h"
#include "gpu/networks/assess.h"
#include "gpu/networks/host_policy.h"
#include "gpu/tasks/play.h"
#include "tests/app/body_support.h"

namespace evoscope {

/// Our stepper against MuJoCo.
class StepperTest : public QObject {
    Q_OBJECT

    struct Agreement {
        std::vector<double> errors; ///< For each state, the largest in any velocity after one action. They are sorted.
        double worstInEpisode = 0;  ///< Of the states before a fall.
        double worstMeasure = 0;
        int inAir = 0, inContact = 0, atLimit = 0;
        std::vector<double> contactErrors;

        double at(double share) const { return errors[std::size_t(share * double(errors.size() - 1))]; }
    };

    static void classify(const Body& body, const std::vector<float>& state, Agreement& agreement)
    {
        const auto positions = std::span(state).subspan(BodyLayout::FirstPosition, body.rules.layout.positions);
        ++(std::ranges::min(clearancesOf(body.model, positions)) < 0 ? agreement.inContact : agreement.inAir);
        agreement.atLimit += std::ranges::any_of(body.model.links, [&](const bodies::Link& link) {
            return std::ranges::any_of(link.joints, [&](const bodies::Joint& joint) {
                return joint.range &&
                       (positions[joint.position] < joint.range->low || positions[joint.position] > joint.range->high);
            });
        });
    }

    /// MuJoCo plays episodes of random actions, which go on after a fall. Our stepper repeats each step from its state.
    static Agreement compare(const BothPhysics& physics, int count, int lanes = 1)
    {
        const Body& body = *physics.body;
        const BodyLayout& layout = body.rules.layout;
        const auto ours = compiledPhysics(physics.body, lanes)();
        float* const theirs = physics.mujoco->state(0).data;
        std::vector<float> outputs(layout.motors, 0.5f);
        Agreement agreement;
        Start start{0, true, 1};
        bool hasFallen = false;
        for (int step = 0; step < count; ++step) {
            if (step % 150 == 0)
                body.rules.reset({theirs, 1}, body.constants.data(), start);
            for (float& output : outputs)
                output = start.uniform(0, 1) < 0.3f ? start.uniform(0, 1) : output;
            body.rules.act({layout, {theirs, 1}}, body.constants.data(), outputs.data());
            const std::vector before(theirs, theirs + layout.size());
            classify(body, before, agreement);
            for (int lane = 0; lane < ours->laneCount(); ++lane) {
                for (int index = 0; index < layout.size(); ++index)
                    ours->state(lane)[index] = before[index];
            }
            physics.mujoco->begin(0);
            physics.mujoco->advance();
            ours->advance();

            const Strided mine = ours->state(step % ours->laneCount());
            const auto worstOf = [&](int first, int end) {
                double worst = 0;
                for (int index = first; index < end; ++index)
                    worst = std::max(worst, std::isfinite(mine[index] - theirs[index])
                                                ? std::abs(double(mine[index]) - theirs[index])
                                                : 1e9);
                return worst;
            };
            agreement.errors.push_back(worstOf(layout.firstVelocity(), layout.firstAcceleration()));
            hasFallen = (hasFallen && step % 150 != 0) || body.rules.reward({layout, {theirs, 1}}, 0, true).done;
            agreement.worstInEpisode = std::max(agreement.worstInEpisode, hasFallen ? 0 : agreement.errors.back());
            agreement.worstMeasure = std::max({agreement.worstMeasure, worstOf(0, BodyLayout::ContactForces),
                                               worstOf(BodyLayout::FirstPosition, layout.firstVelocity())});
            agreement.contactErrors.push_back(worstOf(BodyLayout::ContactForces, BodyLayout::FirstPosition));
        }
        std::ranges::sort(agreement.errors);
        std::ranges::sort(agreement.contactErrors);
        qInfo("median %.1e, 99th percentile %.1e, worst %.1e; %d in the air, %d in contact, %d at a limit",
              agreement.at(0.5), agreement.at(0.99), agreement.at(1), agreement.inAir, agreement.inContact,
              agreement.atLimit);
        return agreement;
    }

    static Network randomNetwork(const Task& task, bool isRecurrent = false)
    {
        Network network{.layers = {task.inputCount(), 5, task.outputCount()}, .isRecurrent = isRecurrent};
        network.weights.resize(network.dense().shape.weightCount());
        Start random{0, false, 7};
        std::ranges::generate(network.weights, [&] { return random.uniform(-0.3f, 0.3f); });
        return network;
    }

private Q_SLOTS:
    void initTestCase() { REQUIRE_MUJOCO(); }

    void agreesOnGymnasiumsModels_data()
    {
        QTest::addColumn<std::string>("file");
        QTest::addColumn<std::vector<double>>("limits"); // The median, the 99th percentile and the worst.
        QTest::newRow("hopper") << std::string("hopper.xml") << std::vector{1e-6, 1e-5, 2e-4};
        QTest::newRow("cheetah") << std::string("half_cheetah.xml") << std::vector{7e-6, 2e-4, 0.01};
        QTest::newRow("walker") << std::string("walker2d_v5.xml") << std::vector{1e-5, 5e-3, 0.1};
        QTest::newRow("ant") << std::string("ant.xml") << std::vector{1e-5, 3e-3, 0.6};
        QTest::newRow("swimmer") << std::string("swimmer.xml") << std::vector{1e-5, 1e-4, 1e-3};
    }

    void agreesOnGymnasiumsModels()
    {
        REQUIRE_PYTHON();
        QFETCH(const std::string, file);
        QFETCH(const std::vector<double>, limits);
        const BothPhysics physics(gymnasiumModel(file));
        QCOMPARE(physics.obstacle, "");
        const Agreement agreement = compare(physics, 3000);
        QCOMPARE_LE(agreement.at(0.5), limits[0]);
        QCOMPARE_LE(agreement.at(0.99), limits[1]);
        // A hopper that lies folded may have two limbs parallel for an instant. MuJoCo then counts their contact twice.
        QCOMPARE_LE(file == "hopper.xml" ? agreement.worstInEpisode : agreement.at(1), limits[2]);
        QCOMPARE_LE(agreement.worstMeasure, 0.01);
        QCOMPARE_LE(agreement.contactErrors[2970], 0.01);
        QCOMPARE_GT(agreement.inAir, 100);
        QCOMPARE_GT(agreement.atLimit, 100);
        QVERIFY(agreement.inContact > 100 || file == "swimmer.xml");
    }

    void agreesOnRandomModels_data()
    {
        QTest::addColumn<unsigned>("seed");
        for (int seed = 0; seed < std::max(qEnvironmentVariableIntValue("EVOSCOPE_RANDOM_MODELS"), 4); ++seed)
            QTest::addRow("%d", seed) << unsigned(seed);
    }

    void agreesOnRandomModels()
    {
        QFETCH(const unsigned, seed);
        const Settings varied{
            {"mass_spread", "0.4"}, {"friction_spread", "0.4"}, {"motor_spread", "0.4"}, {"contact_cost", "1"}};
        const BothPhysics physics(scratchFile("random.xml", RandomModel(seed).text()), seed % 2 ? varied : Settings());
        QCOMPARE(physics.obstacle, "");
        const Agreement agreement = compare(physics, 1500);
        QCOMPARE_LE(agreement.at(0.5), 1e-4);
        QCOMPARE_LE(agreement.at(0.99), 5e-3);
        QCOMPARE_LE(agreement.contactErrors[1485], 0.05);
        QCOMPARE_GT(agreement.inContact, 100);
    }

    void agreesOnOurOwnModels()
    {
        for (const char* name : {"walker", "quadruped"})
            QCOMPARE_LE(compare(BothPhysics(name), 1500).at(0.99), 1e-3);
    }

    void lanesThatShareABodyAgreeWithMujoco_data()
    {
        QTest::addColumn<std::string>("file");
        QTest::addColumn<int>("lanes");
        QTest::newRow("hopper") << std::string("hopper.xml") << 1;
        QTest::newRow("cheetah") << std::string("half_cheetah.xml") << 2;
        QTest::newRow("walker") << std::string("walker2d_v5.xml") << 2;
        QTest::newRow("ant") << std::string("ant.xml") << 4;
    }

    void lanesThatShareABodyAgreeWithMujoco()
    {
        REQUIRE_PYTHON();
        QFETCH(const std::string, file);
        QFETCH(const int, lanes);
        const BothPhysics physics(gymnasiumModel(file));
        QCOMPARE(bodies::lanesFor(*physics.body), lanes);
        const Agreement agreement = compare(physics, 3000, lanes);
        QCOMPARE_LE(agreement.at(0.5), 1e-5);
        QCOMPARE_LE(agreement.at(0.99), 3e-4);
        QCOMPARE_LE(agreement.worstInEpisode, 0.01);
        QCOMPARE_LE(agreement.worstMeasure, 0.01);
        QCOMPARE_LE(agreement.contactErrors[2970], 0.01);
    }

    /// Its legs differ in every number, and its trunk has a driven head and a loose ball.
    void lanesShareAnUnevenBody()
    {
        const Settings varied{
            {"mass_spread", "0.4"}, {"friction_spread", "0.4"}, {"motor_spread", "0.4"}, {"contact_cost", "1"}};
        for (const auto& [legs, lanes] : {std::pair(4, 4), {6, 2}}) {
            const BothPhysics physics(scratchFile("legs.xml", RandomModel(legs).withLegs(legs)), varied);
            QCOMPARE(bodies::lanesFor(*physics.body), lanes);
            const Agreement agreement = compare(physics, 1500, lanes);
            QCOMPARE_LE(agreement.at(0.5), 1e-4);
            QCOMPARE_LE(agreement.at(0.99), 5e-3);
            QCOMPARE_LE(agreement.contactErrors[1485], 0.05);
            QCOMPARE_GT(agreement.inContact, 100);
        }
        const std::string touching = replaced(RandomModel(1).withLegs(2), "conaffinity='0'", "conaffinity='1'");
        QCOMPARE(bodies::lanesFor(*BothPhysics(scratchFile("touching.xml", touching)).body), 1);
    }

    void staysAccurateFarFromTheOrigin()
    {
        std::string text = readInput("quadruped").content;
        const Path far = scratchFile("far.xml", replaced(text, "pos=\"0 0 0.41\"", "pos=\"3000 -2000 0.41\""));
        QCOMPARE_LE(compare(BothPhysics(far), 600).at(0.99), 1e-3);
    }

    /// The source that a GPU is given, compiled for the CPU.
    void theKernelsTaskEarnsWhatTheLanesDo()
    {
        const RulesFile rules{
            "own.cuh",
            "struct Rules { float bonus; EVO_SHARED void reset(Start& start) { bonus = start.uniform(1, 2); }\n"
            "EVO_SHARED Step reward(const BodyState& body, Step usual) { return {usual.reward + bonus * body.height(), "
            "usual.done}; } };"};
        const Problem problem =
            setupOf("walker", {},
                    {{"actions", "25"}, {"mass_spread", "0.2"}, {"code", scratchFile(rules.name, rules.text)}})
                .problem;
        const Task& task = problem.as<Task>();
        const Task asKernel =
            compileTask("kernel", std::make_shared<SourceFile>(bodyTaskSource(*task.body, rules, 1))).task;
        const Network network = randomNetwork(task);
        const Assessment expected = assess(task, network, 20, 1, *openTestDevice("cpu"));
        const Assessment found = assess(asKernel, network, 20, 1, *openTestDevice("cpu"));
        for (int episode = 0; episode < 20; ++episode)
            VERIFY_NEAR(found.returns[episode], expected.returns[episode], 0.01f);
        QVERIFY(expected.returns[0] != expected.returns[1]);

        if (!hasNvrtc())
            QSKIP("NVRTC is not installed.");
        for (const char* policy : {"EVO_GRAPH_POLICY", "EVO_LANE_POLICY"})
            QVERIFY(compileForGpu(bodyTaskSource(*task.body, rules, 2), 75, policy).find("evoscopePlay") !=
                    std::string::npos);
    }

    void aLanesNetworkComputesWhatAWarpsDoes()
    {
        const Task task{.inputs = {"a", "b", "c"}, .outputs = {"x", "y"}};
        for (const bool isRecurrent : {false, true}) {
            const Network network = randomNetwork(task, isRecurrent);
            const DenseNetworks dense = network.dense();
            constexpr int stride = 3;
            std::vector<float> scratch(stride * bytesOfLane(dense.shape, 1) / sizeof(float), NAN);
            const LanePolicy lane(LoneLane{{scratch.data(), stride}}, dense, 0);
            HostPolicy usual(network, 3, 2);
            lane.reset();
            for (const float value : {1.0f, -2.0f, 0.5f}) {
                const std::array seen{value, 3.0f, -value};
                std::array<float, 2> found{}, expected{};
                lane(seen.data(), 3, found.data(), 2);
                usual(seen.data(), expected.data());
                VERIFY_NEAR(found[0], expected[0], 1e-4f);
                VERIFY_NEAR(found[1], expected[1], 1e-4f);
            }
        }
    }
};

EVOSCOPE_SUITE("stepper", StepperTest)

}

#include "stepper_test.moc"
