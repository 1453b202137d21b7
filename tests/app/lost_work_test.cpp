#include "app/families/code/source_file.h"
#include "app/families/networks/compiled_task.h"
#include "app/runs/run_folder.h"
#include "app/service/run.h"
#include "tests/support.h"

#include <QProcess>
#include <QRegularExpression>
#include <QThread>
#include <csignal>
#include <fmt/format.h>

namespace evoscope {

/// Full disks, little memory, other programs and interrupts lose nothing in silence.
class LostWorkTest : public QObject {
    Q_OBJECT

    /// In `script`, $0 is the program.
    static Outcome shell(const std::string& script)
    {
        return runCommand("sh", {"-c", script, programPath().toStdString()});
    }

    static Outcome onCpu(std::vector<std::string> arguments)
    {
        arguments.insert(arguments.end(), {"--device", "cpu", "--json"});
        return runProgram(arguments);
    }

    /// Starts the program, and sends it `signal` once `isReady`.
    static Outcome signalled(const QStringList& arguments, int signal,
                             const std::function<bool(const QByteArray&)>& isReady)
    {
        QProcess program;
        program.setWorkingDirectory(scratchPath("").c_str());
        program.start(programPath(), arguments + QStringList{"--device", "cpu", "--json"});
        QByteArray errors;
        while (!isReady(errors) && !program.waitForFinished(5))
            errors += program.readAllStandardError();
        kill(int(program.processId()), signal);
        if (!program.waitForFinished(20'000))
            return {-2};
        return {program.exitStatus() == QProcess::NormalExit ? program.exitCode() : -1, program.readAllStandardOutput(),
                errors};
    }

    static bool hasGenerations(const std::string& name)
    {
        return exists(scratchPath(name)) && RunReader(scratchPath(name)).manifest().generations > 0;
    }

private Q_SLOTS:
    void aFullDiskLeavesTheOldExport()
    {
        std::string stops = "name,latitude,longitude\n";
        for (int stop = 0; stop < 600; ++stop)
            stops += fmt::format("Stop {},{}.{},{}.{}\n", stop, stop % 41, stop, stop % 59, stop);
        QCOMPARE(onCpu({"run", scratchFile("stops.csv", stops), "-o", "stops.evo", "--generations", "1", "--set",
                        "population=4"})
                     .status,
                 0);
        for (const std::string extension : {"csv", "tour", "geojson", "gpx", "png", "svg", "pdf", "gif"}) {
            const Path old = scratchFile("route." + extension, "the good file");
            const Outcome outcome = shell("ulimit -f 2; \"$0\" export stops.evo --view tour -o route." + extension);
            QCOMPARE(outcome.status, 1);
            QVERIFY2(outcome.errors.contains("Cannot write route."), qPrintable(outcome.errors));
            QCOMPARE(readFile(old), "the good file");
        }
        QCOMPARE(shell("ls -A | grep -c part").output, "0\n");
    }

    void aSweepCountsRunsThatCannotBeWrittenAsFailed()
    {
        const Outcome outcome =
            shell("ulimit -f 8; \"$0\" sweep xor -o cut --seeds 2 --generations 2 --device cpu --json");
        QCOMPARE(outcome.status, 1);
        QCOMPARE(outcome.number("failed"), 2);
        QVERIFY(!exists(scratchPath("cut/seed=1.evo")));
    }

    void outputThatIsLostIsAFailure()
    {
        for (const std::string command : {"run xor --generations 1 --json", "list", "--version", "doctor"})
            QCOMPARE(shell("\"$0\" " + command + " >/dev/full").status, 1);
        QCOMPARE(shell("\"$0\" run xor --generations 1 2>/dev/full").status, 0);
    }

    void aReplacedFileKeepsItsLinkAndPermissions()
    {
        using std::filesystem::perms;
        const Path target = scratchFile("target.txt", "old");
        permissions(target, perms::owner_read | perms::owner_write);
        create_symlink("target.txt", scratchPath("link.txt"));
        writeFile(scratchPath("link.txt"), "new");
        QCOMPARE(readFile(target), "new");
        QCOMPARE(status(target).permissions(), perms::owner_read | perms::owner_write);
        QVERIFY_THROWS_EXCEPTION(std::runtime_error, writeFile("/dev/full", "x"));
    }

    void everyBestIsWrittenThoughTheRunHasNoRoom()
    {
        const Outcome outcome =
            shell("ulimit -f 100; \"$0\" run random:900 --generations 2 --device cpu --json -o cramped.evo "
                  "--best first.tour --best second.csv");
        QCOMPARE(outcome.status, 1);
        QCOMPARE(runProgram({"score", "random:900", "first.tour"}).output.toDouble(), outcome.number("best"));
        QCOMPARE(std::ranges::count(readFile(scratchPath("second.csv")), '\n'), 901);
    }

    void aPopulationThatIsSaidToFitCanBeSavedAndResumed()
    {
        // A thread that happens to get a heap of its own would take 64 MiB of the addresses.
        const std::string limit = "ulimit -v 700000; MALLOC_ARENA_MAX=1 \"$0\" ";
        const std::string run = limit + "run random:3000 --algorithm ga --set local_search=false --generations 1 "
                                        "--device cpu -o large.evo --set population=";
        const Outcome refused = shell(run + "1000000");
        const QString largest = QRegularExpression(R"(fits is (\d+))").match(refused.errors).captured(1);
        if (refused.errors.contains("AddressSanitizer"))
            QSKIP("A sanitizer cannot start under the cap.");
        QVERIFY2(!largest.isEmpty(), qPrintable(refused.errors));
        for (const std::string& command : {run + std::to_string(largest.toInt() * 19 / 20),
                                           limit + "resume large.evo --generations 2 --device cpu"}) {
            const Outcome outcome = shell(command);
            QVERIFY2(outcome.status == 0, qPrintable(outcome.errors));
        }
    }

    void unmetRulesHoldOnResuming()
    {
        const QStringList run{"run", "xor", "-o", "rules.evo", "--force", "--target", "none", "--set", "patience=5"};
        for (const int signal : {SIGINT, SIGKILL}) {
            remove(scratchPath("rules.evo"));
            signalled(run + QStringList{"--generations", "2500"}, signal,
                      [](auto&) { return hasGenerations("rules.evo"); });
            QVERIFY(RunReader(scratchPath("rules.evo")).manifest().generations < 2500);
            const Outcome resumed = onCpu({"resume", "rules.evo"});
            QCOMPARE(resumed.text("stopped"), "generations");
            QCOMPARE(resumed.number("generations"), 2500);
        }
        QCOMPARE(onCpu({"resume", "rules.evo", "--generations", "2510"}).number("generations"), 2510);
        QCOMPARE(onCpu({"resume", "rules.evo"}).text("stopped"), "converged");
    }

    void onlyTheSecondsThatAreLeftAreGiven()
    {
        Manifest manifest{
            .generations = 10, .seconds = 7, .best = 3, .rules = "generations=10 seconds=5 target=4", .rulesFrom = 4};
        QCOMPARE(unmetRules(manifest), (Settings{{"seconds", "5"}}));
        manifest.maximizes = true;
        QCOMPARE(unmetRules(manifest), (Settings{{"seconds", "5"}, {"target", "4"}}));
        QCOMPARE(unmetRules({.seconds = 9, .rules = "seconds=5", .rulesFrom = 4}), Settings());
    }

    void episodesAndStepsAreBudgets()
    {
        const std::vector<std::string> run{"run",   "pendulum",   "--set",    "population=10",
                                           "--set", "episodes=2", "--target", "none"};
        const auto with = [&](const std::string& option, const std::string& value) {
            std::vector<std::string> arguments = run;
            arguments.insert(arguments.end(), {option, value});
            return onCpu(arguments);
        };
        const Outcome episodes = with("--total-episodes", "501");
        QCOMPARE(episodes.text("stopped"), "episodes");
        QCOMPARE(episodes.number("episodes"), 520);
        const Outcome steps = with("--total-steps", "40000");
        QCOMPARE(steps.text("stopped"), "steps");
        QCOMPARE(steps.number("generations"), 10);
        QCOMPARE(onCpu({"run", "random:9", "--total-steps", "5"}).status, 2);
    }

    void aReaderNeverStopsARun()
    {
        for (const char* journal : {"DELETE", "WAL"}) {
            const Path path = scratchPath(std::string(journal) + ".evo");
            QCOMPARE(onCpu({"run", "xor", "-o", path, "--generations", "5", "--target", "none"}).status, 0);
            Database(path, Database::Access::Write).run(fmt::format("PRAGMA journal_mode = {}", journal));
            RunReader reader(path);
            const Outcome resumed = onCpu({"resume", path, "--generations", "40"});
            QVERIFY2(resumed.status == 0, qPrintable(resumed.errors));
            QCOMPARE(runCommand("cp", {path, "copy.evo"}).status, 0);
            QCOMPARE(RunReader(scratchPath("copy.evo")).verify().history.size(), 40U);
            QCOMPARE(reader.verify().history.size(), 5U);
            constexpr int journalVersionByte = 18;
            QCOMPARE(readFile(scratchPath("copy.evo"))[journalVersionByte], 1);
        }
    }

    void controlCDoesNotWaitForAHungSimulator()
    {
        scratchFile("hung.sh",
                    "echo '@evoscope task inputs=1 outputs=1 steps=5'\nread line && echo hanging >&2\nread line\n");
        const Outcome outcome = signalled({"run", "program:sh hung.sh", "--set", "timeout=1000"}, SIGINT,
                                          [](const QByteArray& errors) { return errors.contains("hanging"); });
        QCOMPARE(outcome.status, 130);
        QCOMPARE(outcome.text("stopped"), "interrupted");
    }

    void controlCDuringTheBoundIsAnInterrupt()
    {
        const Outcome outcome = signalled({"run", "random:12000", "--seconds", "0", "--bound"}, SIGINT,
                                          [](const QByteArray& errors) { return errors.contains("lower bound"); });
        QCOMPARE(outcome.status, 130);
        QCOMPARE(outcome.text("stopped"), "seconds");
    }

    void aProgramHasPipesAndNoneOfTheLaunchersVariables()
    {
        scratchFile("plain.sh", "[ -z \"$PMIX_RANK$OMPI_MCA_ess\" ] || exit 9\n"
                                "echo '@evoscope task inputs=1 outputs=1 steps=1' > /dev/stdout\n"
                                "while read word value; do\n"
                                "  [ $word = reset ] && echo '@evoscope reset -3' && continue\n"
                                "  case $value in -*) exit 8; esac; echo '@evoscope step 1 1 0'\n"
                                "done < /dev/stdin\n");
        const Outcome outcome = shell(
            "PMIX_RANK=0 OMPI_MCA_ess=pmi \"$0\" run 'program:sh plain.sh' --generations 2 --set activation=tanh");
        QVERIFY2(outcome.status == 0, qPrintable(outcome.errors));
    }

    void theCacheOfTasksKeepsThoseUsedLast()
    {
        const SourceFile source(taskInterface, "a.cuh", "struct A { static constexpr auto inputs = \"x\"; };");
        const auto cached = [&](int tool) {
            return source.cached(std::to_string(tool), [](const Path& path) { writeFile(path, "x"); });
        };
        const Path used = cached(0);
        const Path unused = cached(1);
        for (int tool = 2; tool < SourceFile::mostCached + 10; ++tool) {
            QThread::msleep(tool < 4 ? 20 : 0);
            QVERIFY(exists(used));
            cached(0);
            cached(tool);
        }
        QVERIFY(!exists(unused));
        QCOMPARE(std::ranges::distance(std::filesystem::directory_iterator(used.parent_path())),
                 SourceFile::mostCached);
    }

    void aRelativeDataFolderIsIgnored()
    {
        const Outcome outcome = shell("HOME=$PWD/home XDG_DATA_HOME=relative \"$0\" run xor --generations 1 --json");
        QVERIFY2(outcome.text("file").contains("/home/.local/share/evoscope/runs/"), qPrintable(outcome.output));
    }
};

EVOSCOPE_SUITE("lost_work", LostWorkTest)

}

#include "lost_work_test.moc"
