#include "gpu/functions/landscape.h"
#include "ui/functions/function_ui.h"
#include "ui/member_colours.h"
#include "ui/numbers.h"
#include "ui/plots/plot.h"

namespace evoscope {
namespace {

const QString acrossChoice = "Across";
const QString upChoice = "Up";
const QString followOption = "Follow the population";

/// One variable as an axis: even in the unit interval, and labelled in the variable's own units.
class VariableAxis {
public:
    VariableAxis(const Function& function, int index)
        : index(index), m_variable(function.variables[index]), m_bounds(function.bounds()[index])
    {
        const double margin = m_bounds.isWhole ? 0.5 : 0;
        m_ends = m_bounds.isLogarithmic ? Range{std::log10(m_bounds.low), std::log10(m_bounds.high)}
                                        : Range{m_bounds.low - margin, m_bounds.high + margin};
    }

    double placeOf(double unit) const { return m_ends.low + unit * m_ends.width(); }
    double unitAt(double place) const { return clip((place - m_ends.low) / m_ends.width(), 0.0, 1.0); }

    Axis axis(Range units) const
    {
        return {Canvas::elided(name(), 160),
                {placeOf(units.low), placeOf(units.high)},
                false,
                m_bounds.isWhole,
                m_bounds.isLogarithmic};
    }

    QString describe(double unit) const { return name() + " = " + formatNumber(m_bounds.valueAt(unit)); }

    const int index;

private:
    QString name() const { return QString::fromStdString(m_variable.name); }

    Dimension m_variable;
    VariableBounds m_bounds;
    Range m_ends;
};

QColor shadeOfMerit(const Theme& theme, double merit)
{
    return mixed(theme.card, theme.accent(), 0.03 + 0.8 * merit * merit);
}

QColor shadeOfInfeasible(const Theme& theme)
{
    return mixed(theme.card, theme.muted, 0.45);
}

/// Cells are shaded by their rank, so that the shape shows whatever the values' scale.
QImage heatMapOf(const Landscape& landscape, const Theme& theme, bool maximize)
{
    std::vector<double> sorted;
    for (const FunctionValue cell : landscape.cells) {
        if (std::isfinite(cell.value))
            sorted.push_back(cell.value);
    }
    std::ranges::sort(sorted);
    QImage image(landscape.columns, int(landscape.cells.size()) / landscape.columns, QImage::Format_RGB32);
    for (int index = 0; const FunctionValue cell : landscape.cells) {
        const double rank =
            double(std::ranges::lower_bound(sorted, cell.value) - sorted.begin()) / double(sorted.size());
        QColor shade =
            std::isfinite(cell.value) ? shadeOfMerit(theme, maximize ? rank : 1 - rank) : shadeOfInfeasible(theme);
        if (cell.violation != 0)
            shade = mixed(shade, shadeOfInfeasible(theme), 0.8);
        image.setPixelColor(index % landscape.columns, index / landscape.columns, shade);
        ++index;
    }
    return image;
}

class LandscapePainter {
public:
    LandscapePainter(Canvas& canvas, const FunctionSnapshot& details)
        : m_canvas(canvas), m_theme(canvas.theme), m_function(canvas.scene.run->problem.as<Function>()),
          m_details(details), m_across(m_function, canvas.state.choices.at(acrossChoice)),
          m_up(m_function, canvas.state.choices.at(upChoice))
    {
    }

    void paint() { m_across.index == m_up.index ? paintLine() : paintPlane(); }

private:
    /// All of the unit interval, or while the population is followed its part of that.
    Range unitsShown(const VariableAxis& axis) const
    {
        if (!m_canvas.isOn(followOption))
            return {0, 1};
        const Spread spread = spreadOf(m_details.members, m_function.dimensions(), axis.index);
        const double reach = std::exp2(
            std::ceil(std::log2(std::max(spread.high - spread.low, 1e-6)))); // In steps, so that it is steady.
        const double middle = std::round(spread.median / reach * 4) * reach / 4;
        return std::isfinite(middle) ? Range{std::max(middle - reach, 0.0), std::min(middle + reach, 1.0)}
                                     : Range{0, 1};
    }

    /// Null until one of these two variables has come.
    std::shared_ptr<const Landscape> landscapeOf(const LandscapeSlice& slice) const
    {
        const RunData& run = *m_canvas.scene.run;
        const auto landscape =
            run.problem.answer ? run.answers->get(landscapeQuestion(slice), landscapeFrom).content : nullptr;
        const bool fits = landscape && !landscape->cells.empty() && landscape->slice.across == slice.across &&
                          landscape->slice.up == slice.up;
        return fits ? landscape : nullptr;
    }

    void paintLine()
    {
        const Range units = unitsShown(m_across);
        const auto landscape =
            landscapeOf({m_details.champion, m_across.index, m_up.index, units.low, 0, units.high, 1});
        Range values;
        values.include(m_details.value.value);
        for (const FunctionValue cell : landscape ? landscape->cells : std::vector<FunctionValue>())
            values.include(cell.value);
        Plot plot(m_canvas, m_across.axis(units), {m_canvas.scene.run->scoreName(), values});

        std::array<QList<QLineF>, 2> curves; // Where it is feasible, and where not.
        for (int cell = 1; landscape && cell < landscape->columns; ++cell) {
            const auto at = [&](int index) {
                const double unit =
                    std::lerp(landscape->slice.left, landscape->slice.right, (index + 0.5) / landscape->columns);
                return plot.at(m_across.placeOf(unit), landscape->cells[index].value);
            };
            curves[landscape->cells[cell].violation != 0].append({at(cell - 1), at(cell)});
        }
        m_canvas.lines(curves[0], plot.frame(), m_theme.accent(), 2);
        m_canvas.lines(curves[1], plot.frame(), shadeOfInfeasible(m_theme), 2);

        QList<QLineF> ticks;
        for (std::size_t cell = m_across.index; cell < m_details.members.size(); cell += m_function.dimensions()) {
            const double x = plot.at(m_across.placeOf(m_details.members[cell]), 0).x();
            ticks.append({x, plot.frame().bottom() - 10, x, plot.frame().bottom()});
        }
        m_canvas.lines(ticks, plot.frame(), m_theme.series[1], 1.5);
        markChampion(plot, plot.at(m_across.placeOf(m_details.champion[m_across.index]), m_details.value.value));
        plot.legend({{"Population", m_theme.series[1], Qt::SolidLine, 8}});
    }

    void paintPlane()
    {
        Plot plot(m_canvas, m_across.axis(unitsShown(m_across)), m_up.axis(unitsShown(m_up)));
        const QRectF window = m_canvas.mapping.value_or(Mapping()).window;
        const auto landscape =
            landscapeOf({m_details.champion, m_across.index, m_up.index, m_across.unitAt(window.left()),
                         m_up.unitAt(window.top()), m_across.unitAt(window.right()), m_up.unitAt(window.bottom())});
        std::vector<LegendEntry> legend{{"Population", m_theme.series[1], Qt::SolidLine, 8}};
        if (landscape) {
            drawHeatMap(plot, *landscape);
            legend.push_back({"Better", shadeOfMerit(m_theme, 1), Qt::SolidLine, 8});
        } else if (!m_canvas.scene.run->problem.answer) {
            drawEarlierMembers(plot);
            legend.push_back({"Earlier", withAlpha(m_theme.muted, 0.4), Qt::SolidLine, 8});
        }
        if (landscape && !m_function.constraints.empty())
            legend.push_back({"Infeasible", shadeOfInfeasible(m_theme), Qt::SolidLine, 8});
        if (!m_details.covariance.empty()) {
            drawEllipse(plot);
            legend.push_back({"Two deviations", m_theme.text, Qt::SolidLine, 1.5});
        }
        drawMembers(plot, m_details.members, 4, m_theme.card);
        drawMembers(plot, m_details.members, 3, m_theme.series[1]);
        markChampion(plot, pixelOf(plot, m_details.champion.data()));
        plot.legend(legend);
        if (!pickMember(plot) && landscape)
            describePointer(plot, *landscape);
    }

    QPointF pixelAt(const Plot& plot, double across, double up) const
    {
        return plot.at(m_across.placeOf(across), m_up.placeOf(up));
    }
    QPointF pixelOf(const Plot& plot, const double* point) const
    {
        return pixelAt(plot, point[m_across.index], point[m_up.index]);
    }
    QRectF boxOf(const Plot& plot, const LandscapeSlice& slice) const
    {
        return {pixelAt(plot, slice.left, slice.top), pixelAt(plot, slice.right, slice.bottom)};
    }

    /// An earlier answer may cover more than is now in view.
    void drawHeatMap(const Plot& plot, const Landscape& landscape)
    {
        m_canvas.cells(boxOf(plot, landscape.slice), heatMapOf(landscape, m_theme, m_function.maximize), true,
                       plot.frame());
    }

    void drawMembers(const Plot& plot, const std::vector<double>& members, double radius, const QColor& colour)
    {
        const std::size_t stride = members.size() / m_function.dimensions() / mostDots + 1;
        for (std::size_t first = 0; first < members.size(); first += stride * m_function.dimensions()) {
            if (const QPointF place = pixelOf(plot, &members[first]);
                plot.frame().contains(place) && std::isfinite(place.x() + place.y()))
                m_canvas.dot(place, radius, colour);
        }
    }

    /// They stand in for the heat map of a function that may not be evaluated for one.
    void drawEarlierMembers(const Plot& plot)
    {
        constexpr std::size_t mostCoordinates = 40'000;
        std::size_t drawn = 0;
        for (const auto& [generation, snapshot] : m_canvas.scene.run->snapshots) {
            const std::vector<double>& members = snapshot->as<FunctionSnapshot>().members;
            if (generation >= m_canvas.scene.generation() || (drawn += members.size()) > mostCoordinates)
                break;
            drawMembers(plot, members, 2, withAlpha(m_theme.muted, 0.3));
        }
    }

    void drawEllipse(const Plot& plot)
    {
        const auto covariance = [&](int row, int column) {
            return double(m_details.covariance[std::size_t(row) * m_function.dimensions() + column]);
        };
        // Cholesky's factor takes a circle to the ellipse.
        const double width = std::sqrt(covariance(m_across.index, m_across.index));
        const double shear = covariance(m_across.index, m_up.index) / width;
        const double height = std::sqrt(std::max(0.0, covariance(m_up.index, m_up.index) - shear * shear));
        constexpr int sides = 72;
        const auto corner = [&](int index) {
            const double x = 2 * std::cos(Sketch::turn * index / sides);
            const double y = 2 * std::sin(Sketch::turn * index / sides);
            return pixelAt(plot, m_details.mean[m_across.index] + width * x,
                           m_details.mean[m_up.index] + shear * x + height * y);
        };
        QList<QLineF> outline;
        for (int side = 0; side < sides; ++side)
            outline.append({corner(side), corner(side + 1)});
        m_canvas.lines(outline, plot.frame() & boxOf(plot, LandscapeSlice()), m_theme.text, 1.5);
    }

    void markChampion(const Plot& plot, QPointF place)
    {
        if (!std::isfinite(place.x() + place.y()) || !plot.frame().adjusted(-1, -1, 1, 1).contains(place))
            return;
        m_canvas.ring(place, 7);
    }

    /// Marks the selected member. Returns whether one is under the pointer.
    bool pickMember(const Plot& plot)
    {
        const Snapshot& snapshot = *m_canvas.scene.snapshot();
        std::optional<int> hovered;
        for (int member = 0; member < std::ssize(snapshot.members); ++member) {
            const QPointF place = pixelOf(plot, &m_details.members[member * m_details.champion.size()]);
            if (!std::isfinite(place.x() + place.y()) || !plot.frame().contains(place))
                continue;
            m_canvas.targets << place;
            if (m_canvas.scene.member() == member)
                m_canvas.dot(place, 5, m_theme.text);
            if (!hovered && m_canvas.isNearPointer(place, 5))
                hovered = member;
        }
        if (hovered) {
            m_canvas.focusAtPointer = Focus::onMember(snapshot, *hovered);
            m_canvas.tooltip(memberDescription(m_canvas.scene, snapshot, *hovered));
        }
        return hovered.has_value();
    }

    void describePointer(const Plot& plot, const Landscape& landscape)
    {
        const QRectF box = boxOf(plot, landscape.slice);
        const auto& pointer = m_canvas.state.pointer;
        if (!pointer || !(box & plot.frame()).contains(*pointer))
            return;
        const int rows = int(landscape.cells.size()) / landscape.columns;
        const int column =
            std::min(int((pointer->x() - box.left()) / box.width() * landscape.columns), landscape.columns - 1);
        const int row = std::min(int((pointer->y() - box.top()) / box.height() * rows), rows - 1);
        const LandscapeSlice& slice = landscape.slice;
        const FunctionValue cell = landscape.cells[row * landscape.columns + column];
        m_canvas.tooltip({m_across.describe(std::lerp(slice.left, slice.right, (column + 0.5) / landscape.columns)),
                          m_up.describe(std::lerp(slice.top, slice.bottom, (row + 0.5) / rows)),
                          "Value " + formatNumber(cell.value) + (cell.violation != 0 ? ", infeasible" : "")});
    }

    Canvas& m_canvas;
    const Theme& m_theme;
    const Function& m_function;
    const FunctionSnapshot& m_details;
    VariableAxis m_across;
    VariableAxis m_up;
};

void paintLandscape(Canvas& canvas)
{
    const Snapshot* snapshot = canvas.scene.snapshot();
    if (!snapshot || snapshot->as<FunctionSnapshot>().champion.empty())
        canvas.message(beforeFirstGeneration);
    else
        LandscapePainter(canvas, snapshot->as<FunctionSnapshot>()).paint();
}

}

ViewKind landscapeView()
{
    return {.name = "landscape",
            .title = "Landscape",
            .paint = paintLandscape,
            .suits = hasVariables,
            .options = {{followOption}},
            .choices = {{acrossChoice, variableNames, 0}, {upChoice, variableNames, 1}},
            .optionsMoveAxes = true};
}

}
