#include "gpu/functions/family.h"
#include "tests/ui/drawn.h"
#include "ui/networks/network_ui.h"
#include "ui/numbers.h"

namespace evoscope {

/// Views are asked what they show, and where.
class ViewContentsTest : public QObject {
    Q_OBJECT

    const Theme& m_theme = Theme::light();

    static bool isNear(QPointF a, QPointF b) { return (a - b).manhattanLength() < 1e-4; }

    /// The widest line of that colour: a legend has a short one too.
    static QPolygonF curveIn(const Drawn& drawn, const QColor& colour)
    {
        return std::ranges::max(Drawn::in(colour, drawn.lines), {},
                                [](const Drawn::Shape& line) { return line.box().width(); })
            .points;
    }

    static bool passesThrough(const Drawn& drawn, const QPolygonF& curve, QPointF place)
    {
        return std::ranges::any_of(curve, [&](QPointF pixel) { return isNear(drawn.placeOf(pixel), place); });
    }

private Q_SLOTS:
    void aTourJoinsItsStopsInTheOrderOfItsRoute()
    {
        const Drawn drawn(sceneOf(setupOf(scratchFile("box.csv", "name,x,y\nA,0,0\nC,4,3\nB,4,0\nD,0,3\n")), 1),
                          "tour");
        const QPolygonF route = curveIn(drawn, m_theme.accent());
        QCOMPARE(route.size(), 5);
        const double pixelsPerUnit = route.boundingRect().width() / 4;
        VERIFY_NEAR(route.boundingRect().height(), 3 * pixelsPerUnit, 1e-6);
        double length = 0;
        for (qsizetype leg = 1; leg < route.size(); ++leg)
            length += QLineF(route[leg - 1], route[leg]).length() / pixelsPerUnit;
        VERIFY_NEAR(length, 14.0, 1e-6);
        QVERIFY((drawn.texts.value("A") - route.boundingRect().bottomLeft()).manhattanLength() < 30);
        QVERIFY((drawn.texts.value("C") - route.boundingRect().topRight()).manhattanLength() < 30);
        QVERIFY(drawn.texts.keys().join(' ').contains("length 14"));
    }

    void theFitnessCurveFollowsTheHistoryAndNamesItsGoal()
    {
        const Scene scene = sceneOf(setupOf("xor", {}, {{"population", "30"}}), 6);
        const Drawn drawn(scene, "fitness");
        for (const Statistics& row : scene.run->history.rows())
            QVERIFY(passesThrough(drawn, curveIn(drawn, m_theme.accent()), {row.generation, row.best}));
        for (const char* label : {"Fitness", "Generation", "Best", "Median"})
            QVERIFY2(drawn.texts.contains(label), label);

        const Drawn known(sceneOf(setupOf("random:9", {}, {{"optimum", "2000000"}}), 2), "fitness");
        QVERIFY(known.texts.contains("Optimum"));
        VERIFY_NEAR(known.placeOf(curveIn(known, m_theme.muted).front()).y(), 2e6, 1e-3);
    }

    void theBarsOfAHistogramAddUpToThePopulation()
    {
        const Drawn drawn(sceneOf(setupOf("sphere", "de", {{"population", "60"}}), 2), "histogram");
        double members = 0;
        for (const Drawn::Shape& bar : Drawn::in(m_theme.accent(), drawn.rectangles))
            members += drawn.placeOf(bar.box().topLeft()).y();
        VERIFY_NEAR(members, 60.0, 1e-6);
    }

    void trendsShowTheirColumns()
    {
        const Scene scene = sceneOf(setupOf("xor", {}, {{"population", "30"}}), 5);
        const Statistics last = scene.run->history.rows().back();
        const Drawn complexity(scene, "complexity");
        QVERIFY(passesThrough(complexity, curveIn(complexity, m_theme.series[0]), {5, last.*connectionsColumn}));
        QVERIFY(passesThrough(complexity, curveIn(complexity, m_theme.series[1]), {5, last.*neuronsColumn}));
        const Drawn diversity(scene, "diversity");
        QVERIFY(diversity.texts.contains("Species"));
        QVERIFY(passesThrough(diversity, curveIn(diversity, m_theme.accent()), {5, last.diversity}));
    }

    void speciesAreStackedToTheWholePopulation()
    {
        const Scene scene = sceneOf(setupOf("xor", {}, {{"population", "80"}}), 8);
        const Drawn drawn(scene, "species");
        double members = 0;
        for (const Drawn::Shape& ribbon : drawn.areas) {
            Range atEnd;
            for (const QPointF pixel : ribbon.points)
                atEnd.include(std::abs(drawn.placeOf(pixel).x() - 8) < 1e-6 ? drawn.placeOf(pixel).y() : NAN);
            members += atEnd.isEmpty() ? 0 : atEnd.width();
        }
        VERIFY_NEAR(members, 80.0, 1e-6);
    }

    void aNetworkHasItsInputsLeftOfItsOutput()
    {
        const Scene scene = sceneOf(setupOf("cartpole", {}, {{"population", "12"}}), 1);
        const Task& task = scene.run->problem.as<Task>();
        const Drawn drawn(scene, "network");
        for (const std::string& input : task.inputs) {
            QVERIFY2(drawn.texts.contains(input.c_str()), input.c_str());
            QVERIFY(drawn.texts.value(input.c_str()).x() + 200 < drawn.texts.value(task.outputs.front().c_str()).x());
        }
    }

    void aWeightHasTheColourOfItsSignAndSize()
    {
        const Scene scene = sceneOf(setupOf("pendulum", "es", {{"hidden", "0"}, {"population", "8"}}), 3);
        const std::vector<float> weights = networkOf(scene).weights;
        const double largest = std::abs(std::ranges::max(weights, {}, [](float weight) { return std::abs(weight); }));
        const Drawn drawn(scene, "weights");
        QCOMPARE(weights.size(), 4U);
        for (std::size_t index = 0; index < weights.size(); ++index)
            QCOMPARE(drawn.rectangles.at(index).colour.rgb(), m_theme.diverging(weights[index] / largest).rgb());
    }

    void aReplayDrawsTheTaskWhereItStands()
    {
        Scene scene = sceneOf(setupOf("pendulum", "es", {{"population", "8"}}), 1);
        scene.replaySeconds = 0;
        const Drawn drawn(scene, "replay");
        const Frame& frame = replayOf(scene)->frames.front();
        const Stroke rod = std::ranges::max(frame.strokes, {}, [](const Stroke& stroke) {
            return std::hypot(stroke.x2 - stroke.x1, stroke.y2 - stroke.y1);
        });
        QVERIFY(std::ranges::any_of(drawn.lines, [&](const Drawn::Shape& line) {
            return passesThrough(drawn, line.points, {rod.x2, rod.y2});
        }));
        QVERIFY(drawn.texts.keys().join(' ').contains("step 1 of 200"));
    }

    void thePlaneShowsWhatTheNetworkComputes()
    {
        const Scene scene = sceneOf(setupOf("xor", "cmaes"), 60);
        QVERIFY(scene.snapshot()->best > 3.5);
        const Drawn drawn(scene, "plane");
        for (const auto& [a, b] : {std::pair(0, 0), {0, 1}, {1, 0}, {1, 1}})
            QCOMPARE(drawn.colourAt(a, b).blue() > drawn.colourAt(a, b).red(), a != b);
    }

    void aLandscapeHasItsMembersInPlaceAndIsDarkestAtItsMinimum()
    {
        const Scene scene = sceneOf(setupOf("sphere", "cmaes", {{"dimensions", "3"}}), 4);
        const auto& details = scene.snapshot()->as<FunctionSnapshot>();
        const Drawn drawn(scene, "landscape", {.choices = {{"Across", 2}, {"Up", 0}}});
        const auto placeOf = [](const double* point) { return QPointF(10 * point[2] - 5, 10 * point[0] - 5); };
        QVERIFY(drawn.texts.value("x3").y() > drawn.texts.value("x1").y());
        const std::vector<Drawn::Shape> members = Drawn::in(m_theme.series[1], drawn.dots);
        QCOMPARE(members.size(), 7U);
        for (std::size_t member = 0; member < members.size(); ++member)
            QVERIFY(isNear(drawn.placeOf(members[member].box().center()), placeOf(&details.members[3 * member])));
        QVERIFY(isNear(drawn.placeOf(drawn.rings.back().box().center()), placeOf(details.champion.data())));
        QVERIFY(drawn.colourAt(0, 0).lightness() < drawn.colourAt(2, 0).lightness());
        QVERIFY(drawn.colourAt(2, 0).lightness() < drawn.colourAt(4, 4).lightness());
    }

    void theEllipseSpansTwoDeviationsAboutTheMean()
    {
        const Scene scene = sceneOf(setupOf("sphere", "cmaes", {{"dimensions", "2"}, {"sigma", "0.02"}}), 2);
        const auto& details = scene.snapshot()->as<FunctionSnapshot>();
        const Drawn drawn(scene, "landscape");
        const QRectF box = curveIn(drawn, m_theme.text).boundingRect();
        VERIFY_NEAR(drawn.placeOf(box.center()).x(), 10 * details.mean[0] - 5, 1e-3);
        VERIFY_NEAR(drawn.placeOf(box.topLeft()).y() - drawn.placeOf(box.center()).y(),
                    20 * std::sqrt(details.covariance[3]), 1e-2);
    }

    void eachVariableHasALaneWithItsBestValue()
    {
        const Scene scene = sceneOf(setupOf("ackley", "de", {{"dimensions", "3"}}), 5);
        const std::vector<double> best =
            scene.run->problem.as<Function>().valuesAt(scene.snapshot()->as<FunctionSnapshot>().champion);
        const Drawn drawn(scene, "variables");
        for (int index = 0; index < 3; ++index) {
            const QRectF lane = drawn.rectangles.at(index).box();
            VERIFY_NEAR(drawn.texts.value(QString("x%1").arg(index + 1)).y(), lane.center().y(), 6);
            VERIFY_NEAR(drawn.texts.value(formatNumber(best[index], 4)).y(), lane.center().y(), 6);
            const QPointF end = Drawn::in(m_theme.accent(), drawn.lines).at(index).points.back();
            VERIFY_NEAR((lane.center().y() - end.y()) / lane.height() * 65.536, best[index], 1e-6);
        }
    }
};

EVOSCOPE_SUITE("view_contents", ViewContentsTest)

}

#include "view_contents_test.moc"
