#include "app/families/code/nvrtc.h"
#include "app/families/functions/own_function.h"
#include "tests/support.h"

#include <QProcess>
#include <csignal>

namespace evoscope {

class OwnFunctionsTest : public QObject {
    Q_OBJECT

    static Outcome run(std::vector<std::string> arguments)
    {
        const bool isProgram = arguments.front().starts_with(programPrefix);
        arguments.insert(arguments.begin(), "run");
        arguments.insert(arguments.end(), {"--json", "--force", "--device", isProgram ? "cpu" : testDevice()});
        return runProgram(arguments);
    }

    static Json jsonOf(const Outcome& outcome) { return Json::parse(outcome.output.toStdString()); }

    static Path sourceWith(const std::string& name, const std::string& members)
    {
        return scratchFile(name + ".cuh", "struct Mine {\n" + members + "\n};\n");
    }

    static Path example() { return EVOSCOPE_SOURCE_DIR "/resources/functions/oscillation.cuh"; }

private Q_SLOTS:
    void theExampleRecoversWhatMadeItsMeasurements()
    {
        const Outcome outcome =
            run({example(), "--set", "restarts=3", "-o", "fit.evo", "--best", "fit.json", "--best", "fit.csv"});
        QVERIFY2(outcome.status == 0, qPrintable(outcome.errors));
        const Json variables = jsonOf(outcome)["variables"];
        for (const auto& [name, value] :
             {std::pair("amplitude", 3.0), {"decay", 0.4}, {"frequency", 1.3}, {"phase", 0.7}, {"offset", 0.5}})
            VERIFY_NEAR(variables[name].get<double>(), value, 0.03);
        QCOMPARE(Json::parse(readFile(scratchPath("fit.json")))["variables"].dump(), variables.dump());
        for (const char* solution : {"fit.evo", "fit.json", "fit.csv"})
            VERIFY_NEAR(runProgram({"score", example(), solution, "--json"}).number("score"), outcome.number("best"),
                        1e-12);
    }

    void aStoredFunctionIsShownButNotRunWithoutTrust()
    {
        QCOMPARE(runProgram({"export", "fit.evo", "-o", "fit.png", "--view", "landscape"}).status, 0);
        QVERIFY(runProgram({"resume", "fit.evo", "--generations", "5000"}).errors.contains("--trust"));
        QCOMPARE(runProgram({"resume", "fit.evo", "--seconds", "0.01", "--trust", "--device", testDevice()}).status, 0);
    }

    void constraintsWholeNumbersAndNanAreHonoured()
    {
        // On the unit disc, x + y is least at -√2. The NaN covers the half of the square that lies towards (2, 2).
        const Path path = sourceWith("disc", R"(static constexpr const char* variables = "x=-2:2, y=-2:2, n=0:9:int";
            static constexpr const char* constraints = "inside";
            EVO_SHARED void constrain(const double* x, double* excess) { excess[0] = x[0] * x[0] + x[1] * x[1] - 1; }
            EVO_SHARED double value(const double* x) { return 0 * sqrt(-x[0] - x[1]) + x[0] + x[1] + fabs(x[2] - 6.25); })");
        for (const char* algorithm : {"cmaes", "de", "es"}) {
            const Json result = jsonOf(run({path, "--algorithm", algorithm, "--evaluations", "60000"}));
            VERIFY_NEAR(result["best"].get<double>(), 0.25 - std::sqrt(2), 1e-3);
            QCOMPARE(result["variables"]["n"].get<double>(), 6);
            QCOMPARE(result["feasible"].get<bool>(), true);
            QVERIFY(result["constraints"]["inside"] <= 0);
        }
        VERIFY_NEAR(run({path, "--set", "goal=maximize", "--algorithm", "de", "--evaluations", "30000"}).number("best"),
                    6.25, 1e-3);
    }

    void aPointThatBreaksAConstraintIsNoSolution()
    {
        const Outcome outcome = run({sourceWith("never", R"(static constexpr const char* variables = "x=0:1";
            static constexpr const char* constraints = "easy, large";
            EVO_SHARED void constrain(const double* x, double* excess) { excess[0] = -1, excess[1] = 3 - x[0]; }
            EVO_SHARED double value(const double* x) { return x[0]; })"),
                                     "--generations", "100"});
        QVERIFY2(outcome.errors.contains("exceeds 'large' by 2."), qPrintable(outcome.errors));
        QCOMPARE(jsonOf(outcome)["feasible"].get<bool>(), false);
        QVERIFY(jsonOf(outcome)["best"].is_null());
    }

    void mistakesInASourceAreNamed()
    {
        const std::string value = "double value(const double* x) { return x[0]; }";
        const auto ranges = [](const std::string& list) {
            return "static constexpr const char* variables = \"" + list + "\";\n";
        };
        VERIFY_REFUSED(setupOf(sourceWith("typo", ranges("x=0:1") + "oops")), "typo.cuh:3: ");
        VERIFY_REFUSED(setupOf(sourceWith("idle", ranges("x=0:1"))), "it needs double value(const double* x)");
        VERIFY_REFUSED(setupOf(sourceWith("comma", ranges("x=0:1,") + value)),
                       "comma.cuh: Each entry of variables takes NAME=LOW:HIGH");
        VERIFY_REFUSED(
            setupOf(sourceWith("unnamed", ranges("x=0:1") + value + "void constrain(const double*, double*) {}")),
            "go together");
        VERIFY_REFUSED(
            setupOf(sourceWith("extra", ranges("x=0:1") + value + R"(static constexpr const char* constraints = "a";
            void constrain(const double*, double* excess) { excess[1] = 0; })")),
            "writes 2 excesses");
    }

    void theExampleCompilesForAGpu()
    {
        if (!hasNvrtc())
            QSKIP("There is no NVRTC.");
        QVERIFY(
            compileForGpu(SourceFile(functionInterface, "a.cuh", readFile(example())), 75).find("evoscopeEvaluate") !=
            std::string::npos);
    }

    void aProgramIsAFunction()
    {
        const std::string program = R"(program:awk "BEGIN { if ({x} < -1) exit 1; print ({x} - 2) ^ 2 + {n} }")";
        const Outcome outcome =
            run({program, "--set", "variables=x=-5:10,n=1:9:int", "--evaluations", "400", "-o", "awk.evo"});
        VERIFY_NEAR(outcome.number("best"), 1.0, 1e-3);
        QCOMPARE(jsonOf(outcome)["variables"]["n"].get<double>(), 1);
        QVERIFY(runProgram({"resume", "awk.evo", "--evaluations", "500"}).errors.contains("--trust"));

        VERIFY_REFUSED(setupOf(program, {}, {{"variables", "y=0:1"}}), "No argument of the program holds {y}");
        VERIFY_REFUSED(setupOf(program, {}, {{"variables", "x=1:1"}}), "from a lower to a higher");
        const Outcome broken = run({"program:sh -c \"echo no {x} >&2; exit 3\"", "--set", "variables=x=0:1"});
        QCOMPARE(broken.status, 1);
        QVERIFY2(broken.errors.contains("exited with status 3"), qPrintable(broken.errors));
    }

    void aSlowProgramIsCutIntoSlicesWithoutChangingTheRun()
    {
        for (const char* algorithm : {"cmaes", "es", "de"}) {
            const Setup setup = setupOf("program:sh -c \"sleep 0.01; echo {x}\"", algorithm,
                                        {{"variables", "x=0:1"}, {"population", "4"}});
            auto impatient = openTestDevice("cpu");
            impatient->setSliceNanoseconds(1'000'000);
            const auto sliced = evolutionOf(setup, std::move(impatient));
            QVERIFY(sliced->advance(1, {}).empty());
            QVERIFY(isSameHistory(evolve(*sliced, 4), evolve(*evolutionOf(setup, openTestDevice("cpu")), 4)));
        }
    }

    void aBudgetOfEvaluationsHoldsWhileThePopulationGrows()
    {
        const Outcome outcome = run(
            {"rastrigin", "--set", "dimensions=3", "--evaluations", "100000", "--target", "none", "-o", "grown.evo"});
        const std::vector<Statistics> history = RunReader(scratchPath("grown.evo")).history();
        QVERIFY(outcome.number("evaluations") >= 100'000);
        QVERIFY(history[history.size() - 2].evaluations < 100'000);
        QCOMPARE(runProgram({"export", "grown.evo", "-o", "grown.csv"}).status, 0);
        QVERIFY(readFile(scratchPath("grown.csv")).find("diversity,population,restarts,violation,") !=
                std::string::npos);
    }

    void aSweepKnowsThatLowerIsBetter()
    {
        const Outcome outcome =
            runProgram({"sweep", "sphere", "-o", "lower", "--seeds", "4", "--vary", "sigma=1e-9,0.2", "--generations",
                        "30", "--device", testDevice(), "--json"});
        QCOMPARE(jsonOf(outcome)["groups"][1]["effect"].get<double>(), 1);
    }
};

EVOSCOPE_SUITE("own_functions", OwnFunctionsTest)

}

#include "own_functions_test.moc"
