#include "app/families/code/nvrtc.h"
#include "app/families/networks/compiled_task.h"
#include "app/families/run_reader.h"
#include "gpu/core/text.h"
#include "tests/support.h"

#include <QProcess>
#include <fmt/format.h>

namespace evoscope {

class OwnCodeTest : public QObject {
    Q_OBJECT

    static Path shipped(const std::string& name) { return Path(EVOSCOPE_SOURCE_DIR) / name; }

    /// `body` is line 8.
    static Path taskWith(const std::string& body)
    {
        return scratchFile("my \"own\" task.cuh", R"(struct Tiny {
            static constexpr const char* inputs = "x";
            static constexpr const char* outputs = "y";
            static constexpr int steps = 5;
            void reset(Start&) {}
            void observe(float* seen) const { seen[0] = 1; }
            Step step(const float* action) {
            )" + body + "\n} };");
    }

    static Outcome start(const std::string& input, std::vector<std::string> more = {})
    {
        more.insert(more.begin(), {"run", input, "--json", "-o", "own.evo", "--force"});
        if (!input.starts_with("program:"))
            more.insert(more.begin() + 2, {"--device", testDevice()});
        return runProgram(more);
    }

    /// A simulator in the shell, which rewards its output and does `mischief` before each answer to a step.
    static std::string simulatorWith(const std::string& mischief)
    {
        scratchFile("simulator.sh",
                    "echo $$ >> started\necho '@evoscope task inputs=1 outputs=push steps=2 test_episodes=2'\n"
                    "while read word value; do\n"
                    "  if [ $word = reset ]; then echo '@evoscope reset 1'; continue; fi\n  " +
                        mischief + "\n  echo \"@evoscope step $value 0 1\"\ndone\n");
        remove(scratchPath("started"));
        return "program:sh simulator.sh";
    }

    static bool isAnySimulatorAlive()
    {
        return std::ranges::any_of(split(trimmed(readFile(scratchPath("started"))), '\n'), [](const std::string& id) {
            QFile status(QString::fromStdString("/proc/" + id + "/stat"));
            return status.open(QIODevice::ReadOnly) && !status.readAll().contains(") Z");
        });
    }

private Q_SLOTS:
    void theTaskIsFoundAmongOtherStructs()
    {
        QCOMPARE(
            findStructWith("// struct No { constexpr auto inputs = 1;\nstruct Helper { float inputs[2]; };\n"
                           "namespace a::b { namespace { struct Yes final : Base<1> { struct In { char c = '}'; };\n"
                           "static constexpr const char* summary = \"} {\"; /* } */\n"
                           "static constexpr const char *inputs = \"x\"; }; } }",
                           "inputs"),
            "a::b::Yes");
        VERIFY_REFUSED(setupOf(scratchFile("empty.cuh", "int x;")), "no struct here is a task");
    }

    void aCopyOfABuiltInTaskGivesTheSameRun()
    {
        const Path copy = scratchFile("pole.cuh", readFile(shipped("gpu/tasks/cart_pole.h")));
        for (const auto& [algorithm, hidden] :
             {std::pair{"neat", ""}, {"es", "32,32"}, {"es", "100,120"}, {"cmaes", "4"}}) {
            Settings settings{{"population", "64"}};
            if (*hidden)
                settings["hidden"] = hidden;
            const auto own = evolve(*evolutionOf(setupOf(copy, algorithm, settings)), 3);
            const auto builtIn = evolve(*evolutionOf(setupOf("cartpole", algorithm, settings)), 3);
            // On a GPU two compilers are at work, which may round differently.
            QVERIFY2(testDevice() == "cpu" ? isSameHistory(own, builtIn)
                                           : std::abs(own[0].mean / builtIn[0].mean - 1) < 0.05,
                     algorithm);
        }
    }

    void nvrtcCompilesTheShippedTasks()
    {
        if (!hasNvrtc())
            QSKIP("NVRTC is not installed.");
        for (const char* name : {"template", "lander", "car"}) {
            const SourceFile source(taskInterface, name,
                                    readFile(shipped(fmt::format("resources/tasks/{}.cuh", name))));
            for (const char* policy :
                 {"EVO_GRAPH_POLICY", "EVO_TWO_LAYER_POLICY", "EVO_DENSE_POLICY", "EVO_TILED_POLICY"})
                QVERIFY(compileForGpu(source, 75, policy).find("evoscopePlay") != std::string::npos);
        }
        const Path path = taskWith("return {undeclared};");
        VERIFY_REFUSED(compileForGpu(SourceFile(taskInterface, "mine.cuh", readFile(path)), 75, "EVO_DENSE_POLICY"),
                       "mine.cuh:8: ");
    }

    void theShippedTasksAreSolved()
    {
        for (const char* name : {"template", "lander", "car"}) {
            const Outcome outcome = start(shipped(fmt::format("resources/tasks/{}.cuh", name)));
            QVERIFY2(outcome.text("stopped") == "target", qPrintable(outcome.output + outcome.errors));
            qInfo("%s is solved in %.2f s", name, outcome.number("seconds"));
        }
    }

    void aCompileErrorNamesTheUsersLine()
    {
        const Path path = taskWith("return {undeclared};");
        VERIFY_REFUSED(setupOf(path), QString::fromStdString(path) + ":8: ");
        VERIFY_REFUSED(setupOf(taskWith("return {}; } void draw(Drawing*) {")),
                       "draw must be void draw(Drawing& drawing)");
        VERIFY_REFUSED(setupOf(taskWith("return {}; } static constexpr auto settings = \"populaton=5\"; void f() {")),
                       "Did you mean 'population'");
        VERIFY_REFUSED(setupOf(scratchFile("bare.cuh", "struct Bare { static constexpr auto inputs = \"x\"; };")),
                       "bare.cuh: the task does not fit the interface");
    }

    void anInputTooManyIsRefused()
    {
        std::string text = readFile(shipped("gpu/tasks/cart_pole.h"));
        const std::size_t names = text.find('"', text.find("inputs ="));
        text.replace(names, text.find(';', names) - names, "\"a,b,c\"");
        VERIFY_REFUSED(setupOf(scratchFile("short.cuh", text)), "observe() writes 4 inputs, but inputs names only 3");
    }

    void aNanRanksLastAndEpisodesAreCapped()
    {
        const Setup setup = setupOf(taskWith("return {action[0] > 0.5f ? sqrtf(-action[0]) : 1, false};"));
        const Statistics first = evolve(*evolutionOf(setup), 1).front();
        QVERIFY(first.best == 5);
        QVERIFY(first.top == 5);
        QVERIFY(std::isnan(first.top95));
    }

    void aCrashLeavesTheRunSaved()
    {
        if (testDevice() != "cpu")
            QSKIP("The task uses the C library.");
        const Path path = taskWith("if (getenv(\"CRASH\")) *(volatile int*)8 = 1; return {action[0]};");
        QCOMPARE(start(path, {"--generations", "3", "--set", "population=50"}).status, 0);
        qputenv("CRASH", "1");
        const Outcome crashed = runProgram({"resume", "own.evo", "--trust", "--generations", "6", "--device", "cpu"});
        qunsetenv("CRASH");
        QVERIFY2(crashed.status == 1, qPrintable(crashed.errors));
        QVERIFY2(crashed.errors.contains("the task crashed"), qPrintable(crashed.errors));
        QCOMPARE(runProgram({"resume", "own.evo", "--trust", "--generations", "6", "--device", "cpu", "--json"})
                     .number("generations"),
                 6);
    }

    void aStrangersFileRunsNothingUntilTrusted()
    {
        const Path source = taskWith("return {action[0]};");
        for (const std::string& input : {source.string(), simulatorWith(":")}) {
            QCOMPARE(start(input, {"--generations", "2", "--set", "population=10", "--threads", "1"}).status, 0);
            remove(scratchPath("started"));
            remove_all(scratchPath("cache/evoscope"));
            const std::string before = readFile(scratchPath("own.evo"));
            QCOMPARE(runProgram({"info", "own.evo"}).status, 0);
            for (const char* output : {"window.png", "champion.onnx", "settings.toml"})
                QCOMPARE(runProgram({"export", "own.evo", "-o", output}).status, 0);
            QCOMPARE(runProgram({"export", "own.evo", "-o", "replay.png", "--view", "replay"}).status, 2);
            const std::vector<std::vector<std::string>> risky{{"resume", "own.evo", "--generations", "3"},
                                                              {"run", "own.evo", "--generations", "1"},
                                                              {"run", "settings.toml"},
                                                              {"score", "own.evo", "own.evo"},
                                                              {"list", "settings.toml"}};
            for (const auto& command : risky) {
                const Outcome refused = runProgram(command);
                QVERIFY2(refused.status == 2, qPrintable(refused.errors));
                QVERIFY2(refused.errors.contains("--trust"), qPrintable(refused.errors));
            }
            QVERIFY(!exists(scratchPath("started")));
            QVERIFY(!exists(scratchPath("cache/evoscope")));
            QVERIFY(readFile(scratchPath("own.evo")) == before);
            for (auto command : risky) {
                command.emplace_back("--trust");
                if (command[0] != "list")
                    command.insert(command.end(), {"--device", "cpu", "--threads", "2"});
                QCOMPARE(runProgram(command).status, 0);
            }
        }
    }

    void aStrayPrintIsNeverAFitness()
    {
        const Outcome outcome = start(simulatorWith("echo 999; echo 'step 999 0 1'; printf 999"),
                                      {"--generations", "5", "--set", "population=20", "--threads", "2"});
        QVERIFY2(outcome.number("best") > 1.5, qPrintable(outcome.output + outcome.errors));
        QVERIFY2(outcome.number("best") <= 2, qPrintable(outcome.output + outcome.errors));
        QVERIFY(!isAnySimulatorAlive());
    }

    void aFailingSimulatorIsAClearError()
    {
        for (const auto& [mischief, message] : {std::pair{"echo broken >&2; exit 3", "exited with status 3:\nbroken"},
                                                {"kill -9 $$", "was ended by a signal"},
                                                {"sleep 100", "within 1 s"},
                                                {"value=oops", "'oops', which is not a number"},
                                                {"value='1 2'", "with 4 numbers, where 3 were due"}}) {
            const Outcome outcome = start(simulatorWith(mischief), {"--set", "timeout=1", "--threads", "1"});
            QVERIFY2(outcome.status == 1, qPrintable(outcome.errors));
            QVERIFY2(outcome.errors.contains(message), qPrintable(outcome.errors));
            QVERIFY(!isAnySimulatorAlive());
        }
        QVERIFY(start("program:no-such-program").errors.contains("'no-such-program' cannot be started"));
    }

    void simulatorsEndWithAKilledRun()
    {
        QProcess program;
        program.setWorkingDirectory(QString::fromStdString(scratchPath("")));
        program.start(programPath(),
                      {"run", simulatorWith("sh -c 'echo $$ >> started; touch stepped; exec sleep 100'").c_str(),
                       "--threads", "2"});
        QTRY_VERIFY_WITH_TIMEOUT(exists(scratchPath("stepped")), 30'000);
        QVERIFY(isAnySimulatorAlive());
        program.kill();
        program.waitForFinished();
        QTRY_VERIFY_WITH_TIMEOUT(!isAnySimulatorAlive(), 30'000);
    }

    void theGymnasiumExampleLearnsToBalance()
    {
        REQUIRE_PYTHON();
        const std::string input = fmt::format("program:\"{}\" \"{}\" CartPole-v1", pythonPath().toStdString(),
                                              shipped("resources/simulators/gymnasium_env.py").string());
        const Outcome outcome = start(input, {"--target", "150", "--generations", "100", "--set", "population=30"});
        QVERIFY2(outcome.text("stopped") == "target", qPrintable(outcome.output + outcome.errors));
    }
};

EVOSCOPE_SUITE("own_code", OwnCodeTest)

}

#include "own_code_test.moc"
