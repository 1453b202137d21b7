#include "ui/maps/route_marks.h"

#include "ui/labels.h"
#include "ui/numbers.h"

namespace evoscope {
namespace {

void drawArrowAlong(const MapFrame& frame, const QList<QLineF>& lines, const QColor& colour)
{
    double left = 0;
    for (const QLineF& line : lines)
        left += line.length() / 2;
    if (left < 20)
        return;
    for (const QLineF& line : lines) {
        if ((left -= line.length()) > 0)
            continue;
        const QPointF along = (line.p2() - line.p1()) / line.length() * 4.5;
        const QPointF across(-0.85 * along.y(), 0.85 * along.x());
        const QPointF middle =
            line.length() < 30 ? line.center() : line.pointAt(std::clamp(1 + left / line.length(), 0.2, 0.8));
        frame.canvas.painter.setPen(Qt::NoPen);
        frame.canvas.painter.setBrush(colour);
        if (frame.bounds.contains(middle))
            frame.canvas.painter.drawPolygon(
                QPolygonF{{middle + along, middle - along + across, middle - along - across}});
        return;
    }
}

bool isFree(const QRectF& box, const QList<QRectF>& taken)
{
    return std::ranges::none_of(taken, [&](const QRectF& other) { return other.intersects(box); });
}

}

void drawArrows(const MapFrame& frame, const Itinerary& itinerary, const Trip& trip, const QColor& colour)
{
    for (int call = 1; call < std::ssize(trip.calls); ++call) {
        QList<QLineF> lines;
        frame.addPath(lines, itinerary.pathTo(trip, call));
        drawArrowAlong(frame, lines, colour);
    }
}

QList<QRectF> drawStopNumbers(const MapFrame& frame, const Itinerary& itinerary, const Trip& trip, const QColor& colour,
                              QList<QRectF> taken)
{
    Canvas& canvas = frame.canvas;
    const int skipped = int(itinerary.isFleet); // A depot has no number.
    const auto placeOf = [&](int number) { return itinerary.places[trip.calls[number - 1 + skipped].stop]; };
    for (int first = 1, last = 1; first <= trip.stops; first = ++last) {
        while (last < trip.stops && placeOf(last + 1) == placeOf(first))
            ++last;
        const QPointF pixel = frame.pixelOf(placeOf(first));
        if (!frame.bounds.contains(pixel))
            continue;
        const QString label = QString::number(first) + (last > first ? "–" + QString::number(last) : "");
        const QSizeF size(std::max(Canvas::widthOf(label, 9) + 5, 15.0), 15);
        const QRectF centred(pixel - QPointF(size.width(), size.height()) / 2, size);
        constexpr std::array<QPointF, 9> shifts{
            {{0, 0}, {0, -1}, {0, 1}, {1, 0}, {-1, 0}, {1, -1}, {-1, 1}, {1, 1}, {-1, -1}}};
        const auto shifted = [&](QPointF shift) {
            return centred.translated(shift.x() * size.width(), shift.y() * size.height());
        };
        const auto* const shift = std::ranges::find_if(
            shifts, [&](QPointF each) { return isFree(shifted(each).adjusted(2, 2, -2, -2), taken); });
        if (shift == shifts.end())
            continue;
        const QRectF box = shifted(*shift);
        taken.append(box);
        canvas.painter.setPen(QPen(colour, 1.4));
        canvas.painter.setBrush(canvas.theme.card);
        canvas.painter.drawRoundedRect(box, 7.5, 7.5);
        canvas.text(box.center(), Qt::AlignCenter, label, canvas.theme.text, 9);
    }
    return taken;
}

void drawSharedAddresses(const MapFrame& frame, const std::vector<Point>& places, const QList<QRectF>& taken)
{
    std::map<std::pair<double, double>, int> counts;
    for (const Point place : places) {
        if (frame.bounds.contains(frame.pixelOf(place)))
            ++counts[{place.x, place.y}];
    }
    for (const auto& [place, count] : counts) {
        const QPointF pixel = frame.pixelOf({place.first, place.second});
        const auto isLabelled = [&](const QRectF& box) {
            return box.width() > 18 && QLineF(box.center(), pixel).length() < 0.1;
        };
        if (count > 1 && counts.size() <= 1'000 && std::ranges::none_of(taken, isLabelled))
            frame.canvas.text(pixel + QPointF(6, -7), Qt::AlignLeft | Qt::AlignBottom, QString("×%1").arg(count),
                              frame.canvas.theme.text, 10);
    }
}

Facts ownFactsOf(const Itinerary& itinerary, int stop)
{
    const auto brief = [](const std::string& text, int most) {
        return shortened(QString::fromStdString(text).simplified(), most);
    };
    Facts facts;
    if (const auto orders = std::ranges::count(itinerary.places, itinerary.places[stop]); orders > 1)
        facts.emplace_back("Orders here", QString::number(orders));
    for (const int column : itinerary.ownColumns()) {
        if (const std::string& cell = itinerary.records[stop + 1][column];
            !cell.empty() && itinerary.columns.isRemark(column) && facts.size() < 8)
            facts.emplace_back(brief(itinerary.records.front()[column], 24), brief(cell, 48));
    }
    return facts;
}

Facts savingOf(const RunData& run, double score)
{
    const double share = 1 - score / run.problem.objective.asGiven.value_or(NAN);
    if (!std::isfinite(share) || share >= 1)
        return {};
    return {{share >= 0 ? "Saved on the file's order" : "Above the file's order", formatPercent(std::abs(share), 1)}};
}

}
