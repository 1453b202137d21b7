#include "app/experiments/studies/study_file.h"
#include "app/io/json.h"
#include "app/io/packing.h"
#include "app/service/run.h"
#include "gpu/tables/dataset.h"
#include "tests/support.h"

#include <QProcess>
#include <QThread>
#include <csignal>
#include <random>
#include <sys/resource.h>

namespace evoscope {

class RunFileTest : public QObject {
    Q_OBJECT

    static void advanceTo(Run& run, i64 generation)
    {
        run.setRules({.generations = generation, .target = {Target::Kind::None}, .endsOnConvergence = false});
        while (run.reasonToStop().empty())
            run.advance();
    }

    static Path record(const std::string& name, const Setup& setup, i64 generations)
    {
        Run run(setup, {"cpu"});
        run.keep(scratchPath(name));
        advanceTo(run, generations);
        run.rest(stopped::generations);
        return scratchPath(name);
    }

    static Setup textbook() { return setupOf("random:30", "ga", {{"local_search", "false"}, {"population", "30"}}); }

    static Archive contentOf(const RunRecord& record)
    {
        Archive archive{{"input", {record.setup.spec.input->name, record.setup.spec.input->content}},
                        {"manifest", {"", toJson({record.manifest})}}};
        for (const Statistics& row : record.history)
            archive["history"].bytes.append(reinterpret_cast<const char*>(&row), sizeof(row));
        for (const auto& [generation, snapshot] : record.snapshots)
            archive[std::to_string(generation)].bytes = flattened(archiveOf(*snapshot));
        return archive;
    }

private Q_SLOTS:
    void aKilledWriterLosesOnlyItsLastSecond()
    {
        const Setup setup = setupOf("xor", "neat", {{"population", "60"}});
        const auto reference = evolutionOf(setup, openTestDevice("cpu"));
        std::vector<Statistics> expected;
        std::mt19937 random(1);
        for (int trial = 0; trial < 50; ++trial) {
            const Path path = scratchPath("killed" + std::to_string(trial / 5) + ".evo");
            const double before = exists(path) ? RunReader(path).manifest().seconds : 0;
            QStringList arguments{"resume", path.c_str()};
            if (!exists(path))
                arguments = QStringList{"run", "xor", "--set", "population=60", "-o", path.c_str()};
            QProcess writer;
            writer.start(programPath(), arguments + QStringList{"--device", "cpu", "--threads", "1", "--target", "none",
                                                                "--seconds", "100"});
            while (!RunWriter::isInUse(path) || !exists(path))
                QVERIFY2(!writer.waitForFinished(2), writer.readAllStandardError());
            const int milliseconds = int(random() % (trial % 5 == 0 ? 2500 : 600));
            QThread::msleep(milliseconds);
            writer.kill();
            writer.waitForFinished();

            const RunRecord record = RunReader(path).verify();
            QVERIFY(record.manifest.seconds >= before);
            if (trial % 5 == 0)
                QVERIFY2(record.manifest.seconds > milliseconds / 1000.0 - 1,
                         qPrintable(QString("%1 s of %2 ms").arg(record.manifest.seconds).arg(milliseconds)));
            std::ranges::copy(evolve(*reference, record.manifest.generations), std::back_inserter(expected));
            QVERIFY(isSameHistory(record.history, {expected.begin(), expected.begin() + record.manifest.generations}));
        }
    }

    void askingWhoWritesNeverStopsAWriter()
    {
        const Path path = scratchPath("asked.evo");
        const std::jthread asker([&](const std::stop_token& stop) {
            while (!stop.stop_requested())
                RunWriter::isInUse(path);
        });
        for (int round = 0; round < 2000; ++round) {
            scratchFile("asked.evo.lock", ""); // As a killed writer leaves it.
            QVERIFY(!RunWriter::isInUse(path));
            const auto hold = RunWriter::hold(path);
            QVERIFY(RunWriter::isInUse(path));
        }
    }

    void theFileAloneHoldsALiveRun()
    {
        Run run(textbook(), {"cpu"});
        run.keep(scratchPath("live.evo"));
        advanceTo(run, 50);
        run.recorder()->flush();
        QCOMPARE(QProcess::execute("cp", {scratchPath("live.evo").c_str(), scratchPath("copy.evo").c_str()}), 0);
        QCOMPARE(RunReader(scratchPath("copy.evo")).verify().history.size(), 50U);
        VERIFY_REFUSED(Run::resume(scratchPath("live.evo"), {"cpu"}), "another run is writing");
    }

    void aClosedFileNeedsNoLog()
    {
        const Path path = record("closed.evo", textbook(), 5);
        constexpr int journalVersionByte = 18;
        QCOMPARE(readFile(path)[journalVersionByte], 1);
        QVERIFY(!exists(scratchPath("closed.evo-wal")));
        QVERIFY(!exists(scratchPath("closed.evo.lock")));
    }

    void corruptionGivesAnErrorOrTheTruth()
    {
        std::mt19937 random(2);
        for (const Setup& setup : {textbook(), setupOf("xor", "neat", {{"population", "20"}})}) {
            const Path path = record("sound.evo", setup, 12);
            const std::string sound = readFile(path);
            const Archive truth = contentOf(RunReader(path).verify());
            const Archive checkpoint = RunReader(path).checkpoint(12);
            int refused = 0;
            for (int trial = 0; trial < 500; ++trial) {
                std::string bytes = sound;
                const std::size_t place = random() % (trial % 7 == 0 ? 4096 : bytes.size());
                if (trial % 10 == 0)
                    bytes.resize(place);
                else if (trial % 10 == 1)
                    std::fill_n(bytes.begin() + long(place), std::min<std::size_t>(300, bytes.size() - place),
                                char(random()));
                else
                    bytes[place] = char(bytes[place] ^ 1 << random() % 8);
                try {
                    RunReader reader(scratchFile("damaged.evo", bytes));
                    QVERIFY(contentOf(reader.verify()) == truth);
                    QVERIFY(reader.checkpoint(12) == checkpoint);
                } catch (const InputError&) {
                    ++refused;
                }
            }
            QVERIFY(refused > 150);
        }
    }

    /// Each file has its only checkpoint at generation 6.
    void onlyAnUnchangedAlgorithmRepeatsAnOldRun()
    {
        for (const auto& [kind, generation] : {std::pair("neat", 0), {"es", 4}, {"eax", 0}, {"cmaes", 0}}) {
            RunReader reader(scratchFile("old.evo", readFile(EVOSCOPE_SOURCE_DIR "/tests/app/run_files/format-1-" +
                                                             std::string(kind) + ".evo")));
            QCOMPARE(Run(reader, 4, {"cpu"}).manifest().generations, generation);
            QCOMPARE(Run(reader, 6, {"cpu"}).manifest().generations, 6);
        }
    }

    void aManifestIsCheckedBeyondItsChecksum()
    {
        const auto altered = [](const std::string& kind, const char* key, const Json& value) {
            const Path path = scratchFile(
                "altered.evo", readFile(EVOSCOPE_SOURCE_DIR "/tests/app/run_files/format-1-" + kind + ".evo"));
            RunTables tables(path, Database::Access::Write);
            Json manifest = Json::parse(tables.readManifestText());
            manifest[key] = value;
            tables.writeManifestText(toText(manifest));
            return scratchPath("altered.evo");
        };
        VERIFY_REFUSED(RunReader(altered("ga", "evaluations", 7e118)), "a whole number");
        VERIFY_REFUSED(RunReader(altered("ga", "evaluations", -1)), "damaged");
        VERIFY_REFUSED(RunReader(altered("ga", "checkpoints", {6, 6})), "a list of generations");
        VERIFY_REFUSED(readStudy(altered("study", "batch", (i64(1) << 32) + 4)), "a whole number");
    }

    void foreignAndNewerFilesAreRefused()
    {
        Database(scratchPath("foreign.evo"), Database::Access::Create).run("CREATE TABLE t(x)");
        VERIFY_REFUSED(RunReader(scratchPath("foreign.evo")), "foreign.evo: this is not a run file");
        Database(record("newer.evo", textbook(), 2), Database::Access::Write).run("PRAGMA user_version = 999");
        VERIFY_REFUSED(RunReader(scratchPath("newer.evo")), "a newer Evoscope");
        Database(record("lacking.evo", textbook(), 2), Database::Access::Write).run("DELETE FROM history");
        VERIFY_REFUSED(RunReader(scratchPath("lacking.evo")).record(), "missing");
    }

    void aFailingDeviceLeavesARunThatResumes()
    {
        for (const auto& [problem, algorithm] :
             {std::pair{"random:60", "eax"}, {"random:30", "ga"}, {"xor", "neat"}, {"xor", "es"}}) {
            const std::vector<std::string> common{"--generations", "6",   "--target",  "none",
                                                  "--device",      "cpu", "--threads", "1"};
            const auto program = [&](std::vector<std::string> words) {
                words.insert(words.end(), common.begin(), common.end());
                return runProgram(words);
            };
            const std::vector<std::string> start{"run",           problem, "--algorithm", algorithm, "--set",
                                                 "population=20", "-o",    "faulty.evo",  "--force"};
            const Path path = scratchPath("faulty.evo");
            QCOMPARE(program(start).status, 0);
            const std::vector<Statistics> expected = RunReader(path).history();
            for (const auto& [kind, message] :
                 {std::pair{"allocation:", "has no room"}, {"kernel:", "A kernel failed"}}) {
                int resumed = 0;
                for (int nth = 1;; nth += 1 + nth / 4) {
                    remove(path);
                    qputenv("EVOSCOPE_FAULT", kind + QByteArray::number(nth));
                    const Outcome outcome = program(start);
                    qunsetenv("EVOSCOPE_FAULT");
                    if (outcome.status == 0)
                        break;
                    QVERIFY2(outcome.status == 1, qPrintable(outcome.errors));
                    QVERIFY2(outcome.errors.contains(message), qPrintable(outcome.errors));
                    if (!exists(path))
                        continue; // It failed before it had begun.
                    QCOMPARE(program({"resume", path}).status, 0);
                    QVERIFY(isSameHistory(RunReader(path).verify().history, expected));
                    ++resumed;
                }
                QVERIFY2(resumed > 0 || *kind == 'a', algorithm);
            }
        }
    }

    void aFullDiskLosesNothing()
    {
        Run run(textbook(), {"cpu"});
        run.keep(scratchPath("full.evo"));
        advanceTo(run, 10);
        run.recorder()->flush();

        rlimit roomy{};
        getrlimit(RLIMIT_FSIZE, &roomy);
        const rlimit tight{100'000, roomy.rlim_max};
        std::signal(SIGXFSZ, SIG_IGN);
        setrlimit(RLIMIT_FSIZE, &tight);
        advanceTo(run, 3000);
        bool hasFailed = false;
        try {
            run.recorder()->flush();
        } catch (const std::runtime_error&) {
            hasFailed = true;
        }
        setrlimit(RLIMIT_FSIZE, &roomy);
        QVERIFY(hasFailed);
        QVERIFY(RunReader(scratchPath("full.evo")).verify().history.size() >= 10);

        QVERIFY_THROWS_EXCEPTION(std::runtime_error, run.recorder()->saveAs(scratchPath("no/such/folder.evo")));
        run.recorder()->saveAs(scratchPath("rescued.evo"));
        QVERIFY(isSameHistory(RunReader(scratchPath("rescued.evo")).verify().history,
                              evolve(*evolutionOf(textbook(), openTestDevice("cpu")), 3000)));
    }

    void aBranchRepeatsThePastAndThenDiffers()
    {
        Run parent(textbook(), {"cpu"});
        parent.keep(scratchPath("parent.evo"));
        advanceTo(parent, 10);
        parent.change({{"swap_rate", "0.9"}});
        advanceTo(parent, 60);
        parent.recorder()->flush();
        RunReader reader(scratchPath("parent.evo"));

        const auto rowAfterBranch = [&](const Settings& change) {
            Run branch(reader, 33, {"cpu"});
            branch.change(change);
            Entry entry;
            while (entry.rows.empty())
                entry = branch.advance(1);
            return entry.rows;
        };
        QVERIFY(isSameHistory(rowAfterBranch({}), {reader.history(33).front()}));
        QVERIFY(!isSameHistory(rowAfterBranch({{"inversion_rate", "1"}}), {reader.history(33).front()}));
    }

    void aMillionGenerationsStaySmall()
    {
        const Setup setup = setupOf("random:40000");
        Manifest manifest{setup.spec, {{0, "cpu", "", ""}}};
        std::mt19937 random(4);
        {
            RunWriter writer = RunWriter::create(scratchPath("long.evo"), manifest);
            std::vector<int> route(40'000);
            std::iota(route.begin(), route.end(), 0);
            while (manifest.generations < 1'000'000) {
                Entry entry;
                for (int row = 0; row < 2500; ++row)
                    entry.rows.push_back({.generation = double(++manifest.generations), .best = double(random())});
                std::ranges::shuffle(route, random);
                entry.snapshots[manifest.generations] = std::make_shared<Snapshot>(
                    Snapshot{.generation = manifest.generations, .details = TourSnapshot{route}});
                auto checkpoint = std::make_shared<Archive>();
                store(*checkpoint, "progress", Progress{.generation = manifest.generations});
                store(*checkpoint, "orders", route);
                entry.checkpoint = checkpoint;
                entry.manifest = manifest;
                writer.write(entry);
            }
        }
        QVERIFY(file_size(scratchPath("long.evo")) < 200'000'000);
        const RunRecord record = RunReader(scratchPath("long.evo")).verify();
        QCOMPARE(record.history.size(), 1'000'000U);
        QCOMPARE(record.snapshots.begin()->first, 2500);
        QCOMPARE(record.snapshots.rbegin()->first, 1'000'000);
        QVERIFY(record.snapshots.size() > 100);
        QVERIFY(record.snapshots.size() < 400);
    }

    /// These files were written by released versions. They never change.
    void everyFormatVersionOpensAndResumes()
    {
        const Path folder = Path(EVOSCOPE_SOURCE_DIR) / "tests/app/run_files";
        if (!exists(folder))
            QSKIP("The source tree is not here.");
        QVERIFY(exists(folder / ("format-" + std::to_string(RunTables::formatVersion) + "-ga.evo")));
        for (const auto& file : std::filesystem::directory_iterator(folder)) {
            const Path path = scratchFile("old.evo", readFile(file));
            if (isStudyFile(path)) {
                QCOMPARE(readStudy(path).ended(), 3);
                QCOMPARE(runProgram({"resume", path, "--trust", "--trials", "4", "--device", "cpu", "--json"})
                             .number("trials"),
                         4);
                continue;
            }
            const RunRecord record = RunReader(path).verify();
            if (const Task* task = record.setup.problem.is<Task>() ? &record.setup.problem.as<Task>() : nullptr;
                task && task->data) {
                // The split and the scaling are worked out again, and must be those that the champion was bred for.
                const Dataset& data = *task->data;
                const auto predictions =
                    predict(*task, record.snapshots.rbegin()->second->as<NetworkSnapshot>().network,
                            data.valuesOf(data.trainingRows, data.validationRows()));
                QVERIFY(
                    std::abs(qualityOf(*task, predictions, {&data.labels[data.trainingRows], data.validationRows()}) -
                             record.history.back().*validationColumn) < 1e-4);
            }
            QCOMPARE(record.history.size(), 6U);
            const double best = record.history.back().best;
            if (record.setup.spec.algorithm == "sisr") // Its history has each leg rounded up to a whole cost.
                VERIFY_NEAR(record.snapshots.rbegin()->second->best, best, 1e-5 * best);
            else
                QCOMPARE(record.snapshots.rbegin()->second->best, best);
            if (record.setup.spec.input->format.starts_with("lent-"))
                continue; // Only Python can go on with it.
            const auto run = Run::resume(path, {"cpu"}, Trust::Given);
            QVERIFY(!run->isCatchingUp());
            advanceTo(*run, 8);
            QCOMPARE(run->manifest().generations, 8);
        }
    }
};

EVOSCOPE_SUITE("run_file", RunFileTest)

}

#include "run_file_test.moc"
