#include "app/cli/outputs.h"
#include "tests/support.h"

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
        QCOMPARE(joined(species[0]), "Species, Members, Best, Mean");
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
