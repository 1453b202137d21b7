#include "ui/bodies/solids.h"

#include <QPaintEngine>
#include <QPainterPath>

#include <numbers>

namespace evoscope {
namespace {

using Shape = bodies::Geom::Shape;
using Face = std::vector<QVector3D>;

bool isRounded(const Solid& solid)
{
    return solid.shape == Shape::Sphere || solid.shape == Shape::Capsule;
}

/// A box, a cylinder and an ellipsoid are each a stack of rings.
std::vector<Face> ringsOf(const Solid& solid)
{
    const bool isBox = solid.shape == Shape::Box;
    const int sides = isBox ? 4 : 16;
    const int bands = solid.shape == Shape::Ellipsoid ? 8 : 1;
    std::vector<Face> rings;
    for (int ring = 0; ring <= bands; ++ring) {
        const float height = -std::cos(std::numbers::pi_v<float> * float(ring) / float(bands));
        const float width = isBox ? std::numbers::sqrt2_v<float> : bands == 1 ? 1 : std::sqrt(1.001f - height * height);
        Face& corners = rings.emplace_back();
        for (int side = 0; side < sides; ++side) {
            const float angle = std::numbers::pi_v<float> * float(2 * side + 1) / float(sides);
            corners.push_back(
                solid.at(QVector3D(width * std::cos(angle), width * std::sin(angle), height) * solid.half));
        }
    }
    return rings;
}

QColor shaded(const QColor& colour, double light)
{
    return light < 0.75 ? mixed(Qt::black, colour, 0.5 + light / 1.5) : mixed(colour, Qt::white, 1.1 * (light - 0.75));
}

void drawFaces(Canvas& canvas, const Camera& camera, const Solid& solid)
{
    const std::vector<Face> rings = ringsOf(solid);
    std::vector<Face> faces{{rings.front().rbegin(), rings.front().rend()}, rings.back()};
    for (std::size_t ring = 1; ring < rings.size(); ++ring) {
        for (std::size_t side = 0, before = rings[0].size() - 1; side < rings[0].size(); before = side++)
            faces.push_back({rings[ring - 1][before], rings[ring - 1][side], rings[ring][side], rings[ring][before]});
    }
    for (const Face& face : faces) {
        const QVector3D normal =
            QVector3D::crossProduct((face[2] - face[0]).normalized(), (face[3] - face[1]).normalized()).normalized();
        if (QVector3D::dotProduct(normal, camera.eye() - face[0]) <= 0 ||
            !std::ranges::all_of(face, [&](QVector3D corner) { return camera.isAhead(corner); }))
            continue;
        QPolygonF outline;
        for (const QVector3D corner : face)
            outline << camera.project(corner);
        fillPolygon(canvas, outline, shaded(solid.colour, 0.45 + 0.45 * QVector3D::dotProduct(normal, camera.light())),
                    true);
    }
}

/// Ever thinner and lighter capsules, each further towards the light.
void addLayers(std::vector<Capsule>& capsules, const Camera& camera, const Solid& solid, int mostLayers)
{
    const QLineF axis(camera.project(solid.at(-solid.half)), camera.project(solid.at(solid.half)));
    const double radius = solid.radius * camera.scaleAt(solid.centre);
    const int layers = std::clamp(int(radius) + 1, 2, mostLayers);
    for (int layer = 0; layer < layers; ++layer) {
        const double share = double(layer) / layers;
        capsules.push_back({axis.translated(camera.across(camera.light()) * 0.62 * share * radius),
                            std::max(2 * radius * (1 - share), 1.0),
                            shaded(solid.colour, 0.2 + 0.8 * std::sqrt(1 - std::pow(1 - share, 2)))});
    }
}

QVector3D nearestIn(const Solid& solid, QVector3D point)
{
    QVector3D local;
    for (int axis = 0; axis < 3; ++axis)
        local[axis] = std::clamp(QVector3D::dotProduct(point - solid.centre, solid.axes[axis]), -solid.half[axis],
                                 solid.half[axis]);
    return solid.at(local);
}

/// By the points at which they come nearest, since a long trunk's centre says little about the legs beside it.
bool hides(const Camera& camera, const Solid& front, const Solid& back)
{
    const double apart = QLineF(camera.project(front.centre), camera.project(back.centre)).length();
    if (apart > (front.reach() + back.reach()) * camera.scaleAt(front.centre))
        return false;
    QVector3D onFront = front.centre;
    QVector3D onBack = back.centre;
    for (int round = 0; round < 3; ++round) {
        onBack = nearestIn(back, onFront);
        onFront = nearestIn(front, onBack);
    }
    const float gap = (onFront - onBack).length();
    const float ahead = QVector3D::dotProduct(onFront - onBack, (camera.eye() - onBack).normalized());
    return gap > 1e-3f * front.reach() && ahead > 0.2f * gap;
}

/// They come sorted by the depth of their centres, which settles what hides() leaves open.
std::vector<Solid> inPaintingOrder(const Camera& camera, const std::vector<Solid>& solids)
{
    std::vector<Solid> ordered;
    std::vector<bool> isTaken(solids.size());
    const auto take = [&](const auto& self, std::size_t index) -> void {
        isTaken[index] = true;
        for (std::size_t other = 0; other < solids.size(); ++other) {
            if (!isTaken[other] && hides(camera, solids[index], solids[other]))
                self(self, other);
        }
        ordered.push_back(solids[index]);
    };
    for (std::size_t index = 0; index < solids.size(); ++index) {
        if (!isTaken[index])
            take(take, index);
    }
    return ordered;
}

/// By Andrew's monotone chain.
QPolygonF hullOf(QPolygonF points)
{
    std::ranges::sort(points, {}, [](QPointF point) { return std::pair(point.x(), point.y()); });
    QPolygonF hull;
    for (int half = 0; half < 2; ++half) {
        const qsizetype first = hull.size();
        for (const QPointF point : std::as_const(points)) {
            while (hull.size() >= first + 2) {
                const QPointF a = hull.back() - hull[hull.size() - 2];
                const QPointF b = point - hull.back();
                if (a.x() * b.y() > a.y() * b.x())
                    break;
                hull.pop_back();
            }
            hull << point;
        }
        std::ranges::reverse(points);
    }
    return hull;
}

QPolygonF withinArea(const Canvas& canvas, const QPolygonF& polygon)
{
    const bool isClippedAnyway = canvas.painter.paintEngine()->type() == QPaintEngine::Raster;
    return isClippedAnyway || canvas.area.contains(polygon.boundingRect()) ? polygon : polygon.intersected(canvas.area);
}

}

Solid::Solid(const bodies::Geom& geom, const bodies::Placement& placed, QVector3D shift)
    : shape(geom.shape), centre(vectorOf(placed.centre) + shift),
      axes{vectorOf(placed.axes[0]), vectorOf(placed.axes[1]), vectorOf(placed.axes[2])}, half(vectorOf(geom.size)),
      radius(isRounded(*this) ? half.x() : 0)
{
    const auto channel = [&](int index) { return std::clamp(geom.colour[index], 0.0f, 1.0f); };
    colour = QColor::fromRgbF(channel(0), channel(1), channel(2));
    if (isRounded(*this))
        half = {0, 0, shape == Shape::Capsule ? half.y() : 0};
    else if (shape == Shape::Cylinder)
        half = {half.x(), half.x(), half.y()};
}

void fillPolygon(Canvas& canvas, const QPolygonF& polygon, const QColor& colour, bool coversSeams)
{
    if (!canvas.area.intersects(polygon.boundingRect()))
        return;
    canvas.painter.setPen(coversSeams ? QPen(colour, 0) : QPen(Qt::NoPen));
    canvas.painter.setBrush(colour);
    canvas.painter.drawPolygon(withinArea(canvas, polygon));
}

void drawShadows(Canvas& canvas, const Camera& camera, const Ground& ground, const std::vector<Solid>& solids,
                 double darkness)
{
    const QVector3D light = camera.light();
    const float steepness = std::max(QVector3D::dotProduct(light, ground.axes[2]), 0.3f);
    QPainterPath shadows;
    shadows.setFillRule(Qt::WindingFill);
    for (const Solid& solid : solids) {
        std::vector<Face> rings = isRounded(solid) ? std::vector<Face>(2) : ringsOf(solid);
        for (int side = 0; side < 12 && isRounded(solid); ++side) {
            const float angle = float(side) * std::numbers::pi_v<float> / 6;
            const QVector3D rim = (ground.axes[0] * std::cos(angle) + ground.axes[1] * std::sin(angle)) * solid.radius;
            rings[0].push_back(solid.at(solid.half) + rim);
            rings[1].push_back(solid.at(-solid.half) + rim);
        }
        QPolygonF points;
        for (const Face& ring : rings) {
            for (const QVector3D corner : ring) {
                if (const QVector3D cast = corner - light * (ground.heightOf(corner) / steepness); camera.isAhead(cast))
                    points << camera.project(cast);
            }
        }
        if (canvas.area.intersects(points.boundingRect()))
            shadows.addPolygon(withinArea(canvas, hullOf(points)));
    }
    canvas.painter.fillPath(shadows, withAlpha(Qt::black, darkness));
}

void drawSolids(Canvas& canvas, const Camera& camera, std::vector<Solid> solids, bool isPlain)
{
    constexpr std::size_t mostToCompare = 100;
    std::erase_if(solids, [&](const Solid& solid) {
        return !camera.isAhead(solid.centre, isRounded(solid) ? solid.reach() : 0);
    });
    std::ranges::stable_sort(solids, std::greater(), [&](const Solid& solid) { return camera.depthOf(solid.centre); });
    std::vector<Capsule> capsules;
    for (const Solid& solid : solids.size() > mostToCompare ? solids : inPaintingOrder(camera, solids)) {
        if (isRounded(solid)) {
            addLayers(capsules, camera, solid, isPlain ? 3 : 14);
        } else {
            canvas.capsules(std::exchange(capsules, {}));
            drawFaces(canvas, camera, solid);
        }
    }
    canvas.capsules(capsules);
}

}
