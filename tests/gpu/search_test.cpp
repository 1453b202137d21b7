#include "gpu/core/algorithms.h"
#include "gpu/search/cma.h"
#include "tests/gpu/probes.h"
#include "tests/support.h"

#include <random>

namespace evoscope {

class SearchTest : public QObject {
    Q_OBJECT

    /// Its condition is a million. With `skew`, its axes are not those of the coordinates.
    template <int skew>
    static double ellipsoid(Span<float> x)
    {
        double sum = 0;
        for (i64 i = 0; i < x.size; ++i)
            sum += std::pow(1e6, double(i) / double(x.size - 1)) * std::pow(x[i] + (i > 0 ? skew * x[i - 1] : 0), 2);
        return sum;
    }

    /// Of the textbook's algorithm, which decomposes the covariance and also learns from the worse half.
    static int evaluationsOfCma(int dimensions, u64 seed)
    {
        const int population = 4 + int(3 * std::log(dimensions));
        Cma cma = Cma::around(std::vector<double>(dimensions, 1), 0.5);
        for (int evaluations = population;; evaluations += population) {
            const std::vector<double> samples = cma.ask(population, scramble(seed + evaluations));
            const std::vector<float> rounded(samples.begin(), samples.end());
            const auto cost = [&](int sample) { return ellipsoid<1>(view(rounded).row(sample, dimensions)); };
            std::vector<int> ranking(population);
            std::iota(ranking.begin(), ranking.end(), 0);
            std::ranges::sort(ranking, {}, cost);
            if (cost(ranking[0]) < 1e-6)
                return evaluations;
            cma.tell(samples, ranking);
        }
    }

private Q_SLOTS:
    void aProductIsItsDefinition()
    {
        std::mt19937 random(1);
        const auto stream = openTestDevice();
        const auto wholeNumbers = [&](int count) {
            std::vector<float> values(count);
            std::ranges::generate(values, [&] { return float(random() % 9) - 4; });
            return values;
        };
        for (int trial = 0; trial < 12; ++trial) {
            const int rows = 1 + int(random() % 20);
            const int terms = 1 + int(random() % 20);
            const int columns = 1 + int(random() % 300);
            const bool isTransposed = trial % 2 == 1;
            const auto keep = float(trial % 3);
            const auto result = wholeNumbers(rows * columns);
            const auto left = wholeNumbers(rows * terms);
            const auto right = wholeNumbers(terms * columns);
            std::vector<float> expected = result;
            for (int cell = 0; cell < rows * columns; ++cell) {
                expected[cell] *= keep;
                for (int term = 0, row = cell / columns; term < terms; ++term)
                    expected[cell] += left[isTransposed ? term * rows + row : row * terms + term] *
                                      right[term * columns + cell % columns];
            }
            QVERIFY(probes().multiply(*stream, result, left, right, columns, isTransposed, keep) == expected);
        }
    }

    /// Without a covariance, either would need a hundred times more.
    void adaptingAFactorKeepsUpWithDecomposing()
    {
        const auto stream = openTestDevice();
        for (const int dimensions : {4, 10, 20}) {
            int factored = 0;
            int decomposed = 0;
            for (u64 seed = 1; seed <= 3; ++seed) {
                factored += probes().minimise(*stream, dimensions, false, seed, ellipsoid<1>);
                decomposed += evaluationsOfCma(dimensions, seed);
            }
            QVERIFY2(factored < 2 * decomposed, qPrintable(QString("%1 and %2").arg(factored).arg(decomposed)));
        }
    }

    void aDiagonalLearnsScalesSooner()
    {
        const auto stream = openTestDevice();
        QVERIFY(3 * probes().minimise(*stream, 40, true, 1, ellipsoid<0>) <
                probes().minimise(*stream, 40, false, 1, ellipsoid<0>));
    }

    void cmaesTakesLargeNetworks()
    {
        for (const auto& [hidden, cells] : {std::pair("67,68", 4894 * 4894), std::pair("256,256", 66'817)}) {
            const auto evolution = evolutionOf(setupOf("xor", "cmaes", {{"hidden", hidden}, {"population", "8"}}));
            QVERIFY(std::isfinite(evolve(*evolution, 3).back().mean));
            QVERIFY(evolution->snapshot().members.size() >= 2);
            QCOMPARE(int(loaded<std::vector<float>>(evolution->checkpoint(), "distribution.factor").size()), cells);
        }
        VERIFY_REFUSED(evolutionOf(setupOf("xor", "cmaes", {{"hidden", "100,100"}, {"covariance", "full"}})), "10501");
    }
};

EVOSCOPE_SUITE("search", SearchTest)

}

#include "search_test.moc"
