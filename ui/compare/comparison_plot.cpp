#include "ui/compare/comparison_plot.h"

namespace evoscope {
namespace {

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
    constexpr std::array styles{Qt::SolidLine, Qt::DashLine, Qt::DotLine, Qt::DashDotLine};
    return {QString::fromStdString(comparison.labelOf(group)), theme.seriesColour(group),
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
    Axis x{measureOf(against).title, {0, comparison.extent(against)}, false, against != Against::Seconds};
    const QString score = comparison.indicator.empty() ? "Best score" : QString::fromStdString(comparison.indicator);
    Axis y{score + ": the median and the middle half of the seeds"};
    y.range.include(comparison.target());
    const std::optional<QRectF>& zoom = canvas.zoom;
    const Range shown = zoom ? Range{zoom->left(), zoom->right()} : x.range;
    std::vector<std::vector<Band>> curves;
    for (const RunGroup& group : comparison.groups) {
        curves.push_back(group.bands(against, shown.low, shown.high, canvas.area.width() / 3));
        for (const Band& band : curves.back()) {
            y.range.include(band.low);
            y.range.include(band.high);
        }
    }

    Canvas below = canvas.zoomedPart(canvas.area.adjusted(0, paintGroupLegend(canvas, comparison, against), 0, 0));
    Plot plot(below, x, y);
    if (std::isfinite(comparison.target())) {
        const LegendEntry target{"Target", canvas.theme.muted, Qt::DashLine, 1};
        plot.level(comparison.target(), target);
        plot.legend({target});
    }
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
                canvas.curve(medians, frame, look.colour, 2, look.style);
                if (frame.contains(medians.back().p2()))
                    canvas.dot(medians.back().p2(), 3, look.colour);
            }
        }
    }
}

}
