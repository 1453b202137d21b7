#include "gpu/tours/lower_bound.h"

#include "app/families/tours/route_options.h"
#include "gpu/core/stopwatch.h"
#include "gpu/core/text.h"
#include "tests/support.h"

#include <numeric>
#include <random>
#include <thread>

namespace evoscope {

class LowerBoundTest : public QObject {
    Q_OBJECT

    static double shortestOfAll(const TourProblem& problem)
    {
        std::vector<int> route(problem.size());
        std::iota(route.begin(), route.end(), 0);
        double shortest = INFINITY;
        do {
            if (const double length = problem.length(route);
                length < shortest && refusalOf([&] { requireAllowed("route", problem, route); }).contains("accepted"))
                shortest = length;
        } while (std::ranges::next_permutation(route).found);
        return shortest;
    }

private Q_SLOTS:
    void holdsWhenWholeCostsLoseDigits()
    {
        // Beside one cost of 1e12 the others are rounded to tens, and all of them upwards.
        TourProblem problem;
        problem.setMatrix(4, {0, 16, 1e12, 17, 16, 0, 18, 26, 1e12, 18, 0, 19, 17, 26, 19, 0});
        QCOMPARE(shortestOfAll(problem), 70);
        QVERIFY(lowerBound(problem) <= 70);
    }

    void isNoPenaltyWhereNoRouteExists()
    {
        constexpr double none = INFINITY;
        TourProblem problem;
        problem.setMatrix(3, {0, 1, none, 1, 0, 1, none, 1, 0});
        QVERIFY(!lowerBound(problem));
    }

    void neverExceedsBruteForce()
    {
        std::mt19937 random(1);
        int met = 0;
        constexpr int trials = 140;
        for (int trial = 0; trial < trials; ++trial) {
            const int cities = 1 + trial % 7;
            TourProblem problem = randomCities(cities, trial);
            if (random() % 2) {
                std::vector<double> costs(std::size_t(cities) * cities);
                for (int a = 0; a < cities; ++a) {
                    for (int b = 0; b < a; ++b)
                        costs[a * cities + b] = costs[b * cities + a] = double(random() % 400) / 8 - 10;
                }
                problem.setMatrix(cities, costs);
            }
            problem.isOpen = random() % 2;
            if (problem.isOpen && random() % 2)
                problem.start = 0;
            if (problem.isOpen && random() % 2)
                problem.end = cities - 1;
            if (cities > 4 && random() % 2)
                problem.fixedEdges = {{1, 3}};
            const double bound = lowerBound(problem).value();
            const double shortest = shortestOfAll(problem);
            QVERIFY2(bound <= shortest, qPrintable(QString::number(trial)));
            met += bound > shortest - 0.001 * std::abs(shortest) - 1e-9;
        }
        QVERIFY(met > 0.9 * trials);
    }

    void liesJustBelowEveryKnownOptimum()
    {
        REQUIRE_REFERENCE_DATA();
        for (const std::string& line : split(readFile(referenceData("tsplib/optima.csv")), '\n')) {
            const std::vector<std::string> cells = split(line, ',');
            if (cells.size() < 4 || !exists(referenceData("tsplib/" + cells[0] + ".tsp")) ||
                std::stoi(cells[1]) > mostCitiesForBound)
                continue;
            const auto problem = setupOf(referenceData("tsplib/" + cells[0] + ".tsp")).problem.share<TourProblem>();
            double optimum = parseReal(cells[3]).value();
            for (const auto& [from, to] : problem->fixedEdges)
                optimum += problem->legLength(from, to); // TSPLIB lists the path without them.
            const double bound = lowerBound(*problem).value();
            QVERIFY2(bound <= optimum, qPrintable(QString("%1: %2").arg(line.c_str()).arg(bound)));
            QVERIFY2(bound > 0.9 * optimum, qPrintable(QString("%1: %2").arg(line.c_str()).arg(bound)));
        }
    }

    void stopsAtOnce()
    {
        const TourProblem problem = randomCities(mostCitiesForBound, 1);
        std::jthread search([&](const std::stop_token& stop) { lowerBound(problem, stop); });
        QTest::qSleep(500);
        const Stopwatch stopwatch;
        search = {};
        QVERIFY(stopwatch.seconds() < 2);
    }

    void theCommandLineAsksForIt()
    {
        const Outcome outcome = runProgram({"run", "random:30", "--bound", "--json", "--device", "cpu"});
        QVERIFY(outcome.number("gap_at_most") >= 0);
        QVERIFY(outcome.number("gap_at_most") < 0.03);
        QCOMPARE(outcome.number("best") / outcome.number("lower_bound"), 1 + outcome.number("gap_at_most"));
        QVERIFY(!runProgram({"info", outcome.text("file").toStdString(), "--json"}).output.contains("lower_bound"));
        QCOMPARE(runProgram({"run", "random:30", "--bound", "--set", "goal=maximize"}).status, 2);
    }
};

EVOSCOPE_SUITE("lower_bound", LowerBoundTest)

}

#include "lower_bound_test.moc"
