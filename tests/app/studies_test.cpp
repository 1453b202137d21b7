#include "app/experiments/jobs/job.h"
#include "app/experiments/studies/study_exports.h"
#include "app/experiments/studies/study_file.h"
#include "app/io/command_line.h"
#include "gpu/core/text.h"
#include "tests/support.h"

#include <QProcess>
#include <random>
#include <set>

namespace evoscope {

class StudiesTest : public QObject {
    Q_OBJECT

    static Outcome tune(std::vector<std::string> arguments)
    {
        arguments.insert(arguments.begin(), {"tune", "-o", "study.evo", "--force", "--json", "--device", testDevice()});
        return runProgram(arguments);
    }

    static Study stored() { return readStudy(scratchPath("study.evo")); }

private Q_SLOTS:
    void theLastNumberIsTheResult()
    {
        for (const auto& [line, number] : std::map<std::string, double>{{"epoch 3: loss=-1.5e-3", -1.5e-3},
                                                                        {"np.float64(0.25)", 0.25},
                                                                        {"took 12.5ms", 12.5},
                                                                        {"0.5 in run2", 0.5},
                                                                        {"\x1b[32m.75\x1b[0m\r", 0.75},
                                                                        {"It is 7. More info", 7},
                                                                        {"−2", -2},
                                                                        {"1.0D-03", 1e-3},
                                                                        {"3,0.25", 0.25},
                                                                        {"1,2,3", 3}})
            QCOMPARE(lastNumberIn(line).value_or(NAN), number);
        QVERIFY(std::isnan(lastNumberIn("1 then NaN").value_or(0)));
        QVERIFY(std::isnan(lastNumberIn("1 -inf").value_or(0)));
        QVERIFY(std::isnan(lastNumberIn("loss 0,25").value_or(0)));
        QVERIFY(std::isnan(lastNumberIn("1,234.5").value_or(0)));
        QVERIFY(!lastNumberIn("done"));
    }

    void aProgramIsMinimisedAndGetsItsValuesExactly()
    {
        const char* script =
            R"(BEGIN { print "{x} {n} $HOME;" >> "seen"; printf "%.17g", ({x} - 2) ^ 2 + ({n} - 7) ^ 2 })";
        const Outcome outcome =
            tune({"--vary", "x=-5:10", "--vary", "n=1:9:int", "--trials", "24", "--batch", "1", "--", "awk", script});
        QVERIFY2(outcome.number("best") < 0.1, qPrintable(outcome.output + outcome.errors));
        QVERIFY2(outcome.number("trials") == 24, qPrintable(outcome.output + outcome.errors));
        const std::string seen = readFile(scratchPath("seen"));
        for (const Trial& trial : stored().trials)
            QVERIFY(seen.find(toText(trial.values[0]) + " " + std::to_string(int(trial.values[1])) + " $HOME;\n") !=
                    std::string::npos);
        QCOMPARE(runProgram({"info", "study.evo", "--json"}).number("best"), outcome.number("best"));
        QCOMPARE(runProgram({"export", "study.evo", "-o", "study.toml"}).status, 0);
        for (const char* name : {"study.png", "study.pdf", "study.csv"})
            QCOMPARE(runProgram({"export", "study.evo", "-o", name, "--view", "tuner"}).status, 0);
        QVERIFY(readFile(scratchPath("study.toml")).starts_with("n = 7\nx = "));
    }

    void everyBestIsWritten()
    {
        tune({"--vary", "n=1:2:int", "--trials", "2", "--best", "one.toml", "--best", "two.toml", "--", "echo", "{n}"});
        QCOMPARE(readFile(scratchPath("one.toml")), "n = 1\n");
        QCOMPARE(readFile(scratchPath("two.toml")), "n = 1\n");
    }

    void failedTrialsAreRecordedAndTheStudyGoesOn()
    {
        const Outcome outcome = tune(
            {"--vary", "k=1:6:int", "--trials", "6", "--batch", "6", "--timeout", "2", "--maximize", "--", "sh", "-c",
             "case {k} in 1) echo 99; exit 1;; 2) echo 99 nan;; 3) echo 99; sleep 60;; 4) ;; *) echo {k};; esac"});
        QVERIFY2(outcome.status == 0, qPrintable(outcome.output + outcome.errors));
        QVERIFY2(outcome.number("best") == 6, qPrintable(outcome.output + outcome.errors));
        QVERIFY2(outcome.number("failed") == 4, qPrintable(outcome.output + outcome.errors));
        QCOMPARE(tune({"--vary", "k=0:1", "--trials", "2", "--", "false", "{k}"}).status, 1);
    }

    void aKilledStudyResumesButOnlyWithTrust()
    {
        QProcess program;
        program.setWorkingDirectory(QString::fromStdString(scratchPath("")));
        scratchFile(
            "slow.sh",
            "echo $1 >> started; while [ $(wc -l < started) -gt 3 ] && [ ! -e go ]; do sleep 0.05; done; echo $1");
        program.start(programPath(), {"tune", "--vary", "x=0:1", "--trials", "6", "--batch", "1", "--device", "cpu",
                                      "-o", "killed.evo", "--", "sh", "slow.sh", "{x}"});
        const auto started = [] {
            return exists(scratchPath("started")) ? split(trimmed(readFile(scratchPath("started"))), '\n').size() : 0;
        };
        QTRY_VERIFY_WITH_TIMEOUT(started() == 4, 60'000);
        QVERIFY(runProgram({"resume", "killed.evo", "--trust"}).errors.contains("another run is writing"));
        const Outcome underWay = runProgram({"info", "killed.evo", "--json"});
        QVERIFY(underWay.output.contains("\"running\":true"));
        QVERIFY(!underWay.output.contains("interrupted"));
        QCOMPARE(underWay.text("problem"), "sh slow.sh {x}");
        program.kill();
        program.waitForFinished();
        scratchFile("go", "");
        QCOMPARE(runProgram({"info", "killed.evo", "--json"}).number("trials"), 3);
        QCOMPARE(runProgram({"info", "killed.evo", "--json"}).text("stopped"), "interrupted");
        QCOMPARE(runProgram({"resume", "killed.evo"}).status, 2);
        QCOMPARE(started(), 4U);
        QCOMPARE(runProgram({"resume", "killed.evo", "--trust", "--trials", "7", "--json"}).number("trials"), 7);
        QCOMPARE(started(), 8U);
    }

    void theWinnerIsConfirmedOnFreshSeedsAndAnyTrialRepeats()
    {
        const Outcome outcome = tune({"random:40", "--algorithm", "ga", "--set", "local_search=false", "--set",
                                      "population=2", "--vary", "population=2:200:log", "--vary", "swap_rate=0:1",
                                      "--generations", "30", "--trials", "10", "--seeds", "1", "--confirm", "4"});
        QVERIFY2(outcome.number("best") < 0.8 * outcome.number("defaults"),
                 qPrintable(outcome.output + outcome.errors));
        const Study study = stored();
        QCOMPARE(runProgram({"export", "study.evo", "-o", "third.toml", "--trial", "3"}).status, 0);
        QCOMPARE(runProgram({"run", "third.toml", "--json"}).number("best"), study.trials[2].score);

        QCOMPARE(runProgram({"export", "study.evo", "-o", "winner.toml"}).status, 0);
        double sum = 0;
        std::set<i64> seeds;
        for (int run = 0; run < 4; ++run) {
            sum += runProgram({"run", "winner.toml", "--json", "--device", "cpu", "--seed",
                               std::to_string(study.seedOf(-1, run))})
                       .number("best");
            for (int trial = -1; trial < 10; ++trial)
                QVERIFY(seeds.insert(study.seedOf(trial, run)).second);
        }
        QCOMPARE(outcome.number("best"), sum / 4);
    }

    void evaluationsCountOnceARunHasReachedTheTarget()
    {
        const auto withTarget = [](const char* target) {
            return tune({"xor", "--vary", "population=10:11", "--evaluations", "20", "--trials", "2", "--seeds", "3",
                         "--confirm", "2", "--target", target});
        };
        const Outcome missed = withTarget("5");
        QVERIFY(missed.text("objective") == "best");
        QVERIFY(missed.errors.contains("No run reached"));
        QVERIFY(missed.number("best") < 4);
        const Outcome reached = withTarget("1");
        QVERIFY(reached.text("objective") == "evaluations");
        QVERIFY(reached.number("successes") == 2);
        for (const Trial& trial : stored().trials)
            QCOMPARE(trial.score, trial.values[0]);

        Study study = stored();
        study.trials = {{.meanBest = 1, .evaluations = 900, .successes = 3},
                        {.meanBest = 1, .evaluations = 10},
                        {.meanBest = 1, .evaluations = 900},
                        {}};
        study.rescore();
        QVERIFY(study.trials[0].score == 300);
        QVERIFY(study.trials[1].score == 300);
        QVERIFY(study.trials[2].score == 1800);
        QVERIFY(study.trials[3].isRunning());
    }

    void aDamagedStudyGivesAnErrorOrTheTruth()
    {
        const std::string sound = readFile(EVOSCOPE_SOURCE_DIR "/tests/app/run_files/format-1-study.evo");
        const auto contentOf = [](const std::string& bytes) {
            return writeTrialsCsv(readStudy(scratchFile("damaged.evo", bytes)));
        };
        const std::string truth = contentOf(sound);
        std::mt19937 random(5);
        int refused = 0;
        for (int trial = 0; trial < 300; ++trial) {
            std::string bytes = sound;
            bytes[random() % bytes.size()] ^= char(1 << random() % 8);
            refused += refusalOf([&] { QCOMPARE(contentOf(bytes), truth); }).contains("damaged.evo");
        }
        QVERIFY(refused > 5);
    }

    void badRangesAreRefused()
    {
        for (const auto& [range, message] : std::map<std::string, QString>{{"survival=0:2", "survival must be"},
                                                                           {"survival=0:1:log", "above 0"},
                                                                           {"survival=1:0", "lower to a higher"},
                                                                           {"survivle=0:1", "Did you mean"},
                                                                           {"activation=0:1", "cannot be tuned"},
                                                                           {"survival=0,1", "LOW:HIGH"}}) {
            const Outcome outcome = tune({"xor", "--vary", range});
            QVERIFY2(outcome.status == 2, qPrintable(outcome.errors));
            QVERIFY2(outcome.errors.contains(message), qPrintable(outcome.errors));
        }
        QVERIFY(tune({"--vary", "x=0:1", "--", "echo", "{y}"}).errors.contains("holds {x}"));
    }
};

EVOSCOPE_SUITE("studies", StudiesTest)

}

#include "studies_test.moc"
