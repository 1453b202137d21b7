#include "app/desktop/picture_files.h"
#include "app/desktop/run_data.h"
#include "gpu/core/algorithms.h"
#include "tests/ui/drawn.h"
#include "ui/figure.h"
#include "ui/maps/projection.h"
#include "ui/networks/network_layout.h"
#include "ui/networks/network_ui.h"
#include "ui/plots/plot.h"

#include <random>

namespace evoscope {

class ViewsTest : public QObject {
    Q_OBJECT

    static History historyOf(const std::vector<double>& scores)
    {
        std::vector<Statistics> rows;
        rows.reserve(scores.size());
        for (const double score : scores)
            rows.push_back({.generation = double(rows.size() + 1), .best = score, .median = score});
        History history;
        history.append(rows);
        return history;
    }

    static QRect extentOf(const QImage& image, const QColor& colour)
    {
        QRect extent;
        for (int y = 30; y < image.height(); ++y) { // Below the legend.
            for (int x = 0; x < image.width(); ++x)
                extent |= image.pixelColor(x, y) == colour ? QRect(x, y, 1, 1) : QRect();
        }
        return extent;
    }

private Q_SLOTS:
    void aScaledPictureShowsAllOfIt()
    {
        for (const double scale : {0.5, 1.0, 2.0}) {
            Figure figure{.size = {200, 200}, .scale = scale};
            figure.paint = [](Canvas& canvas) { canvas.dot({180, 180}, 8, Qt::red); };
            QCOMPARE(figureImage({}, figure).pixelColor(QPoint(180, 180) * scale), Qt::red);
        }
    }

    void everyViewPaintsEveryRun()
    {
        for (const char* input : {"random:1", "random:2", "world", "xor", "cartpole", "ackley", "dtlz2"}) {
            for (const Algorithm& algorithm : setupOf(input).problem.family->algorithms) {
                if (!algorithm.suits(setupOf(input).problem))
                    continue;
                for (const int generations : {0, 1, 4}) {
                    const Scene scene = sceneOf(setupOf(input, algorithm.name, {{"population", "12"}}), generations);
                    for (const QString& view : figureNames(*scene.run).mid(generations == 4 ? 0 : 1)) {
                        const QImage image = figureImage(scene, {.view = view, .size = {400, 260}});
                        QImage blank = image;
                        blank.fill(Theme::light().card);
                        QVERIFY2(image != blank, qPrintable(view + " of " + input));
                    }
                }
            }
        }
    }

    void oddScoresDoNotSpoilAPlot()
    {
        const Scene scene = sceneOf(setupOf("xor"), 1);
        const auto curveOf = [&](const std::vector<double>& scores) {
            scene.run->history = historyOf(scores);
            return extentOf(figureImage(scene, {.view = "fitness", .size = {400, 300}, .scale = 2}),
                            Theme::light().accent());
        };
        std::vector<double> rising(50);
        std::iota(rising.begin(), rising.end(), 1);
        const QRect plain = curveOf(rising);
        QVERIFY(plain.height() > 400);
        rising[20] = 1e20;
        rising[30] = NAN;
        QVERIFY(std::abs(curveOf(rising).bottom() - plain.bottom()) < 3);
        QVERIFY(curveOf(rising).height() > 400);
        QVERIFY(curveOf(std::vector<double>(50, 7)).width() > 600);
        QVERIFY(!curveOf({3}).isEmpty());
    }

    void extremesEqualAPlainLoop()
    {
        std::mt19937 random(1);
        std::vector<double> scores(1000);
        std::ranges::generate(scores, [&] { return random() % 10 ? double(random()) : NAN; });
        const History history = historyOf(scores);
        for (int trial = 0; trial < 300; ++trial) {
            const i64 first = i64(random() % 900);
            const i64 last = first + i64(random() % (1001 - first));
            Range expected;
            for (i64 row = first; row < last; ++row)
                expected.include(scores[row]);
            const Range found = history.extremes(&Statistics::best, first, last);
            QVERIFY(found.low == expected.low);
            QVERIFY(found.high == expected.high);
        }
    }

    void aLongHistoryIsBoundedAndKeepsItsExtremesAndItsSnapshots()
    {
        std::mt19937 random(2);
        std::vector<Statistics> rows(400'000);
        Snapshots snapshots;
        for (i64 generation = 0; Statistics & row : rows) {
            row = {.generation = double(++generation),
                   .best = random() % 10 ? double(random()) : NAN,
                   .mean = double(random())};
            if (random() % 500 == 0)
                snapshots[generation] = nullptr;
        }
        History history;
        for (std::size_t first = 0; first < rows.size(); first += 1000) {
            history.append(std::span(rows).subspan(first, 1000), snapshots);
            QVERIFY(history.rowCount() <= History::mostRows);
            QVERIFY(history.generations() == i64(first) + 1000);
        }
        for (const i64 generation : {1, 2, 1000, 399'001, 399'999})
            snapshots[generation] = nullptr;
        for (const auto& snapshot : snapshots)
            QCOMPARE(history.at(snapshot.first).mean, rows[snapshot.first - 1].mean);

        auto next = rows.begin();
        for (i64 row = 0; row < history.rowCount(); ++row) {
            Range expected;
            for (; next != rows.end() && next->generation <= history.rows()[row].generation; ++next)
                expected.include(next->best);
            const Range found = history.extremes(&Statistics::best, row, row + 1);
            QVERIFY(found.low == expected.low);
            QVERIFY(found.high == expected.high);
        }
    }

    void theOutermostStopsHaveTheirNames()
    {
        const Path stops = scratchFile("corners.csv", "name,x,y\nSouth,5,0\nNorth,5,10\nWest,0,5\nEast,10,5\n");
        for (const QSize size : {QSize(800, 300), QSize(300, 800)}) {
            const std::string svg = renderPicture(".svg", sceneOf(setupOf(stops), 1), {.view = "tour", .size = size});
            for (const char* name : {">South<", ">North<", ">West<", ">East<"})
                QVERIFY2(svg.find(name) != std::string::npos, name);
        }
    }

    void aMapIsCutWhereThereAreNoStops()
    {
        const TourProblem pacific{.places = {{178, -18}, {-172, -14}, {-175, -21}}, .isGeographic = true};
        QVERIFY(Projection(pacific.places, true).bounds().width() < 10);
        QVERIFY(
            std::abs(
                Projection(pacific.places, true).unproject(Projection(pacific.places, true).project({-172, -14})).x +
                172) < 1e-9);
    }

    void aDenseNetworkIsDrawnAsWhatItComputes()
    {
        const Scene scene = sceneOf(setupOf("pendulum", "es", {{"hidden", "5,3"}, {"population", "8"}}), 3);
        const Network graph = asGraph(networkOf(scene));
        QVERIFY(isSound(graph, 3, 1));
        const std::vector<float>& values = replayOf(scene)->frames.at(7).neurons;
        std::vector<float> sums(graph.neurons.size());
        for (const Connection& link : graph.connections)
            sums[placeOf(view(graph.neurons), link.to)] +=
                link.weight * values.at(placeOf(view(graph.neurons), link.from));
        for (std::size_t slot = 3; slot < sums.size(); ++slot)
            VERIFY_NEAR(values[slot], std::tanh(sums[slot] + graph.neurons[slot].bias), 1e-3);
    }

    void networksRunLeftToRight()
    {
        const u32 output = outputId(0, 1);
        const Network network{{{0}, {1}, {100'000}, {200'000}, {output}},
                              {{0, 100'000}, {1, 200'000}, {100'000, output}}};
        const std::vector<NeuronPlace> places = layOut(network.genome());
        QVERIFY(places[0].place.x() < places[2].place.x());
        QVERIFY(places[2].place.x() < places[4].place.x());
        QVERIFY(places[0].matters);
        QVERIFY(places[2].matters);
        QVERIFY(!places[3].matters);
        QVERIFY(!places[1].matters);
    }
};

EVOSCOPE_SUITE("views", ViewsTest)

}

#include "views_test.moc"
