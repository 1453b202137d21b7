#include "app/families/run_reader.h"
#include "app/families/tours/route_files.h"
#include "app/families/tours/route_options.h"
#include "app/families/tours/tour_file.h"
#include "gpu/core/text.h"
#include "gpu/tables/dataset.h"
#include "gpu/tours/lower_bound.h"
#include "tests/support.h"

#include <QRegularExpression>
#include <QXmlStreamReader>
#include <fmt/format.h>
#include <random>

namespace evoscope {

/// Files that are easy to misread. The right lengths come from dynamic programming, outside Evoscope.
class FaultsTest : public QObject {
    Q_OBJECT

    static Path fault(const std::string& name) { return Path(EVOSCOPE_SOURCE_DIR) / "tests/app/faults" / name; }
    static QString warningsOf(const Setup& setup) { return QString::fromStdString(joined(setup.warnings, "\n")); }

    static Settings settingsIn(const QString& assignments)
    {
        Settings settings;
        for (const QString& assignment : assignments.split(' ', Qt::SkipEmptyParts))
            settings[assignment.section('=', 0, 0).toStdString()] = assignment.section('=', 1).toStdString();
        return settings;
    }

    static Setup matrixOf(const std::string& text, const QString& assignments = {})
    {
        return setupOf(scratchFile("matrix.csv", text), {}, settingsIn("table=matrix header=no " + assignments));
    }

    static std::vector<int> championOf(const Setup& setup)
    {
        const auto evolution = evolutionOf(setup);
        evolve(*evolution, 8);
        return evolution->snapshot().as<TourSnapshot>().route;
    }

    /// Learns `table`, and predicts for `fresh`.
    static Outcome predictionsFor(const Path& table, const std::vector<std::string>& settings, const Path& fresh)
    {
        std::vector<std::string> arguments{"run",           table, "-o",       "learnt.evo", "--force",
                                           "--generations", "40",  "--device", "cpu"};
        for (const std::string& setting : settings)
            arguments.insert(arguments.end(), {"--set", setting});
        const Outcome learning = runProgram(arguments);
        return learning.status != 0 ? learning : runProgram({"predict", "learnt.evo", fresh});
    }

private Q_SLOTS:
    void toursHaveTheirTrueLengths_data()
    {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QString>("settings");
        QTest::addColumn<double>("length");
        QTest::addColumn<double>("tolerance");
        const auto add = [](const char* file, double length, double tolerance, const char* settings = "") {
            QTest::newRow(file) << file << settings << length << tolerance;
        };
        add("huge-cost.csv", 125.5, 0);
        add("huge-cost-1e12.csv", 125.5, 0);
        add("inf.csv", 125.5, 0);
        add("no-road-mark.csv", 125.5, 0, "no_road=-1");
        add("triangle-zeros.csv", 109.7, 0);
        add("triangle-blank.csv", 109.7, 0);
        add("two-labels.csv", 109.7, 0);
        add("xy-degrees.csv", 753.32, 0.005, "longitude=#1 latitude=#2");
        add("one-column.csv", 753.32, 0.005);
        add("count-line.txt", 2737.891, 0.0005);
        add("loose.tsp", 2737.891, 0.0005);
        add("from-zero.tsp", 2738, 0);
        add("late-dimension.tsp", 2738, 0);
        add("geom.tsp", 754'192 + 3.5, 3.5); // GEOM adds up to 1 to each of the seven legs.
    }

    void toursHaveTheirTrueLengths()
    {
        QFETCH(const QString, file);
        QFETCH(const QString, settings);
        QFETCH(const double, length);
        QFETCH(const double, tolerance);
        const Setup setup = setupOf(fault(file.toStdString()), {}, settingsIn(settings));
        VERIFY_NEAR(setup.problem.as<TourProblem>().length(championOf(setup)), length, tolerance);
        QVERIFY(lowerBound(setup.problem.as<TourProblem>()).value() <= length + tolerance);
    }

    void doubtsAreTold_data()
    {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QString>("settings");
        QTest::addColumn<QString>("pattern");
        const auto add = [](const char* file, const char* pattern, const char* settings = "") {
            QTest::addRow("%s %s", file, settings) << file << settings << pattern;
        };
        add("huge-cost.csv", "csv:2: the cost from 'A' to 'E' .* no_road=none");
        add("huge-cost.csv", "may miss the best route", "no_road=none");
        add("no-road-mark.csv", "csv:2: the cost from 'A' to 'E' is -1.* no_road=-1");
        add("no-road-mark.csv", "^$", "no_road=-1");
        add("no-road-mark.csv", "forbids nothing", "no_road=-2");
        add("inf.csv", "^$");
        add("triangle-zeros.csv", "lower triangle .* mirror=false");
        add("xy-degrees.csv", "longitude=#1 latitude=#2");
        add("xy-degrees.csv", "^$", "x=X y=Y");
        add("unit-square.tsp", "rounds each distance");
        add("planar-as-geo.tsp", "623 and 742 are no latitude");
        add("xyz.csv", "'z' is not used");
        add("stray-quote.csv", "csv:2: a quoted cell runs on to line 4");
        add("text-no-header.csv", "Line 1 is taken for headings.* header=no", "label=#1");
        add("header-twice.csv", "csv:14: this row repeats the header", "label=verdict");
    }

    void doubtsAreTold()
    {
        QFETCH(const QString, file);
        QFETCH(const QString, settings);
        QFETCH(const QString, pattern);
        const QString warnings = warningsOf(setupOf(fault(file.toStdString()), {}, settingsIn(settings)));
        QVERIFY2(warnings.contains(QRegularExpression(pattern)), qPrintable(warnings));
    }

    void ambiguousFilesNameTheCause()
    {
        VERIFY_REFUSED(setupOf(fault("west-o.csv")), "the letter O");
        VERIFY_REFUSED(setupOf(fault("spaces-and-tab.data"), {}, {{"label", "#1"}}), "separator=space");
        VERIFY_REFUSED(matrixOf("0,1,x\n1,0,2\n3,2,0"), "no_road='x'");
        VERIFY_REFUSED(setupOf(scratchFile("short.csv", "a,y\n1,5,6\n2,7,8\n"), {}, {{"label", "y"}}), "has 3 cells");
    }

    void anyMarkMayForbidALeg()
    {
        for (const auto& [cell, mark] : std::map<std::string, QString>{{"inf", ""},
                                                                       {"∞", "none"},
                                                                       {"1.7976931348623157e308", ""},
                                                                       {"", "blank"},
                                                                       {"0", "0"},
                                                                       {"9999", "9999"},
                                                                       {"X", "x"}}) {
            const Setup setup =
                matrixOf(fmt::format("0,1,2,{0}\n1,0,4,5\n2,4,0,6\n{0},5,6,0", cell), "no_road=" + mark);
            QVERIFY2(setup.problem.as<TourProblem>().length({0, 1, 2, 3}) == INFINITY, cell.c_str());
            QCOMPARE(setup.problem.as<TourProblem>().length({0, 1, 3, 2}), 14);
        }
    }

    void forbiddenLegsAreAvoidedInEveryKindOfRoute()
    {
        std::mt19937 random(1);
        constexpr int cities = 5;
        int refused = 0;
        for (int trial = 0; trial < 128; ++trial) {
            const bool isOpen = trial & 1;
            const bool hasStart = trial & 2;
            const int sign = trial & 4 ? -1 : 1;
            std::array<std::array<double, cities>, cities> costs{};
            std::string text;
            for (int from = 0; from < cities; ++from) {
                for (int to = 0; to < cities; ++to) {
                    costs[from][to] = trial & 8 && to < from ? costs[to][from]
                                      : random() % 5 < 2     ? INFINITY
                                                             : double(random() % 400) / 8 - 10;
                    text += toText(costs[from][to]) + (to + 1 < cities ? "," : "\n");
                }
            }
            double best = INFINITY;
            std::array route{0, 1, 2, 3, 4};
            do {
                double total = hasStart && route[0] != 2 ? INFINITY : 0;
                for (int leg = 0; leg < cities - isOpen; ++leg) {
                    const double cost = costs[route[leg]][route[(leg + 1) % cities]];
                    total += std::isinf(cost) ? cost : sign * cost;
                }
                best = std::min(best, total);
            } while (std::ranges::next_permutation(route).found);

            double found = INFINITY;
            const QString refusal = refusalOf([&] {
                const Setup setup = matrixOf(text, QString("population=30 path=%1 start=%2 goal=%3")
                                                       .arg(isOpen ? "open" : "closed", hasStart ? "3" : "",
                                                            sign > 0 ? "minimize" : "maximize"));
                found = sign * setup.problem.as<TourProblem>().length(championOf(setup));
            });
            refused += refusal.startsWith("No route");
            QVERIFY2(found == best, qPrintable(QString("%1: %2").arg(trial).arg(refusal)));
        }
        QVERIFY(refused > 10);
    }

    void aRouteWithAForbiddenLegIsNoSolution()
    {
        const std::string chain = "0,1,inf\n1,0,2\ninf,2,0";
        VERIFY_REFUSED(matrixOf(chain), "roads join '1' to only one other stop");
        VERIFY_REFUSED(matrixOf("0,1,2\n1,0,2\ninf,inf,0"), "no roads lead from '3' to '1'");
        const auto path = matrixOf(chain, "path=open").problem.share<TourProblem>();
        QCOMPARE(path->length({0, 1, 2}), 3);
        VERIFY_REFUSED(requireAllowed("tour", *path, {1, 0, 2}), "from '1' to '3', where there is no road");
        VERIFY_REFUSED(writeRouteCsv(*path, {1, 0, 2}), "no road");
        VERIFY_REFUSED(writeTour("tour", *path, {1, 0, 2}), "no road");
    }

    void lengthsComeFromTheInputsOwnNumbers()
    {
        // The last stop is truly remote, so its huge costs are not taken for missing roads.
        const auto tour =
            matrixOf("0,1.25,2.5,1e13\n1.25,0,4.125,1e13\n2.5,4.125,0,1e13\n1e13,1e13,1e13,0", "path=open")
                .problem.share<TourProblem>();
        QVERIFY(tour->length({0, 1, 2, 3}) == 1e13 + 5.375);
        QVERIFY(writeRouteCsv(*tour, {0, 1, 2, 3}).find("\n2,2,4.125,1.25\n") != std::string::npos);
    }

    void forbiddenLegsDoNotDistortThePicture()
    {
        const auto line =
            matrixOf("0,1,inf,inf\n1,0,1,inf\ninf,1,0,1\ninf,inf,1,0", "path=open").problem.share<TourProblem>();
        const auto apart = [&](int a, int b) {
            return std::hypot(line->places[a].x - line->places[b].x, line->places[a].y - line->places[b].y);
        };
        VERIFY_NEAR(apart(0, 3) / apart(0, 1), 3.0, 0.2);
    }

    void tablesToLearnHaveTheirTrueShapes_data()
    {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QString>("settings");
        QTest::addColumn<QString>("shape");
        const auto add = [](const char* file, const char* settings, const char* shape) {
            QTest::newRow(file) << file << settings << shape;
        };
        add("header-twice.csv", "label=verdict", "30 rows, 4 inputs, 2 classes");
        add("header-twice-numbers.csv", "label=verdict", "24 rows, 1 inputs, 2 classes");
        add("spaces-and-tab.data", "label=#1 separator=space", "30 rows, 2 inputs, 0 classes");
        add("brackets.csv", "label=profit", "30 rows, 1 inputs, 0 classes");
        add("units.csv", "label=y", "90 rows, 2 inputs, 0 classes");
        add("row-names.txt", "label=y", "30 rows, 2 inputs, 0 classes");
    }

    void tablesToLearnHaveTheirTrueShapes()
    {
        QFETCH(const QString, file);
        QFETCH(const QString, settings);
        const auto data = setupOf(fault(file.toStdString()), {}, settingsIn(settings)).problem.as<Task>().data;
        QTEST(QString("%1 rows, %2 inputs, %3 classes")
                  .arg(data->rows())
                  .arg(data->inputs)
                  .arg(data->label.categories.size()),
              "shape");
    }

    void rowNamesNeverShiftTheHeadings()
    {
        for (const char* text :
             {"\"u\" \"y\" \n\"1\" 7 0.5 \n\"2\" 9 1.5 \n", "\"u\",\"y\"\n\"a\",7,0.5\n\"b\",9,1.5\n",
              "\"u\" \"y\"\n\"a\" \"low\" 0.5\n\"b\" \"high\" 1.5\n"}) {
            const auto data =
                setupOf(scratchFile("r.txt", text), {}, settingsIn("label=y validation=0")).problem.as<Task>().data;
            QVERIFY2(std::ranges::max(data->labels) == 1.5, text);
        }
    }

    void amountsHaveTheirValues()
    {
        const Path path = scratchFile(
            "amounts.csv", "a,b,y\n1.5 kg,1,(12.50)\n-2kg,2,\"($1,200.25)\"\n3 kg,3+,-$7\n4 kg,1,$(8)\n5 kg,2,$9\n");
        const auto data = setupOf(path, {}, settingsIn("label=y validation=0")).problem.as<Task>().data;
        std::map<double, double> labels;
        for (int row = 0; row < data->rows(); ++row)
            labels[data->valuesOf(row, 1)[0]] = data->labels[row];
        QCOMPARE(labels, (std::map<double, double>{{1.5, -12.5}, {-2, -1200.25}, {3, -7}, {4, -8}, {5, 9}}));
        QCOMPARE(data->features[1].categories.size(), 3U);
    }

    void predictionsReadAsTrainingDid()
    {
        QCOMPARE(predictionsFor(fault("text-no-header.csv"), {"label=#1", "header=no"}, fault("text-new.csv")).output,
                 "column 1\nkeep\nkeep\ntoss\nkeep\n");
        QCOMPARE(predictionsFor(fault("case.csv"), {"label=fee"}, fault("case-new.csv")).output, "fee\nlow\nhigh\n");

        const Path weights = scratchFile("new.csv", "weight,volume\n3 kg,1\n3,1\n");
        const QStringList lines = predictionsFor(fault("units.csv"), {"label=y"}, weights).output.split('\n');
        QCOMPARE(lines.size(), 4);
        QCOMPARE(lines[1], lines[2]);
        scratchFile("new.csv", "weight,volume\n3 lb,1\n");
        QVERIFY(runProgram({"predict", "learnt.evo", "new.csv"}).errors.contains("learnt in 'kg', and here is '3 lb'"));
    }

    void anExportedRouteReadsBack()
    {
        const Outcome first = runProgram({"run", fault("decimal-comma.csv"), "--best", "route.csv", "--json"});
        QVERIFY(readFile(scratchPath("route.csv")).find(",\"-3,70\",'+34 91 555,") != std::string::npos);
        QCOMPARE(runProgram({"run", "route.csv", "--json"}).number("best"), first.number("best"));
    }

    void controlCharactersNeverReachXml()
    {
        QCOMPARE(runProgram({"run", fault("esc.csv"), "--best", "route.svg"}).status, 0);
        QXmlStreamReader xml(QByteArray::fromStdString(readFile(scratchPath("route.svg"))));
        bool hasName = false;
        while (!xml.atEnd())
            hasName |= xml.readNext() == QXmlStreamReader::Characters && xml.text().contains(u"A[31mB");
        QVERIFY2(!xml.hasError(), qPrintable(xml.errorString()));
        QVERIFY(hasName);
    }

    /// A released version wrote these after 3 generations, and gave the means here when it resumed them to 6.
    void storedRunsKeepTheReadingThatTheyWereMadeFor_data()
    {
        QTest::addColumn<double>("mean");
        QTest::newRow("triangle-zeros") << 48.78;
        QTest::newRow("units") << -0.1115647;
    }

    void storedRunsKeepTheReadingThatTheyWereMadeFor()
    {
        QFETCH(const double, mean);
        const Path path =
            scratchFile("old.evo", readFile(fault(fmt::format("edition-0-{}.evo", QTest::currentDataTag()))));
        const Outcome outcome =
            runProgram({"resume", path, "--generations", "6", "--target", "none", "--device", "cpu"});
        QVERIFY2(outcome.status == 0, qPrintable(outcome.errors));
        VERIFY_NEAR(RunReader(path).verify().history.back().mean, mean, 1e-4);
    }

    void editionZeroKeepsEveryOldReading()
    {
        const auto loadOld = [](const std::string& file, const QString& settings = {}) {
            Input input = readInput(fault(file));
            input.edition = 0;
            return loadProblem(input, settingsIn(settings)).problem;
        };
        QVERIFY(!loadOld("huge-cost.csv").as<TourProblem>().forbiddenCost);
        QVERIFY(loadOld("triangle-zeros.csv").as<TourProblem>().isAsymmetric);
        QCOMPARE(loadOld("header-twice.csv", "label=verdict").as<Task>().outputCount(), 3);
        QCOMPARE(loadOld("brackets.csv", "label=profit").as<Task>().outputCount(), 30);
        QCOMPARE(loadOld("spaces-and-tab.data", "label=#1").as<Task>().outputCount(), 29);
        QCOMPARE(loadOld("units.csv", "label=y").as<Task>().inputCount(), 1);
    }
};

EVOSCOPE_SUITE("faults", FaultsTest)

}

#include "faults_test.moc"
