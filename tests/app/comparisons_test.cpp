#include "app/experiments/studies/study_file.h"
#include "app/experiments/sweeps/compare.h"
#include "app/experiments/sweeps/fairness.h"
#include "app/families/run_reader.h"
#include "app/io/json.h"
#include "tests/support.h"

#include <QProcess>

namespace evoscope {

/// What sweeps and studies take for the same problem, and for the same cost.
class ComparisonsTest : public QObject {
    Q_OBJECT

    using Words = std::vector<std::string>;

    static Outcome onCpu(const QString& line)
    {
        Words words;
        for (const QString& word : QProcess::splitCommand(line + " --device cpu --json"))
            words.push_back(word.toStdString());
        return runProgram(words);
    }

    static Json groupsOf(const Outcome& outcome) { return Json::parse(outcome.output.toStdString())["groups"]; }

    static Comparison compared(const std::string& folder)
    {
        Words warnings;
        return compare(SweepFolder(scratchPath(folder)).read(warnings));
    }

    /// Every episode has three steps, and each earns the simulator's argument.
    static void writeSimulator(const std::string& name)
    {
        scratchFile(name,
                    "echo '@evoscope task inputs=1 outputs=push steps=3 test_episodes=1'\n"
                    "while read word value; do\n"
                    "  if [ $word = reset ]; then echo '@evoscope reset 1'; else echo \"@evoscope step $1 0 1\"; fi\n"
                    "done\n");
    }

    /// Rewrites a run's settings as a version that did not know `key` would have stored them.
    static void forgetSetting(const std::string& file, const char* key)
    {
        RunTables tables(scratchPath(file), Database::Access::Write);
        Json manifest = Json::parse(tables.readManifestText());
        manifest["settings"].erase(key);
        tables.writeManifestText(toText(manifest));
    }

private Q_SLOTS:
    void initTestCase() { writeSimulator("paid.sh"); }

    void aSettingAppliesToTheAlgorithmsThatHaveIt()
    {
        const QString rest = " --vary algorithm=neat,es --set population=10 --seeds 3 --generations 4 -o mixed";
        QCOMPARE(onCpu("sweep xor --set hiden=3" + rest).status, 2);
        QCOMPARE(groupsOf(onCpu("sweep xor --set hidden=3 --vary survival=0.2,0.5" + rest)).size(), 3U);

        std::vector<double> bests;
        Path ofEs;
        for (const auto& entry : std::filesystem::directory_iterator(scratchPath("mixed"))) {
            if (entry.path().filename().string().starts_with("algorithm=es")) {
                QCOMPARE(RunReader(ofEs = entry.path()).manifest().spec.settings.at("hidden"), "3");
                bests.push_back(RunReader(ofEs).manifest().best);
            }
        }
        remove(ofEs);
        QCOMPARE(onCpu("resume mixed").number("kept"), 8);
        QVERIFY(exists(ofEs));

        QCOMPARE(runProgram({"export", "mixed", "-o", "curves.csv", "--view", "fitness", "--label", "one", "--label",
                             "two", "--label", "three"})
                     .status,
                 0);
        std::ranges::sort(bests);
        const std::string curves = readFile(scratchPath("curves.csv"));
        QVERIFY(curves.find("\nthree,") != std::string::npos);
        QVERIFY2(curves.find(toText(Json(bests.at(1)))) != std::string::npos, curves.c_str());
    }

    void programsAreToldApartByTheirWholeCommandAndTheirFolder()
    {
        const QString rest = " --set population=4 --generations 1 --threads 1 -o paid/";
        create_directories(scratchPath("paid/elsewhere"));
        QCOMPARE(onCpu("run \"program:sh paid.sh 1\" --seed 1" + rest + "a.evo").status, 0);
        QCOMPARE(onCpu("run \"program:sh paid.sh 5\" --seed 2" + rest + "b.evo").status, 0);
        const Comparison commands = compared("paid");
        QCOMPARE(commands.groups.size(), 2U);
        QCOMPARE(commands.groups[1].values, Words{"sh paid.sh 5"});
        QCOMPARE(commands.groups[1].best, 15);
        QVERIFY(std::isnan(commands.groups[1].p));

        writeSimulator("paid/elsewhere/paid.sh");
        scratchFile("paid/elsewhere/other.toml", "input = \"program:sh paid.sh 1\"\n");
        QCOMPARE(onCpu("run paid/elsewhere/other.toml --trust --seed 3" + rest + "c.evo").status, 0);
        const Comparison folders = compared("paid");
        QCOMPARE(folders.keys, (Words{"problem", "input"}));
        QVERIFY(folders.groups[1].values[1].ends_with("elsewhere"));
        QVERIFY(std::isnan(folders.groups[1].p));
    }

    void aSweepRefusesTheFolderOfAnotherProgram()
    {
        const QString rest = " -o one --seeds 1 --set population=4 --generations 1";
        QCOMPARE(onCpu("sweep \"program:sh paid.sh 1\"" + rest).status, 0);
        QVERIFY(onCpu("sweep \"program:sh paid.sh 2\"" + rest).errors.contains("another input"));
    }

    void episodesAreTheCostWhereTheyDiffer()
    {
        // Every run reaches the target with its first four evaluations.
        const Outcome sweep = onCpu("sweep \"program:sh paid.sh 1\" -o dear --seeds 3 --set population=4 --vary "
                                    "episodes=1,8 --target 3 --total-episodes 100");
        QCOMPARE(sweep.text("tested"), "episodes");
        QVERIFY2(!sweep.errors.contains("unfair"), qPrintable(sweep.errors));
        const Json dear = groupsOf(sweep)[1];
        QCOMPARE(dear["median_evaluations"].get<double>(), 4);
        QCOMPARE(dear["median_episodes"].get<double>(), 4 * 8);
        QCOMPARE(dear["median_steps"].get<double>(), 4 * 8 * 3);
        QCOMPARE(dear["effect"].get<double>(), 0);
        QVERIFY(readFile(scratchPath("dear/summary.csv")).ends_with("episodes=8_seed=3.evo,32,96\n"));

        for (const auto& [against, title] : {std::pair{"episodes", ">Episodes<"}, {"steps", ">Steps<"}}) {
            for (const char* source : {"dear", "dear/episodes=8_seed=1.evo"}) {
                QCOMPARE(runProgram({"export", source, "-o", "dear.svg", "--against", against}).status, 0);
                QVERIFY(readFile(scratchPath("dear.svg")).find(title) != std::string::npos);
            }
        }
    }

    void anUnfairBudgetIsNamedWithTheFairOne()
    {
        const Outcome sweep = onCpu("sweep xor -o unfair --seeds 1 --vary population=4,8 --generations 2");
        QCOMPARE(sweep.errors.count("(--evaluations) is fair"), 1);
        QVERIFY(runProgram({"info", "unfair"}).errors.contains("(--evaluations) is fair"));
        QVERIFY(!onCpu("sweep xor -o fair --seeds 1 --vary population=4,8 --evaluations 16").errors.contains("unfair"));

        QVERIFY(
            QString::fromStdString(warningOfRules({{"evaluations", "9"}}, {"episodes"})).contains("--total-episodes"));
        QVERIFY(QString::fromStdString(warningOfRules({{"generations", "9"}}, {"episodes", "population"}))
                    .contains("--total-episodes"));
        QCOMPARE(warningOfRules({{"generations", "9"}}, {"survival"}), "");
        QCOMPARE(warningOfRules({{"seconds", "9"}}, {"episodes"}), "");
    }

    void aStudyThatTunesEpisodesCountsThem()
    {
        const Outcome outcome =
            onCpu("tune \"program:sh paid.sh 1\" -o episodes.evo --set population=4 --vary episodes=1:8 "
                  "--target 3 --evaluations 8 --trials 3 --seeds 1 --confirm 1");
        QCOMPARE(outcome.text("objective"), "episodes");
        QCOMPARE(outcome.text("problem"), "sh paid.sh 1");
        QVERIFY(outcome.errors.contains("(--total-episodes) is fair"));
        for (const Trial& trial : readStudy(scratchPath("episodes.evo")).trials)
            QCOMPARE(trial.score, 4 * trial.values[0]);
    }

    void olderRunsHaveEpisodesButNoSteps()
    {
        create_directories(scratchPath("old"));
        scratchFile("old/es.evo", readFile(EVOSCOPE_SOURCE_DIR "/tests/app/run_files/format-1-es.evo"));
        // Six generations of eight networks, each on the four cases of XOR.
        QVERIFY(writeSummaryCsv(compared("old")).ends_with("es.evo,192,\n"));
        QCOMPARE(runProgram({"export", "old", "-o", "old.svg", "--against", "episodes"}).status, 0);
        QVERIFY(
            runProgram({"export", "old", "-o", "old.svg", "--against", "steps"}).errors.contains("no count of steps"));
    }

    void aReleasedFolderIsExtendedOnTheProblemThatItHad()
    {
        const std::string faults = EVOSCOPE_SOURCE_DIR "/tests/app/faults/";
        create_directories(scratchPath("misread"));
        const Path old = scratchFile("misread/seed=1.evo", readFile(faults + "edition-0-triangle-zeros.evo"));
        scratchFile("triangle-zeros.csv", RunReader(old).input().content);
        const QString options = " triangle-zeros.csv --algorithm ga --set population=10 --set local_search=false "
                                "--generations 3 --target none";
        const Outcome extended = onCpu("sweep" + options + " -o misread --seeds 2");
        QVERIFY2(extended.errors.contains("from an earlier version"), qPrintable(extended.errors));
        QCOMPARE(extended.number("kept"), 1);
        QCOMPARE(groupsOf(extended).size(), 1U);

        QCOMPARE(onCpu("run" + options + " -o misread/anew.evo --seed 3").status, 0);
        QCOMPARE(compared("misread").keys, Words{"input"});
    }

    void aFolderFromBeforeASettingExistedIsExtended()
    {
        const QString sweep = "sweep xor -o grown --set population=4 --generations 1 --seeds ";
        QCOMPARE(onCpu(sweep + "1").status, 0);
        forgetSetting("grown/seed=1.evo", "survival");
        scratchFile("grown/summary.csv", "seed,best,generations,evaluations,seconds,stopped,file\n");
        const Outcome extended = onCpu(sweep + "2");
        QCOMPARE(extended.number("kept"), 1);
        QCOMPARE(groupsOf(extended).size(), 1U);

        remove(scratchPath("grown/seed=2.evo"));
        QCOMPARE(
            onCpu("run xor -o grown/other.evo --seed 2 --set population=4 --set survival=0.9 --generations 1").status,
            0);
        QCOMPARE(compared("grown").keys, Words{"survival"});
    }
};

EVOSCOPE_SUITE("comparisons", ComparisonsTest)

}

#include "comparisons_test.moc"
