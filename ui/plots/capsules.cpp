#include "ui/plots/capsules.h"

#include <QPaintEngine>
#include <QSemaphore>
#include <QThreadPool>

#include <array>
#include <cmath>
#include <numbers>

namespace evoscope {
namespace {

QRectF boxOf(const Capsule& capsule)
{
    const double reach = capsule.width / 2 + 1;
    return QRectF(capsule.line.p1(), capsule.line.p2()).normalized().adjusted(-reach, -reach, reach, reach);
}

void fillCapsule(QPainter& painter, const Capsule& capsule)
{
    constexpr int cornersOfEnd = 7;
    static const auto turns = [] {
        std::array<QPointF, cornersOfEnd> each;
        for (int corner = 0; corner < cornersOfEnd; ++corner)
            each[corner] = {std::sin(std::numbers::pi * corner / (cornersOfEnd - 1)),
                            std::cos(std::numbers::pi * corner / (cornersOfEnd - 1))};
        return each;
    }();
    const auto& [line, width, colour] = capsule;
    const double length = line.length();
    const QPointF along = length > 0 ? QPointF(line.dx(), line.dy()) * (width / 2 / length) : QPointF(width / 2, 0);
    std::array<QPointF, std::size_t(2) * cornersOfEnd> corners;
    for (int corner = 0; corner < cornersOfEnd; ++corner) {
        const QPointF offset = along * turns[corner].x() + QPointF(-along.y(), along.x()) * turns[corner].y();
        corners[corner] = line.p2() + offset;
        corners[cornersOfEnd + corner] = line.p1() - offset;
    }
    painter.setBrush(colour);
    painter.drawConvexPolygon(corners.data(), int(corners.size()));
}

void fillCapsules(QPainter& painter, QRectF within, std::span<const Capsule> capsules)
{
    painter.setPen(Qt::NoPen);
    for (const Capsule& capsule : capsules) {
        if (boxOf(capsule).intersects(within))
            fillCapsule(painter, capsule);
    }
}

/// Each of the pool's threads takes a band. Outside the pool, Qt would hand over every single fill, and wait for it.
QImage layerOf(QRect box, double scale, std::span<const Capsule> capsules)
{
    QImage layer(box.size() * scale, QImage::Format_ARGB32_Premultiplied);
    QThreadPool& pool = *QThreadPool::globalInstance();
    const int bands = std::min({pool.maxThreadCount() + 1, 8, layer.height()});
    QSemaphore done;
    for (int band = 0; band < bands; ++band) {
        const int top = layer.height() * band / bands;
        const QSize size(layer.width(), layer.height() * (band + 1) / bands - top);
        const QRectF part(box.topLeft() + QPointF(0, top / scale), QSizeF(size) / scale);
        pool.start([&, size, part, pixels = layer.scanLine(top), stride = layer.bytesPerLine()] {
            const QSemaphoreReleaser releaser(done);
            QImage image(pixels, size.width(), size.height(), stride, QImage::Format_ARGB32_Premultiplied);
            image.fill(Qt::transparent);
            QPainter painter(&image);
            painter.setRenderHint(QPainter::Antialiasing);
            painter.scale(scale, scale);
            painter.translate(-part.topLeft());
            fillCapsules(painter, part, capsules);
        });
    }
    done.acquire(bands);
    return layer;
}

}

void drawCapsules(QPainter& painter, QRectF area, std::span<const Capsule> capsules)
{
    if (painter.paintEngine()->type() != QPaintEngine::Raster)
        return fillCapsules(painter, area, capsules);
    QRectF covered;
    for (const Capsule& capsule : capsules)
        covered |= boxOf(capsule);
    const QRect box = (covered & area).toAlignedRect();
    const double scale = painter.deviceTransform().m11();
    const QImage layer = layerOf(box, scale, capsules);
    painter.drawImage(QRectF(box.topLeft(), QSizeF(layer.size()) / scale), layer);
}

}
