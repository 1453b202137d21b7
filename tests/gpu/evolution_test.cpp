#include "gpu/core/algorithms.h"
#include "tests/support.h"

#include <random>

namespace evoscope {

/// What every algorithm in the list must do.
class EvolutionTest : public QObject {
    Q_OBJECT

    static Setup smallSetup(Settings settings = {})
    {
        QFETCH_GLOBAL(QString, algorithm);
        QFETCH_GLOBAL(QString, input);
        settings.emplace("population", "40");
        const Setup setup = setupOf(input.toStdString(), algorithm.toStdString(), settings);
        if (setup.spec.settings.contains("patience"))
            settings["patience"] = "5"; // So that restarts are covered.
        if (setup.algorithm().keeps != Keeps::Champion)
            settings["tolerance"] = "1";
        if (setup.algorithm().keeps == Keeps::Elites)
            settings["cells"] = "4";
        if (setup.spec.settings.contains("first_cycle"))
            settings = overridden(settings, {{"first_cycle", "1"}, {"moves", "24"}, {"batch", "8"}, {"patience", "1"}});
        return setupOf(setup.spec.input->name, algorithm.toStdString(), settings);
    }

private Q_SLOTS:
    void initTestCase_data()
    {
        QTest::addColumn<QString>("algorithm");
        QTest::addColumn<QString>("input");
        for (const auto& [algorithm, input] : algorithmCases({"random:120", "cartpole"}))
            QTest::newRow((algorithm.name + " on " + input).c_str())
                << QString::fromStdString(algorithm.name) << QString::fromStdString(input);
    }

    void aSeedDecidesTheRun()
    {
        const auto history = evolve(*evolutionOf(smallSetup()), 30);
        QCOMPARE(history.size(), 30U);
        QVERIFY(isSameHistory(history, evolve(*evolutionOf(smallSetup(), openTestDevice(testDevice(), 1)), 30)));
        QVERIFY(!isSameHistory(history, evolve(*evolutionOf(smallSetup({{"seed", "2"}})), 30)));
    }

    void resumingChangesNothing()
    {
        const Setup setup = smallSetup();
        const auto whole = evolutionOf(setup);
        const auto expected = evolve(*whole, 60);
        QVERIFY(whole->progress().bornAt > 1);

        auto pieces = evolutionOf(setup);
        std::vector<Statistics> history;
        for (int generation = 0; generation <= 60; generation += generation < 30 ? 1 : 10) {
            std::ranges::copy(evolve(*pieces, generation), std::back_inserter(history));
            pieces->snapshot();
            const Archive checkpoint = pieces->checkpoint();
            pieces = evolutionOf(setup);
            pieces->restore(checkpoint);
        }
        QVERIFY(isSameHistory(history, expected));
        QVERIFY(pieces->checkpoint() == whole->checkpoint());
    }

    void aRunContinuesOnTheOtherBackEnd()
    {
        const Setup setup = smallSetup();
        const auto first = evolutionOf(setup);
        evolve(*first, 5);
        const auto second = evolutionOf(setup, openTestDevice("cpu"));
        second->restore(first->checkpoint());
        const auto history = evolve(*second, 15);
        QCOMPARE(history.front().generation, 6);
        if (setup.problem.family->backEndsAgree)
            QVERIFY(isSameHistory(history, evolve(*first, 15)));
    }

    void batchingNeverMovesAStop()
    {
        const Setup setup = smallSetup();
        const auto history = evolve(*evolutionOf(setup), 60);
        const Target target{Target::Kind::Score, history.back().best};
        const auto evolution = evolutionOf(setup);
        evolve(*evolution, 1000, target);
        QCOMPARE(double(evolution->progress().generation),
                 std::ranges::find(history, target.score, &Statistics::best)->generation);
        const std::vector<Statistics> rest(history.begin() + evolution->progress().generation, history.end());
        QVERIFY(isSameHistory(evolve(*evolution, 60), rest));
    }

    void statisticsAreOrdered()
    {
        const Setup setup =
            smallSetup(smallSetup().spec.settings.contains("growth") ? Settings{{"growth", "1"}} : Settings());
        const auto evolution = evolutionOf(setup);
        const double sign = evolution->maximizes() ? -1 : 1;
        for (const Statistics& row : evolve(*evolution, 20))
            QVERIFY(std::ranges::is_sorted(std::array{row.top, row.top5, row.top25, row.median, row.top75, row.top95},
                                           {}, [&](double score) { return sign * score; }));
        const Snapshot snapshot = evolution->snapshot();
        QCOMPARE(std::accumulate(snapshot.histogram.counts.begin(), snapshot.histogram.counts.end(), 0),
                 setup.algorithm().keeps == Keeps::Elites ? snapshot.variety.count : 40);
    }

    void aDamagedCheckpointIsRefusedOrHarmless()
    {
        const Setup setup = smallSetup();
        const auto source = evolutionOf(setup);
        evolve(*source, 4);
        const Archive sound = source->checkpoint();
        std::mt19937 random(3);
        int refused = 0;
        for (int trial = 0; trial < (testDevice() == "cpu" ? 300 : 40); ++trial) {
            Archive damaged = sound;
            std::string& bytes = std::next(damaged.begin(), long(random() % damaged.size()))->second.bytes;
            if (trial % 5 == 0 || bytes.empty())
                bytes.resize(random() % (bytes.size() + 9));
            else
                bytes[random() % bytes.size()] = char(random());
            const auto evolution = evolutionOf(setup);
            try {
                evolution->restore(damaged);
                evolve(*evolution, evolution->progress().generation + 2);
                evolution->snapshot();
            } catch (const InputError&) {
                ++refused;
            }
        }
        QVERIFY(refused > 3);
    }

    void aPopulationThatCannotFitIsRefused()
    {
        const Setup small = smallSetup();
        if (small.spec.settings.contains("first_cycle") || small.algorithm().keeps == Keeps::Front ||
            small.problem.name == "maze")
            QSKIP("Its largest population is small.");
        const auto largest = std::to_string(i64(findParameter(small.parameters, "population").high));
        const Setup setup = small.problem.is<TourProblem>()
                                ? setupOf("random:200000", small.spec.algorithm, {{"population", largest}})
                                : smallSetup({{"population", largest},
                                              small.problem.is<Task>() ? std::pair("episodes", "10000")
                                                                       : std::pair("dimensions", "1000")});
        if (setup.algorithm().bytesNeeded(setup.problem, setup.spec.settings) < 2e11)
            QSKIP("Its largest population is small.");
        VERIFY_REFUSED(evolutionOf(setup), "The largest that fits is");
    }
};

EVOSCOPE_SUITE("evolution", EvolutionTest)

}

#include "evolution_test.moc"
