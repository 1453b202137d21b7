#include "ui/bodies/solids.h"

#include <QLocale>

namespace evoscope {

void drawGround(Canvas& canvas, const Camera& camera, const Ground& ground, QVector3D near, float reach)
{
    constexpr int tilesAround = 16;
    const float tile = std::exp2(std::round(std::log2(camera.distance() / 9)));
    const auto tileOf = [&](int axis) { return QVector3D::dotProduct(near - ground.origin, ground.axes[axis]) / tile; };
    const QPointF middle(tileOf(0), tileOf(1));
    const auto cornerAt = [&](double x, double y) {
        return ground.origin + (ground.axes[0] * float(x) + ground.axes[1] * float(y)) * tile;
    };
    const auto presenceAt = [&](double x, double y) {
        return std::clamp(1.3 - 1.3 * QLineF(middle, {x, y}).length() / tilesAround, 0.0, 1.0);
    };

    const Theme& theme = canvas.theme;
    for (int column = -tilesAround; column <= tilesAround; ++column) {
        const double x = std::floor(middle.x()) + column;
        for (int row = -tilesAround; row <= tilesAround; ++row) {
            const double y = std::floor(middle.y()) + row;
            const double presence = presenceAt(x + 0.5, y + 0.5);
            QPolygonF outline;
            for (const QVector3D corner :
                 {cornerAt(x, y), cornerAt(x + 1, y), cornerAt(x + 1, y + 1), cornerAt(x, y + 1)}) {
                if (camera.isAhead(corner))
                    outline << camera.project(corner);
            }
            if (presence > 0 && outline.size() == 4 && std::fmod(x + y, 2) == 0)
                fillPolygon(canvas, outline, mixed(theme.card, theme.muted, 0.16 * presence));
        }
    }
    for (int column = -tilesAround; column <= tilesAround; ++column) {
        const double x = std::floor(middle.x()) + column;
        const double y = middle.y() - 0.6 * reach / tile;
        const QVector3D mark = cornerAt(x, y);
        if (std::fmod(x, 2) != 0 || presenceAt(x, y) < 0.4 || !camera.isAhead(mark) ||
            !canvas.area.adjusted(30, 10, -30, -50).contains(camera.project(mark)))
            continue;
        canvas.dot(camera.project(mark), 2, theme.muted);
        canvas.text(camera.project(mark) + QPointF(0, 6), Qt::AlignHCenter | Qt::AlignTop,
                    QLocale().toString(x * tile, 'f', QLocale::FloatingPointShortest) + " m", theme.muted);
    }
}

}
