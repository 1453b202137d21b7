#include "ui/compare/comparison_plot.h"

#include "gpu/core/text.h"

namespace evoscope {
namespace {

struct Band {
    double x, low, median, high;
};

/// A run that has ended keeps its last score. There is no band until every run has a score.
std::vector<Band> bandsOf(const RunGroup& group, Against against, Range shown, double pieces)
{
    if (!group.counts(against))
        return {};
    const auto when = [&](const RunCourse::Record& record) { return record.when[int(against)]; };
    double first = 0;
    double last = 0;
    for (const auto& run : group.runs) {
        first = std::max(first, when(run->records.front()));
        last = std::max(last, when(run->records.back()));
    }
    first = std::max(first, shown.low);
    last = std::min(last, shown.high);
    if (first > last)
        return {};
    std::vector<Band> bands;
    const int steps = int(clip((last - first) / std::max(shown.width(), 1e-9) * pieces, 1.0, 2000.0));
    for (int step = 0; step <= steps; ++step) {
        const double x = step == steps ? last : first + (last - first) * step / steps;
        std::vector<double> scores;
        for (const auto& run : group.runs) {
            const auto after = std::ranges::upper_bound(run->records, x, {}, when);
            if (after != run->records.begin() && std::isfinite(std::prev(after)->best))
                scores.push_back(std::prev(after)->best);
        }
        std::ranges::sort(scores);
        const auto quantile = [&](double share) {
            const double place = share * double(scores.size() - 1);
            return std::lerp(scores[std::size_t(place)], scores[std::size_t(std::ceil(place))],
                             place - std::floor(place));
        };
        if (!scores.empty())
            bands.push_back({x, quantile(0.25), quantile(0.5), quantile(0.75)});
    }
    return bands;
}

/// In rows along the top, for as many as fit a third of the height. Returns the height that it took.
double paintGroupLegend(Canvas& canvas, const Comparison& comparison, Against against)
{
    QPointF place = canvas.area.topLeft() + QPointF(12, 12);
    for (int group = 0; group < int(comparison.groups.size()); ++group) {
        LegendEntry look = lookOf(comparison, group, canvas.theme);
        if (!comparison.groups[group].counts(against))
            look.label += QString(" (no count of %1)").arg(measureOf(against).name);
        const QString label = Canvas::elided(look.label, canvas.area.width() - 60, 11, Qt::ElideMiddle);
        const double width = Canvas::widthOf(label) + 42;
        if (place.x() + width > canvas.area.right())
            place = {canvas.area.left() + 12, place.y() + 16};
        if (place.y() - canvas.area.top() > canvas.area.height() / 3)
            break;
        canvas.lines({{place, place + QPointF(20, 0)}}, canvas.area, look.colour, 2, look.style);
        canvas.text(place + QPointF(26, 0), Qt::AlignLeft | Qt::AlignVCenter, label, canvas.theme.text);
        place.rx() += width;
    }
    return place.y() + 8 - canvas.area.top();
}

}

LegendEntry lookOf(const Comparison& comparison, int group, const Theme& theme)
{
    std::vector<std::string> parts;
    for (std::size_t key = 0; key < comparison.keys.size(); ++key) {
        if (const std::string& value = comparison.groups[group].values[key]; !value.empty())
            parts.push_back(comparison.keys[key] + "=" + value);
    }
    constexpr std::array styles{Qt::SolidLine, Qt::DashLine, Qt::DotLine, Qt::DashDotLine};
    return {parts.empty() ? "All runs" : QString::fromStdString(joined(parts)), theme.seriesColour(group),
            styles[group / theme.series.size() % styles.size()]};
}

void paintComparison(Canvas& canvas, const Comparison& comparison, Against against)
{
    if (comparison.groups.empty()) {
        canvas.message("No run has ended yet.");
        return;
    }
    if (!comparison.counts(against)) {
        canvas.message(QString("These runs hold no count of %1.").arg(measureOf(against).name));
        return;
    }
    Axis x{measureOf(against).title, {0, 0}, false, against != Against::Seconds};
    Axis y{"Best score: the median and the middle half of the seeds"};
    for (const RunGroup& group : comparison.groups) {
        for (const auto& run : group.runs)
            x.range.include(run->records.back().when[int(against)]);
    }
    const std::optional<QRectF>& zoom = canvas.state.zoom;
    const Range shown = zoom ? Range{zoom->left(), zoom->right()} : x.range;
    std::vector<std::vector<Band>> curves;
    for (const RunGroup& group : comparison.groups) {
        curves.push_back(bandsOf(group, against, shown, canvas.area.width() / 3));
        for (const Band& band : curves.back()) {
            y.range.include(band.low);
            y.range.include(band.high);
        }
    }

    Canvas below = canvas.zoomedPart(canvas.area.adjusted(0, paintGroupLegend(canvas, comparison, against), 0, 0));
    const Plot plot(below, x, y);
    canvas.mapping = below.mapping;
    for (const bool isMedian : {false, true}) {
        for (int group = 0; group < int(curves.size()); ++group) {
            const LegendEntry look = lookOf(comparison, group, canvas.theme);
            QPolygonF outline;
            QList<QLineF> medians;
            for (const Band& band : curves[group]) {
                outline.append(plot.clampedAt(band.x, band.high));
                outline.prepend(plot.clampedAt(band.x, band.low));
                const QPointF point = plot.at(band.x, band.median);
                medians << QLineF(medians.empty() ? point : medians.back().p2(), point);
            }
            canvas.painter.setPen(Qt::NoPen);
            canvas.painter.setBrush(withAlpha(look.colour, curves.size() > 6 ? 0.06 : 0.15));
            if (!isMedian) {
                canvas.painter.drawPolygon(outline);
            } else if (!medians.empty()) {
                const QRectF frame = plot.frame().adjusted(-1, -1, 1, 1);
                canvas.lines(medians, frame, look.colour, 2, look.style);
                if (frame.contains(medians.back().p2()))
                    canvas.dot(medians.back().p2(), 3, look.colour);
            }
        }
    }
}

}
