#include "ui/tune/study_plots.h"

#include "ui/numbers.h"
#include "ui/plots/plot.h"

namespace evoscope {
namespace {

constexpr int sliceSteps = 48;

bool isLogarithmic(const Dimension& range)
{
    return range.scale == Dimension::Scale::Logarithmic;
}

Axis scoreAxis(const StudyData& study, Range scores, const QString& title)
{
    return {title, scores, study.scoresCost()};
}

}

QString objectiveName(const StudyData& study)
{
    constexpr std::array names{
        "Best score", "Evaluations to the target", "Result", "Episodes to the target", "QD score", "Hypervolume"};
    return names[int(study.objective)];
}

StudyPlots::StudyPlots(StudyData study) : m_study(std::move(study)), m_centre(m_study.favourite())
{
    std::vector<double> losses;
    for (const Trial& trial : m_study.trials) {
        if (std::isfinite(m_study.lossOf(trial.score)))
            losses.push_back(m_study.lossOf(trial.score));
    }
    if (losses.empty())
        return;
    std::ranges::sort(losses);
    const double usual = losses[(losses.size() - 1) * 3 / 4] - losses.front();
    for (const double loss : losses) {
        if (usual == 0 || loss - losses.front() <= 10 * usual)
            m_scores.include(m_study.scoreOf(loss));
    }
    m_scores.include(m_study.confirmed);
    m_scores.include(m_study.defaults);

    const GaussianProcess model(m_study.observations());
    for (std::size_t dimension = 0; dimension < m_study.space.size(); ++dimension) {
        UnitPoint point = m_study.pointOf(m_study.trials[m_centre]);
        auto& slice = m_slices.emplace_back();
        for (int step = 0; step <= sliceSteps; ++step) {
            point[dimension] = double(step) / sliceSteps;
            slice.push_back(model.predict(point));
        }
    }
}

void StudyPlots::paint(Canvas& canvas, std::optional<int> selected) const
{
    if (m_slices.empty()) {
        canvas.message("No trial has a score yet.");
        return;
    }
    const int count = int(m_slices.size());
    const int rows = (count - 1) / std::max(1, int(canvas.area.width() / 220)) + 1;
    const int columns = (count - 1) / rows + 1;
    const QRectF area = canvas.area;
    const double top = area.height() * (rows == 1 ? 0.54 : 0.42);
    const double split = area.width() * (count > 4 ? 0.4 : 0.5);
    Canvas progress = canvas.zoomedPart({area.topLeft(), QSizeF(split, top)});
    paintProgress(progress, selected);
    canvas.mapping = progress.mapping;
    canvas.paintPart(count, {area.left() + split, area.top(), area.width() - split, top},
                     [&](Canvas& part) { paintCoordinates(part, selected); });

    const QString caption =
        QString("The model's mean, and two standard deviations, along each parameter through trial %1")
            .arg(m_centre + 1);
    canvas.text({area.left() + 12, area.top() + top + 14}, Qt::AlignLeft | Qt::AlignVCenter,
                Canvas::elided(caption, area.width() - 24), canvas.theme.muted);
    const QSizeF cell(area.width() / columns, (area.height() - top - 12) / rows);
    for (int index = 0; index < count && cell.height() > 80; ++index) {
        const int row = index / columns;
        const QPointF corner = area.topLeft() + QPointF(index % columns * cell.width(), top + 12 + row * cell.height());
        canvas.paintPart(index, {corner, cell}, [&](Canvas& part) { paintSlice(part, index); });
    }
}

void StudyPlots::paintProgress(Canvas& canvas, std::optional<int> selected) const
{
    const Theme& theme = canvas.theme;
    const auto count = double(std::max<std::size_t>(m_study.wanted, m_study.trials.size()));
    Plot plot(canvas, {"Trial", {0.5, count + 0.5}, false, true}, scoreAxis(m_study, m_scores, objectiveName(m_study)));
    std::vector<LegendEntry> legend{{"Best so far", theme.accent()}};
    if (std::isfinite(m_study.confirmed + m_study.defaults)) {
        plot.level(m_study.confirmed, legend.emplace_back("On fresh seeds", theme.series[2], Qt::DashLine, 1.5));
        plot.level(m_study.defaults, legend.emplace_back("Defaults", theme.muted, Qt::DashLine, 1.5));
    }
    QList<QLineF> steps;
    double best = NAN;
    for (int index = 0; index < int(m_study.trials.size()); ++index) {
        const Trial& trial = m_study.trials[index];
        const double before = std::exchange(
            best, std::isnan(best) || m_study.lossOf(trial.score) < m_study.lossOf(best) ? trial.score : best);
        if (!std::isnan(before))
            steps << QLineF(plot.at(index, before), plot.at(index + 1, before))
                  << QLineF(plot.at(index + 1, before), plot.at(index + 1, best));
        if (canvas.zoom && !plot.frame().contains(plot.at(index + 1, trial.score)))
            continue;
        if (!trial.error.empty())
            canvas.text({plot.at(index + 1, m_scores.low).x(), plot.frame().top() + 6}, Qt::AlignCenter, "×",
                        theme.error, 13);
        else if (!trial.isRunning())
            canvas.dot(plot.clampedAt(index + 1, trial.score), index == selected ? 5 : 2.6,
                       index == selected ? theme.series[1] : withAlpha(theme.muted, 0.7));
    }
    canvas.lines(steps, plot.frame(), theme.accent(), 2);
    plot.legend(legend);
}

void StudyPlots::paintCoordinates(Canvas& canvas, std::optional<int> selected) const
{
    const Theme& theme = canvas.theme;
    const int axes = int(m_study.space.size()) + 1;
    const double gap = canvas.area.width() / axes;
    const QRectF frame = canvas.area.adjusted(gap / 2, 44, -gap / 2, -38);
    const QRectF window = canvas.zoom.value_or(QRectF(0, 0, 1, 1)); // Only its height counts.
    canvas.mapping = {frame, window};
    const auto place = [&](int axis, double share) {
        return QPointF(frame.left() + axis * gap, frame.bottom() - share * frame.height());
    };
    const auto shareOf = [&](double unit) { return (unit - window.top()) / window.height(); };
    for (int axis = 0; axis < axes; ++axis) {
        const Dimension range = axis + 1 < axes ? m_study.space[axis]
                                                : Dimension{"score", m_scores.low, m_scores.high,
                                                            m_study.scoresCost() ? Dimension::Scale::Logarithmic
                                                                                 : Dimension::Scale::Linear};
        const auto valueAt = [&](double unit) {
            return isLogarithmic(range) ? range.low * std::pow(range.high / range.low, unit)
                                        : std::lerp(range.low, range.high, unit);
        };
        const auto label = [&](QPointF anchor, const QString& words, const QColor& colour) {
            canvas.text(anchor, Qt::AlignCenter, Canvas::elided(words, gap - 4), colour);
        };
        canvas.lines({{place(axis, 0), place(axis, 1)}}, canvas.area, theme.grid, 1.5);
        label(place(axis, 1) - QPointF(0, 32), QString::fromStdString(range.name), theme.text);
        label(place(axis, 1) - QPointF(0, 11), formatNumber(canvas.zoom ? valueAt(window.bottom()) : range.high, 3),
              theme.muted);
        label(place(axis, 0) + QPointF(0, 12), formatNumber(canvas.zoom ? valueAt(window.top()) : range.low, 3),
              theme.muted);
    }
    canvas.text({canvas.area.center().x(), canvas.area.bottom() - 9}, Qt::AlignCenter,
                Canvas::elided("A line for each trial; the better, the stronger", canvas.area.width()), theme.muted);

    std::vector<int> order; // The best are drawn last.
    for (int index = 0; index < int(m_study.trials.size()); ++index) {
        if (!std::isnan(m_study.trials[index].score))
            order.push_back(index);
    }
    std::ranges::sort(order, std::greater(), [&](int index) {
        return index == selected ? -INFINITY : m_study.lossOf(m_study.trials[index].score);
    });
    const auto level = [&](double score) { return m_study.scoresCost() ? std::log(score) : score; };
    for (std::size_t rank = 0; rank < order.size(); ++rank) {
        const Trial& trial = m_study.trials[order[rank]];
        UnitPoint units = m_study.pointOf(trial);
        const double height = (level(trial.score) - level(m_scores.low)) / (level(m_scores.high) - level(m_scores.low));
        units.push_back(std::isnan(height) ? 0.5 : clip(height, 0.0, 1.0));
        QList<QLineF> lines;
        for (int axis = 1; axis < axes; ++axis)
            lines << QLineF(place(axis - 1, shareOf(units[axis - 1])), place(axis, shareOf(units[axis])));
        const double merit = std::pow(double(rank + 1) / double(order.size()), 4);
        const bool isSelected = order[rank] == selected;
        canvas.lines(lines, frame.adjusted(-1, -1, 1, 1),
                     isSelected ? theme.series[1] : mixed(mixed(theme.grid, theme.muted, 0.1), theme.accent(), merit),
                     isSelected || rank + 1 == order.size() ? 2.5 : 1);
    }
}

void StudyPlots::paintSlice(Canvas& canvas, std::size_t dimension) const
{
    const Dimension& range = m_study.space[dimension];
    const auto along = [&](double value) { return isLogarithmic(range) ? std::log10(value) : value; };
    const double margin = range.scale == Dimension::Scale::Integer ? 0.5 : 0;
    const Range x{along(range.low) - margin, along(range.high) + margin};
    Plot plot(canvas, {QString::fromStdString(range.name), x, false, margin > 0, isLogarithmic(range)},
              scoreAxis(m_study, m_scores, {}));
    const auto at = [&](int step, double deviations) {
        const auto [mean, deviation] = m_slices[dimension][step];
        return plot.clampedAt(x.low + x.width() * step / sliceSteps, m_study.scoreOf(mean + deviations * deviation));
    };
    QPolygonF band;
    QList<QLineF> means;
    for (int step = 0; step <= sliceSteps; ++step) {
        band.append(at(step, 2));
        band.prepend(at(step, -2));
        means << QLineF(at(std::max(step - 1, 0), 0), at(step, 0));
    }
    canvas.painter.setPen(Qt::NoPen);
    canvas.painter.setBrush(withAlpha(canvas.theme.accent(), 0.16));
    canvas.painter.drawPolygon(band);
    for (const Trial& trial : m_study.trials) {
        if (!std::isnan(trial.score) &&
            (!canvas.zoom || plot.frame().contains(plot.at(along(trial.values[dimension]), trial.score))))
            canvas.dot(plot.clampedAt(along(trial.values[dimension]), trial.score), 1.8,
                       withAlpha(canvas.theme.muted, 0.45));
    }
    canvas.lines(means, canvas.area, canvas.theme.accent(), 2);
    plot.marker(along(m_study.trials[m_centre].values[dimension]), canvas.theme.muted);
}

}
