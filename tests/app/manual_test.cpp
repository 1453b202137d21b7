#include "tests/app/body_support.h"

#include <QDir>
#include <QProcess>
#include <QRegularExpression>
#include <fmt/format.h>

namespace evoscope {

/// What the pages under docs/ tell the reader to do, and the installation.
class ManualTest : public QObject {
    Q_OBJECT

    static QString pageNamed(const QString& name)
    {
        return readFile(fmt::format("{}/docs/{}.md", EVOSCOPE_SOURCE_DIR, name.toStdString())).c_str();
    }

    static QStringList blocksOf(const QString& page, const QString& language)
    {
        QStringList blocks = page.split("```" + language + "\n").mid(1);
        for (QString& block : blocks)
            block = block.section("```", 0, 0);
        return blocks;
    }

private Q_SLOTS:
    void initTestCase()
    {
        std::string flowers = "length,width,species\n";
        for (int row = 0; row < 12; ++row)
            flowers += fmt::format("{}.5,{}.1,{}\n", row % 2 * 9 + row % 3, row % 4, row % 2 ? "rose" : "tulip");
        scratchFile("flowers.csv", flowers);
        scratchFile("new-flowers.csv", "width,length\n1.1,9.5\n");
        scratchFile("stops.csv", "name,x,y\nDepot,0,1\nMill,4,0\nFarm,5,3\nQuay,1,4\nInn,2,2\n");
    }

    void theCommandsOnAPageWork_data()
    {
        QTest::addColumn<QString>("name");
        for (const char* name : {"getting-started", "tutorial", "tours", "networks", "bodies", "tables", "functions",
                                 "many-answers", "your-own-task", "exporting-networks", "tuning-and-sweeps"})
            QTest::newRow(name) << name;
    }

    void theCommandsOnAPageWork()
    {
        QFETCH(const QString, name);
        if (name == "bodies") {
            REQUIRE_MUJOCO();
        }
        const QString page = pageNamed(name);
        if (const auto task = QRegularExpression(R"(evoscope run (\S+\.cuh))").match(page); task.hasMatch())
            scratchFile(task.captured(1).toStdString(), blocksOf(page, "cpp").front().toStdString());
        for (const QString& old : QDir(scratchPath("")).entryList({"*.evo"}))
            remove(scratchPath(old.toStdString()));
        const QStringList lines =
            blocksOf(page, "sh").join("").split('\n', Qt::SkipEmptyParts).filter(QRegularExpression("^evoscope "));
        QVERIFY(!lines.empty());
        for (const QString& line : lines) {
            const Outcome outcome =
                runCommand("sh", {"-c", "\"$0\" " + line.section(' ', 1).toStdString(), programPath().toStdString()});
            QVERIFY2(outcome.status == 0, qPrintable(line + "\n" + outcome.errors));
        }
    }

    void theRulesOnThePageAboutBodiesWork()
    {
        REQUIRE_MUJOCO();
        const Path rules = scratchFile("goal.cuh", blocksOf(pageNamed("bodies"), "cpp").front().toStdString());
        const Outcome outcome =
            runProgram({"run", "walker", "--set", "code=" + rules.string(), "--generations", "2", "--json"});
        QVERIFY2(outcome.number("best") > 0, qPrintable(outcome.output + outcome.errors));
    }

    void theReferenceOfSettingsIsCurrent()
    {
        REQUIRE_MUJOCO();
        const Outcome written =
            runCommand("python3", {EVOSCOPE_SOURCE_DIR "/docs/make_settings.py", programPath().toStdString()});
        QVERIFY2(written.output == pageNamed("settings"),
                 qPrintable("Run docs/make_settings.py, as its head says. " + written.errors));
    }

    void everyLinkLeadsSomewhere()
    {
        const QDir root(EVOSCOPE_SOURCE_DIR);
        for (const QFileInfo& file :
             QDir(root.filePath("docs")).entryInfoList({"*.md"}) + root.entryInfoList({"*.md"})) {
            for (const auto& link :
                 QRegularExpression(R"(\]\(([^):#]+)[)#])").globalMatch(readFile(file.filesystemFilePath()).c_str()))
                QVERIFY2(file.dir().exists(link.captured(1)), qPrintable(file.fileName() + ": " + link.captured(1)));
        }
    }

    void anInstallationRunsATaskAndLendsItsEngine()
    {
        const Path prefix = scratchPath("installed");
        const Path example = Path(EVOSCOPE_SOURCE_DIR) / "resources/example";
        const std::vector<std::vector<std::string>> steps{
            {"--install", QCoreApplication::applicationDirPath().toStdString(), "--prefix", prefix},
            {"-S", example, "-B", "example", "-GNinja", "-DCMAKE_PREFIX_PATH=" + prefix.string()},
            {"--build", "example"}};
        for (const auto& step : steps) {
            const Outcome outcome = runCommand("cmake", step);
            QVERIFY2(outcome.status == 0, qPrintable(outcome.output + outcome.errors));
        }
        QVERIFY(runCommand(scratchPath("example/round_trip").c_str(), {}).output.endsWith("length 100\n"));
        QVERIFY(!runCommand("ldd", {"example/round_trip"}).output.contains("libQt"));

        for (const std::string input : {"random:30", "deliveries", "cartpole", "zdt1"}) {
            const Outcome lent = runCommand(scratchPath("example/any_input").c_str(),
                                            {input, input + ".evo", input == "cartpole" ? "best.onnx" : "best.csv"});
            QVERIFY2(lent.number("generations") == 20, qPrintable(lent.errors));
            QCOMPARE(lent.number("best"),
                     runProgram({"run", input, "--generations", "20", "--target", "none", "--json"}).number("best"));
        }

        const Path program = prefix / "bin/evoscope";
        QCOMPARE(
            runCommand(program.c_str(), {"run", prefix / "share/doc/evoscope/resources/tasks/template.cuh", "--json"})
                .text("stopped"),
            "target");
        QVERIFY(runCommand("zcat", {prefix / "share/man/man1/evoscope.1.gz"}).output.contains(R"(\-\-probabilities)"));
        const auto completed = [&](const std::string& words) {
            return runCommand(
                       "bash",
                       {"-c",
                        R"(. "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _evoscope "$1" "${@: -1}" "${@: -2:1}"; echo ${COMPREPLY[*]})",
                        prefix / "share/bash-completion/completions/evoscope", program, "run", words})
                .output;
        };
        QCOMPARE(completed("--gen"), "--generations\n");
        QCOMPARE(completed("double"), "double-pole double-pole-blind\n");
    }
};

EVOSCOPE_SUITE("manual", ManualTest)

}

#include "manual_test.moc"
