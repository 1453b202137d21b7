#include "gpu/functions/landscape.h"
#include "ui/functions/function_ui.h"
#include "ui/numbers.h"
#include "ui/plots/plot.h"

namespace evoscope {
namespace {

const QString firstChoice = "Begin with";

struct PlacedSnapshot {
    double x;
    const FunctionSnapshot* details;
};

/// Those in view that have a population, at least two pixels apart.
std::vector<PlacedSnapshot> placeSnapshots(const Snapshots& snapshots, const Plot& plot)
{
    std::vector<PlacedSnapshot> placed;
    for (const auto& [generation, snapshot] : snapshots) {
        const double x = plot.at(double(generation), 0).x();
        const auto& details = snapshot->as<FunctionSnapshot>();
        const bool isInView = x >= plot.frame().left() - 0.5 && x <= plot.frame().right() + 0.5;
        const bool isLast = generation == snapshots.rbegin()->first;
        if (isInView && !details.champion.empty() && (placed.empty() || isLast || x - placed.back().x >= 2))
            placed.push_back({x, &details});
    }
    return placed;
}

/// From the variable's lower bound to its upper one.
void drawLane(Canvas& canvas, QRectF lane, const std::vector<PlacedSnapshot>& placed, int variable,
              const QColor& colour)
{
    canvas.painter.fillRect(lane, mixed(canvas.theme.card, canvas.theme.grid, 0.35));
    const auto at = [&](double x, double unit) {
        return QPointF(x, lane.bottom() - (std::isfinite(unit) ? clip(unit, 0.0, 1.0) : 0) * lane.height());
    };
    QPolygonF band;
    QList<QLineF> best;
    for (const auto& [x, details] : placed) {
        const Spread spread = spreadOf(details->members, int(details->champion.size()), variable);
        band.append(at(x, spread.high));
        band.prepend(at(x, spread.low));
        const QPointF here = at(x, details->champion[variable]);
        best.append({best.empty() ? here : best.back().p2(), here});
    }
    canvas.painter.setPen(Qt::NoPen);
    canvas.painter.setBrush(withAlpha(colour, 0.28));
    canvas.painter.drawPolygon(band);
    canvas.lines(best, lane.adjusted(-1, -1, 1, 1), colour, 1.5);
}

void paintVariables(Canvas& canvas)
{
    const Scene& scene = canvas.scene;
    if (!scene.snapshot() || scene.snapshot()->as<FunctionSnapshot>().champion.empty()) {
        canvas.message(beforeFirstGeneration);
        return;
    }
    const Function& function = scene.run->problem.as<Function>();
    const std::vector<double> best = function.valuesAt(scene.snapshot()->as<FunctionSnapshot>().champion);
    const QStringList names = variableNames(*scene.run);
    const int first = canvas.state.choices.at(firstChoice);

    constexpr double valueRoom = 52;
    constexpr double lowestLane = 15;
    const int count = std::clamp(int((canvas.area.height() - 62) / lowestLane), 1, function.dimensions() - first);
    double nameRoom = 0;
    for (const QString& name : names.mid(first, count))
        nameRoom = std::clamp(Canvas::widthOf(name) + 2, nameRoom, 110.0);
    const QString title = count < function.dimensions()
                              ? QString("%1 to %2 of %3").arg(first + 1).arg(first + count).arg(function.dimensions())
                              : QString();

    // The range of the vertical axis holds no whole number, and so gets no ticks.
    Canvas inner = canvas.zoomedPart(canvas.area.adjusted(std::max(0.0, nameRoom - 50), 0, -valueRoom, 0));
    Plot plot(inner, {"Generation", {1, std::max(2.0, double(scene.run->snapshots.rbegin()->first))}, false, true},
              {title, {0.4, 0.6}, false, true});
    const QColor colour = canvas.theme.seriesColour(scene.run->colour);
    const std::vector<PlacedSnapshot> placed = placeSnapshots(scene.run->snapshots, plot);
    const double pitch = plot.frame().height() / count;
    for (int row = 0; row < count; ++row) {
        const QRectF lane(plot.frame().left(), plot.frame().top() + row * pitch, plot.frame().width(),
                          pitch - std::min(5.0, pitch / 6));
        drawLane(canvas, lane, placed, first + row, colour);
        canvas.text({lane.left() - 6, lane.center().y()}, Qt::AlignRight | Qt::AlignVCenter,
                    Canvas::elided(names[first + row], nameRoom), canvas.theme.muted);
        canvas.text({lane.right() + 6, lane.center().y()}, Qt::AlignLeft | Qt::AlignVCenter,
                    formatNumber(best[first + row], 4), canvas.theme.text);
    }
    if (scene.cursor)
        plot.marker(double(scene.generation()), canvas.theme.text);
    plot.legend({{"Best", colour}, {"5–95% of the population", withAlpha(colour, 0.28), Qt::SolidLine, 8}});
}

}

ViewKind variablesView()
{
    return {.name = "variables",
            .title = "Variables",
            .paint = paintVariables,
            .suits = hasVariables,
            .choices = {{firstChoice, variableNames}}};
}

}
