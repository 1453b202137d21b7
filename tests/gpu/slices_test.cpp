#include "gpu/networks/assess.h"
#include "gpu/networks/graph_policy.h"
#include "gpu/tasks/task.h"
#include "tests/support.h"

#include <fmt/format.h>
#include <random>

namespace evoscope {

/// Long generations are cut into slices of time. Where the cuts fall must make no difference.
class SlicesTest : public QObject {
    Q_OBJECT

    /// It cuts wherever it can.
    static std::unique_ptr<Stream> impatientStream()
    {
        auto stream = openTestDevice();
        stream->setSliceNanoseconds(0);
        return stream;
    }

    static Path longTask()
    {
        return scratchFile("long.cuh", R"(struct Long {
            static constexpr const char* inputs = "x";
            static constexpr const char* outputs = "push";
            static constexpr int steps = 600;
            static constexpr int testEpisodes = 3;
            float x[2];
            float* current;
            void reset(Start& start) { current = x + 1; *current = start.uniform(-1, 1); }
            void observe(float* seen) const { seen[0] = x[1]; }
            Step step(const float* action) { *current += 0.01f * (action[0] - 0.5f); return {-fabsf(x[1])}; }
        };)");
    }

    static Path table()
    {
        std::string text = "a,b,label\n";
        for (int row = 0; row < 60; ++row)
            text += fmt::format("{}.5,{}.5,{}\n", row % 7, row % 5, row % 7 > row % 5 ? "over" : "under");
        return scratchFile("table.csv", text);
    }

    static std::string simulator()
    {
        return "program:sh " + scratchFile("simulator.sh",
                                           "echo '@evoscope task inputs=1 outputs=1 steps=4 test_episodes=2'\n"
                                           "while read word value; do\n"
                                           "  [ $word = reset ] && echo \"@evoscope reset 0.$value\" ||\n"
                                           "    echo \"@evoscope step $value 0 $value\"\n"
                                           "done\n")
                                   .string();
    }

private Q_SLOTS:
    void cutsChangeNothing_data()
    {
        QTest::addColumn<std::string>("input");
        QTest::addColumn<std::string>("algorithm");
        QTest::addColumn<Settings>("settings");
        const auto add = [](const char* name, const std::string& input, const Settings& settings) {
            for (const std::string algorithm : {"neat", "es", "cmaes"})
                QTest::addRow("%s, %s", name, algorithm.c_str())
                    << input << algorithm << overridden(settings, {{"population", "8"}, {"restart_after", "2"}});
        };
        add("one step", "xor", {});
        add("short", "cartpole", {});
        add("long", "mountain-car-continuous", {{"episodes", "2"}});
        add("with memory and a qualifier", "double-pole-blind", {});
        QTest::newRow("wide, with memory") << std::string("mountain-car-continuous") << std::string("es")
                                           << Settings{{"population", "8"}, {"hidden", "100"}, {"recurrent", "true"}};
        for (const std::string variation : {"iso-line", "cma-mae"})
            QTest::addRow("an archive, %s", variation.c_str())
                << std::string("maze") << std::string("map-elites")
                << Settings{{"population", "8"}, {"variation", variation}, {"retests", "0.25"}};
        QTest::newRow("a front") << std::string("mountain-car-continuous") << std::string("nsga2")
                                 << Settings{{"population", "8"}};
        add("table", table(), {{"label", "label"}});
        add("a task that points into itself", longTask(), {{"recurrent", "true"}});
        if (testDevice() == "cpu")
            add("simulator", simulator(), {{"recurrent", "true"}});
    }

    void cutsChangeNothing()
    {
        QFETCH(const std::string, input);
        QFETCH(const std::string, algorithm);
        QFETCH(const Settings, settings);
        constexpr int generations = 5;
        const Setup setup = setupOf(input, algorithm, settings);
        const auto whole = evolutionOf(setup);
        const auto expected = evolve(*whole, generations);

        // In the middle of each generation, it is either given its settings again, or taken up from a checkpoint.
        auto cut = evolutionOf(setup, impatientStream());
        std::vector<Statistics> history;
        int cuts = 0;
        for (int generation = 1; generation <= generations; ++generation) {
            const Archive before = cut->checkpoint();
            history.resize(generation - 1);
            std::ranges::copy(cut->advance(1, {Target::Kind::None}), std::back_inserter(history));
            if (cut->progress().generation == generation)
                continue;
            ++cuts;
            QVERIFY(cut->checkpoint() == before);
            if (generation % 2 == 0) {
                cut = evolutionOf(setup, impatientStream());
                cut->restore(before);
            } else {
                cut->apply(setup.spec.settings);
            }
            std::ranges::copy(evolve(*cut, generation), std::back_inserter(history));
        }
        QVERIFY(cuts > 0 || testDevice() != "cpu"); // A GPU may start all of a few short episodes at once.
        QVERIFY(isSameHistory(history, expected));
        QVERIFY(cut->checkpoint() == whole->checkpoint());
    }

    void aLongEpisodeIsScoredAcrossSlices()
    {
        const Setup setup = setupOf("mountain-car-continuous", "es", {{"population", "8"}, {"recurrent", "true"}});
        const auto evolution = evolutionOf(setup);
        evolve(*evolution, 2);
        const Network network = evolution->snapshot().as<NetworkSnapshot>().network;
        QCOMPARE(assess(setup.problem.as<Task>(), network, 5, 1, *impatientStream()).score,
                 assess(setup.problem.as<Task>(), network, 5, 1, *openTestDevice()).score);
    }

    void aCutGenerationSaysHowFarItIs()
    {
        const auto evolution =
            evolutionOf(setupOf("mountain-car-continuous", "es", {{"population", "8"}}), impatientStream());
        std::vector<double> shares;
        while (evolution->advance(1, {Target::Kind::None}).empty())
            shares.push_back(evolution->shareDone());
        QVERIFY(shares.size() > 2);
        QVERIFY(std::ranges::is_sorted(shares));
        QVERIFY(shares.front() < 0.5);
        QCOMPARE(shares.back(), 1);
    }

    void theFirstToursCanBeSavedBeforeAllExist()
    {
        const Setup setup = setupOf("random:30000", "eax", {{"population", "8"}});
        const auto whole = evolutionOf(setup);
        const auto expected = evolve(*whole, 1);

        const auto begun = evolutionOf(setup, openTestDevice("cpu", 1));
        QVERIFY(begun->advance(1, {}).empty());
        QVERIFY(isPermutation(view(begun->snapshot().as<TourSnapshot>().route), 30'000));
        const Archive checkpoint = begun->checkpoint();
        QVERIFY(checkpoint.at("orders").bytes.size() < whole->checkpoint().at("orders").bytes.size());
        const auto resumed = evolutionOf(setup);
        resumed->restore(checkpoint);
        QVERIFY(isSameHistory(evolve(*resumed, 1), expected));
    }

    /// CartPole's reward is 1 for each step, and Pendulum's episodes always take 200.
    void episodesAndStepsAreCounted()
    {
        for (const char* algorithm : {"neat", "es", "cmaes"}) {
            const Settings settings{{"population", "20"}, {"episodes", "3"}};
            double rewards = 0;
            for (const Statistics& row : evolve(*evolutionOf(setupOf("cartpole", algorithm, settings)), 4)) {
                rewards += 60 * row.mean;
                QCOMPARE(row.episodes, 60 * row.generation);
                VERIFY_NEAR(row.steps, rewards, 0.1);
            }
            QCOMPARE(evolve(*evolutionOf(setupOf("pendulum", algorithm, settings)), 2).back().steps, 2 * 60 * 200);
        }
        QCOMPARE(evolve(*evolutionOf(setupOf("xor", "neat", {{"population", "20"}})), 2).back().steps, 2 * 20 * 4);
        QVERIFY(std::isnan(evolve(*evolutionOf(setupOf("random:9")), 1).back().episodes));
    }

    void confinedOutputsKeepTheirLargest()
    {
        std::mt19937 random(1);
        for (int trial = 0; trial < 5000; ++trial) {
            std::vector<float> raw(1 + trial % 4);
            std::ranges::generate(raw, [&] { return float(random() % 13) / 4 - 1.5f; });
            std::vector<float> confined = raw;
            confineOutputs(confined.data(), int(raw.size()));
            QCOMPARE(std::ranges::max_element(confined) - confined.begin(),
                     std::ranges::max_element(raw) - raw.begin());
            for (std::size_t output = 0; output < raw.size(); ++output) {
                QVERIFY(confined[output] >= 0);
                QVERIFY(confined[output] <= 1);
                VERIFY_NEAR(confined[output], std::clamp(raw[output], 0.0f, 1.0f), 1e-7f);
            }
        }
    }

    void aTaskGetsOutputsInRangeWithEveryActivation()
    {
        const Path task = scratchFile("range.cuh", R"(struct Range {
            static constexpr const char* inputs = "a,b";
            static constexpr const char* outputs = "x,y";
            static constexpr int steps = 3;
            void reset(Start&) {}
            void observe(float* seen) const { seen[0] = 4, seen[1] = -7; }
            Step step(const float* y) { return {y[0] >= 0 && y[0] <= 1 && y[1] >= 0 && y[1] <= 1 ? 1.0f : 0.0f}; }
        };)");
        for (const std::string& activation : activationNames())
            QCOMPARE(evolve(*evolutionOf(setupOf(task, "neat", {{"activation", activation}})), 1).back().mean, 3);
        QCOMPARE(evolve(*evolutionOf(setupOf(task, "es", {{"sigma", "50"}})), 1).back().mean, 3);
    }
};

EVOSCOPE_SUITE("slices", SlicesTest)

}

#include "slices_test.moc"
