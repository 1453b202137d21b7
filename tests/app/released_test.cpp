#include "tests/support.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>

namespace evoscope {

/// What version 270fd53 promised in its manual, and the courses that it computed. It uses nothing but the program, so
/// it holds however the code is arranged. Add to it, but do not change what it expects.
class ReleasedTest : public QObject {
    Q_OBJECT

    using Row = QMap<QString, QString>;

    static inline const QString runKeys =
        "problem algorithm device device_name seed population generations evaluations "
        "seconds best stopped running file version settings";
    static inline const QString studyKeys = "best settings trials failed winner problem objective goal stopped file";

    /// Double quotes hold a word together.
    static Outcome program(const QString& line)
    {
        std::vector<std::string> words;
        for (const QString& word : QProcess::splitCommand(line))
            words.push_back(word.toStdString());
        return runProgram(words);
    }

    static QJsonObject objectOf(const Outcome& outcome)
    {
        return QJsonDocument::fromJson(outcome.output.toUtf8()).object();
    }

    static QString lacking(const QJsonObject& object, const QString& keys)
    {
        QStringList missing = keys.split(' ');
        missing.removeIf([&](const QString& key) { return object.contains(key); });
        return missing.join(' ');
    }

    /// Empty if the command succeeded, and printed one JSON object with all of `keys`.
    static QString faultOf(const Outcome& outcome, const QString& keys)
    {
        return outcome.status != 0 ? QString("status %1: %2").arg(outcome.status).arg(outcome.errors)
                                   : lacking(objectOf(outcome), keys);
    }

    static QByteArray contentOf(const QString& name)
    {
        QFile file(QDir(scratchPath("")).filePath(name));
        return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
    }

    static QList<Row> rowsOf(const QString& name)
    {
        const QStringList lines = QString(contentOf(name)).split('\n', Qt::SkipEmptyParts);
        const QStringList headings = lines.value(0).split(',');
        QList<Row> rows;
        for (const QString& line : lines.mid(1)) {
            Row& row = rows.emplaceBack();
            for (int column = 0; column < headings.size(); ++column)
                row[headings[column]] = line.section(',', column, column);
        }
        return rows;
    }

    static void copyReleased(const QString& name)
    {
        scratchFile(name.toStdString(), contentOf(EVOSCOPE_SOURCE_DIR "/tests/app/run_files/" + name).toStdString());
    }

private Q_SLOTS:
    void initTestCase()
    {
        scratchFile("stops.csv", "name,latitude,longitude\nDepot,48,11\nMill,48.4,11\nFarm,48.4,11.3\nQuay,48,11.3\n");
        scratchFile("square.csv", "x,y\n0,0\n3,0\n3,4\n0,4\n");
        scratchFile("square.tour", "TYPE: TOUR\nDIMENSION: 4\nTOUR_SECTION\n1\n3\n2\n4\n-1\nEOF\n");
        std::string flowers = "length,species\n";
        for (int row = 0; row < 12; ++row)
            flowers += std::to_string(row % 2 * 9 + row % 3) + (row % 2 == 1 ? ".5,rose\n" : ".5,tulip\n");
        scratchFile("flowers.csv", flowers);
        const QString brief = " --set population=8 --generations 3 --target none --device cpu --json";
        QCOMPARE(faultOf(program("run stops.csv -o stops.evo" + brief), runKeys), "");
        QCOMPARE(faultOf(program("run xor -o xor.evo" + brief), runKeys), "");
        QCOMPARE(faultOf(program("run cartpole -o pole.evo" + brief), runKeys), "");
        QCOMPARE(faultOf(program("run flowers.csv -o flowers.evo --set label=species" + brief),
                         runKeys + " measure training validation table"),
                 "");
    }

    void runResumeAndInfo()
    {
        scratchFile("ga.toml",
                    "algorithm = \"eax\"\npopulation = 6\n[[changes]]\nafter_generation = 1\nswap_rate = 0.3\n");
        const Outcome run =
            program("run square.csv -o square.evo --force --algorithm ga --config ga.toml --set population=10 "
                    "--seed 7 --device cpu --threads 1 --generations 2 --best best.tour --bound --json");
        QCOMPARE(faultOf(run, runKeys), "");
        QCOMPARE(run.text("problem"), "square");
        QCOMPARE(run.text("algorithm"), "ga");
        QCOMPARE(run.number("seed"), 7);
        QCOMPARE(run.number("population"), 10);
        QCOMPARE(run.number("best"), 14);
        QVERIFY(contentOf("best.tour").contains("TOUR_SECTION"));

        const Outcome resumed = program(
            "resume square.evo --set swap_rate=0.5 --device cpu --generations 4 --best best.csv --bound --json");
        QCOMPARE(faultOf(resumed, runKeys), "");
        QCOMPARE(resumed.number("generations"), 4);
        QVERIFY(rowsOf("best.csv").size() >= 4);

        const Outcome info = program("info square.evo --bound --json");
        QCOMPARE(faultOf(info, runKeys), "");
        QCOMPARE(objectOf(info).value("settings")["swap_rate"].toString(), "0.5");
        QCOMPARE(objectOf(info).value("running"), QJsonValue(false));
    }

    void eachStoppingRuleGivesItsName_data()
    {
        QTest::addColumn<QString>("rule");
        QTest::newRow("generations") << "--generations 2";
        QTest::newRow("evaluations") << "--evaluations 20";
        QTest::newRow("seconds") << "--seconds 0.05";
        QTest::newRow("target") << "--target 14";
        QTest::newRow("converged") << "";
    }

    void eachStoppingRuleGivesItsName()
    {
        QFETCH(const QString, rule);
        QCOMPARE(program("run square.csv --set population=8 --device auto --json " + rule).text("stopped"),
                 QTest::currentDataTag());
    }

    void theWindowWorksWithoutADisplay()
    {
        QCOMPARE(faultOf(program("square.csv --json"), runKeys), "");
        QCOMPARE(faultOf(program("run square.csv --generations 2 --window --screenshot shot.png --json"), runKeys), "");
        QVERIFY(contentOf("shot.png").startsWith("\x89PNG"));
    }

    void runsAreExported_data()
    {
        QTest::addColumn<QString>("arguments");
        QTest::addColumn<QByteArray>("mark");
        const auto add = [](const char* arguments, const char* mark) {
            QTest::newRow(arguments) << arguments << QByteArray(mark);
        };
        add("stops.evo -o out.png --generation 2 --size 640x400 --scale 0.5 --theme dark", "\x89PNG");
        add("stops.evo -o out.pdf --view tour --theme light", "%PDF");
        add("stops.evo -o out.gif --view tour --size 120x100", "GIF89a");
        add("stops.evo -o out.csv", "generation,evaluations,seconds,best,mean,top,top5,top25,median,top75,top95,"
                                    "diversity,neurons,connections,training,validation");
        add("stops.evo -o out.csv --view tour", "Depot");
        add("stops.evo -o out.tour", "TOUR_SECTION");
        add("stops.evo -o out.geojson", "FeatureCollection");
        add("stops.evo -o out.gpx", "<gpx");
        add("stops.evo -o out.toml", "population = 8");
        add("xor.evo -o out.json", "connections");
        add("xor.evo -o out.dot", "digraph");
        add("xor.evo -o out.onnx", "voscope");
        add("xor.evo -o out.h", "float");
        add("xor.evo pole.evo -o out.csv", ",run\n");
        add("xor.evo pole.evo -o out.svg", "<svg");
        add("pole.evo -o out.svg --view replay", "<svg");
        for (const QString view :
             {"window", "fitness", "histogram", "diversity", "network", "weights", "plane", "species", "complexity"})
            add(qPrintable("xor.evo -o out.svg --view " + view), "<svg");
        for (const QString view : {"learning", "predictions"})
            add(qPrintable("flowers.evo -o out.svg --view " + view), "<svg");
    }

    void runsAreExported()
    {
        QFETCH(const QString, arguments);
        QFETCH(const QByteArray, mark);
        const Outcome outcome = program("export --json " + arguments);
        QCOMPARE(faultOf(outcome, "file generation"), "");
        QVERIFY(contentOf(outcome.text("file")).contains(mark));
    }

    void exportedSettingsRepeatTheRun()
    {
        QCOMPARE(program("export xor.evo -o again.toml").status, 0);
        QCOMPARE(program("run again.toml --device cpu --json").number("best"),
                 program("info xor.evo --json").number("best"));
    }

    void scoreAndPredict()
    {
        const Outcome tour = program("score square.csv square.tour --bound --json");
        QCOMPARE(faultOf(tour, "score"), "");
        QCOMPARE(tour.number("score"), 18); // Both diagonals, and the two long sides.
        const Outcome network = program("score cartpole pole.evo --set episodes=3 --json");
        QCOMPARE(faultOf(network, "score episodes solved"), "");
        QCOMPARE(network.number("episodes"), 3);
        QVERIFY(objectOf(network)["solved"].isBool());
        QCOMPARE(program("score flowers.csv flowers.evo --json").number("rows"), 12);

        const Outcome predicted = program("predict flowers.evo flowers.csv --probabilities --set decimal=point");
        QCOMPARE(predicted.status, 0);
        QCOMPARE(predicted.output.count('\n'), 13);
    }

    void sweepsAndTheirFolders()
    {
        const QString sweep =
            "sweep xor -o sizes --seeds 2 --vary population=6,8 --jobs 2 --evaluations 24 --device cpu --json";
        const Outcome first = program(sweep + " --force");
        QCOMPARE(faultOf(first, "folder groups runs kept failed jobs seconds stopped"), "");
        QCOMPARE(first.text("stopped"), "complete");
        QCOMPARE(program(sweep).number("kept"), 4);
        QVERIFY(!contentOf("sizes/population=6_seed=2.evo").isEmpty());
        QVERIFY(contentOf("sizes/summary.csv")
                    .startsWith("population,seed,best,generations,evaluations,seconds,stopped,file"));

        const Outcome info = program("info sizes --json");
        QCOMPARE(faultOf(info, "folder groups"), "");
        QCOMPARE(lacking(objectOf(info).value("groups")[1].toObject(),
                         "settings runs successes median_best median_evaluations "
                         "evaluations_low evaluations_high effect p p_holm"),
                 "");
        for (const QString against : {"generations", "evaluations", "seconds"})
            QCOMPARE(faultOf(program("export sizes -o sizes.svg --json --against " + against), "file"), "");
        QCOMPARE(faultOf(program("export sizes -o sizes.csv --baseline 2 --json"), "file"), "");
        QVERIFY(contentOf("sizes.csv")
                    .startsWith("population,runs,success_rate,median_best,median_evaluations,evaluations_low,"
                                "evaluations_high,effect,p,p_holm,tested"));
    }

    void studiesOfRuns()
    {
        const QString keys = studyKeys + " defaults fresh_seeds in_trial";
        const QString tune =
            "tune xor --vary population=6:12:log --vary survival=0.1:0.9 --trials 2 --batch 2 -o study.evo --force "
            "--seeds 1 --confirm 2 --jobs 2 --evaluations 20 --device cpu --json";
        QCOMPARE(faultOf(program(tune + " --objective evaluations --target 1"), keys + " successes defaults_successes"),
                 "");
        const Outcome study = program(tune + " --objective best --random --best winner.toml");
        QCOMPARE(faultOf(study, keys), "");
        QCOMPARE(study.text("stopped"), "trials");
        QVERIFY(contentOf("winner.toml").contains("survival = "));
        QCOMPARE(faultOf(program("resume study.evo --trials 3 --jobs 1 --device cpu --json"), keys), "");
        const Outcome info = program("info study.evo --json");
        QCOMPARE(faultOf(info, keys), "");
        QCOMPARE(info.number("trials"), 3);
        for (const QString output : {"trial.toml --trial 2", "trials.csv", "study.svg --view tuner"})
            QCOMPARE(faultOf(program("export study.evo --json -o " + output), "file"), "");
    }

    void studiesOfPrograms()
    {
        const Outcome study = program(
            "tune --vary n=1:3:int --trials 3 --batch 1 --maximize --timeout 30 --device cpu --json -- echo {n}");
        QCOMPARE(faultOf(study, studyKeys), "");
        QCOMPARE(study.text("goal"), "maximize");
        QCOMPARE(study.number("best"), 3);
    }

    void listAndDoctor()
    {
        QVERIFY(program("list").output.contains("double-pole"));
        QVERIFY(program("list neat").output.contains("population"));
        QCOMPARE(faultOf(program("doctor --json"), "ok devices notes version"), "");
    }

    void badUsageAndInputGiveStatus2()
    {
        copyReleased("format-1-own-task.evo");
        for (const char* line :
             {"run", "run xor --no-such-flag", "run no-such-file.csv", "run xor --set population=0",
              "run xor -o xor.evo", "resume format-1-own-task.evo --generations 7", "info square.csv",
              "export xor.evo -o xor.gpx", "export stops.evo -o stops.csv", "score square.csv xor.evo",
              "predict xor.evo flowers.csv", "sweep xor", "tune xor", "list nothing"})
            QVERIFY2(program(line).status == 2, line);
    }

    void otherFailuresGiveStatus1()
    {
        QCOMPARE(program("tune --vary x=0:1 --trials 1 --device cpu -- false {x}").status, 1);
    }

    void anInterruptGivesStatus130()
    {
        QProcess run;
        run.start(programPath(), {"run", "random:20", "--seconds", "100", "--device", "cpu", "--threads", "1", "--json",
                                  "-o", scratchPath("cut.evo").c_str()});
        QTRY_VERIFY_WITH_TIMEOUT(program("info cut.evo --json").number("generations") > 0, 60'000);
        runCommand("sh", {"-c", "kill -INT " + std::to_string(run.processId())});
        QVERIFY(run.waitForFinished(60'000));
        QCOMPARE(run.exitCode(), 130);
        QCOMPARE(program("info cut.evo --json").text("stopped"), "interrupted");
    }

    void eachRunFileResumesOnItsCourse_data()
    {
        QTest::addColumn<QString>("name");
        for (const QString kind : {"classes", "cmaes", "eax", "es", "ga", "neat", "own-task", "values"})
            QTest::newRow(qPrintable(kind)) << "format-1-" + kind + ".evo";
    }

    /// The expected rows were exported by 270fd53, after this same command. The tolerance is for other C libraries.
    /// An algorithm that has changed since then has only the rows that its stored population decides.
    void eachRunFileResumesOnItsCourse()
    {
        QFETCH(const QString, name);
        copyReleased(name);
        QCOMPARE(
            faultOf(program("resume " + name + " --trust --generations 40 --target none --device cpu --json"), runKeys),
            "");
        QCOMPARE(program("export " + name + " -o course.csv").status, 0);
        const QList<Row> course = rowsOf("course.csv");
        QCOMPARE(course.size(), 40);
        QList<Row> expected = rowsOf(EVOSCOPE_SOURCE_DIR "/tests/app/released_courses.csv");
        expected.removeIf([&](const Row& row) { return row["file"] != name; });
        QVERIFY(!expected.empty());
        for (Row& row : expected) {
            row.remove("file");
            for (const QString& column : row.keys()) {
                const QString actual = course[row["generation"].toInt() - 1][column];
                const double wanted = row[column].toDouble();
                QCOMPARE(actual.isEmpty(), row[column].isEmpty());
                QVERIFY2(std::abs(actual.toDouble() - wanted) <=
                             (wanted == std::trunc(wanted) ? 0 : 1e-5 * std::max(1.0, std::abs(wanted))),
                         qPrintable(QString("%1 of generation %2 is %3, not %4")
                                        .arg(column, row["generation"], actual, row[column])));
            }
        }
    }

    /// These values too are those of 270fd53. The first study is of NEAT, so its fresh runs now take another course.
    void eachStudyResumesOnItsCourse()
    {
        const QString more = " --trust --trials 5 --jobs 1 --device cpu --json";
        copyReleased("format-1-study.evo");
        const Outcome stored = program("info format-1-study.evo --json");
        VERIFY_NEAR(stored.number("best"), 3.0058575868606567, 1e-5);
        VERIFY_NEAR(stored.number("defaults"), 3.263550281524658, 1e-5);
        const Outcome runs = program("resume format-1-study.evo" + more);
        QCOMPARE(faultOf(runs, studyKeys), "");
        QCOMPARE(runs.text("objective"), "best");
        QCOMPARE(runs.number("winner"), 3);
        QCOMPARE(runs.number("trials"), 5);
        QCOMPARE(runs.number("in_trial"), stored.number("in_trial"));

        copyReleased("format-1-program-study.evo");
        const Outcome printed = program("resume format-1-program-study.evo" + more);
        QCOMPARE(faultOf(printed, studyKeys), "");
        QCOMPARE(printed.number("winner"), 4);
        QCOMPARE(printed.number("best"), 0.17576161492615938);
    }
};

EVOSCOPE_SUITE("released", ReleasedTest)

}

#include "released_test.moc"
