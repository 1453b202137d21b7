#include "gpu/tuning/gaussian_process.h"
#include "gpu/tuning/improvement.h"
#include "tests/benchmarks/test_functions.h"
#include "tests/support.h"

namespace evoscope {
namespace {

/// A number, and its derivative along one direction.
struct Dual {
    double value = 0, slope = 0;

    Dual operator+(Dual other) const { return {value + other.value, slope + other.slope}; }
    Dual operator-(Dual other) const { return {value - other.value, slope - other.slope}; }
    Dual operator*(Dual other) const { return {value * other.value, slope * other.value + value * other.slope}; }
    Dual power(double exponent) const
    {
        return {std::pow(value, exponent), value == 0 ? 0 : exponent * std::pow(value, exponent - 1) * slope};
    }
};

using Duals = std::vector<Dual>;

Duals dualsOf(Span<double> values)
{
    Duals duals;
    for (const double value : values)
        duals.push_back({value});
    return duals;
}

Dual dotOf(const Duals& a, const Duals& b, int count)
{
    return std::inner_product(a.begin(), a.begin() + count, b.begin(), Dual());
}

Dual plainCovariance(const Posterior<View>& model, const Duals& a, const Duals& b)
{
    Dual squared;
    for (int axis = 0; axis < model.dimensions; ++axis)
        squared = squared + (a[axis] - b[axis]) * (a[axis] - b[axis]) * Dual{5 * model.relevances[axis]};
    const Dual reach = squared.power(0.5);
    const Dual decay{std::exp(-reach.value), -std::exp(-reach.value) * reach.slope};
    return Dual{model.variance} * (Dual{1} + reach + squared * Dual{1.0 / 3}) * decay;
}

/// q-EI as it is defined. It is differentiated forwards, so it shares no reasoning with the estimator's gradient.
Dual plainImprovement(const Posterior<View>& model, const std::vector<Duals>& points,
                      const std::vector<double>& normals)
{
    const int count = int(points.size());
    const int known = model.observations;
    std::vector<Duals> whitened(count);
    std::vector<Duals> factor(count);
    Duals means;
    for (int row = 0; row < count; ++row) {
        Duals covariances;
        for (int i = 0; i < known; ++i) {
            covariances.push_back(plainCovariance(model, points[row], dualsOf(model.points.row(i, model.dimensions))));
            whitened[row].push_back(dotOf(dualsOf(model.whitener.row(i, known)), covariances, i + 1));
        }
        means.push_back(dotOf(whitened[row], dualsOf(model.values), known));
        for (int column = 0; column <= row; ++column) {
            const Dual rest = plainCovariance(model, points[row], points[column]) -
                              dotOf(whitened[row], whitened[column], known) -
                              dotOf(factor[row], factor[column], column);
            factor[row].push_back(column == row ? rest.power(0.5) : rest * factor[column][column].power(-1));
        }
    }
    const int samples = int(normals.size()) / count;
    Dual sum;
    for (int sample = 0; sample < samples; ++sample) {
        Duals drawn;
        Dual lowest{model.best};
        for (int row = 0; row < count; ++row) {
            drawn.push_back({normals[row * samples + sample]});
            const Dual value = means[row] + dotOf(factor[row], drawn, row + 1);
            lowest = value.value < lowest.value ? value : lowest;
        }
        sum = sum + (Dual{model.best} - lowest);
    }
    return sum * Dual{1.0 / samples};
}

double ripplesAt(const UnitPoint& point)
{
    return std::accumulate(point.begin(), point.end(), 0.0, [](double sum, double x) { return sum + std::sin(7 * x); });
}

/// Its best is easy to beat, so that every point wins some samples.
Posterior<Host> lenientModel(int dimensions, int observations)
{
    Posterior<Host> model =
        GaussianProcess(randomObservations({"", dimensions, 0, ripplesAt}, observations)).posterior();
    model.best = 0.3;
    return model;
}

}

class EstimatorTest : public QObject {
    Q_OBJECT

    std::unique_ptr<Stream> m_stream = openTestDevice();

private Q_SLOTS:
    void aPlainLoopReproducesTheEstimate_data()
    {
        QTest::addColumn<int>("q");
        QTest::addColumn<int>("p");
        QTest::addColumn<int>("dimensions");
        QTest::addColumn<int>("samples");
        for (int points = 1; points <= 9; ++points)
            QTest::addRow("%d points", points) << points - points / 3 << points / 3 << 4 << 777;
        QTest::newRow("one sample") << 8 << 0 << 3 << 1;
        QTest::newRow("every chunk") << 2 << 1 << 3 << 9001;
        QTest::newRow("33 points") << 33 << 0 << 7 << 31;
        QTest::newRow("64 points") << 40 << 24 << 32 << 515;
    }

    void aPlainLoopReproducesTheEstimate()
    {
        QFETCH(int, q);
        QFETCH(int, p);
        QFETCH(int, dimensions);
        QFETCH(int, samples);
        const Posterior<Host> model = lenientModel(dimensions, 19);
        const std::vector<UnitPoint> pending = uniformPoints(p, dimensions);
        const auto estimator = estimatorOf(model, {q, pending, samples, 7}, *m_stream);
        const std::vector<double> batches = uniformNumbers(3 * q * dimensions, 1);
        const Improvements<Host> found = estimator->estimate(batches);

        // Along a random direction, an error in any element of the gradient shows.
        const std::vector<double> direction = uniformNumbers(int(batches.size()), 2);
        for (int batch = 0, i = 0; batch < 3; ++batch) {
            std::vector<Duals> points(p + q);
            double slope = 0;
            for (int row = 0; row < p; ++row)
                points[row] = dualsOf(view(pending[row]));
            for (int cell = 0; cell < q * dimensions; ++cell, ++i) {
                points[p + cell / dimensions].push_back({batches[i], direction[i]});
                slope += found.gradients[i] * direction[i];
            }
            const Dual expected = plainImprovement(view(model), points, estimator->normals());
            QVERIFY(expected.value > 0);
            QVERIFY(expected.slope != 0);
            VERIFY_NEAR(found.values[batch], expected.value, 1e-10);
            VERIFY_NEAR(slope, expected.slope, 1e-10);
        }
    }

    void onePointMatchesTheClosedForm()
    {
        const GaussianProcess process(randomObservations(branin, 7));
        const double best = process.valueOf(process.posterior().best);
        const auto estimator = estimatorOf(process.posterior(), {1, {}, 1'000'003, 1}, *m_stream);
        double total = 0;
        for (const UnitPoint& point : uniformPoints(12, 2)) {
            const auto [mean, deviation] = process.predict(point);
            const double u = (best - mean) / deviation;
            const double expected = deviation * (u * std::erfc(-u / std::numbers::sqrt2) / 2 +
                                                 std::exp(-u * u / 2) / std::sqrt(2 * std::numbers::pi));
            const double found = process.valueOf(estimator->estimate(point).values[0]) - process.valueOf(0);
            VERIFY_NEAR(found, expected, 0.003 * deviation); // Three standard errors or more.
            total += expected / deviation;
        }
        QVERIFY(total > 0.3);
    }

    void gradientMatchesFiniteDifferences()
    {
        for (const int pending : {2, 9}) {
            const auto estimator = estimatorOf(lenientModel(3, 15), {4, uniformPoints(pending, 3), 999, 1}, *m_stream);
            const std::vector<double> batch = uniformNumbers(12, 3);
            const std::vector<double> gradient = estimator->estimate(batch).gradients;
            QVERIFY(std::ranges::max(gradient) > 0.01);
            for (int i = 0; i < 12; ++i) {
                std::vector<double> pair = batch;
                pair.insert(pair.end(), batch.begin(), batch.end());
                pair[i] += 1e-7;
                pair[12 + i] -= 1e-7;
                const std::vector<double> values = estimator->estimate(pair).values;
                VERIFY_NEAR(gradient[i], (values[0] - values[1]) / 2e-7, 1e-6);
            }
        }
    }

    void coincidentPointsCountOnce()
    {
        const Posterior<Host> model = lenientModel(2, 9);
        const UnitPoint point{0.6, 0.3};
        const Improvements<Host> alone = estimatorOf(model, {1, {}, 999, 1}, *m_stream)->estimate(point);
        QVERIFY(alone.values[0] > 0.01);
        for (const int copies : {2, 8, 12}) {
            std::vector<double> batch;
            for (int copy = 0; copy < copies; ++copy)
                batch.insert(batch.end(), point.begin(), point.end());
            const Improvements<Host> found = estimatorOf(model, {copies, {}, 999, 1}, *m_stream)->estimate(batch);
            VERIFY_NEAR(found.values[0], alone.values[0], 1e-10);
            double together = 0;
            for (int copy = 0; copy < copies; ++copy)
                together += found.gradients[2 * copy];
            VERIFY_NEAR(together, alone.gradients[0], 1e-8);
        }
    }

    void losersAreGuidedTowardsImprovement()
    {
        Posterior<Host> model = lenientModel(2, 9);
        model.best = -50;
        const UnitPoint point{0.6, 0.3};
        QCOMPARE(estimatorOf(model, {}, *m_stream)->estimate(point).gradients, UnitPoint(2));
        const auto guided = estimatorOf(model, {.guidesLosers = true}, *m_stream);
        const auto [values, gradient] = guided->estimate(point);
        const auto riseAlong = [&, start = values[0]](double x, double y) {
            return guided->estimate({point[0] + 1e-7 * x, point[1] + 1e-7 * y}).values[0] - start;
        };
        QVERIFY(values[0] < -10);
        VERIFY_NEAR(std::atan2(gradient[1], gradient[0]), std::atan2(riseAlong(0, 1), riseAlong(1, 0)), 1e-4);
    }

    void backEndsAndThreadCountsAgree()
    {
        const auto cpu = openTestDevice("cpu", 1);
        const double tolerance = testDevice() == "cpu" ? 0 : 1e-10;
        for (const auto& [q, p, dimensions] : {std::tuple(8, 0, 6), std::tuple(3, 7, 6), std::tuple(60, 4, 32)}) {
            const Posterior<Host> model = lenientModel(dimensions, 41);
            const ImprovementOptions options{q, uniformPoints(p, dimensions), 1001, 5, true};
            const std::vector<double> batches = uniformNumbers(5 * q * dimensions, 1);
            const auto estimator = estimatorOf(model, options, *m_stream);
            const Improvements<Host> found = estimator->estimate(batches);
            const Improvements<Host> expected = estimatorOf(model, options, *cpu)->estimate(batches);
            for (std::size_t i = 0; i < expected.values.size(); ++i)
                VERIFY_NEAR(found.values[i], expected.values[i], tolerance);
            for (std::size_t i = 0; i < batches.size(); ++i)
                VERIFY_NEAR(found.gradients[i], expected.gradients[i], tolerance);
            QVERIFY(estimator->estimate(batches).gradients == found.gradients);
        }
    }

    void tooManyPointsAreRefused()
    {
        VERIFY_REFUSED(estimatorOf(lenientModel(2, 3), {60, uniformPoints(5, 2)}, *m_stream), "at most 64");
    }
};

EVOSCOPE_SUITE("estimator", EstimatorTest)

}

#include "estimator_test.moc"

#include <numeric>
