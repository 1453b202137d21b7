#include "ui/plots/capsules.h"

#include <QPaintEngine>

#include <cmath>

namespace evoscope {
namespace {

QRectF boxOf(const Capsule& capsule)
{
    const double reach = capsule.width / 2 + 1;
    return QRectF(capsule.line.p1(), capsule.line.p2()).normalized().adjusted(-reach, -reach, reach, reach);
}

/// Scales all four channels, two at a time. A `share` of 256 is the whole.
QRgb scaled(QRgb colour, QRgb share)
{
    constexpr QRgb even = 0x00ff00ff;
    return ((colour & even) * share >> 8 & even) | ((colour >> 8 & even) * share & ~even);
}

QRgb over(QRgb top, QRgb below)
{
    return top + scaled(below, 256 - qAlpha(top));
}

/// The first and one past the last pixel of a row whose centres lie within `reach` of the line.
std::pair<int, int> columnsNear(const QLineF& line, QPointF normal, double reach, double y, int columns)
{
    double left = columns;
    double right = 0;
    const auto include = [&](double x, double half) {
        left = std::min(left, x - half);
        right = std::max(right, x + half);
    };
    for (const QPointF end : {line.p1(), line.p2()}) {
        if (const double rise = y - end.y(); std::abs(rise) < reach)
            include(end.x(), std::sqrt(reach * reach - rise * rise));
    }
    for (const QPointF start : {line.p1() + normal * reach, line.p1() - normal * reach}) {
        if (const double along = (y - start.y()) / line.dy(); reach > 0 && along >= 0 && along <= 1)
            include(start.x() + along * line.dx(), 0);
    }
    return {int(std::clamp(left + 0.5, 0.0, double(columns))), int(std::clamp(right + 0.5, 0.0, double(columns)))};
}

/// Only the pixels along the outline need their distance. QPainter takes several times as long to find them.
void fillCapsule(QImage& layer, const Capsule& capsule)
{
    const QLineF& line = capsule.line;
    const double radius = capsule.width / 2;
    const double length = std::max(line.length(), 1e-9);
    const QPointF normal(-line.dy() / length, line.dx() / length);
    const QRgb ink = qPremultiply(capsule.colour.rgba());
    const QRect box = boxOf(capsule).toAlignedRect() & layer.rect();
    for (int row = box.top(); row <= box.bottom(); ++row) {
        auto* const pixels = reinterpret_cast<QRgb*>(layer.scanLine(row));
        const auto [first, last] = columnsNear(line, normal, radius + 0.5, row + 0.5, layer.width());
        const auto [firstFull, lastFull] = columnsNear(line, normal, radius - 0.5, row + 0.5, layer.width());
        for (int column = firstFull; column < lastFull; ++column)
            pixels[column] = over(ink, pixels[column]);
        for (int column = first; column < last; ++column) {
            if (column == firstFull && firstFull < lastFull) {
                column = lastFull - 1;
                continue;
            }
            const double cover = radius + 0.5 - distanceTo(line, {column + 0.5, row + 0.5});
            pixels[column] = over(scaled(ink, QRgb(256 * std::clamp(cover, 0.0, 1.0))), pixels[column]);
        }
    }
}

}

double distanceTo(const QLineF& line, QPointF point)
{
    const QPointF whole = line.p2() - line.p1();
    const double along = QPointF::dotProduct(point - line.p1(), whole) / (QPointF::dotProduct(whole, whole) + 1e-9);
    const QPointF away = point - line.pointAt(std::clamp(along, 0.0, 1.0));
    return std::sqrt(QPointF::dotProduct(away, away));
}

void drawCapsules(QPainter& painter, QRectF area, std::span<const Capsule> capsules)
{
    if (painter.paintEngine()->type() != QPaintEngine::Raster) {
        for (const auto& [line, width, colour] : capsules) {
            painter.setPen(QPen(colour, width, Qt::SolidLine, Qt::RoundCap));
            painter.drawLine(line);
        }
        return;
    }
    QRectF covered;
    for (const Capsule& capsule : capsules)
        covered |= boxOf(capsule);
    const QRect box = (covered & area).toAlignedRect();
    const double scale = painter.deviceTransform().m11();
    const QTransform toLayer = QTransform::fromScale(scale, scale).translate(-box.left(), -box.top());
    QImage layer(box.size() * scale, QImage::Format_ARGB32_Premultiplied);
    layer.fill(Qt::transparent);
    for (const auto& [line, width, colour] : capsules)
        fillCapsule(layer, {toLayer.map(line), width * scale, colour});
    painter.drawImage(QRectF(box.topLeft(), QSizeF(layer.size()) / scale), layer);
}

}
