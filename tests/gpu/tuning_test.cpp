#include "gpu/tuning/gaussian_process.h"
#include "gpu/tuning/improvement.h"
#include "tests/benchmarks/median.h"
#include "tests/benchmarks/test_functions.h"
#include "tests/support.h"

#include <set>

namespace evoscope {
namespace {

bool areDistinctAndInside(const std::vector<UnitPoint>& points)
{
    const auto isInside = [](const UnitPoint& point) {
        return std::ranges::all_of(point, [](double unit) { return unit >= 0 && unit <= 1; });
    };
    return std::set(points.begin(), points.end()).size() == points.size() && std::ranges::all_of(points, isInside);
}

}

class TuningTest : public QObject {
    Q_OBJECT

    using Scale = Dimension::Scale;

    std::unique_ptr<Stream> m_stream = openTestDevice();

private Q_SLOTS:
    void measuredNoiseIsNotTakenForShape()
    {
        std::mt19937 random(3);
        double errors[2] = {};
        for (int repeat = 0; repeat < 10; ++repeat) {
            std::vector<Observation> observations(20, {UnitPoint(6)});
            for (Observation& observation : observations) {
                for (double& unit : observation.point)
                    unit = std::uniform_real_distribution()(random);
                observation.value = observation.point[0] + std::normal_distribution(0.0, 0.3)(random);
            }
            for (double& error : errors) {
                const GaussianProcess process(observations);
                for (Observation& observation : observations) {
                    error += std::pow(process.predict(observation.point).mean - observation.point[0], 2);
                    observation.variance = 0.09;
                }
            }
        }
        QVERIFY2(errors[1] < 0.6 * errors[0], qPrintable(QString("%1 against %2").arg(errors[1]).arg(errors[0])));
    }

    void rangesMapToTheUnitInterval()
    {
        const Dimension linear{"", -2, 6, Scale::Linear};
        const Dimension logarithmic{"", 1e-4, 0.01, Scale::Logarithmic};
        const Dimension integer{"", -1, 2, Scale::Integer};
        QCOMPARE(linear.valueAt(0.25), 0.0);
        QCOMPARE(logarithmic.valueAt(0.5), 1e-3);
        std::map<double, int> counts;
        for (int step = 0; step < 100; ++step)
            ++counts[integer.valueAt((step + 0.5) / 100)];
        QCOMPARE(counts, (std::map<double, int>{{-1, 25}, {0, 25}, {1, 25}, {2, 25}}));
        for (const Dimension& dimension : {linear, logarithmic, integer}) {
            QVERIFY(dimension.valueAt(0) == dimension.low);
            QVERIFY(dimension.valueAt(1) == dimension.high);
            QCOMPARE(dimension.unitOf(dimension.valueAt(0.625)), 0.625);
        }
    }

    void theProcessLearnsRelevanceAndNoise()
    {
        const TestFunction wave{"", 3, 0, [](const UnitPoint& point) { return 500 + 40 * std::sin(8 * point[0]); }};
        for (const auto& [count, noise] : {std::pair(30, 0.0), std::pair(1000, 30.0)}) {
            std::vector<Observation> done = randomObservations(wave, count);
            const std::vector<double> draws = uniformNumbers(count, 9);
            for (int index = 0; index < count; ++index)
                done[index].value += noise * (draws[index] - 0.5);
            const GaussianProcess process(done);
            QVERIFY(process.posterior().relevances[0] > 10 * process.posterior().relevances[1]);
            double error = 0;
            double expectedError = 0;
            for (int index = 0; index < 30; ++index) {
                const auto [mean, deviation] = process.predict(done[index].point);
                error = std::hypot(error, (mean - wave.valueAt(done[index].point)) / std::sqrt(30));
                expectedError = std::hypot(expectedError, deviation / std::sqrt(30));
            }
            QVERIFY(error < 2 * expectedError);
            QVERIFY(expectedError < 0.5 + noise / std::sqrt(12) / 3); // A third of the noise's deviation.
        }
    }

    void theProcessCopesWithAwkwardValues()
    {
        for (const std::vector<double>& values :
             {std::vector<double>{3}, {3, 3, 3}, {2, 4}, {3, 3, INFINITY}, {3, 3, 3, NAN}}) {
            std::vector<Observation> duplicates(values.size());
            std::ranges::transform(values, duplicates.begin(), [](double value) { return Observation{{0.5}, value}; });
            const GaussianProcess process(duplicates);
            VERIFY_NEAR(process.predict({0.5}).mean, 3.0, 0.2);
            QVERIFY(process.predict({0}).deviation > process.predict({0.5}).deviation);
        }
        QVERIFY(std::isfinite(GaussianProcess({{{0.5}, NAN}}).predict({0.1}).mean));

        for (const double bad : {1e20, double(NAN)}) {
            std::vector<Observation> done{{{1}, bad}};
            for (int step = 0; step < 9; ++step)
                done.push_back({{step / 10.0}, std::pow(step - 3, 2)});
            const GaussianProcess process(done);
            VERIFY_NEAR(process.predict({0.35}).mean, 0.25, 1);
            QVERIFY(process.predict({1}).mean > 25);
        }
    }

    void theStartFillsTheSpace()
    {
        const std::vector<UnitPoint> start = propose(branin.space(), {}, {}, 72, 1, *m_stream);
        std::set<int> cells;
        for (const UnitPoint& point : start)
            cells.insert(int(point[0] * 8) * 9 + int(point[1] * 9));
        QCOMPARE(cells.size(), 72U);
        QCOMPARE(propose(branin.space(), {{start[0], 1}}, {start[1]}, 1, 1, *m_stream)[0], start[2]);
        QVERIFY(propose(branin.space(), {}, {}, 1, 2, *m_stream)[0] != start[0]);
    }

    void integersAreNotRepeated()
    {
        const SearchSpace space{{"", 1, 5, Scale::Integer}, {"", 0, 3, Scale::Integer}};
        std::vector<Observation> done;
        std::vector<UnitPoint> all;
        for (int round = 0; round < 5; ++round) {
            std::vector<UnitPoint> points = propose(space, done, {}, 3, 1, *m_stream);
            points.push_back(propose(space, done, points, 1, 1, *m_stream).at(0));
            for (const UnitPoint& point : points) {
                QCOMPARE(point, snapped(space, point));
                done.push_back({point, point[0] + point[1]});
                all.push_back(point);
            }
        }
        QVERIFY(areDistinctAndInside(all));
        QCOMPARE(propose(space, done, {}, 2, 1, *m_stream).size(), 2U);
    }

    void proposalsHeedPendingPointsAndFailures()
    {
        const SearchSpace line{{"", 0, 1, Scale::Linear}};
        std::vector<Observation> done;
        for (const double x : {0.0, 0.1, 0.2, 0.45, 0.5, 0.55, 0.8, 0.9, 1.0})
            done.push_back({{x}, std::cos(18.85 * x) + 2 * std::abs(x - 0.5)});
        const std::vector<UnitPoint> first = propose(line, done, {}, 1, 1, *m_stream);
        QCOMPARE(propose(line, done, {}, 1, 1, *m_stream), first);
        QVERIFY(std::abs(propose(line, done, first, 1, 1, *m_stream)[0][0] - first[0][0]) > 0.005);

        for (Observation& trial : done)
            trial.value = trial.point[0] > 0.7 ? NAN : -trial.point[0];
        QVERIFY(propose(line, done, {}, 1, 1, *m_stream)[0][0] < 0.7);
    }

    void anyNumberMayBeProposedOrPending()
    {
        std::vector<UnitPoint> all = uniformPoints(70, 2);
        const auto points = propose(branin.space(), randomObservations(branin, 10), all, 11, 1, *m_stream);
        QCOMPARE(points.size(), 11U);
        all.insert(all.end(), points.begin(), points.end());
        QVERIFY(areDistinctAndInside(all));
    }

    void braninIsSolvedInFortyTrials()
    {
        std::vector<double> regrets;
        for (const u64 seed : {1, 2, 3})
            regrets.push_back(branin.regretAfter(40, seed, *m_stream));
        VERIFY_NEAR(plainMedianOf(regrets), 0.0, 0.024); // Twice the median of BoTorch.
    }
};

EVOSCOPE_SUITE("tuning", TuningTest)

}

#include "tuning_test.moc"
