#include "gpu/core/algorithms.h"
#include "gpu/functions/built_in.h"
#include "gpu/functions/family.h"
#include "gpu/functions/landscape.h"
#include "gpu/search/differential_evolution.h"
#include "tests/support.h"

#include <numbers>
#include <random>

namespace evoscope {

class FunctionsTest : public QObject {
    Q_OBJECT

    static double valueOf(const std::string& name, const std::vector<double>& x, int instance = 0)
    {
        const Setup setup =
            setupOf(name, {}, {{"dimensions", std::to_string(x.size())}, {"instance", std::to_string(instance)}});
        return setup.problem.as<Function>().measure(x.data(), nullptr, nullptr);
    }

    static std::vector<double> onDevice(const Function& function, const std::vector<double>& units)
    {
        const auto stream = openTestDevice();
        const auto bounds = upload(function.bounds(), *stream);
        const auto coordinates = upload(units, *stream);
        const DeviceArray<FunctionValue> values(*stream, coordinates.size() / function.dimensions());
        function.makeEvaluator(*stream)->evaluate({view(bounds), view(coordinates), view(values)}, 1);
        std::vector<double> plain;
        for (const FunctionValue rated : download(values, *stream))
            plain.push_back(rated.value);
        return plain;
    }

private Q_SLOTS:
    void theFormulasAreTheTextbooks()
    {
        QCOMPARE(valueOf("sphere", {1, -2, 3}), 14);
        QCOMPARE(valueOf("ellipsoid", {1, 1, 1}), 1'001'001);
        VERIFY_NEAR(valueOf("rosenbrock", {-1.2, 1}), 24.2, 1e-12); // Rosenbrock's own starting point.
        VERIFY_NEAR(valueOf("rastrigin", {0.5, 1}), 21.25, 1e-12);
        VERIFY_NEAR(valueOf("ackley", {1, 1}), 20 - 20 * std::exp(-0.2), 1e-12);
        VERIFY_NEAR(valueOf("schwefel", {0, 0}), 837.9658, 1e-4);
        for (const BuiltInFunction& kind : builtInFunctions)
            VERIFY_NEAR(valueOf(kind.name, std::vector<double>(30, kind.optimum)), 0.0, 1e-10);
    }

    void anInstanceIsTheFormulaShiftedAndRotated()
    {
        // A sphere looks the same from all sides, so three values along an axis give its centre.
        std::vector<double> centre(7);
        for (std::size_t axis = 0; axis < centre.size(); ++axis) {
            const auto at = [&](double place) {
                std::vector<double> x(centre.size());
                x[axis] = place;
                return valueOf("sphere", x, 3);
            };
            VERIFY_NEAR(at(1) - 2 * at(0) + at(-1), 2.0, 1e-10);
            centre[axis] = (at(-1) - at(1)) / 4;
            QVERIFY(std::abs(centre[axis]) > 1e-3);
        }
        for (const BuiltInFunction& kind : builtInFunctions) {
            std::vector<double> x = centre;
            for (double& variable : x)
                variable *= kind.reach / 5;
            VERIFY_NEAR(valueOf(kind.name, x, 3), 0.0, 1e-9);
            QVERIFY(valueOf(kind.name, x, 4) > 1);
        }
        centre[0] += 1;
        QVERIFY(valueOf("ellipsoid", centre, 3) > 100); // Along its own first axis it would be 1.
    }

    void theDeviceAgreesWithTheHost()
    {
        std::mt19937 random(1);
        for (const BuiltInFunction& kind : builtInFunctions) {
            for (const int size : {1, 2, 33, 130}) {
                const Function function = makeBuiltInFunction(kind, size, size % 3);
                std::vector<double> units(std::size_t(5) * size);
                std::ranges::generate(units, [&] { return std::uniform_real_distribution(-1.0, 2.0)(random); });
                for (i64 point = 0; const double value : onDevice(function, units)) {
                    const Span<double> row = view(units).row(point++, size);
                    const double expected =
                        function.measure(function.valuesAt({row.begin(), row.end()}).data(), nullptr, nullptr);
                    VERIFY_NEAR(value, expected, 1e-11 * (1 + expected));
                }
            }
        }
    }

    void variablesKeepWithinTheirBounds()
    {
        const VariableBounds whole{-2, 3, false, true};
        const VariableBounds logarithmic{0.01, 100, true, false};
        std::map<double, int> counts;
        for (int step = -1200; step < 1200; ++step) {
            ++counts[whole.valueAt((step + 0.5) / 600)];
            QVERIFY(logarithmic.valueAt(step / 600.0) >= 0.01);
            QVERIFY(logarithmic.valueAt(step / 600.0) <= 100);
        }
        QCOMPARE(counts, (std::map<double, int>{{-2, 400}, {-1, 400}, {0, 400}, {1, 400}, {2, 400}, {3, 400}}));
        QCOMPARE(whole.valueAt(1), 3);
        VERIFY_NEAR(logarithmic.valueAt(0.75), 10.0, 1e-12);
    }

    void eachAlgorithmSolvesWhatItIsKnownFor_data()
    {
        QTest::addColumn<QString>("algorithm");
        QTest::addColumn<QString>("input");
        QTest::addColumn<int>("instance");
        QTest::addColumn<int>("evaluations");
        // On BBOB's rotated ellipsoid in 10 dimensions, active CMA-ES is known to take about 4,500, and plain 6,000.
        QTest::newRow("cmaes, ellipsoid") << "cmaes"
                                          << "ellipsoid" << 1 << 5500;
        QTest::newRow("cmaes, rosenbrock") << "cmaes"
                                           << "rosenbrock" << 2 << 25'000;
        QTest::newRow("cmaes, rastrigin") << "cmaes"
                                          << "rastrigin" << 3 << 600'000;
        QTest::newRow("de, rastrigin") << "de"
                                       << "rastrigin" << 0 << 50'000;
        QTest::newRow("de, schwefel") << "de"
                                      << "schwefel" << 0 << 50'000;
        QTest::newRow("es, sphere") << "es"
                                    << "sphere" << 1 << 150'000;
    }

    void eachAlgorithmSolvesWhatItIsKnownFor()
    {
        QFETCH(const QString, algorithm);
        QFETCH(const QString, input);
        QFETCH(const int, instance);
        QFETCH(const int, evaluations);
        const Setup setup =
            setupOf(input.toStdString(), algorithm.toStdString(), {{"instance", std::to_string(instance)}});
        const auto evolution = evolutionOf(setup);
        while (!evolution->progress().solved && evolution->progress().evaluations < evaluations)
            evolution->advance(10, {});
        QVERIFY(evolution->progress().solved);
        QVERIFY(evolution->progress().evaluations <= evaluations);

        const Function& function = setup.problem.as<Function>();
        const std::vector<double> x = function.valuesAt(evolution->snapshot().as<FunctionSnapshot>().champion);
        VERIFY_NEAR(function.measure(x.data(), nullptr, nullptr), evolution->progress().best, 1e-11);
    }

    /// This is where an active update against stale axes would leave the covariance indefinite. In some other
    /// instances a bound cuts the valley, and most searches end there.
    void cmaesFollowsTheValleyInFortyDimensions()
    {
        const auto evolution = evolutionOf(setupOf("rosenbrock", "cmaes", {{"dimensions", "40"}, {"instance", "2"}}));
        while (!evolution->progress().solved && evolution->progress().evaluations < 500'000)
            evolution->advance(10, {});
        QVERIFY(evolution->progress().solved);
    }

    void restartsDoubleThePopulationUntilTheyAreUsedUp()
    {
        const auto evolution =
            evolutionOf(setupOf("rastrigin", "cmaes", {{"dimensions", "20"}, {"restarts", "2"}, {"population", "6"}}));
        std::vector<double> sizes;
        while (evolution->progress().status != PopulationStatus::Converged) {
            for (const Statistics& row : evolution->advance(1000, {})) {
                if (sizes.empty() || sizes.back() != row.*populationColumn)
                    sizes.push_back(row.*populationColumn);
            }
        }
        QCOMPARE(sizes, (std::vector<double>{6, 12, 24}));
    }

    void differentialEvolutionNeverLosesAMember()
    {
        for (const char* mutation : {"random", "greedy"}) {
            const Setup setup = setupOf("ackley", "de", {{"population", "4"}, {"mutation", mutation}});
            const std::vector<Statistics> history = evolve(*evolutionOf(setup), 100);
            for (const Column column : {&Statistics::top, &Statistics::median, &Statistics::top95})
                QVERIFY(std::ranges::is_sorted(history, std::greater(), column));
        }
        VERIFY_REFUSED(setupOf("ackley", "de", {{"population", "3"}}), "4 or more");
    }

    void aLandscapeIsTheFunctionThroughThePoint()
    {
        const Problem problem = setupOf("sphere", {}, {{"dimensions", "3"}}).problem;
        const Landscape landscape =
            landscapeFrom(problem.answer(landscapeQuestion({{0, 0.7, 0}, 2, 0, 0.5, 0, 1, 0.5})));
        const int rows = int(landscape.cells.size()) / landscape.columns;
        for (const auto& [row, column] : {std::pair(0, 0), {rows - 1, 3}, {2, landscape.columns - 1}}) {
            const double across = 5 * (column + 0.5) / landscape.columns;
            const double up = -5 * (row + 0.5) / rows;
            VERIFY_NEAR(landscape.cells[row * landscape.columns + column].value, across * across + up * up + 4, 1e-12);
        }
    }
};

EVOSCOPE_SUITE("functions", FunctionsTest)

}

#include "functions_test.moc"
