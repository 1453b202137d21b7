#include "app/io/json.h"
#include "app/service/outputs.h"
#include "tests/support.h"

#include <QStandardPaths>

namespace evoscope {

/// What `export` makes of --view in a data format, and what `score` says of a network.
class ViewExportsTest : public QObject {
    Q_OBJECT

    static std::vector<std::vector<std::string>> exportedRows(const std::string& view)
    {
        // In this locale, Qt writes a decimal comma.
        runCommand("env", {"LC_ALL=de_DE.UTF-8", programPath().toStdString(), "export", "viewed.evo", "-o",
                           view + ".csv", "--view", view});
        std::vector<std::vector<std::string>> rows;
        for (const std::string& line : split(trimmed(readFile(scratchPath(view + ".csv"))), '\n'))
            rows.push_back(split(line, ','));
        return rows;
    }

private Q_SLOTS:
    void initTestCase()
    {
        QCOMPARE(runProgram({"run", "xor", "-o", "viewed.evo", "--set", "population=30", "--generations", "4",
                             "--device", "cpu"})
                     .status,
                 0);
    }

    void aCsvHoldsTheViewsNumbersInFull()
    {
        const auto snapshot = RunReader(scratchPath("viewed.evo")).champion();
        const auto species = exportedRows("species");
        QCOMPARE(joined(species[0]), "Species, Members, Best, Mean, Born, Last improved, Parent");
        QCOMPARE(species.size(), snapshot->as<NetworkSnapshot>().species.size() + 1);
        QVERIFY(parseReal(species[1][3]) == double(snapshot->as<NetworkSnapshot>().species[0].mean));
        QVERIFY(parseReal(exportedRows("weights")[1][2]) ==
                double(snapshot->as<NetworkSnapshot>().network.connections[0].weight));

        double members = 0;
        for (const auto& bin : exportedRows("histogram"))
            members += parseReal(bin[2]).value_or(0);
        QCOMPARE(members, 30);
        QCOMPARE(exportedRows("fitness")[0][0], "generation");
    }

    void aPopulationExportsWithItsGenomes()
    {
        const auto rows = exportedRows("population");
        QCOMPARE(joined(rows[0]), "Member, Rank, Score, Map x, Map y, Species");
        QCOMPARE(rows.size(), 31U);
        QCOMPARE(runProgram({"export", "viewed.evo", "-o", "all.json", "--view", "population"}).status, 0);
        QCOMPARE(runProgram({"export", "viewed.evo", "-o", "last.json", "--member", "30"}).status, 0);
        const Json last = Json::parse(readFile(scratchPath("all.json")))["members"][29];
        QCOMPARE(last["score"].get<double>(), parseReal(rows[30][2]).value());
        QVERIFY(last["genome"]["connections"] == Json::parse(readFile(scratchPath("last.json")))["connections"]);
        QCOMPARE(runProgram({"export", "viewed.evo", "-o", "last.h", "--member", "31"}).status, 2);
        QCOMPARE(exportedRows("ancestry")[1][0], "1");
    }

    void aVideoPlaysForAsLongAsItsFilm()
    {
        const auto withoutFfmpeg =
            runCommand("env", {"PATH=/nowhere", programPath().toStdString(), "export", "viewed.evo", "-o", "no.mp4"});
        QVERIFY(withoutFfmpeg.errors.contains("needs the program ffmpeg"));
        if (QStandardPaths::findExecutable("ffprobe").isEmpty())
            QSKIP("ffmpeg is not installed.");
        for (const auto& [name, codec] : {std::pair{"film.mp4", "h264"}, {"film.webm", "vp9"}}) {
            QCOMPARE(runProgram({"export", "viewed.evo", "-o", name, "--view", "fitness", "--size", "321x200"}).status,
                     0);
            const QStringList facts = runCommand("ffprobe", {"-of", "csv=p=0", "-show_entries",
                                                             "stream=codec_name,width:format=duration", name})
                                          .output.split('\n');
            QCOMPARE(facts.value(0), QString(codec) + ",320");
            QVERIFY(facts.value(1).toDouble() > 3);
            QVERIFY(facts.value(1).toDouble() < 11);
        }
    }

    void aComparisonTakesLabels()
    {
        const std::vector<std::string> command{"export", "viewed.evo", "viewed.evo", "-o",   "both.svg",
                                               "--view", "fitness",    "--label",    "A <b>"};
        QVERIFY(runProgram(command).errors.contains("once for each of the 2 runs"));
        std::vector<std::string> whole = command;
        whole.insert(whole.end(), {"--label", "B"});
        QCOMPARE(runProgram(whole).status, 0);
        QVERIFY(readFile(scratchPath("both.svg")).find("A &lt;b&gt;") != std::string::npos);
    }

    void aViewThatTheFormatCannotHoldIsRefused()
    {
        for (const auto& [name, view] :
             {std::pair{"no.csv", "window"}, {"no.json", "species"}, {"no.toml", "fitness"}}) {
            QVERIFY(runProgram({"export", "viewed.evo", "-o", name, "--view", view})
                        .errors.contains("cannot hold the view"));
            QVERIFY(!exists(scratchPath(name)));
        }
        QCOMPARE(runProgram({"export", "viewed.evo", "viewed.evo", "-o", "no.csv", "--view", "species"}).status, 2);
        QCOMPARE(runProgram({"export", "viewed.evo", "-o", "yes.json", "--view", "network"}).status, 0);
    }

    void aRunInMemoryExportsLikeItsFile()
    {
        writeOutput({.path = scratchPath("memory.json")}, RunReader(scratchPath("viewed.evo")).record(), {});
        QCOMPARE(runProgram({"export", "viewed.evo", "-o", "file.json"}).status, 0);
        QCOMPARE(readFile(scratchPath("memory.json")), readFile(scratchPath("file.json")));
    }

    void aTaskWithoutAMarkIsNeitherSolvedNorUnsolved()
    {
        scratchFile("unmarked.sh",
                    "echo '@evoscope task inputs=1 outputs=push steps=1 test_episodes=1'\n"
                    "while read word value; do\n"
                    "  if [ $word = reset ]; then echo '@evoscope reset 1'; else echo '@evoscope step 1 1 1'; fi\n"
                    "done\n");
        const std::string input = "program:sh unmarked.sh";
        QCOMPARE(runProgram({"run", input, "-o", "unmarked.evo", "--set", "population=4", "--generations", "1"}).status,
                 0);
        QVERIFY(runProgram({"score", input, "unmarked.evo", "--json"}).output.contains("\"solved\":null"));
        QVERIFY(runProgram({"score", "xor", "viewed.evo", "--json"}).output.contains("\"solved\":false"));
    }
};

EVOSCOPE_SUITE("view_exports", ViewExportsTest)

}

#include "view_exports_test.moc"
