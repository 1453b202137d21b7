#include "gpu/core/algorithms.h"
#include "gpu/core/text.h"
#include "gpu/networks/assess.h"
#include "gpu/tasks/built_in.h"
#include "gpu/tasks/replay.h"
#include "tests/support.h"

#include <random>

namespace evoscope {

class NetworksTest : public QObject {
    Q_OBJECT

    static Network championOf(const Setup& setup, int generations, Target target = {Target::Kind::None})
    {
        const auto evolution = evolutionOf(setup);
        evolve(*evolution, generations, target);
        return evolution->snapshot().as<NetworkSnapshot>().network;
    }

    static double scoreOf(const Setup& setup, const Network& network, const std::string& device, int episodes = 400)
    {
        const Task& task = setup.problem.as<Task>();
        return assess(task, network, task.hasFixedEpisodes ? task.testEpisodes : episodes, 77, *openTestDevice(device))
            .score;
    }

private Q_SLOTS:
    void denseLayersComputeTheirDefinition()
    {
        std::mt19937 random(1);
        std::normal_distribution<float> normal(0, 0.4f);
        for (const bool isRecurrent : {false, true}) {
            Network network{.layers = {3, 45, 7, 2},
                            .isRecurrent = isRecurrent,
                            .inputMeans = {1, 2, 3},
                            .inputScales = {2, 1, 0.5f}};
            network.weights.resize(network.dense().weightCount);
            std::ranges::generate(network.weights, [&] { return normal(random); });
            HostPolicy policy(network, 3, 2);
            std::vector<double> past(isRecurrent ? 45 : 0);
            for (int step = 0; step < 3; ++step) {
                const std::array inputs{normal(random), 2.5f, -1.0f};
                std::vector<double> values{(inputs[0] - 1) * 2.0, 0.5, -2};
                values.insert(values.end(), past.begin(), past.end());
                const float* weight = network.weights.data();
                for (const int width : {45, 7, 2}) {
                    std::vector<double> sums(width);
                    values.push_back(1);
                    for (const double value : values)
                        std::ranges::for_each(sums, [&](double& sum) { sum += value * *weight++; });
                    std::ranges::for_each(sums, [](double& sum) { sum = std::tanh(sum); });
                    values = sums;
                    past = width == 45 && isRecurrent ? sums : past;
                }
                std::array<float, 2> outputs{};
                policy(inputs.data(), outputs.data());
                QVERIFY(std::abs(outputs[0] - (1 + values[0]) / 2) < 1e-3);
                QVERIFY(std::abs(outputs[1] - (1 + values[1]) / 2) < 1e-3);
            }
        }
    }

    void aRecurrentConnectionIsOneStepLate()
    {
        const u32 output = outputId(0, 1);
        const Network accumulator{{{0}, {output}}, {{0, output, 1}, {output, output, 0.5f}}};
        HostPolicy policy(accumulator, 1, 1);
        const float one = 1;
        float value = 0;
        for (const float expected : {1.0f, 1.5f, 1.75f}) {
            policy(&one, &value);
            QCOMPARE(value, expected);
        }
    }

    void everyAlgorithmRunsEveryTask()
    {
        for (const Task& task : builtInTasks()) {
            for (const char* algorithm : {"neat", "es", "cmaes"}) {
                const Network champion = championOf(setupOf(task.name, algorithm, {{"population", "16"}}), 3);
                QVERIFY(isSound(champion, task.inputCount(), task.outputCount()));
                QVERIFY(std::isfinite(task.replay(champion, 1).frames.back().total));
            }
        }
    }

    /// On a GPU these reach each of its kernels: registers or scratch memory, for graphs and for layers.
    void aChampionScoresAlikeOnBothBackEnds()
    {
        const std::vector<std::pair<std::string, Settings>> cases{
            {"neat", {}},
            {"neat", {{"initial_hidden", "9"}}},
            {"neat", {{"initial_hidden", "60"}}},
            {"neat", {{"recurrent", "on"}, {"activation_rate", "0.3"}}},
            {"es", {{"hidden", "32,32"}}},
            {"es", {{"hidden", "5,20"}}},
            {"es", {{"hidden", "40"}, {"recurrent", "on"}}},
            {"es", {{"hidden", "128,128"}}}};
        for (const auto& [algorithm, settings] : cases) {
            const Setup setup =
                setupOf("pendulum", algorithm, overridden({{"population", "20"}, {"episodes", "1"}}, settings));
            const auto evolution = evolutionOf(setup);
            evolve(*evolution, 5);
            const Network champion = evolution->snapshot().as<NetworkSnapshot>().network;
            const double onCpu = scoreOf(setup, champion, "cpu");
            QVERIFY(std::abs(scoreOf(setup, champion, testDevice()) / onCpu - 1) < 0.02);
            QVERIFY(std::abs(evolution->progress().best / onCpu - 1) < 0.15);
        }
    }

    /// A GPU runs these in half a warp, a warp, a block or a cluster of blocks, and the last from its memory.
    void denseNetworksOfEveryWidthPlayAsOnTheHost()
    {
        if (testDevice() == "cpu")
            QSKIP("The CPU has one kernel for every width.");
        const Problem problem = setupOf("pendulum").problem;
        std::mt19937 random(1);
        const std::vector<std::pair<std::vector<int>, bool>> shapes{
            {{3, 31, 17, 1}, false},     {{3, 32, 32, 1}, false},   {{3, 33, 1}, false},      {{3, 200, 1}, false},
            {{3, 33, 50, 1}, false},     {{3, 65, 65, 1}, false},   {{3, 64, 64, 1}, false},  {{3, 70, 1}, true},
            {{3, 100, 7, 50, 1}, false}, {{3, 256, 256, 1}, false}, {{3, 301, 250, 1}, true}, {{3, 512, 512, 1}, false},
            {{3, 1024, 1024, 1}, false}};
        for (const auto& [layers, isRecurrent] : shapes) {
            Network network{.layers = layers, .isRecurrent = isRecurrent};
            const DenseShape shape = network.dense().shape;
            for (int layer = 0; layer < shape.layers; ++layer) {
                std::normal_distribution<float> normal(0, 0.7f / std::sqrt(float(shape.fanIn(layer))));
                while (std::ssize(network.weights) < shape.firstWeight(layer + 1))
                    network.weights.push_back(normal(random));
            }
            const auto returnsOn = [&](const std::string& device) {
                return assess(problem.as<Task>(), network, 9, 1, *openTestDevice(device)).returns;
            };
            std::vector<float> errors = returnsOn(testDevice());
            std::ranges::transform(errors, returnsOn("cpu"), errors.begin(),
                                   [](float found, float expected) { return std::abs(found / expected - 1); });
            std::ranges::sort(errors);
            QVERIFY2(errors[6] < 2e-3f, qPrintable(QString("%1 wide: %2").arg(layers[1]).arg(errors[6])));
        }
    }

    void defaultsSolveTheTasks_data()
    {
        QTest::addColumn<QString>("algorithm");
        for (const char* task : {"acrobot", "mountain-car", "double-pole", "double-pole-blind"})
            QTest::newRow(task) << "neat";
        QTest::newRow("pendulum") << "es";
        QTest::newRow("mountain-car-continuous") << "cmaes";
    }

    void defaultsSolveTheTasks()
    {
        QFETCH(QString, algorithm);
        const Setup setup = setupOf(QTest::currentDataTag(), algorithm.toStdString());
        const auto evolution = evolutionOf(setup);
        evolve(*evolution, 3000, {Target::Kind::Solved});
        QVERIFY(evolution->progress().solved);
        if (const Task& task = setup.problem.as<Task>(); !task.hasFixedEpisodes)
            QVERIFY(scoreOf(setup, evolution->snapshot().as<NetworkSnapshot>().network, "cpu") >= task.mark);
    }

    void aLimitThatBitesIsShown()
    {
        const auto evolution =
            evolutionOf(setupOf("xor", "neat", {{"population", "100"}, {"max_hidden", "2"}, {"add_neuron_rate", "1"}}));
        evolve(*evolution, 1);
        QVERIFY(!evolution->snapshot().as<NetworkSnapshot>().atSizeLimit);
        evolve(*evolution, 10);
        QVERIFY(evolution->snapshot().as<NetworkSnapshot>().atSizeLimit);
        QCOMPARE(loaded<PackedGenomes>(evolution->checkpoint(), "genomes").largest().neurons, 5);
    }

    void aRunStartsFromASavedChampion()
    {
        for (const std::string algorithm : {"neat", "cmaes"}) {
            const double best = runProgram({"run", "xor", "--algorithm", algorithm, "--target", "3.95", "-o",
                                            algorithm + ".evo", "--json"})
                                    .number("best");
            const auto evolution = evolutionOf(
                setupOf("xor", algorithm, {{"warm_start", scratchPath(algorithm + ".evo")}, {"seed", "9"}}));
            QVERIFY(evolve(*evolution, 1).front().best >= best - 0.01);
        }
        VERIFY_REFUSED(setupOf("cartpole", "neat", {{"warm_start", scratchPath("neat.evo")}}),
                       "not a network with 4 inputs");
    }

    void aWarmStartKeepsItsScalingOfTheInputs()
    {
        runProgram({"run", "pendulum", "--algorithm", "es", "--set", "population=16", "--set", "normalise=on",
                    "--generations", "4", "-o", "scaled.evo"});
        const Setup setup = setupOf(
            "pendulum", "es", {{"population", "16"}, {"normalise", "on"}, {"warm_start", scratchPath("scaled.evo")}});
        const Network& start = setup.problem.as<Task>().warmStart;
        QCOMPARE(start.inputScales.size(), 3);
        const auto evolution = evolutionOf(setup);
        evolve(*evolution, 3);
        const Network member = withChampion(evolution->snapshot(), 0, setup.problem).as<NetworkSnapshot>().network;
        QCOMPARE(member.inputMeans, start.inputMeans);
        QCOMPARE(member.inputScales, start.inputScales);
    }

    void neatPythonFilesMeanTheSame()
    {
        REQUIRE_REFERENCE_DATA();
        const auto planOf = [](const std::string& task, const std::string& file, const Settings& settings = {}) {
            return makePlan(
                {.input = task, .config = referenceData("neat-python-configs/" + file + ".cfg"), .settings = settings});
        };
        QVERIFY(planOf("xor", "xor").setup.warnings.empty());
        QVERIFY(planOf("cartpole", "single-pole").setup.warnings.empty());
        QCOMPARE(planOf("xor", "xor-partial").setup.spec.settings.at("initial_connections"), "0.5");
        const QString warnings = joined(planOf("xor", "memory-fixed").setup.warnings).c_str();
        QVERIFY(warnings.contains("my_sinc_function"));
        QVERIFY(warnings.contains("my_l2norm_function"));
        QVERIFY(planOf("xor", "lunar-lander").setup.warnings.front().starts_with("num_inputs = 8"));

        // neat-python solves all of 30 seeds with this file, in a median of 63 generations.
        std::vector<i64> generations;
        for (int seed = 0; seed < 30; ++seed) {
            const Plan plan = planOf("xor", "xor", {{"seed", std::to_string(seed)}});
            generations.push_back(i64(evolve(*evolutionOf(plan.setup), 300, plan.rules.target).size()));
        }
        std::ranges::sort(generations);
        QVERIFY2(generations[15] > 30, qPrintable(QString("%1, %2").arg(generations[15]).arg(generations[26])));
        QVERIFY2(generations[15] < 126, qPrintable(QString("%1, %2").arg(generations[15]).arg(generations[26])));
        QVERIFY2(generations[26] < 300, qPrintable(QString("%1, %2").arg(generations[15]).arg(generations[26])));
    }
};

EVOSCOPE_SUITE("networks", NetworksTest)

}

#include "networks_test.moc"
