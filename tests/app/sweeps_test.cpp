#include "app/experiments/jobs/local_runner.h"
#include "app/experiments/sweeps/compare.h"
#include "app/experiments/sweeps/rank_statistics.h"
#include "app/families/run_reader.h"
#include "gpu/core/text.h"
#include "tests/support.h"

#include <QDir>
#include <QProcess>
#include <QStandardPaths>
#include <csignal>
#include <fmt/format.h>
#include <random>
#include <set>

namespace evoscope {

class SweepsTest : public QObject {
    Q_OBJECT

    using Words = std::vector<std::string>;

    static Words sweepOf(const std::string& input, const std::string& folder, Words more)
    {
        more.insert(more.begin(), {"sweep", input, "-o", scratchPath(folder), "--device", testDevice(), "--json"});
        return more;
    }

    static QStringList runsIn(const std::string& folder) { return QDir(scratchPath(folder)).entryList({"*.evo"}); }

    static bool holdSameRuns(const std::string& first, const std::string& second)
    {
        return runsIn(first) == runsIn(second) && std::ranges::all_of(runsIn(first), [&](const QString& name) {
                   return isSameHistory(RunReader(scratchPath(first) / name.toStdString()).verify().history,
                                        RunReader(scratchPath(second) / name.toStdString()).verify().history);
               });
    }

    static bool hasMpi()
    {
        return !QStandardPaths::findExecutable("mpirun").isEmpty() && QFile::exists(programPath() + "_mpi.so");
    }

    /// Shared memory is all that ranks on one computer need.
    static Words underMpi(int ranks, Words arguments)
    {
        arguments.insert(arguments.begin(), {"--allow-run-as-root", "--oversubscribe", "--bind-to", "none", "--mca",
                                             "btl", "self,vader", "--mca", "pml", "ob1", "--mca", "plm", "isolated",
                                             "-n", std::to_string(ranks), programPath().toStdString()});
        return arguments;
    }

private Q_SLOTS:
    void rankStatisticsMatchWorkedExamples()
    {
        // Of the 35 ways to interleave 3 and 4 values, 1 has U = 0 and 1 has U = 1.
        QCOMPARE(mannWhitney({1, 2, 4}, {3, 5, 6, 7}).p, 2 * 2.0 / 35);
        QCOMPARE(mannWhitney({1, 2, 4}, {3, 5, 6, 7}).effect, 11.0 / 12);
        QCOMPARE(mannWhitney({INFINITY, INFINITY}, {INFINITY}).p, 1.0);
        QCOMPARE(mannWhitney({INFINITY, INFINITY}, {INFINITY}).effect, 0.5);
        const Median median = medianOf({10, 9, 8, 7, 6, 5, 4, 3, 2, INFINITY});
        QVERIFY(median.value == 6.5);
        QVERIFY(median.low == 3);
        QVERIFY(median.high == 10);
        const std::vector<double> corrected = correctedForMany({0.04, NAN, 0.01, 0.03});
        QVERIFY(qFuzzyCompare(corrected[0], 0.06));
        QVERIFY(qFuzzyCompare(corrected[2], 0.03));
        QVERIFY(qFuzzyCompare(corrected[3], 0.06));
    }

    void rankStatisticsMatchSciPy()
    {
        REQUIRE_PYTHON();
        std::mt19937 random(1);
        std::vector<std::vector<double>> samples(120);
        std::string text;
        for (std::size_t index = 0; index < samples.size(); ++index) {
            samples[index].resize(2 + random() % (index % 5 == 0 ? 200 : 14));
            for (double& value : samples[index])
                value = double(random() % (index % 4 < 2 ? 6 : 100'000'000) + index % 2 * (random() % 2));
            text += fmt::format("{}\n", fmt::join(samples[index], " "));
        }
        const Outcome scipy = runPython("app/scipy_statistics.py", {scratchFile("samples.txt", text)});
        const QStringList lines = scipy.output.split('\n', Qt::SkipEmptyParts);
        QVERIFY2(lines.size() == 60, qPrintable(scipy.errors));
        for (int pair = 0; pair < 60; ++pair) {
            const auto &a = samples[2 * pair], &b = samples[2 * pair + 1];
            const QStringList expected = lines[pair].split(' ');
            QVERIFY2(std::abs(mannWhitney(a, b).p / expected[0].toDouble() - 1) < 1e-9, qPrintable(lines[pair]));
            QCOMPARE(1 + mannWhitney(a, b).effect * double(a.size() * b.size()), 1 + expected[1].toDouble());
            QCOMPARE(medianOf(a).low, expected[2].toDouble());
            QCOMPARE(medianOf(a).high, expected[3].toDouble());
        }
    }

    void everyGpuGetsItsShareOfThePlaces()
    {
        const auto gpu = [](int index) { return DeviceInfo{DeviceInfo::Kind::Cuda, index, "card", 1'000'000}; };
        const std::vector<DeviceInfo> devices{{.memory = 1'000'000, .processors = 64}, gpu(0), gpu(1)};
        const auto countOn = [&](const Workload& workload, NodeShare share, double bytes, const char* name) {
            return std::ranges::count(placesFor(workload, devices, share, bytes), name, &DeviceRequest::name);
        };
        QCOMPARE(countOn({.mostJobs = 100}, {}, 1, "cuda:0"), 16);
        QCOMPARE(countOn({.mostJobs = 100}, {}, 1, "cuda:1"), 16);
        QCOMPARE(countOn({.mostJobs = 100}, {}, 200'000, "cuda:1"), 2);
        QCOMPARE(countOn({.stop = {{"seconds", "1"}}, .mostJobs = 100}, {}, 1, "cuda:1"), 1);
        QCOMPARE(countOn({.mostJobs = 100}, {3, 4}, 1, "cuda:1"), 8);
        QCOMPARE(countOn({.mostJobs = 100}, {3, 4}, 1, "cuda:0"), 0);
        QCOMPARE(countOn({.device = {"cpu"}, .mostJobs = 100}, {3, 4}, 1, "cpu"), 16);
    }

    void onlyGpusThatOpenAreHandedOut()
    {
        const auto gpu = [](int index) { return DeviceInfo{DeviceInfo::Kind::Cuda, index, "card", 1'000'000}; };
        const auto namesWithout = [&](const std::set<std::string>& broken) {
            const auto open = [&](const DeviceRequest& device) {
                if (broken.contains(device.name))
                    throw DeviceError("It is busy.");
            };
            std::set<std::string> names;
            for (const DeviceRequest& place :
                 placesThatOpen({.mostJobs = 9}, {{.memory = 1'000'000, .processors = 4}, gpu(0), gpu(1)}, {}, 1, open))
                names.insert(place.name);
            return joined({names.begin(), names.end()});
        };
        QCOMPARE(namesWithout({}), "cuda:0, cuda:1");
        QCOMPARE(namesWithout({"cuda:0"}), "cuda:1");
        QCOMPARE(namesWithout({"cuda:0", "cuda:1"}), "cpu");
    }

    void aLostDeviceFailsNoJob()
    {
        const Words options{"--seeds", "6",        "--set", "population=20", "--generations",
                            "20",      "--target", "none",  "--jobs",        "2"};
        Words faulty = sweepOf("xor", "lost", options);
        faulty.insert(faulty.begin(), {"EVOSCOPE_FAULT=lost:300", programPath().toStdString()});
        const Outcome outcome = runCommand("env", faulty);
        QVERIFY2(outcome.errors.contains("a process of its own"), qPrintable(outcome.errors));
        QCOMPARE(outcome.number("failed"), 0);
        QCOMPARE(runProgram(sweepOf("xor", "sound", options)).number("runs"), 6);
        QVERIFY(holdSameRuns("lost", "sound"));
    }

    void aSweepIsItsRunsAndFinishesOnlyWhatIsMissing()
    {
        const Words options{"--seeds", "6", "--seed", "4", "--vary", "population=100,20", "--generations", "40"};
        QCOMPARE(runProgram(sweepOf("xor", "xor", options)).number("runs"), 12);
        QCOMPARE(runProgram({"run", "xor", "--seed", "5", "--set", "population=20", "--generations", "40", "--device",
                             testDevice(), "-o", "alone.evo"})
                     .status,
                 0);
        const Path same = scratchPath("xor/population=20_seed=5.evo");
        QVERIFY(isSameHistory(RunReader(same).verify().history, RunReader(scratchPath("alone.evo")).history()));
        const Words summary = split(trimmed(readFile(scratchPath("xor/summary.csv"))), '\n');
        QCOMPARE(summary.size(), 13U);
        QCOMPARE(summary[0],
                 "population,seed,best,generations,evaluations,seconds,stopped,file,total_episodes,total_steps");
        QVERIFY(summary[2].starts_with("20,5," + toText(RunReader(same).manifest().best) + ","));

        const auto written = last_write_time(same);
        remove(scratchPath("xor/population=100_seed=4.evo"));
        resize_file(scratchPath("xor/population=100_seed=9.evo"), 100);
        const Outcome again = runProgram(sweepOf("xor", "xor", options));
        QVERIFY(again.number("runs") == 12);
        QVERIFY(again.number("kept") == 10);
        QVERIFY(last_write_time(same) == written);
        for (const Words& other : {Words{"--set", "survival=0.5"}, Words{"--generations", "41"}}) {
            Words changed = options;
            changed.insert(changed.end(), other.begin(), other.end());
            QVERIFY(runProgram(sweepOf("xor", "xor", changed)).errors.contains("from a sweep with other"));
        }

        for (const char* name : {"figure.png", "figure.svg", "table.csv"})
            QCOMPARE(runProgram({"export", "xor/", "-o", name}).status, 0);
        QCOMPARE(split(trimmed(readFile(scratchPath("table.csv"))), '\n').size(), 3U);
        copy_file(scratchPath("xor/population=20_seed=4.evo"), scratchPath("xor/copy.evo"));
        QCOMPARE(
            runProgram({"resume", same, "--generations", "45", "--target", "none", "--json"}).number("generations"),
            45);
        QVERIFY(runProgram(sweepOf("xor", "xor", options)).errors.contains("other stopping rules"));
        std::vector<std::string> warnings;
        const Comparison mixed = compare(SweepFolder(scratchPath("xor")).read(warnings));
        QCOMPARE(mixed.keys, (Words{"stop", "population"}));
        QCOMPARE(mixed.groups[0].runs.size(), 5U);
    }

    void listsAndAlgorithmsCanBeVaried()
    {
        runProgram(sweepOf("xor", "lists",
                           {"--seeds", "1", "--generations", "1", "--vary", "hidden=4,4", "--vary", "hidden=8",
                            "--vary", "algorithm=es,cmaes"}));
        QCOMPARE(runsIn("lists"),
                 (QStringList{"algorithm=cmaes_hidden=4,4_seed=1.evo", "algorithm=cmaes_hidden=8_seed=1.evo",
                              "algorithm=es_hidden=4,4_seed=1.evo", "algorithm=es_hidden=8_seed=1.evo"}));
        std::vector<std::string> warnings;
        QCOMPARE(compare(SweepFolder(scratchPath("lists")).read(warnings)).keys, (Words{"algorithm", "hidden"}));
        const Outcome refused = runProgram(sweepOf("xor", "bad", {"--vary", "population=100,1"}));
        QVERIFY(refused.status == 2);
        QVERIFY(!exists(scratchPath("bad")));
    }

    void missesCountAgainstAGroup()
    {
        RunCourses runs;
        for (int seed = 0; seed < 20; ++seed) {
            const bool isLucky = seed < 2; // Its only two successes are the quickest of all.
            runs.push_back(std::make_shared<RunCourse>(
                RunCourse{"",
                          {{"rate", seed < 10 ? "9" : "10"}, {"seed", std::to_string(seed)}},
                          isLucky || seed >= 10 ? "target" : "generations",
                          true,
                          {{{1, isLucky ? 5.0 : 100.0 + seed, 1}, 1}}}));
        }
        const Comparison comparison = compare(runs);
        QCOMPARE(comparison.groups[0].values, Words{"9"});
        QVERIFY(comparison.groups[0].successes == 2);
        QVERIFY(std::isinf(comparison.groups[0].evaluations.median));
        QCOMPARE(comparison.groups[1].evaluations.median, 114.5);
        QCOMPARE(comparison.groups[1].effect, 0.8);
    }

    void mpiGivesTheSameRunsAndSurvivesAKilledRank()
    {
        if (!hasMpi())
            QSKIP("MPI is not installed.");
        const Words options{"--seeds", "24",       "--set", "population=200", "--generations",
                            "100",     "--target", "none",  "--jobs",         "1"};
        QProcess job;
        QStringList arguments;
        for (const std::string& word : underMpi(3, sweepOf("xor", "ranks", options)))
            arguments << word.c_str();
        job.start("mpirun", arguments);
        while (runsIn("ranks").size() < 2)
            QVERIFY2(!job.waitForFinished(2), job.readAllStandardError());
        const QString lastRank = runCommand("pgrep", {"--newest", "--parent", std::to_string(job.processId())}).output;
        QVERIFY(lastRank.toInt() > 0);
        kill(lastRank.toInt(), SIGKILL);
        QVERIFY(job.waitForFinished(60'000));
        QVERIFY(job.exitCode() != 0);
        const auto left = double(runsIn("ranks").size());
        QVERIFY(left < 24);

        const Outcome finished = runCommand("mpirun", underMpi(2, sweepOf("xor", "ranks", options)));
        QVERIFY2(finished.status == 0, qPrintable(finished.output + finished.errors));
        QVERIFY2(finished.number("kept") == left, qPrintable(finished.output + finished.errors));
        QVERIFY2(finished.number("jobs") == 2, qPrintable(finished.output + finished.errors));
        QCOMPARE(runProgram(sweepOf("xor", "alone", options)).number("runs"), 24);
        QVERIFY(holdSameRuns("ranks", "alone"));
    }

    void mpiCarriesLargeJobsAndResultsAtOnce()
    {
        if (!hasMpi())
            QSKIP("MPI is not installed.");
        const Words brief{"--algorithm", "es", "--set", "hidden=40,40", "--set", "population=4", "--generations", "1"};
        Words first{"run", "xor", "-o", "warm.evo"};
        first.insert(first.end(), brief.begin(), brief.end());
        QCOMPARE(runProgram(first).status, 0);
        Words options{"--seeds", "16", "--jobs", "2", "--set", "warm_start=warm.evo"};
        options.insert(options.end(), brief.begin(), brief.end());
        QCOMPARE(runCommand("mpirun", underMpi(2, sweepOf("xor", "large", options))).number("runs"), 16);
    }

    void anInterruptedMpirunLeavesASummary()
    {
        if (!hasMpi())
            QSKIP("MPI is not installed.");
        QProcess job;
        QStringList arguments;
        for (const std::string& word :
             underMpi(2, sweepOf("xor", "cut", {"--seeds", "9999", "--generations", "20", "--jobs", "1"})))
            arguments << word.c_str();
        job.start("mpirun", arguments);
        while (runsIn("cut").size() < 2)
            QVERIFY2(!job.waitForFinished(2), job.readAllStandardError());
        const auto ended = std::size_t(runsIn("cut").size());
        kill(int(job.processId()), SIGINT);
        QVERIFY(job.waitForFinished(60'000));
        QVERIFY(split(trimmed(readFile(scratchPath("cut/summary.csv"))), '\n').size() > ended);
    }

    void anotherMpisLauncherIsRefused()
    {
        if (!hasMpi())
            QSKIP("MPI is not installed.");
        Words arguments = sweepOf("xor", "apart", {"--seeds", "1", "--generations", "1"});
        arguments.insert(arguments.begin(), {"PMI_SIZE=2", "PMI_RANK=1", "OMPI_MCA_ess_singleton_isolated=1",
                                             "OMPI_MCA_btl=self", "OMPI_MCA_pml=ob1", programPath().toStdString()});
        const Outcome outcome = runCommand("env", arguments);
        QVERIFY2(outcome.errors.contains("MPI sees only this one"), qPrintable(outcome.errors));
        QCOMPARE(outcome.status, 1);
        QVERIFY(!exists(scratchPath("apart")));
    }

    void mpiSharesOutAStudyAndEndsOnAnError()
    {
        if (!hasMpi())
            QSKIP("MPI is not installed.");
        const Outcome study =
            runCommand("mpirun", underMpi(3, {"tune", "--vary", "x=0:1", "--trials", "6", "--jobs", "1", "--maximize",
                                              "--json", "--", "sh", "-c", "echo $PPID >> parents; echo {x}"}));
        QVERIFY2(study.number("trials") == 6, qPrintable(study.output + study.errors));
        const Words parents = split(trimmed(readFile(scratchPath("parents"))), '\n');
        QCOMPARE(std::set(parents.begin(), parents.end()).size(), 3U);
        const Outcome refused = runCommand("mpirun", underMpi(2, sweepOf("no-such-problem", "none", {})));
        QVERIFY2(refused.status == 2, qPrintable(refused.errors));
        QVERIFY2(refused.errors.count("neither a file") == 1, qPrintable(refused.errors));
    }
};

EVOSCOPE_SUITE("sweeps", SweepsTest)

}

#include "sweeps_test.moc"
