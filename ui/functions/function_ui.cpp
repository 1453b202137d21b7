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

void paintRipples(Sketch& sketch, const Theme& theme)
{
    const auto at = [](double x) { return QPointF(x, 0.45 * x * x - 0.62 - 0.24 * std::cos(11 * x)); };
    for (const double from : {-1.6, 0.0})
        sketch.curve([&](double t) { return at(from + 1.6 * t); }, theme.accent(), 2);
    QList<QPointF> members;
    for (const double x : {-1.13, -0.56, 0.0, 0.56, 1.13})
        members.append(at(x) + QPointF(0, 0.12));
    sketch.dots(members, 3.4, theme.series[1]);
}

CardLayout functionLayout(const RunData&)
{
    return {"function", {{{"landscape"}, {}, {"fitness"}, {"variables"}}}, true, 0.52};
}

Facts functionHeadline(const RunData& run, const Statistics& shown)
{
    Facts facts;
    if (shown.*violationColumn > 0)
        facts.emplace_back("Infeasible by", formatNumber(shown.*violationColumn, 3));
    if (run.history.extremes(restartsColumn).high > 0)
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
                         {"A hundred false floors",
                          "Differential evolution finds the true minimum.",
                          paintRipples,
                          10,
                          "rastrigin",
                          "de",
                          {{"dimensions", "2"}, {"instance", "1"}, {"population", "200"}}}},
            .headline = functionHeadline};
}

}
