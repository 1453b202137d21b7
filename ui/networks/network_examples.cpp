#include "ui/networks/network_ui.h"

namespace evoscope {
namespace {

void paintSmallNetwork(Sketch& sketch, const Theme& theme)
{
    const QList<QPointF> neurons{{-1.4, 0.6}, {-1.4, -0.6}, {-0.2, 0.85}, {0.2, -0.75}, {1.4, 0}};
    constexpr std::array<std::array<int, 3>, 7> links{
        {{0, 2, 3}, {1, 2, -2}, {0, 3, -1}, {1, 3, 2}, {2, 4, 3}, {3, 4, -3}, {1, 4, 1}}};
    for (const auto& [from, to, weight] : links)
        sketch.path({neurons[from], neurons[to]}, theme.series[weight < 0], std::abs(weight));
    sketch.dots(neurons, 8, theme.text);
    sketch.dots(neurons, 6.5, theme.card);
}

template <bool hasTwoPoles>
void paintCart(Sketch& sketch, const Theme& theme)
{
    sketch.path({{-1.6, -0.9}, {1.6, -0.9}}, theme.grid, 3);
    sketch.path({{-0.3, -0.68}, {0.3, -0.68}}, theme.accent(), 16);
    sketch.path({{0, -0.6}, {0.28, 0.92}}, theme.series[1], 5);
    if (hasTwoPoles)
        sketch.path({{0, -0.6}, {-0.24, 0.02}}, theme.series[2], 5);
    sketch.dots({{0, -0.6}}, 3, theme.text);
}

void paintPendulum(Sketch& sketch, const Theme& theme)
{
    const auto onCircle = [](double angle) { return QPointF(std::cos(angle), std::sin(angle)) * 0.9; };
    sketch.curve([&](double t) { return onCircle(Sketch::turn * t); }, theme.grid, 1.5);
    for (const double angle : {-0.6, -0.1, 0.5, 1.15})
        sketch.path({{0, 0}, onCircle(angle)}, withAlpha(theme.series[1], (angle + 0.85) / 2), 6);
    sketch.dots({{0, 0}}, 4, theme.text);
}

void paintHill(Sketch& sketch, const Theme& theme)
{
    sketch.curve([](double t) { return QPointF(3.2 * t - 1.6, 0.7 * std::sin(5.4 * t - 3.6) - 0.15); }, theme.muted, 2);
    sketch.path({{0.28, -0.28}, {0.52, -0.02}}, theme.accent(), 12);
    sketch.path({{1.42, 0.55}, {1.42, 1}, {1.68, 0.88}, {1.42, 0.78}}, theme.series[1], 2);
}

void paintMazeEmblem(Sketch& sketch, const Theme& theme)
{
    sketch.path({{-1.5, -0.9}, {1.5, -0.9}, {1.5, 0.9}, {-1.5, 0.9}, {-1.5, -0.9}}, theme.muted, 2);
    sketch.path({{-1.5, 0.35}, {0.6, 0.35}}, theme.muted, 2);
    sketch.path({{-0.4, 0.35}, {-0.4, -0.35}}, theme.muted, 2);
    sketch.curve([](double t) { return QPointF(-1.1 + 8.6 * t * (1 - t), 0.62 * std::tanh(6 * t - 3)); },
                 theme.accent(), 2);
    sketch.dots({{-1.2, 0.15}, {-0.95, 0.1}, {-0.7, 0.16}}, 2.6, theme.series[1]);
    sketch.dots({{-1.1, 0.62}}, 5, theme.series[2]);
}

}

std::vector<Example> networkExamples()
{
    return {{"Exclusive or",
             "NEAT has to invent a hidden neuron to solve it.",
             paintSmallNetwork,
             2,
             "xor",
             {},
             {{"population", "150"}}},
            {"Balance a pole",
             "A small population learns to keep it upright.",
             paintCart<false>,
             1,
             "cartpole",
             {},
             {{"population", "30"}}},
            {"Two poles at once", "The classic hard test for NEAT: 100,000 steps.", paintCart<true>, 5, "double-pole"},
            {"Swing it up", "An evolution strategy trains a dense network.", paintPendulum, 20, "pendulum", "es"},
            {"Out of the valley",
             "CMA-ES finds that the way up begins backwards.",
             paintHill,
             5,
             "mountain-car-continuous",
             "cmaes",
             {},
             {{"generations", "60"}, {"target", "none"}}},
            {"Through the maze", "MAP-Elites keeps a robot for every place, and one finds the way.", paintMazeEmblem,
             20, "maze"}};
}

}
