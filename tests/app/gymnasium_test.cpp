#include "app/io/json.h"
#include "tests/app/body_support.h"

namespace evoscope {

/// Gymnasium's tasks for bodies, against Gymnasium itself.
class GymnasiumTest : public QObject {
    Q_OBJECT

    static Outcome judge(const std::vector<std::string>& arguments)
    {
        return runPython("app/gymnasium_judge.py", arguments);
    }

private Q_SLOTS:
    void initTestCase()
    {
        REQUIRE_MUJOCO();
        REQUIRE_PYTHON();
    }

    void anEpisodeIsGymnasiums_data()
    {
        QTest::addColumn<std::string>("task");
        QTest::addColumn<std::string>("file");
        QTest::addColumn<Settings>("settings");
        QTest::addColumn<bool>("falls");
        const auto add = [](const char* name, const std::string& task, const std::string& file, bool falls,
                            const Settings& settings = {}) {
            QTest::newRow(name) << task << file << overridden({{"actions", falls ? "200" : "30"}}, settings) << falls;
        };
        add("hopper", "Hopper-v5", "hopper.xml", true);
        add("walker", "Walker2d-v5", "walker2d_v5.xml", true);
        add("cheetah", "HalfCheetah-v5", "half_cheetah.xml", false);
        add("swimmer", "Swimmer-v5", "swimmer.xml", false);
        add("ant", "Ant-v5", "ant.xml", false);
        add("ant with contacts", "Ant-v5", "ant.xml", false, {{"sees_contacts", "true"}});
        add("humanoid", "Humanoid-v5", "humanoid.xml", true);
    }

    /// Gymnasium repeats the actions of a random network.
    void anEpisodeIsGymnasiums()
    {
        QFETCH(const std::string, task);
        QFETCH(const std::string, file);
        QFETCH(const Settings, settings);
        QFETCH(const bool, falls);
        const Setup setup = setupOf(gymnasiumModel(file), {}, settings); // It must recognise the model.
        const Task& ours = setup.problem.as<Task>();
        Network network{.layers = {ours.inputCount(), ours.outputCount()}};
        network.weights.resize(network.dense().shape.weightCount());
        Start random{0, false, 5};
        std::ranges::generate(network.weights, [&] { return random.uniform(-1, 1) / float(ours.inputCount()); });

        Json frames = Json::array();
        for (const Frame& frame : ours.replay(network, 1).frames)
            frames.push_back({{"seen", frame.inputs}, {"outputs", frame.outputs}, {"total", frame.total}});
        Json starts = Json::array();
        const Problem brief = setupOf(gymnasiumModel(file), {}, overridden(settings, {{"actions", "1"}})).problem;
        for (u64 key = 0; key < 400; ++key)
            starts.push_back(brief.as<Task>().replay(network, key).frames.front().inputs);
        const Json episode{
            {"frames", frames}, {"starts", starts}, {"lows", ours.actionLows}, {"ranges", ours.actionRanges}};

        const Outcome verdict = judge({"follow", task, scratchFile("episode.json", episode.dump())});
        QVERIFY2(verdict.status == 0, qPrintable(verdict.errors));

        QCOMPARE_LT(verdict.number("action_range"), 1e-6);
        QCOMPARE_LT(verdict.number("observation"), 0.001);
        QCOMPARE_LT(verdict.number("return"), 0.001);
        QCOMPARE(verdict.number("end"), falls ? double(frames.size()) : 0);
        QCOMPARE_LT(verdict.number("start"), 0.25);
    }

    void theExportedNetworkHopsInGymnasium()
    {
        const std::string model = gymnasiumModel("hopper.xml");
        const Outcome run =
            runProgram({"run", model, "--set", "task=Hopper-v5", "--device", "cpu", "--target", "2500", "--generations",
                        "1000", "-o", "hopper.evo", "--best", "hopper.onnx", "--json"});
        QVERIFY2(run.number("best") >= 2500, qPrintable(run.output + run.errors));
        const Outcome played = judge({"play", "Hopper-v5", "hopper.onnx", "20"});
        const Outcome scored = runProgram({"score", model, "hopper.evo", "--set", "episodes=20", "--json"});
        QCOMPARE(scored.number("episodes"), 20);
        QCOMPARE_GT(played.number("mean"), 0.8 * run.number("best"));
        VERIFY_NEAR(scored.number("score"), played.number("mean"),
                    4 * std::hypot(scored.number("standard_error"), played.number("error")));
    }
};

EVOSCOPE_SUITE("gymnasium", GymnasiumTest)

}

#include "gymnasium_test.moc"
