#include "ui/plots/plot.h"

#include "gpu/core/against.h"
#include "ui/numbers.h"

namespace evoscope {
namespace {

constexpr QMarginsF margins(66, 24, 20, 38);

Range padded(Range range, double share)
{
    if (range.isEmpty())
        return {0, 1};
    const bool isFlat = range.width() <= 1e-12 * std::abs(range.high);
    const double pad =
        isFlat ? std::max(0.01 * std::abs(range.high), range.high == 0 ? 1.0 : 0.0) : share * range.width();
    return {range.low - pad, range.high + pad};
}

/// 1, 2 or 5 times a power of ten.
double tickStep(double span, double ticks, bool isWhole)
{
    const double rough = span / std::max(ticks, 1.0);
    const double power = std::pow(10, std::floor(std::log10(rough)));
    const double step = power * (rough > 5 * power ? 10 : rough > 2 * power ? 5 : rough > power ? 2 : 1);
    return isWhole ? std::max(step, 1.0) : step;
}

QString tickLabel(double value, double step, double largest)
{
    if (value == 0)
        return "0";
    if (largest >= 1e15 || largest < 1e-4)
        return QLocale().toString(value, 'g', 3);
    const double unit = largest >= 1e9 ? 1e9 : largest >= 1e6 && step >= 1e3 ? 1e6 : 1;
    const int decimals = std::clamp(int(std::ceil(-std::log10(step / unit) - 1e-9)), 0, 6);
    return QLocale().toString(value / unit, 'f', decimals) + (unit == 1e9 ? "G" : unit == 1e6 ? "M" : "");
}

struct Tick {
    double value;
    QString label;
};

std::vector<Tick> linearTicks(Range range, double count, bool isWhole)
{
    const double step = tickStep(range.width(), count, isWhole);
    const double first = std::ceil(range.low / step);
    std::vector<Tick> ticks;
    for (int index = 0; index < 200 && (first + index) * step <= range.high; ++index) {
        const double value = (first + index) * step;
        ticks.push_back({value, tickLabel(value, step, std::max(-range.low, range.high))});
    }
    return ticks;
}

std::vector<Tick> logarithmicTicks(Range exponents, double count)
{
    if (exponents.width() < 1)
        return linearTicks({std::pow(10, exponents.low), std::pow(10, exponents.high)}, count, false);
    const int stride = int(std::clamp(std::ceil(exponents.width() / count), 1.0, 300.0));
    std::vector<Tick> ticks;
    for (int exponent = int(std::clamp(std::floor(exponents.low), -300.0, 300.0));
         exponent <= std::min(exponents.high, 300.0); exponent += stride) {
        for (const double factor : {1, 2, 5}) {
            const double value = factor * std::pow(10, exponent);
            const bool isInside = std::log10(value) >= exponents.low && std::log10(value) <= exponents.high;
            if (isInside && (factor == 1 || 3 * exponents.width() < count))
                ticks.push_back({value, tickLabel(value, value, value)});
        }
    }
    return ticks;
}

/// Their values are places along the axis.
std::vector<Tick> evenTicks(const Axis& axis, Range range, double count)
{
    std::vector<Tick> ticks =
        axis.holdsExponents ? logarithmicTicks(range, 1.7 * count) : linearTicks(range, count, axis.isWhole);
    for (Tick& tick : ticks) {
        tick.label = axis.nameOf ? axis.nameOf(tick.value) : tick.label;
        tick.value = axis.holdsExponents ? std::log10(tick.value) : tick.value;
    }
    return ticks;
}

}

Plot::Plot(Canvas& canvas, const Axis& x, const Axis& y)
    : m_canvas(canvas), m_isLogarithmic(y.isLogarithmic && y.range.low > 0)
{
    const Range across = padded(x.range, 0);
    const Range up = padded(m_isLogarithmic ? Range{std::log10(y.range.low), std::log10(y.range.high)} : y.range,
                            y.isPadded ? 0.04 : 0);
    m_mapping = {canvas.area.marginsRemoved(margins),
                 canvas.zoom.value_or(QRectF(across.low, up.low, across.width(), up.width()))};
    if (const QPointF spare(frame().width() - frame().height(), frame().height() - frame().width()); x.isSquare) {
        const QPointF inset(std::max(spare.x(), 0.0) / 2, std::max(spare.y(), 0.0) / 2);
        m_mapping.pixels.adjust(inset.x(), inset.y(), -inset.x(), -inset.y());
    }
    canvas.mapping = m_mapping;
    drawAxes(x, y);
}

void Plot::drawAxes(const Axis& x, const Axis& y)
{
    const Theme& theme = m_canvas.theme;
    const QRectF window = m_mapping.window;
    const Range up{window.top(), window.bottom()};
    const double rows = std::clamp(frame().height() / 34, clip(frame().height() / 15, 1.0, 5.0), 12.0);
    QList<QLineF> grid;
    for (const Tick& tick : m_isLogarithmic ? logarithmicTicks(up, rows) : evenTicks(y, up, rows)) {
        const double pixel = at(0, tick.value).y();
        grid.append({frame().left(), pixel, frame().right(), pixel});
        m_canvas.text({frame().left() - 6, pixel}, Qt::AlignRight | Qt::AlignVCenter, tick.label, theme.muted);
    }
    double free = -INFINITY;
    for (const Tick& tick : evenTicks(x, {window.left(), window.right()}, frame().width() / 55)) {
        const double pixel = at(tick.value, 1).x();
        grid.append({pixel, frame().bottom(), pixel, frame().bottom() + 4});
        const double centre = std::min(pixel, m_canvas.area.right() - Canvas::widthOf(tick.label) / 2 - 2);
        if (centre - Canvas::widthOf(tick.label) / 2 < free)
            continue;
        free = centre + Canvas::widthOf(tick.label) / 2 + 6;
        m_canvas.text({centre, frame().bottom() + 8}, Qt::AlignHCenter | Qt::AlignTop, tick.label, theme.muted);
    }
    grid.append({frame().bottomLeft(), frame().bottomRight()});
    m_canvas.lines(grid, m_canvas.area, theme.grid, 1);
    m_canvas.text({frame().center().x(), frame().bottom() + 24}, Qt::AlignHCenter | Qt::AlignTop,
                  Canvas::elided(x.title, frame().width() + 36), theme.muted);
    m_canvas.text(frame().topLeft() - QPointF(margins.left() - 12, margins.top() - 10),
                  Qt::AlignLeft | Qt::AlignVCenter, Canvas::elided(y.title, m_canvas.area.width() - 24), theme.muted);
    m_titleWidth = Canvas::widthOf(y.title);
}

QPointF Plot::at(double x, double y) const
{
    const QPointF point = m_mapping.toPixels(x, m_isLogarithmic ? std::log10(std::max(y, 1e-300)) : y);
    return {point.x(), std::clamp(point.y(), -1e9, 1e9)};
}

QPointF Plot::clampedAt(double x, double y) const
{
    const QPointF point = at(x, y);
    return {clip(point.x(), frame().left(), frame().right()), clip(point.y(), frame().top(), frame().bottom())};
}

std::optional<double> Plot::pointerX() const
{
    const std::optional<QPointF>& pointer = m_canvas.state.pointer;
    return pointer && frame().contains(*pointer) ? std::optional(xAt(pointer->x())) : std::nullopt;
}

void Plot::sweep(const History& history, Column x, double step,
                 const std::function<void(double, i64, i64)>& visit) const
{
    i64 first = std::max<i64>(history.find(x, m_mapping.window.left()) - 1, 0);
    const i64 end = std::min(history.find(x, m_mapping.window.right()) + 1, history.rowCount());
    while (first < end) {
        const double here = history.rows()[first].*x;
        const bool isEnd = first == 0 || first == end - 1;
        const i64 last =
            isEnd ? first + 1 : std::clamp(history.find(x, xAt(at(here, 1).x() + step)), first + 1, end - 1);
        visit(here, first, last);
        first = last;
    }
}

void Plot::curve(const History& history, Column x, Column y, const LegendEntry& look)
{
    QList<QLineF> lines;
    QList<QLineF> gaps;
    QPointF previous;
    int joined = 0;
    const auto endPiece = [&] {
        if (joined == 1 && frame().adjusted(-1, -1, 1, 1).contains(previous))
            m_canvas.dot(previous, look.width + 1, look.colour);
        joined = 0;
    };
    const auto lineTo = [&](QPointF point) {
        if (joined++ > 0)
            lines.append({previous, point});
        previous = point;
    };
    sweep(history, x, 1, [&](double here, i64 first, i64 last) {
        const Range range = history.extremes(y, first, last);
        if (range.isEmpty()) {
            endPiece();
            gaps.append({at(here, 1).x(), frame().bottom() - 5, at(here, 1).x(), frame().bottom()});
            return;
        }
        const bool isRising = history.rows()[last - 1].*y >= history.rows()[first].*y;
        lineTo(at(here, isRising ? range.low : range.high));
        if (range.width() > 0)
            lineTo(at(here, isRising ? range.high : range.low));
    });
    endPiece();
    m_canvas.lines(lines, frame(), look.colour, look.width, look.style);
    m_canvas.lines(gaps, frame(), m_canvas.theme.error, 1.5);
}

void Plot::band(const History& history, Column x, Column first, Column second, const QColor& colour)
{
    QPolygonF upper;
    QPolygonF lower;
    const auto fill = [&] {
        std::ranges::reverse(lower);
        m_canvas.painter.setPen(Qt::NoPen);
        m_canvas.painter.setBrush(colour);
        if (upper.size() > 1)
            m_canvas.painter.drawPolygon(upper + lower);
        upper.clear();
        lower.clear();
    };
    sweep(history, x, 3, [&](double here, i64 from, i64 to) {
        Range range = history.extremes(first, from, to);
        const Range other = history.extremes(second, from, to);
        if (range.isEmpty() || other.isEmpty()) {
            fill();
            return;
        }
        range.include(other);
        upper.append(clampedAt(here, range.high));
        lower.append(clampedAt(here, range.low));
    });
    fill();
}

void Plot::level(double y, const LegendEntry& look)
{
    const double pixel = at(0, y).y();
    m_canvas.lines({{frame().left(), pixel, frame().right(), pixel}}, frame(), look.colour, look.width, look.style);
}

void Plot::marker(double x, const QColor& colour)
{
    const double pixel = at(x, 1).x();
    m_canvas.lines({{pixel, frame().top(), pixel, frame().bottom()}}, frame(), colour, 1);
}

void Plot::legend(const std::vector<LegendEntry>& entries)
{
    const auto label = [](const LegendEntry& entry) { return Canvas::elided(entry.label, 130, 11, Qt::ElideMiddle); };
    const double room = m_canvas.area.width() - m_titleWidth - 40;
    double width = 0;
    std::size_t fitting = 0;
    for (; fitting < entries.size() && width + Canvas::widthOf(label(entries[fitting])) + 32 <= room; ++fitting)
        width += Canvas::widthOf(label(entries[fitting])) + 32;

    QPointF place(frame().right() - width + 12, m_canvas.area.top() + 10);
    for (const LegendEntry& entry : std::span(entries).first(fitting)) {
        if (entry.width > 4)
            m_canvas.painter.fillRect(QRectF(place.x(), place.y() - 4, 15, 8), entry.colour);
        else
            m_canvas.lines({{place, place + QPointF(15, 0)}}, m_canvas.area, entry.colour, entry.width, entry.style);
        m_canvas.text(place + QPointF(20, 0), Qt::AlignLeft | Qt::AlignVCenter, label(entry), m_canvas.theme.muted);
        place.rx() += Canvas::widthOf(label(entry)) + 32;
    }
}

LegendEntry lookOf(const RunData& run, const Theme& theme, const QString& label)
{
    constexpr std::array styles{Qt::SolidLine, Qt::DashLine, Qt::DotLine};
    return {label, theme.seriesColour(run.colour), styles[run.colour / theme.series.size() % styles.size()]};
}

Axis progressAxis(const Canvas& canvas, Column column)
{
    Axis axis{std::ranges::find(progressMeasures, column, &ProgressMeasure::column)->title};
    axis.isWhole = column != &Statistics::seconds;
    for (const RunData* run : canvas.scene.overlay()) {
        if (run->history.rowCount() > 0) {
            axis.range.include(run->history.rows()[0].*column);
            axis.range.include(run->history.rows().back().*column);
        }
    }
    if (!(axis.range.width() > 0))
        axis.range.include(2 * axis.range.high);
    return axis;
}

Range robustRange(const std::vector<const History*>& histories, const std::vector<Column>& columns)
{
    std::vector<double> values;
    for (const History* history : histories) {
        const i64 pieces = std::min<i64>(history->rowCount(), 200);
        for (const Column column : columns) {
            for (i64 piece = 0; piece < pieces; ++piece) {
                const Range range = history->extremes(column, history->rowCount() * piece / pieces,
                                                      history->rowCount() * (piece + 1) / pieces);
                if (!range.isEmpty())
                    values.insert(values.end(), {range.low, range.high});
            }
        }
    }
    if (values.empty())
        return {};
    std::ranges::sort(values);
    const double low = values[values.size() / 10];
    const double high = values[values.size() - 1 - values.size() / 10];
    const double reach = 20 * std::max({high - low, std::abs(low), std::abs(high)});
    Range range;
    for (const double value : values) {
        if (reach == 0 || (value >= low - reach && value <= high + reach))
            range.include(value);
    }
    return range;
}

}
