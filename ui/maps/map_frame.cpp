#include "ui/maps/map_frame.h"

#include "ui/maps/coastlines.h"
#include "ui/numbers.h"

#include <QPaintEngine>
#include <QPixmapCache>

namespace evoscope {
namespace {

constexpr double kilometresPerDegree = 111.195;

QColor colourOfFeature(MapFeature feature, const Theme& theme)
{
    const bool isDark = theme.card.lightness() < 128;
    switch (feature) {
    case MapFeature::Park:
        return mixed(theme.card, QColor(70, 160, 90), isDark ? 0.13 : 0.14);
    case MapFeature::Water:
    case MapFeature::Stream:
        return mixed(theme.card, QColor(60, 140, 220), isDark ? 0.2 : 0.22);
    case MapFeature::Island:
        return theme.card;
    default:
        return mixed(theme.card, theme.text,
                     feature == MapFeature::Path     ? 0.06
                     : feature == MapFeature::Street ? 0.11
                                                     : 0.17);
    }
}

void drawFeature(Canvas& canvas, const MapFrame& frame, const StreetMap& map, MapFeature feature)
{
    const QColor colour = colourOfFeature(feature, canvas.theme);
    const double metresPerPixel =
        1000 * kilometresPerDegree * frame.mapping.window.height() / frame.mapping.pixels.height();
    if (feature == MapFeature::Path && metresPerPixel > 12)
        return;
    QList<QLineF> lines;
    for (i64 index = 0; index < std::ssize(map.features); ++index) {
        if (map.features[index] != u8(feature))
            continue;
        QPolygonF shape;
        const Span<Location> places = rowOf(view(map.shapes), index);
        for (const Location& place : places) {
            const QPointF pixel = frame.pixelOf(place.degrees());
            if (shape.isEmpty() || (pixel - shape.back()).manhattanLength() >= 1 || &place == places.end() - 1)
                shape.append(pixel);
        }
        const QRectF box = shape.boundingRect().adjusted(-1, -1, 1, 1);
        if (!box.intersects(frame.bounds))
            continue;
        if (feature > MapFeature::Island) {
            for (qsizetype point = 1; point < shape.size(); ++point)
                frame.addLine(lines, shape[point - 1], shape[point]);
        } else if (shape.size() > 2) {
            canvas.painter.setPen(Qt::NoPen);
            canvas.painter.setBrush(colour);
            canvas.painter.drawPolygon(
                frame.bounds.contains(box) || !canvas.isExport ? shape : shape.intersected(frame.bounds));
        }
    }
    const double metres = feature == MapFeature::MainRoad ? 22 : feature == MapFeature::Street ? 10 : 3;
    canvas.lines(lines, frame.bounds, colour,
                 std::clamp(metres / metresPerPixel, feature == MapFeature::MainRoad ? 1.6 : 1.0, 9.0));
}

void drawStreetMap(Canvas& canvas, const MapFrame& frame, const StreetMap& map)
{
    for (int feature = 0; feature <= int(MapFeature::MainRoad); ++feature)
        drawFeature(canvas, frame, map, MapFeature(feature));
}

/// The ground is the same from frame to frame, and takes longer to draw than all else.
void drawCachedMap(const MapFrame& frame, const StreetMap& map)
{
    Canvas& canvas = frame.canvas;
    const double ratio = canvas.painter.device()->devicePixelRatioF();
    const QRect box = frame.bounds.toRect();
    const QRectF window = frame.mapping.window;
    const QString key = QString::number(qHashMulti(0, &map, map.shapes.values.size(), window.x(), window.y(),
                                                   window.width(), box, ratio, canvas.theme.card.rgb()));
    QPixmap ground;
    if (!QPixmapCache::find(key, &ground)) {
        ground = QPixmap(box.size() * ratio);
        ground.setDevicePixelRatio(ratio);
        ground.fill(canvas.theme.card);
        QPainter painter(&ground);
        painter.translate(-box.topLeft());
        Canvas inner(painter, canvas.area, canvas.scene, canvas.state, false);
        drawStreetMap(inner, frame, map);
        painter.end();
        QPixmapCache::setCacheLimit(100'000);
        QPixmapCache::insert(key, ground);
    }
    canvas.painter.drawPixmap(box.topLeft(), ground);
}

}

MapFrame::MapFrame(Canvas& canvas, const Projection& projection, QRectF bounds, QMarginsF margins)
    : canvas(canvas), projection(projection), bounds(bounds)
{
    canvas.mapEvenly(bounds - margins, projection.bounds());
    mapping = canvas.mapping.value_or(Mapping());
    m_period = projection.period() * mapping.pixels.width() / mapping.window.width();
    if (m_period > 0) {
        const double seam = toPixels({projection.seam(), 0}).x();
        this->bounds.setLeft(std::max(bounds.left(), seam));
        this->bounds.setRight(std::min(bounds.right(), seam + m_period));
    }
    if (canvas.state.pointer)
        canvas.pointed.place = projection.unproject(mapping.fromPixels(*canvas.state.pointer));
}

void MapFrame::addLine(QList<QLineF>& lines, QPointF from, QPointF to) const
{
    const double across = to.x() - from.x();
    if (m_period == 0 || std::abs(across) <= m_period / 2) {
        lines.append({from, to});
        return;
    }
    const QPointF lap(std::copysign(m_period, across), 0);
    lines.append({from, to - lap});
    lines.append({from + lap, to});
}

void MapFrame::addPath(QList<QLineF>& lines, const std::vector<Point>& path) const
{
    QPointF from = pixelOf(path.front());
    for (std::size_t point = 1; point < path.size(); ++point) {
        const QPointF to = pixelOf(path[point]);
        if ((to - from).manhattanLength() >= (canvas.isExport ? 0.3 : 1.5) || point + 1 == path.size())
            addLine(lines, std::exchange(from, to), to);
    }
}

void MapFrame::drawGround(const Travel* travel) const
{
    if (travel && !travel->map.features.empty()) {
        if (canvas.isExport || canvas.painter.paintEngine()->type() != QPaintEngine::Raster)
            drawStreetMap(canvas, *this, travel->map);
        else
            drawCachedMap(*this, travel->map);
    } else if (const double degrees = mapping.window.height(); m_period > 0 && degrees > 1) {
        QList<QLineF> lines;
        for (const std::vector<Point>& coast : coastlines(degrees)) {
            // No piece is longer than the bins in which the file keeps them.
            const double reach = 20 * mapping.pixels.height() / degrees;
            if (bounds.adjusted(-reach, -reach, reach, reach).contains(pixelOf(coast.front())))
                addPath(lines, coast);
        }
        canvas.lines(lines, bounds, mixed(canvas.theme.card, canvas.theme.muted, 0.4), 1);
    }
}

void MapFrame::drawLegend(const Travel* travel, const std::string& unit) const
{
    const auto write = [&](QPointF corner, Qt::Alignment side, const QString& words) {
        const double width = Canvas::widthOf(words, 10) + 8;
        const QRectF box(corner.x() - (side == Qt::AlignRight ? width : 0), corner.y() - 14, width, 14);
        canvas.painter.fillRect(box, withAlpha(canvas.theme.card, 0.8));
        canvas.text(box.center(), Qt::AlignCenter, words, canvas.theme.muted, 10);
    };
    if (travel && !travel->credit.empty())
        write(bounds.bottomRight(), Qt::AlignRight, QString::fromStdString(travel->credit));

    // Over more than a country, the scale is different at each latitude.
    const bool isEarth = m_period > 0;
    if ((isEarth ? mapping.window.height() > 25 : unit.empty()) || bounds.width() < 240)
        return;
    const double perPixel = mapping.window.height() / mapping.pixels.height() * (isEarth ? kilometresPerDegree : 1);
    const double power = std::pow(10, std::floor(std::log10(90 * perPixel)));
    const double length = power * (5 * power <= 90 * perPixel ? 5 : 2 * power <= 90 * perPixel ? 2 : 1);
    const QPointF left = bounds.bottomLeft() + QPointF(10, -5);
    const QPointF right = left + QPointF(length / perPixel, 0);
    const QPointF tick(0, -4);
    canvas.lines({{left + tick, left}, {left, right}, {right, right + tick}}, bounds, canvas.theme.muted, 1);
    write(right + QPointF(2, 5), Qt::AlignLeft,
          isEarth && length < 1 ? formatNumber(1000 * length) + " m"
                                : formatNumber(length) + " " + (isEarth ? "km" : unit.c_str()));
}

}
