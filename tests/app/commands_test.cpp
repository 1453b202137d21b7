#include "gpu/core/text.h"
#include "tests/support.h"

#include <QImage>
#include <QProcess>
#include <QXmlStreamReader>
#include <csignal>

namespace evoscope {

class CommandsTest : public QObject {
    Q_OBJECT

    static Outcome run(std::vector<std::string> arguments)
    {
        arguments.insert(arguments.begin(), "run");
        arguments.insert(arguments.end(), {"--json", "--device", testDevice()});
        return runProgram(arguments);
    }

    static std::string exported(const std::string& run, const std::string& name, std::vector<std::string> options = {})
    {
        options.insert(options.begin(), {"export", run, "-o", name});
        const Outcome outcome = runProgram(options);
        return outcome.status == 0 ? readFile(scratchPath(name)) : outcome.errors.toStdString();
    }

private Q_SLOTS:
    void initTestCase()
    {
        QCOMPARE(run({"random:60", "--algorithm", "ga", "--set", "local_search=off", "--generations", "40", "-o",
                      "tour.evo"})
                     .status,
                 0);
        QCOMPARE(run({"xor", "--set", "population=150", "-o", "xor.evo"}).text("stopped"), "target");
    }

    void runPrintsItsKeysAndItsTour()
    {
        const Outcome outcome =
            run({"random:50", "--generations", "12", "--seed", "5", "--set", "population=20", "--best", "best.tour"});
        QCOMPARE(outcome.text("problem"), "random:50");
        QCOMPARE(outcome.text("stopped"), "generations");
        QVERIFY(outcome.text("device").startsWith(testDevice().c_str()));
        QCOMPARE(outcome.number("seed"), 5);
        QCOMPARE(outcome.number("population"), 20);
        QCOMPARE(outcome.number("generations"), 12);
        QVERIFY(outcome.number("evaluations") >= 20);
        QVERIFY(outcome.number("seconds") > 0);
        QCOMPARE(runProgram({"score", "random:50", "best.tour", "--json"}).number("score"), outcome.number("best"));
        runProgram({"export", outcome.text("file").toStdString(), "--view", "tour", "-o", "route.csv"});
        QCOMPARE(runProgram({"score", "random:50", "route.csv", "--json"}).number("score"), outcome.number("best"));
        QCOMPARE(runProgram({"score", "random:50", "route.csv", "--set", "instance=2"}).status, 2);
        QCOMPARE(runProgram({"score", "random:50", outcome.text("file").toStdString(), "--json"}).number("score"),
                 outcome.number("best"));
        QVERIFY(runProgram({"score", "random:50", "best.tour", "--set", "instance=2", "--json"}).number("score") >
                outcome.number("best"));
    }

    void aConfigsChangesWinOverThoseOfTheInputsFile()
    {
        const std::string change = "[[changes]]\nafter_generation = 1\n";
        const Plan plan = makePlan(
            {.input = scratchFile("base.toml", "input = \"xor\"\n" + change + "survival = 0.3\nweight_rate = 0.4\n"),
             .config = scratchFile("over.toml", change + "survival = 0.5\n")});
        QCOMPARE(plan.setup.spec.changes.at(1), (Settings{{"survival", "0.5"}, {"weight_rate", "0.4"}}));
    }

    void anExportedRouteIsScoredAsTheUserLeftIt()
    {
        scratchFile("yard.csv", "name,x,y\nÅ,0,0\n=B,3,4\nC,3,0\nD,0,4\n");
        const auto score = [](const std::string& table) {
            return runProgram({"score", "yard.csv", scratchFile("edited.csv", table), "--json"});
        };
        QCOMPARE(run({"yard.csv", "--best", "yard-route.csv"}).number("best"), 14);
        QCOMPARE(score(readFile(scratchPath("yard-route.csv"))).number("score"), 14);
        QCOMPARE(score("row;name;x\r\n1;Å;0,0\r\n2;'=B;3,0\r\n3;C;3,0\r\n4;D;0,0\r\n").number("score"), 18);
        QVERIFY(score("order,row\n1,1\n3,2\n2,3\n4,4\n").errors.contains("edited.csv:3: the column order disagrees"));
        QVERIFY(score("row,name\n1,Å\n3,D\n2,'=B\n4,C\n").errors.contains("edited.csv:3: 'name' is 'D' here"));
        QVERIFY(score("row\n1\n2\n2\n4\n").errors.contains("edited.csv:4: row '2' appears twice"));
        QVERIFY(score("row\n1\n2\n4\n").errors.contains("row 3 is missing"));

        scratchFile("day.csv", "name,lat,lon\nA,50,8\nB,north,8\nC,50.1,8.1\nD,50,8.1\nE,50.1,8\n");
        const Outcome day = run({"day.csv", "--set", "speed=30", "--set", "bad_rows=skip", "--best", "day-route.csv"});
        QCOMPARE(
            runProgram({"score", "day.csv", "day-route.csv", "--set", "speed=30", "--set", "bad_rows=skip", "--json"})
                .number("score"),
            day.number("best"));
    }

    void eachRuleStopsARun()
    {
        QCOMPARE(run({"random:20"}).text("stopped"), "converged");
        QCOMPARE(run({"random:20", "--seconds", "0.3"}).text("stopped"), "seconds");
        QCOMPARE(run({"random:20", "--target", "1e9"}).number("generations"), 1);
        QCOMPARE(run({"cartpole", "--set", "population=50", "--target", "none", "--generations", "30"})
                     .number("generations"),
                 30);
    }

    void badUsageIsExitTwoWithItsCause()
    {
        scratchFile("bad.toml", "input = 'xor'\n\npopulation = 1\n");
        scratchFile("broken.toml", "input = 'xor'\npopulation = = 1\n");
        const std::vector<std::pair<std::vector<std::string>, const char*>> cases{
            {{"run", "xor", "--set", "populaton=9"}, "Did you mean 'population'?"},
            {{"run", "xor", "--set", "survival=2"}, "survival must be a number from 0 to 1, not '2'"},
            {{"run", "xor", "--set", "survival=nan"}, "survival must be"},
            {{"run", "xor", "--algorithm", "ga"}, "must be one of neat"},
            {{"run", "cartpol"}, "Did you mean 'cartpole'?"},
            {{"run", "missing.tsp"}, "missing.tsp: No such file"},
            {{"run", "random:0"}, "from 1 to"},
            {{"run", "xor", "--device", "tpu"}, "auto, cpu, cuda"},
            {{"run", "xor", "--generations", "-3"}, "generations must be"},
            {{"run", "xor", "--frobnicate"}, "--frobnicate"},
            {{"run", "xor", "--best", "x.tour"}, "must end in one of"},
            {{"run", "xor", "-o", "xor.evo"}, "--force"},
            {{"run", "bad.toml"}, "bad.toml:3: population must be"},
            {{"run", "broken.toml"}, "broken.toml:2:"},
            {{"run", "bad.toml", "--best", "bad.toml"}, "never replaced"},
            {{"resume", "xor.evo", "--set", "population=9"}, "cannot change during a run"},
            {{"export", "xor.evo", "-o", "tour.evo"}, "never replaces a run file"},
            {{"export", "xor.evo", "-o", "x.png", "--view", "tour"}, "--view must be one of"},
            {{"export", "xor.evo", "-o", "x.png", "--size", "9000x9000", "--scale", "9"}, "at most 16384"},
            {{"score", "cartpole", "xor.evo"}, "4 inputs"},
            {{"info", "bad.toml"}, "not a run file"}};
        for (const auto& [arguments, fragment] : cases) {
            const Outcome outcome = runProgram(arguments);
            QVERIFY2(outcome.status == 2, qPrintable(fragment + (": " + outcome.errors)));
            QVERIFY2(outcome.output.isEmpty(), qPrintable(fragment + (": " + outcome.errors)));
            QVERIFY2(outcome.errors.contains(fragment), qPrintable(fragment + (": " + outcome.errors)));
        }
    }

    void listAndDoctorDescribeThisBuild()
    {
        QVERIFY(runProgram({"list"}).output.contains("cartpole"));
        QVERIFY(runProgram({"list", "ga", "--json"}).output.contains(R"("key":"inversion_rate")"));
        const Outcome doctor = runProgram({"doctor", "--json"});
        QVERIFY(doctor.output.startsWith(R"({"ok":true)"));
        QVERIFY(doctor.output.contains(R"("run lengths":true)"));
        QCOMPARE(runProgram({"run", "xor", "--device", "cuda"}).status, listDevices()[1].obstacle.empty() ? 0 : 1);
    }

    void withoutADisplayItRunsInTheTerminal()
    {
        const Outcome outcome = runProgram({"xor"});
        QVERIFY(outcome.status == 0);
        QVERIFY(outcome.errors.contains("no display"));
        QCOMPARE(QImage(outcome.output.section("picture", -1).trimmed()).size(), QSize(1280, 720));
    }

    void aWatchedRunIsTheSameRun()
    {
        const Outcome watched = run(
            {"random:200", "--generations", "15", "--window", "--screenshot", "shot.png", "--best", "watched.tour"});
        QCOMPARE(watched.number("best"),
                 run({"random:200", "--generations", "15", "--best", "plain.tour"}).number("best"));
        QCOMPARE(readFile(scratchPath("watched.tour")), readFile(scratchPath("plain.tour")));
        QVERIFY(!QImage(scratchPath("shot.png").c_str()).isNull());
    }

    void controlCSavesFirst()
    {
        QProcess process;
        process.start(programPath(),
                      {"run", "random:500", "--seconds", "100", "--json", "-o", scratchPath("cut.evo").c_str()});
        QTRY_VERIFY_WITH_TIMEOUT(runProgram({"info", "cut.evo", "--json"}).number("generations") > 0, 60'000);
        QVERIFY(runProgram({"resume", "cut.evo"}).errors.contains("another run is writing"));
        kill(pid_t(process.processId()), SIGINT);
        process.waitForFinished();
        QCOMPARE(process.exitCode(), 130);
        const Outcome printed{0, process.readAllStandardOutput()};
        QCOMPARE(printed.text("stopped"), "interrupted");
        QCOMPARE(runProgram({"info", "cut.evo", "--json"}).number("generations"), printed.number("generations"));
    }

    void exportedSettingsRepeatARunThatWasChanged()
    {
        scratchFile("gone.tsp", "DIMENSION: 7\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n1 0 0\n2 90 7\n3 14 60\n4 "
                                "55 51\n5 8 33\n6 71 90\n7 40 2\n");
        run({"gone.tsp", "--algorithm", "ga", "--set", "local_search=no", "--generations", "10", "-o", "changed.evo"});
        remove(scratchPath("gone.tsp"));
        QCOMPARE(runProgram({"resume", "changed.evo", "--generations", "25", "--set", "swap_rate=1", "--json"})
                     .number("generations"),
                 25);
        QVERIFY(exported("changed.evo", "again.toml").ends_with("after_generation = 10\nswap_rate = 1\n"));
        QCOMPARE(run({"again.toml", "-o", "again.evo"}).number("generations"), 25);

        const auto means = [](const std::string& csv) {
            std::vector<std::string> column;
            for (const std::string& line : split(trimmed(csv), '\n'))
                column.push_back(split(line, ',').at(4));
            return column;
        };
        QVERIFY(exported("again.evo", "b.csv").starts_with("generation,evaluations,seconds,best,mean,"));
        QCOMPARE(means(exported("again.evo", "b.csv")), means(exported("changed.evo", "a.csv")));
    }

    void picturesExportInEveryFormat()
    {
        QCOMPARE(QImage::fromData(QByteArray::fromStdString(exported(
                                      "tour.evo", "a.png", {"--view", "tour", "--size", "300x200", "--scale", "2"})))
                     .size(),
                 QSize(600, 400));
        QCOMPARE(QImage::fromData(QByteArray::fromStdString(exported("xor.evo", "b.png", {"--theme", "dark"})))
                     .pixelColor(2, 400),
                 QColor(0x12151B));
        QVERIFY(exported("tour.evo", "a.gif", {"--size", "200x150"}).starts_with("GIF89a"));

        const std::string pdf = exported("xor.evo", "a.pdf", {"--view", "network"});
        QVERIFY(pdf.starts_with("%PDF"));
        QVERIFY(pdf.find("/FontFile") != std::string::npos);
        QVERIFY(pdf.find("/Subtype /Image") == std::string::npos);

        std::filesystem::copy(scratchPath("tour.evo"), scratchPath("<b>&.evo"));
        QCOMPARE(runProgram({"export", "tour.evo", "<b>&.evo", "-o", "both.svg"}).status, 0);
        QXmlStreamReader svg(QByteArray::fromStdString(readFile(scratchPath("both.svg"))));
        QStringList words;
        while (!svg.atEnd()) {
            if (svg.readNext() == QXmlStreamReader::StartElement)
                words << (svg.name() == u"text" ? svg.readElementText() : "<" + svg.name().toString());
        }
        QVERIFY(!svg.hasError());
        QVERIFY(words.contains("Generation"));
        QVERIFY(words.contains("<b>&"));
        QVERIFY(!words.contains("<image"));
    }

    void championsExport()
    {
        QVERIFY(exported("xor.evo", "a.dot").starts_with("digraph"));
        QVERIFY(exported("xor.evo", "a.json").find(R"("role": "hidden")") != std::string::npos);
        QVERIFY(runProgram({"score", "xor", "xor.evo", "--json"}).output.contains(R"("solved":true)"));
        // A busy computer may have had no time for a snapshot of that very generation.
        const auto shown = int(
            runProgram({"export", "tour.evo", "-o", "early.tour", "--generation", "3", "--json"}).number("generation"));
        QVERIFY(shown >= 1 && shown <= 3);
        const std::string best = split(split(exported("tour.evo", "history.csv"), '\n').at(shown), ',').at(3);
        QCOMPARE(runProgram({"score", "random:60", "early.tour"}).output.trimmed().toStdString(), best);
    }
};

EVOSCOPE_SUITE("commands", CommandsTest)

}

#include "commands_test.moc"
