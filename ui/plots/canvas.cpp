#include "ui/plots/canvas.h"

#include <QFontMetricsF>
#include <QPaintEngine>

namespace evoscope {
namespace {

/// Liang and Barsky's clipping.
std::optional<QLineF> clipped(const QLineF& line, const QRectF& bounds)
{
    if (bounds.contains(line.p1()) && bounds.contains(line.p2()))
        return line;
    double enter = 0;
    double leave = 1;
    const std::pair<double, double> sides[] = {{-line.dx(), line.x1() - bounds.left()},
                                               {line.dx(), bounds.right() - line.x1()},
                                               {-line.dy(), line.y1() - bounds.top()},
                                               {line.dy(), bounds.bottom() - line.y1()}};
    for (const auto& [outwards, room] : sides) {
        if (!std::isfinite(outwards) || (outwards == 0 && room < 0))
            return std::nullopt;
        if (outwards < 0)
            enter = std::max(enter, room / outwards);
        else if (outwards > 0)
            leave = std::min(leave, room / outwards);
    }
    if (enter >= leave)
        return std::nullopt;
    return QLineF(line.pointAt(enter), line.pointAt(leave));
}

void drawAsPolylines(QPainter& painter, const QList<QLineF>& lines)
{
    QPolygonF polyline;
    for (const QLineF& line : lines) {
        if (polyline.isEmpty() || polyline.back() != line.p1()) {
            if (!polyline.isEmpty())
                painter.drawPolyline(polyline);
            polyline = {line.p1()};
        }
        polyline.append(line.p2());
    }
    if (!polyline.isEmpty())
        painter.drawPolyline(polyline);
}

}

Canvas::Canvas(QPainter& painter, QRectF area, const Scene& scene, const ViewState& state, bool isExport)
    : painter(painter), area(area), scene(scene), theme(*scene.theme), state(state), isExport(isExport)
{
    painter.setRenderHints(QPainter::Antialiasing | QPainter::TextAntialiasing);
}

Canvas Canvas::part(QRectF smaller) const
{
    static const ViewState untouched;
    return {painter, smaller, scene, untouched, isExport};
}

void Canvas::paintPart(int number, QRectF smaller, const std::function<void(Canvas&)>& paint)
{
    Canvas inner = zoomedPart(smaller);
    inner.zoom = state.partZooms.contains(number) ? std::optional(state.partZooms.at(number)) : std::nullopt;
    paint(inner);
    if (inner.mapping)
        partMappings[number] = *inner.mapping;
}

void Canvas::mapEvenly(QRectF pixels, QRectF content)
{
    content = zoom.value_or(content);
    double scale = std::max(content.width() / pixels.width(), content.height() / pixels.height());
    if (!(scale > 0))
        scale = std::max(1.0, std::abs(content.x()) + std::abs(content.y())) / pixels.width();
    const QSizeF size = pixels.size() * scale;
    mapping = {pixels, {content.center() - QPointF(size.width(), size.height()) / 2, size}};
}

void Canvas::text(QPointF anchor, Qt::Alignment alignment, const QString& words, const QColor& colour, int pixels)
{
    const double width = widthOf(words, pixels);
    const double height = 0.73 * pixels; // Of a capital.
    anchor.rx() -= alignment & Qt::AlignRight ? width : alignment & Qt::AlignHCenter ? width / 2 : 0;
    anchor.ry() += alignment & Qt::AlignTop ? height : alignment & Qt::AlignVCenter ? height / 2 : 0;
    painter.setFont(interfaceFont(pixels));
    painter.setPen(colour);
    painter.drawText(anchor, words);
}

double Canvas::widthOf(const QString& words, int pixels)
{
    return QFontMetricsF(interfaceFont(pixels)).horizontalAdvance(words);
}

QString Canvas::elided(const QString& words, double width, int pixels, Qt::TextElideMode where)
{
    return QFontMetricsF(interfaceFont(pixels)).elidedText(words.simplified(), where, width);
}

void Canvas::dot(QPointF centre, double radius, const QColor& colour)
{
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    painter.drawEllipse(centre, radius, radius);
}

void Canvas::lines(const QList<QLineF>& all, QRectF bounds, const QColor& colour, double width, Qt::PenStyle style)
{
    QList<QLineF> visible;
    visible.reserve(all.size());
    for (const QLineF& line : all) {
        if (const auto part = clipped(line, bounds))
            visible.append(*part);
    }

    const bool isRaster = painter.paintEngine()->type() == QPaintEngine::Raster;
    const bool isMany = visible.size() > 5'000;
    QPen pen(colour, width, style, isMany && isRaster ? Qt::FlatCap : Qt::RoundCap, Qt::RoundJoin);
    if (width <= 1 && isMany && !isExport)
        pen.setCosmetic(true); // A hairline is several times faster.
    if (style != Qt::SolidLine)
        pen.setCapStyle(Qt::FlatCap);
    painter.setPen(pen);
    painter.setBrush(Qt::NoBrush);
    if (isRaster && style == Qt::SolidLine)
        painter.drawLines(visible);
    else
        drawAsPolylines(painter, visible);
}

void Canvas::curve(const QList<QLineF>& all, QRectF bounds, const QColor& colour, double width, Qt::PenStyle style)
{
    QList<QLineF> visible;
    for (const QLineF& line : all) {
        if (const auto part = clipped(line, bounds); part && !part->isNull())
            visible.append(*part);
    }
    painter.setPen(QPen(colour, width, style, Qt::FlatCap, Qt::RoundJoin));
    painter.setBrush(Qt::NoBrush);
    drawAsPolylines(painter, visible);
}

void Canvas::capsules(const std::vector<Capsule>& all)
{
    std::vector<Capsule> visible;
    for (const Capsule& capsule : all) {
        if (const auto line = clipped(capsule.line, area))
            visible.push_back({*line, capsule.width, capsule.colour});
    }
    drawCapsules(painter, area, visible);
}

void Canvas::ring(QPointF centre, double radius)
{
    painter.setBrush(Qt::NoBrush);
    for (const auto& [colour, width] : {std::pair(theme.card, 4.0), std::pair(theme.text, 2.0)}) {
        painter.setPen(QPen(colour, width));
        painter.drawEllipse(centre, radius, radius);
    }
}

void Canvas::caption(const QStringList& parts, double spared)
{
    text(area.bottomLeft() + QPointF(12, -12), Qt::AlignLeft | Qt::AlignVCenter,
         elided(parts.join(" · "), area.width() - 24 - spared), theme.muted);
}

void Canvas::cells(QRectF box, const QImage& image, bool isSmooth, std::optional<QRectF> bounds)
{
    const QRectF visible = box & bounds.value_or(box);
    if (painter.paintEngine()->type() == QPaintEngine::Raster) {
        const QTransform toImage = QTransform::fromTranslate(-box.left(), -box.top()) *
                                   QTransform::fromScale(image.width() / box.width(), image.height() / box.height());
        painter.setRenderHint(QPainter::SmoothPixmapTransform, isSmooth);
        if (!visible.isEmpty())
            painter.drawImage(visible, image, toImage.mapRect(visible));
        return;
    }
    const QSizeF cell(box.width() / image.width(), box.height() / image.height());
    for (int row = 0; row < image.height(); ++row) {
        for (int first = 0, end = 1; first < image.width(); first = end++) {
            while (end < image.width() && image.pixel(end, row) == image.pixel(first, row))
                ++end;
            // Each overlaps the next a little, or a viewer would show seams.
            const QRectF run(box.left() + first * cell.width(), box.top() + row * cell.height(),
                             (end - first) * cell.width() + 1, cell.height() + 1);
            if (run.intersects(visible))
                painter.fillRect(run & visible, image.pixelColor(first, row));
        }
    }
}

void Canvas::message(const QString& sentence)
{
    text(area.center(), Qt::AlignCenter, elided(sentence, area.width() - 16, 13), theme.muted, 13);
}

void Canvas::tooltip(const QStringList& rows, const std::function<void(Canvas&)>& picture)
{
    if (!state.pointer)
        return;
    constexpr double rowHeight = 16;
    const double textHeight = rowHeight * double(rows.size()) + 10;
    const double pictureHeight = picture && area.height() > textHeight + 120 ? 90 : 0;
    double width = 1.5 * pictureHeight;
    for (const QString& row : rows)
        width = std::min(std::max(width, widthOf(row, 12)), area.width() - 20);
    QRectF box(*state.pointer + QPointF(14, 14), QSizeF(width + 16, textHeight + pictureHeight));
    if (box.right() > area.right())
        box.moveLeft(std::max(area.left(), state.pointer->x() - 14 - box.width()));
    if (box.bottom() > area.bottom())
        box.moveTop(std::max(area.top(), area.bottom() - box.height() - 1));
    painter.setPen(theme.grid);
    painter.setBrush(theme.window);
    painter.drawRoundedRect(box, 6, 6);
    QPointF place = box.topLeft() + QPointF(8, 5 + rowHeight / 2);
    for (const QString& row : rows) {
        text(place, Qt::AlignLeft | Qt::AlignVCenter, elided(row, width + 1, 12), theme.text, 12);
        place.ry() += rowHeight;
    }
    if (pictureHeight > 0) {
        Canvas below = part(box.adjusted(6, textHeight, -6, -6));
        picture(below);
    }
}

}
