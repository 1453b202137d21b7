#include "ui/panels/timeline.h"

#include "ui/numbers.h"
#include "ui/panels/widgets.h"
#include "ui/plots/plot.h"

#include <QMouseEvent>

namespace evoscope {

Timeline::Timeline(const Scene& scene) : m_scene(scene)
{
    setFixedHeight(36);
    setMinimumWidth(220);
    setMouseTracking(true);
    setCursor(Qt::PointingHandCursor);
    setAccessibleName("Timeline");
}

QRectF Timeline::track() const
{
    return QRectF(rect()).adjusted(8, 5, -130, -9);
}

double Timeline::xOf(i64 generation) const
{
    const double share = double(generation - 1) / double(std::max<i64>(m_scene.run->history.generations() - 1, 1));
    return track().left() + std::clamp(share, 0.0, 1.0) * track().width();
}

void Timeline::paintEvent(QPaintEvent*)
{
    if (!m_scene.run || m_scene.run->history.generations() == 0)
        return;
    QPainter painter(this);
    const ViewState state;
    Canvas canvas(painter, rect(), m_scene, state, false);
    const RunData& run = *m_scene.run;
    const History& history = run.history;
    const QRectF area = track();

    const bool hasChampion = run.algorithm.keeps == Keeps::Champion;
    const Column score = hasChampion ? &Statistics::best : indicatorColumn;
    const Range range = robustRange({&history}, {score});
    const i64 pieces = std::min(history.generations(), i64(area.width() / 2));
    QList<QLineF> curve;
    QList<QLineF> records;
    for (i64 piece = 1; piece < pieces; ++piece) {
        const auto rowAt = [&](i64 index) {
            return history.at(1 + (history.generations() - 1) * index / (pieces - 1));
        };
        const auto pointOf = [&](const Statistics& row) {
            const double height = range.width() > 0 ? (row.*score - range.low) / range.width() : 0.5;
            return QPointF(xOf(i64(row.generation)), area.bottom() - 2 - height * (area.height() - 2));
        };
        curve.append({pointOf(rowAt(piece - 1)), pointOf(rowAt(piece))});
        if (hasChampion && curve.back().dy() != 0)
            records.append({curve.back().x2(), area.bottom() + 2, curve.back().x2(), area.bottom() + 6});
    }
    QList<QLineF> marks{{area.left(), area.bottom() + 1, area.right(), area.bottom() + 1}};
    for (const auto& entry : run.snapshots) {
        if (const double x = xOf(entry.first); marks.size() == 1 || x - marks.back().x1() >= 3)
            marks.append({x, area.bottom() + 2, x, area.bottom() + 6});
    }
    canvas.lines(marks, rect(), canvas.theme.grid, 1);
    canvas.lines(records, rect(), canvas.theme.muted, 1);
    canvas.curve(curve, rect(), canvas.theme.seriesColour(run.colour), 1.5, Qt::SolidLine);

    painter.setPen(Qt::NoPen);
    painter.setBrush(canvas.theme.muted);
    for (const auto& change : run.changes) {
        const QPointF tip(xOf(change.first), area.bottom());
        painter.drawPolygon(QPolygonF{tip, tip + QPointF(5, 8), tip + QPointF(-5, 8)});
    }

    const double x = xOf(m_scene.generation());
    canvas.lines({{x, area.top() - 3, x, area.bottom()}}, rect(), canvas.theme.text, 1.5);
    canvas.dot({x, area.bottom() + 1}, 5, canvas.theme.text);
    const QString shown = formatNumber(double(m_scene.generation()));
    const QString ofAll = shown + " / " + formatNumber(double(history.generations()));
    canvas.text({width() - 4.0, height() / 2.0}, Qt::AlignRight | Qt::AlignVCenter,
                Canvas::widthOf(ofAll) < width() - area.right() - 10 ? ofAll : shown, canvas.theme.muted);
}

void Timeline::mousePressEvent(QMouseEvent* event)
{
    mouseMoveEvent(event);
}

void Timeline::mouseMoveEvent(QMouseEvent* event)
{
    if (!m_scene.run || m_scene.run->history.generations() == 0)
        return;
    const double x = event->position().x();
    QStringList changes;
    for (const auto& [generation, settings] : m_scene.run->changes) {
        for (const auto& [key, value] : std::abs(xOf(generation) - x) < 6 ? settings : Settings())
            changes << QString("After generation %1: %2 = %3").arg(generation).arg(key.c_str(), value.c_str());
    }
    setToolTip(changes.isEmpty() ? QString() : plainTip(changes.join('\n')));

    const double share = std::clamp((x - track().left()) / track().width(), 0.0, 1.0);
    if (event->buttons() & Qt::LeftButton)
        Q_EMIT scrubbed(1 + std::llround(share * double(m_scene.run->history.generations() - 1)));
}

}
