#include "gpu/core/algorithms.h"
#include "tests/support.h"

#include <numbers>
#include <random>

namespace evoscope {

class ToursTest : public QObject {
    Q_OBJECT

    static bool isAllowed(const TourProblem& problem, const std::vector<int>& route)
    {
        const auto holds = [&](std::pair<int, int> edge) {
            for (int leg = 0; leg < problem.legCount(); ++leg) {
                const std::pair travelled(route[leg], route[(leg + 1) % route.size()]);
                if (travelled == edge || (!problem.isAsymmetric && travelled == std::pair(edge.second, edge.first)))
                    return true;
            }
            return false;
        };
        return isPermutation(view(route), problem.size()) && route.front() == problem.start.value_or(route.front()) &&
               route.back() == problem.end.value_or(route.back()) && std::ranges::all_of(problem.fixedEdges, holds);
    }

    static double bruteForce(const TourProblem& problem)
    {
        std::vector<int> route(problem.size());
        std::iota(route.begin(), route.end(), 0);
        std::vector<double> lengths;
        do {
            if (isAllowed(problem, route))
                lengths.push_back(problem.length(route));
        } while (std::ranges::next_permutation(route).found);
        return problem.maximize ? std::ranges::max(lengths) : std::ranges::min(lengths);
    }

    /// Each bit of `kind` switches one feature on.
    static TourProblem smallProblem(int cities, unsigned kind)
    {
        std::mt19937 random(kind * 100 + cities);
        TourProblem problem = randomCities(cities, random());
        if (kind & 1) {
            std::vector<double> costs(std::size_t(cities) * cities);
            std::ranges::generate(costs, [&] { return random() % 50; });
            problem.setMatrix(cities, costs);
            problem.isAsymmetric = true;
        }
        problem.isOpen = kind & 2;
        problem.maximize = kind & 4;
        if (kind & 8)
            problem.start = cities - 1;
        if (kind & 16 && problem.isOpen && cities > 1)
            problem.end = 0;
        if (kind & 32 && cities > 4)
            problem.fixedEdges = {{3, 1}, {1, 2}};
        return problem;
    }

    static std::vector<Statistics> convergedOn(const std::vector<Point>& points, const Settings& settings)
    {
        TourProblem problem;
        problem.setPlane(points);
        const auto evolution = createEvolution("eax", problemOf("points", problem), settings, openTestDevice());
        std::vector<Statistics> history;
        while (evolution->progress().status == PopulationStatus::Evolving)
            std::ranges::copy(evolution->advance(1, {}), std::back_inserter(history));
        return history;
    }

    static void addTourAlgorithms()
    {
        QTest::addColumn<QString>("algorithm");
        for (const Algorithm& algorithm : tourFamily().algorithms)
            QTest::newRow(algorithm.name.c_str()) << QString::fromStdString(algorithm.name);
    }

private Q_SLOTS:
    void smallProblemsOfEveryKindEqualBruteForce_data() { addTourAlgorithms(); }
    void smallProblemsOfEveryKindEqualBruteForce()
    {
        QFETCH(QString, algorithm);
        for (unsigned kind = 0; kind < 64; ++kind) {
            for (const int cities :
                 testDevice() == "cpu" ? std::vector{1, 2, 3, 4, 5, 8} : std::vector{1 + int(kind) % 8}) {
                const Problem problem = problemOf("", smallProblem(cities, kind));
                const double optimum = bruteForce(problem.as<TourProblem>());
                const auto evolution =
                    createEvolution(algorithm.toStdString(), problem, {{"population", "50"}}, openTestDevice());
                evolve(*evolution, 300, {Target::Kind::Score, optimum});
                const Snapshot result = evolution->snapshot();
                QVERIFY2(
                    isAllowed(problem.as<TourProblem>(), result.as<TourSnapshot>().route),
                    qPrintable(
                        QString("kind %1, %2 cities: %3 for %4").arg(kind).arg(cities).arg(result.best).arg(optimum)));
                QVERIFY2(
                    result.best == optimum,
                    qPrintable(
                        QString("kind %1, %2 cities: %3 for %4").arg(kind).arg(cities).arg(result.best).arg(optimum)));
                QVERIFY2(
                    problem.as<TourProblem>().length(result.as<TourSnapshot>().route) == optimum,
                    qPrintable(
                        QString("kind %1, %2 cities: %3 for %4").arg(kind).arg(cities).arg(result.best).arg(optimum)));
            }
        }
    }

    void coincidentCitiesAreFine_data() { addTourAlgorithms(); }
    void coincidentCitiesAreFine()
    {
        QFETCH(QString, algorithm);
        auto tour = std::make_shared<TourProblem>(randomCities(300, 1));
        for (int city = 0; city < 300; ++city)
            tour->distances.points[city] = {double(city % 2) * 10, double(city / 2 % 2) * 10};
        const auto evolution =
            createEvolution(algorithm.toStdString(), problemOf("", *tour), {{"population", "30"}}, openTestDevice());
        evolve(*evolution, 2000, {Target::Kind::Score, 40});
        QCOMPARE(evolution->progress().best, 40);
    }

    void bothBackEndsFindTheSameTour_data() { addTourAlgorithms(); }
    void bothBackEndsFindTheSameTour()
    {
        QFETCH(QString, algorithm);
        const Setup setup = setupOf("random:700", algorithm.toStdString(), {{"population", "30"}});
        const auto here = evolutionOf(setup);
        const auto onOneThread = evolutionOf(setup, openTestDevice("cpu", 1));
        QVERIFY(isSameHistory(evolve(*here, 150), evolve(*onOneThread, 150)));
        QCOMPARE(here->snapshot().as<TourSnapshot>().route, onOneThread->snapshot().as<TourSnapshot>().route);
    }

    void everyOperatorOfTheTextbookImproves()
    {
        const std::vector<Settings> variants{
            {{"crossover", "pmx"}},
            {{"selection", "roulette"}, {"scaling", "rank"}},
            {{"selection", "roulette"}, {"scaling", "linear"}},
            {{"selection", "roulette"}, {"scaling", "sigma"}},
            {{"selection", "roulette"}, {"scaling", "none"}},
            {{"crossover_rate", "0"}, {"inversion_rate", "1"}, {"swap_rate", "0"}, {"insertion_rate", "0"}},
            {{"crossover_rate", "0"}, {"inversion_rate", "0"}, {"swap_rate", "1"}, {"insertion_rate", "0"}},
            {{"crossover_rate", "0"}, {"inversion_rate", "0"}, {"swap_rate", "0"}, {"insertion_rate", "1"}}};
        for (const Settings& variant : variants) {
            const Setup setup =
                setupOf("random:40", "ga", overridden({{"local_search", "false"}, {"population", "100"}}, variant));
            const auto evolution = evolutionOf(setup);
            const auto history = evolve(*evolution, 150);
            QVERIFY(history.back().best < 0.8 * history.front().best);
            QVERIFY(std::ranges::is_sorted(history, std::greater(), &Statistics::top)); // Elitism.
            QCOMPARE(setup.problem.as<TourProblem>().length(evolution->snapshot().as<TourSnapshot>().route),
                     history.back().best);
            QVERIFY(isSameHistory(history, evolve(*evolutionOf(setup, openTestDevice("cpu")), 150)));
        }
    }

    void aRunCutShortHasATour_data() { addTourAlgorithms(); }
    void aRunCutShortHasATour()
    {
        QFETCH(QString, algorithm);
        const Setup setup = setupOf("random:20000", algorithm.toStdString(), {{"population", "2"}});
        const auto first = evolutionOf(setup);
        QVERIFY(first->advance(1, {}).empty());
        const Snapshot early = first->snapshot();
        QCOMPARE(setup.problem.as<TourProblem>().length(early.as<TourSnapshot>().route), early.best);

        const auto second = evolutionOf(setup);
        second->restore(first->checkpoint());
        QCOMPARE(second->snapshot().as<TourSnapshot>().route, early.as<TourSnapshot>().route);
        QVERIFY(isSameHistory(evolve(*first, 1), evolve(*second, 1)));
    }

    void eaxReachesPublishedOptima()
    {
        REQUIRE_REFERENCE_DATA();
        const std::map<std::string, double> optima{{"a280.tsp", 2579},    {"linhp318.tsp", 45214}, {"gr202.tsp", 40160},
                                                   {"si175.tsp", 21407},  {"br17.atsp", 39},       {"ftv33.atsp", 1286},
                                                   {"ry48p.atsp", 14422}, {"kro124p.atsp", 36230}};
        for (const auto& [name, optimum] : optima) {
            const auto evolution = evolutionOf(setupOf(referenceData("tsplib/" + name)));
            evolve(*evolution, 500, {Target::Kind::Score, optimum});
            QCOMPARE(evolution->progress().best, optimum);
        }
    }

    /// No tour of a lattice is shorter than one spacing for each point, and on an even one that can be reached.
    void aSmallPopulationDriftsToTheOptimumOfALattice()
    {
        std::vector<Point> points;
        for (int column = 0; column < 30; ++column) {
            for (int row = 0; row < 30; ++row)
                points.push_back({100.0 * column, 100.0 * row});
        }
        int solved = 0;
        for (int seed = 1; seed <= 8; ++seed)
            solved += convergedOn(points, {{"population", "6"}, {"seed", std::to_string(seed)}}).back().best < 90'001;
        QVERIFY2(solved >= 5, qPrintable(QString::number(solved)));
    }

    /// Each cluster has more points than a node has neighbours. The best tour follows the circle that they lie on.
    void theFirstToursFindTheWayBetweenTightClusters()
    {
        constexpr double radius = 100'000;
        std::vector<Point> points;
        for (int cluster = 0; cluster < 12; ++cluster) {
            const double angle = cluster * std::numbers::pi / 6;
            for (int column = 0; column < 8; ++column) {
                for (int row = 0; row < 8; ++row)
                    points.push_back({radius * std::cos(angle) + 10 * column, radius * std::sin(angle) + 10 * row});
            }
        }
        const double polygon = 24 * radius * std::sin(std::numbers::pi / 12);
        QVERIFY(convergedOn(points, {{"population", "20"}}).front().mean < 1.05 * polygon);
    }

    void eaxKeepsItsBooks()
    {
        const Setup setup = setupOf("random:2500", "eax", {{"population", "20"}, {"patience", "2"}});
        const auto evolution = evolutionOf(setup);
        const auto history = evolve(*evolution, 120);
        QVERIFY(isSameHistory(history, evolve(*evolutionOf(setup, openTestDevice("cpu")), 120)));
        QCOMPARE(setup.problem.as<TourProblem>().length(evolution->snapshot().as<TourSnapshot>().route),
                 history.back().best);

        const auto orders = loaded<std::vector<int>>(evolution->checkpoint(), "orders");
        std::map<std::pair<int, int>, int> counts;
        for (int index = 0; index < int(orders.size()); ++index)
            ++counts[std::minmax(orders[index], orders[index / 2500 * 2500 + (index + 1) % 2500])];
        double entropy = 0;
        for (const auto& [edge, count] : counts)
            entropy -= count / 20.0 * std::log(count / 20.0);
        QVERIFY(std::abs(history.back().diversity - entropy) < 0.01 * entropy + 1e-6);
    }

    void gaComesWithinTwoPercent()
    {
        REQUIRE_REFERENCE_DATA();
        for (const auto& [name, optimum] : {std::pair("kroA100", 21282), std::pair("a280", 2579)}) {
            const auto evolution = evolutionOf(setupOf(referenceData("tsplib/") += name + std::string(".tsp"), "ga"));
            evolve(*evolution, 100, {Target::Kind::Score, 1.02 * optimum});
            QVERIFY(evolution->progress().best <= 1.02 * optimum);
            QVERIFY(evolution->progress().best >= optimum);
        }
    }
};

EVOSCOPE_SUITE("tours", ToursTest)

}

#include "tours_test.moc"
