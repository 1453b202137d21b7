#include "app/families/networks/fresh_rows.h"
#include "app/families/run_reader.h"
#include "gpu/core/text.h"
#include "gpu/tables/dataset.h"
#include "tests/support.h"

#include <fmt/format.h>
#include <random>

namespace evoscope {

class LearningTest : public QObject {
    Q_OBJECT

    static Setup learnt(std::string_view text, Settings settings = {})
    {
        settings.emplace("label", "y");
        return setupOf(scratchFile("table.csv", text), {}, settings);
    }

    static std::string repeated(const std::string& header, int rows, const std::function<std::string(int)>& row)
    {
        std::string text = header + "\n";
        for (int index = 0; index < rows; ++index)
            text += row(index) + "\n";
        return text;
    }

    static std::string fruit()
    {
        return repeated("id,weight,colour,remark,y", 60, [](int row) {
            return fmt::format("{},{},{},note number {},{}", 1000 + 7 * row,
                               row == 5 ? "NA" : toText(row % 3 + row / 99.0), row % 2 ? "red" : "green", row,
                               row % 3 == 0   ? "\"Äpfel, süß\""
                               : row % 3 == 1 ? "007"
                                              : "=pear");
        });
    }

    static Outcome learn(const Path& table, const std::string& label, std::vector<std::string> more)
    {
        more.insert(more.begin(), {"run", table, "--set", "label=" + label, "--device", testDevice(), "--json", "-o",
                                   "learnt.evo", "--force"});
        return runProgram(more);
    }

private Q_SLOTS:
    void columnsAreSortedOutAndTold()
    {
        const Setup setup = learnt(fruit());
        const Task& task = setup.problem.as<Task>();
        QCOMPARE(task.inputs, (std::vector<std::string>{"weight", "colour=green", "colour=red"}));
        QCOMPARE(task.outputs, (std::vector<std::string>{"007", "=pear", "Äpfel, süß"}));
        const QString told = QString::fromStdString(joined(setup.warnings, "\n"));
        for (const char* part : {"48 rows; 12 more", "'id': it holds ids", "'remark'", "1 in 'weight'", "'colour' (2)"})
            QVERIFY2(told.contains(part), qPrintable(told));
        for (const double label : {0, 1, 2})
            QCOMPARE(std::count(task.data->labels.begin() + 48, task.data->labels.end(), label), 4);
        QCOMPARE(learnt(fruit(), {{"keep", "id"}, {"ignore", "colour"}}).problem.as<Task>().inputs,
                 (std::vector<std::string>{"id", "weight"}));
        QCOMPARE(learnt(fruit(), {{"seed", "2"}}).problem.as<Task>().data->lines, task.data->lines);
        QVERIFY(learnt(fruit(), {{"split", "2"}}).problem.as<Task>().data->lines != task.data->lines);
    }

    void aTableReadsTheSameAsPeopleSaveIt()
    {
        const auto clean =
            learnt(repeated("a,b,y", 30, [](int row) { return fmt::format("{}.5,{},{}.25", row % 7, row % 4, row); }));
        const auto saved = learnt(repeated("\xef\xbb\xbf"
                                           "a; b ;y\r",
                                           30, [](int row) {
                                               return fmt::format("\"{},5\"; {};{},25\r{}", row % 7, row % 4, row,
                                                                  row == 9 ? "\n;;" : "");
                                           }));
        QCOMPARE(saved.problem.as<Task>().data->values, clean.problem.as<Task>().data->values);
        QCOMPARE(saved.problem.as<Task>().data->labels, clean.problem.as<Task>().data->labels);
        QCOMPARE(saved.problem.as<Task>().inputs, clean.problem.as<Task>().inputs);
        QVERIFY(!clean.problem.as<Task>().data->hasClasses());
    }

    void rowsOfUnitsAndTotalsAreNotLearnt()
    {
        const auto row = [](int index) { return fmt::format("{},{},{}.5", index + 1, index % 7, index); };
        const auto clean = learnt(repeated("n,a,y", 30, row)).problem.share<Task>();
        const auto saved = learnt(repeated("n,a,y\n,(cm),", 30, row) + "Total,85,450\n").problem.share<Task>();
        QCOMPARE(saved->inputs, std::vector<std::string>{"a"});
        QCOMPARE(saved->data->values, clean->data->values);
        QCOMPARE(saved->data->labels, clean->data->labels);
    }

    void numbersMayBeHeadingsOrCarryUnits()
    {
        const auto row = [](int index) {
            return fmt::format("{}.5%,${},{},{}.5 €", index % 5, index % 7, index % 3, index);
        };
        const Setup setup = learnt(repeated("0,1,2,3", 30, row), {{"label", "3"}});
        QCOMPARE(setup.problem.as<Task>().inputs, (std::vector<std::string>{"0", "1", "2"}));
        QCOMPARE(std::ranges::max(setup.problem.as<Task>().data->labels), 29.5);
        QCOMPARE(std::ranges::max(setup.problem.as<Task>().data->values), 6.0f);
        VERIFY_REFUSED(learnt(repeated("1,2,3,4", 30, row), {{"label", "3"}}), "header=yes or header=no");
        VERIFY_REFUSED(learnt(repeated("a,a,b,y", 30, row)), "two columns are called 'a'");
        const auto late = learnt(repeated("time,y", 30, [](int index) {
            return fmt::format("{},{}", 1'700'000'000 + 9 * index, index % 2 ? "No" : "no");
        }));
        QVERIFY(late.warnings[1].starts_with("'No' and 'no' are different"));
        QVERIFY(late.warnings[2].starts_with("'time' varies too little"));
    }

    void slipsAreRefusedWithTheirLine()
    {
        const auto withCell = [](const char* a, const char* y) {
            return repeated("a,y", 40, [=](int row) {
                return row == 10 ? fmt::format("{},{}", a, y) : fmt::format("{}.5,{}.5", row, row);
            });
        };
        VERIFY_REFUSED(learnt(withCell("1O.5", "1")), "table.csv:12: 'a' must be a number");
        VERIFY_REFUSED(learnt(withCell("1e40", "1")), "table.csv:12:");
        VERIFY_REFUSED(learnt(withCell("1", "ten")), "table.csv:12: 'y' must be a number");
        VERIFY_REFUSED(learnt(withCell("1", "1"), {{"label", "yy"}}), "Did you mean 'y'");
        VERIFY_REFUSED(learnt("a,y\n1,same\n2,same\n"), "nothing to learn");
    }

    void aMangledTableIsLearntOrRefused()
    {
        std::mt19937 random(4);
        const Setup clean = learnt(fruit());
        const std::vector<std::string> pieces{
            ",", "\n", "\"", "%", "$", "€", "NA", "1e29", "-", "", "Total", "\n,,,,\n", "9223372036854775807"};
        int accepted = 0;
        for (int trial = 0; trial < 400; ++trial) {
            std::string text = fruit().substr(0, trial % 4 == 0 ? 10 + random() % 200 : std::string::npos);
            for (int edit = 0; edit <= trial % 3; ++edit)
                text.replace(random() % text.size(), random() % 4, pieces[random() % pieces.size()]);
            refusalOf([&] {
                std::vector<std::string> notes;
                const FreshRows rows =
                    readFreshRows(*clean.problem.as<Task>().data, "new.csv", text, {}, trial % 2 == 0, notes);
                QVERIFY(rows.values.size() % 3 == 0);
                QVERIFY((trial % 2 == 1 || rows.values.size() == 3 * rows.labels.size()));
            });
            refusalOf([&] {
                const Setup setup = learnt(text, {{"population", "2"}, {"hidden", "2"}});
                QVERIFY2(std::isfinite(evolve(*evolutionOf(setup), 1).front().best), text.c_str());
                ++accepted;
            });
        }
        QVERIFY(accepted > 100);
        QVERIFY(accepted < 400);
    }

    void nothingIsLearntFromValidationRows()
    {
        std::vector<long> changed;
        const auto historyOf = [&](const std::string& algorithm) {
            const std::string text = repeated("a,kind,y", 50, [&](int row) {
                return std::ranges::count(changed, row + 2) > 0
                           ? fmt::format("{},new,{}.5", 900 - row, -row)
                           : fmt::format("{}.1,k{},{}.5", row % 9, row % 2, row % 9);
            });
            const Setup setup =
                setupOf(scratchFile("leak.csv", text), algorithm, {{"label", "y"}, {"population", "32"}});
            const Dataset& data = *setup.problem.as<Task>().data;
            changed.assign(data.lines.begin() + data.trainingRows, data.lines.end());
            return evolve(*evolutionOf(setup), 12);
        };
        for (const char* algorithm : {"es", "cmaes", "neat"}) {
            changed.clear();
            std::vector<Statistics> before = historyOf(algorithm);
            const std::vector<Statistics> after = historyOf(algorithm);
            QVERIFY(after.back().*validationColumn < before.back().*validationColumn);
            for (std::size_t row = 0; row < before.size(); ++row)
                before[row].*validationColumn = after[row].*validationColumn;
            QVERIFY2(isSameHistory(before, after), algorithm);
        }
    }

    void everyAlgorithmLearnsAndItsCurvesAreTrue()
    {
        const Path path = scratchFile("fruit.csv", fruit());
        for (const char* algorithm : {"es", "cmaes", "neat"}) {
            const Outcome outcome = learn(path, "y", {"--algorithm", algorithm, "--generations", "60"});
            QVERIFY2(outcome.number("training") >= 0.85, qPrintable(outcome.output + outcome.errors));
            const Statistics last = RunReader(scratchPath("learnt.evo")).history().back();
            QVERIFY(std::abs(last.*trainingColumn - outcome.number("training")) < 0.025);
            QVERIFY(std::abs(last.*validationColumn - outcome.number("validation")) < 0.09);
            QCOMPARE(runProgram({"resume", "learnt.evo", "--generations", "62", "--json"}).number("generations"), 62);
        }
    }

    void predictionsMatchColumnsByName()
    {
        QCOMPARE(learn(scratchFile("fruit.csv", fruit()), "y", {"--generations", "80"}).status, 0);
        remove(scratchPath("fruit.csv"));
        scratchFile("new.csv", "Colour;extra;weight\nred;x;0,2\ngreen;x;1,3\nblue;x;2,4\n");
        const Outcome outcome = runProgram({"predict", "learnt.evo", "new.csv"});
        QCOMPARE(outcome.output, "y\n\"Äpfel, süß\"\n007\n'=pear\n");
        QVERIFY(outcome.errors.contains("1 in 'colour'"));

        scratchFile("new.csv", "colour,weight\n,\nred,0.2\n,\n\nred,2.4\n,\n");
        const QStringList lines = runProgram({"predict", "learnt.evo", "new.csv"}).output.split('\n');
        QCOMPARE(lines, (QStringList{"y", lines[3], "\"Äpfel, süß\"", lines[1], "'=pear", ""}));

        scratchFile("new.csv", "colour,weight,y\nred,1.3,007\nred,2.4,007\n");
        QCOMPARE(runProgram({"score", "new.csv", "learnt.evo"}).output, "0.5\n");
        scratchFile("new.csv", "colour,wieght\nred,1\n");
        const Outcome refused = runProgram({"predict", "learnt.evo", "new.csv"});
        QVERIFY2(refused.status == 2, qPrintable(refused.errors));
        QVERIFY2(refused.errors.contains("called 'weight'"), qPrintable(refused.errors));
        for (const char* view : {"predictions", "learning", "window"})
            QCOMPARE(runProgram({"export", "learnt.evo", "-o", "view.png", "--view", view}).status, 0);
    }

    void twoSpiralsAreSeparated()
    {
        std::mt19937 random(1);
        const std::string text = repeated("x,y,arm", 1000, [&](int row) {
            const double turn = 3 * std::numbers::pi * std::sqrt(std::uniform_real_distribution(0.02, 1.0)(random));
            const double radius = (row % 2 ? 1 : -1) * (turn + std::uniform_real_distribution(-0.5, 0.5)(random));
            return fmt::format("{},{},{}", radius * std::cos(turn), radius * std::sin(turn), row % 2);
        });
        const Outcome outcome =
            learn(scratchFile("spirals.csv", text), "arm", {"--target", "0.97", "--generations", "3000"});
        QVERIFY2(outcome.number("validation") >= 0.95, qPrintable(outcome.output.left(500)));
    }

    void publicTablesAreLearntAsWellAsByALinearModel()
    {
        REQUIRE_REFERENCE_DATA();
        REQUIRE_PYTHON();
        for (const auto& [name, label] : std::map<std::string, std::string>{{"iris", "species"},
                                                                            {"wine", "cultivar"},
                                                                            {"breast_cancer", "diagnosis"},
                                                                            {"diabetes", "progression"}}) {
            const Path table = referenceData("tables/" + name + ".csv");
            const Outcome ours = learn(table, label, {"--generations", "200"});
            const Outcome linear =
                runPython("app/linear_baseline.py", {table, scratchFile("summary.json", ours.output.toStdString())});
            QVERIFY2(linear.status == 0, qPrintable(linear.errors));
            qInfo("%s: %.3f, and %.3f for the linear model", name.c_str(), ours.number("validation"),
                  linear.output.toDouble());
            QVERIFY(ours.number("validation") >= linear.output.toDouble() - 0.03);
        }
    }
};

EVOSCOPE_SUITE("learning", LearningTest)

}

#include "learning_test.moc"
