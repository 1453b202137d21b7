#pragma once

#include "app/desktop/run_data.h"
#include "tests/support.h"
#include "ui/family_ui.h"

#include <QPaintEngine>
#include <QPainterPath>
#include <QWidget>

namespace evoscope {

/// A run of that many generations, with a snapshot of each.
inline Scene sceneOf(const Setup& setup, int generations)
{
    RunRecord record{setup, {setup.spec, {{}}, generations}};
    const auto evolution = evolutionOf(setup);
    for (int generation = 0; generation <= generations; ++generation) {
        std::ranges::copy(evolve(*evolution, generation), std::back_inserter(record.history));
        const auto snapshot = std::make_shared<Snapshot>(evolution->snapshot());
        placeOnMap(*snapshot, setup.problem,
                   generation > 0 ? record.snapshots[generation - 1]->mapAxes : std::vector<float>());
        record.snapshots[generation] = snapshot;
    }
    const auto run = runDataOf(record, "run");
    return {.runs = {run}, .run = run};
}

/// What a view paints, as shapes and words, so that a test can ask where they are.
class Drawn : private QPaintDevice, private QPaintEngine {
public:
    struct Shape {
        QPolygonF points;
        QColor colour;

        QRectF box() const { return points.boundingRect(); }
    };

    Drawn(const Scene& scene, const QString& view, const ViewState& given = {}) : QPaintEngine(AllFeatures)
    {
        const ViewKind& kind = *findView(*scene.run, view);
        const ViewState completed = kind.completed(given, scene, true);
        QPainter painter(this);
        Canvas canvas(painter, {0, 0, 600, 400}, scene, completed, true);
        kind.paint(canvas);
        mapping = canvas.mapping.value_or(Mapping());
        focusAtPointer = canvas.focusAtPointer;
        targets = canvas.targets;
    }

    explicit Drawn(QWidget& widget) : QPaintEngine(AllFeatures)
    {
        QPainter painter(this);
        widget.render(&painter, {}, {}, {});
    }

    QString allText() const { return texts.keys().join('\n'); }

    /// The shapes of one colour.
    static std::vector<Shape> in(const QColor& colour, std::vector<Shape> shapes)
    {
        std::erase_if(shapes, [&](const Shape& shape) { return shape.colour != colour; });
        return shapes;
    }

    /// In the view's own coordinates.
    QPointF placeOf(QPointF pixel) const { return mapping.fromPixels(pixel); }

    /// Of the topmost filled rectangle there.
    QColor colourAt(double x, double y) const
    {
        QColor colour;
        for (const Shape& each : rectangles)
            colour = each.box().contains(mapping.toPixels(x, y)) ? each.colour : colour;
        return colour;
    }

    std::vector<Shape> dots, rings, lines, areas, rectangles;
    QMultiMap<QString, QPointF> texts;
    std::vector<std::pair<QString, QRectF>> textBoxes; ///< From the baseline to the top of a capital.
    Mapping mapping;
    std::optional<Focus> focusAtPointer;
    QList<QPointF> targets;

private:
    QPaintEngine* paintEngine() const override { return const_cast<Drawn*>(this); }
    int metric(PaintDeviceMetric which) const override
    {
        return which == PdmWidth || which == PdmHeight ? 4000
               : which == PdmDevicePixelRatio          ? 1
               : which == PdmDevicePixelRatioScaled    ? int(devicePixelRatioFScale())
                                                       : 96;
    }
    bool begin(QPaintDevice*) override { return true; }
    bool end() override { return true; }
    Type type() const override { return User; }
    void updateState(const QPaintEngineState&) override {}
    void drawPixmap(const QRectF&, const QPixmap&, const QRectF&) override {}
    void drawTextItem(const QPointF& place, const QTextItem& item) override
    {
        texts.insert(item.text(), place);
        const double height = QFontMetricsF(item.font()).capHeight();
        textBoxes.emplace_back(
            item.text(), painter()->transform().mapRect(QRectF(place.x(), place.y() - height, item.width(), height)));
    }
    void drawPath(const QPainterPath& path) override
    {
        lines.push_back({path.toFillPolygon(), painter()->pen().color()});
    }

    void drawEllipse(const QRectF& box) override
    {
        const bool isFilled = painter()->brush().style() != Qt::NoBrush;
        (isFilled ? dots : rings).push_back({box, isFilled ? painter()->brush().color() : painter()->pen().color()});
    }

    void drawRects(const QRectF* boxes, int count) override
    {
        for (const QRectF& box : std::span(boxes, count))
            rectangles.push_back({box, painter()->brush().color()});
    }

    void drawPolygon(const QPointF* points, int count, PolygonDrawMode mode) override
    {
        const QPolygonF polygon(QList<QPointF>(points, points + count));
        if (mode == PolylineMode)
            lines.push_back({polygon, painter()->pen().color()});
        else
            areas.push_back({polygon, painter()->brush().color()});
    }
};

}
