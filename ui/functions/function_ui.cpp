#include "ui/functions/function_ui.h"

#include "ui/numbers.h"

namespace evoscope {
namespace {

QPointF onEllipse(double share, QPointF centre, QPointF longAxis, double flatness)
{
    const QPointF shortAxis(-longAxis.y() * flatness, longAxis.x() * flatness);
    return centre + longAxis * std::cos(Sketch::turn * share) + shortAxis * std::sin(Sketch::turn * share);
}

void paintBentValley(Sketch& sketch, const Theme& theme)
{
    for (const double width : {0.16, 0.36, 0.58}) {
        sketch.curve(
            [&](double t) {
                const double x = (0.9 + 0.9 * width) * std::cos(Sketch::turn * t);
                return QPointF(x, 0.6 * x * x - 0.4 + width * std::sin(Sketch::turn * t));
            },
            withAlpha(theme.accent(), 0.95 - width), 1.5);
    }
    sketch.curve([](double t) { return onEllipse(t, {0.55, -0.2}, {0.42, 0.28}, 0.36); }, theme.text, 1.5);
    sketch.dots({{0.3, -0.34}, {0.47, -0.2}, {0.56, -0.29}, {0.68, -0.08}, {0.82, -0.04}}, 2.6, theme.series[1]);
}

void paintTradeOff(Sketch& sketch, const Theme& theme)
{
    sketch.path({{-1.5, 0.95}, {-1.5, -0.9}, {1.5, -0.9}}, theme.muted, 1.5);
    for (const double lag : {0.7, 0.35, 0.0}) {
        QList<QPointF> front;
        for (int member = 0; member < 9; ++member) {
            const double angle = Sketch::turn / 4 * member / 8;
            front.append({1.3 - (2.6 - 1.4 * lag) * std::cos(angle), 0.85 - (1.55 - lag) * std::sin(angle)});
        }
        sketch.dots(front, lag > 0 ? 2.2 : 3.4, lag > 0 ? withAlpha(theme.muted, 0.9 - lag) : theme.accent());
    }
}

CardLayout functionLayout(const RunData& run)
{
    if (!hasVariables(run))
        return {"scores", {{{"fitness"}, {"histogram"}}}};
    return {"function",
            {{{run.algorithm.keeps == Keeps::Champion ? "landscape" : "variables"},
              {"fitness"},
              {"variables"},
              {"histogram"},
              {"diversity", "population"}}},
            {"dimensions", "goal"}};
}

/// A bar for each variable, from the middle of its range.
void paintPointThumbnail(Canvas& canvas, int member)
{
    const auto& details = canvas.scene.snapshot()->as<FunctionSnapshot>();
    const Span<double> point = view(details.members).row(member, std::ssize(details.champion));
    const QRectF room = canvas.area.adjusted(4, 4, -4, -4);
    const double pitch = room.width() / double(point.size);
    canvas.lines({{room.left(), room.center().y(), room.right(), room.center().y()}}, canvas.area, canvas.theme.grid,
                 1);
    for (int index = 0; index < point.size; ++index) {
        const double height = std::isfinite(point[index]) ? (0.5 - clip(point[index], 0.0, 1.0)) * room.height() : 0;
        canvas.painter.fillRect(
            QRectF(room.left() + (index + 0.1) * pitch, room.center().y(), 0.8 * pitch, height).normalized(),
            canvas.theme.seriesColour(canvas.scene.run->colour));
    }
}

std::pair<QString, Facts> inspectPoint(const Scene& scene)
{
    constexpr int mostListed = 50;
    const std::optional<int> member = scene.member();
    if (!member)
        return {};
    const Function& function = scene.run->problem.as<Function>();
    const FunctionSnapshot details = selectionOf(scene).snapshot.as<FunctionSnapshot>();
    const std::vector<double> x = function.valuesAt(details.champion);
    Facts facts;
    if (details.value.violation != 0)
        facts.emplace_back("Infeasible by", formatNumber(details.value.violation, 3));
    for (int index = 0; index < std::min(function.dimensions(), mostListed); ++index)
        facts.emplace_back(QString::fromStdString(function.variables[index].name), formatNumber(x[index]));
    return {{}, facts};
}

Facts functionHeadline(const RunData& run, const Statistics& shown)
{
    Facts facts;
    if (shown.*violationColumn > 0)
        facts.emplace_back("Infeasible by", formatNumber(shown.*violationColumn, 3));
    if (run.algorithm.keeps == Keeps::Champion && run.history.extremes(restartsColumn).high > 0)
        facts.insert(facts.end(), {{"Restarts", formatNumber(shown.*restartsColumn)},
                                   {"Population", formatNumber(shown.*populationColumn)}});
    return facts;
}

}

QStringList variableNames(const RunData& run)
{
    QStringList names;
    for (const Dimension& variable : run.problem.as<Function>().variables)
        names << QString::fromStdString(variable.name);
    return names;
}

bool hasVariables(const RunData& run)
{
    return run.problem.as<Function>().dimensions() > 0;
}

FamilyUi functionUi()
{
    return {.family = &functionFamily(),
            .views = {landscapeView(), variablesView()},
            .layout = functionLayout,
            .examples = {{"Down a bent valley",
                          "CMA-ES learns the shape of Rosenbrock's function.",
                          paintBentValley,
                          10,
                          "rosenbrock",
                          "cmaes",
                          {{"dimensions", "2"}, {"population", "12"}}},
                         {"Cheap or stiff", "NSGA-II finds every good trade for a welded beam.", paintTradeOff, 10,
                          "welded-beam"}},
            .thumbnail = paintPointThumbnail,
            .thumbnailNote = "a bar for each variable",
            .headline = functionHeadline,
            .inspect = inspectPoint};
}

}
