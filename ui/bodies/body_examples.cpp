#include "ui/bodies/body_ui.h"

namespace evoscope {
namespace {

void paintWalker(Sketch& sketch, const Theme& theme)
{
    sketch.path({{-1.5, -0.95}, {1.5, -0.95}}, theme.grid, 3);
    sketch.path({{0, 0.2}, {-0.5, -0.1}, {-0.85, -0.55}, {-0.68, -0.72}}, withAlpha(theme.accent(), 0.55), 5);
    sketch.path({{-0.75, 0.5}, {-0.3, 0.32}, {0.3, 0.38}, {0.5, 0.85}}, theme.series[1], 4);
    sketch.path({{-0.22, 0.3}, {0.2, 0.35}}, theme.series[1], 18);
    sketch.path({{0.5, 0.86}, {0.66, 0.84}}, theme.series[1], 9);
    sketch.path({{0, 0.2}, {0.02, -0.35}, {0.45, -0.85}, {0.72, -0.85}}, theme.accent(), 5);
}

void paintQuadruped(Sketch& sketch, const Theme& theme)
{
    sketch.path({{-1.5, -0.8}, {1.5, -0.8}}, theme.grid, 3);
    for (const double hip : {-0.55, 0.5})
        sketch.path({{hip, 0.15}, {hip - 0.4, -0.1}, {hip - 0.42, -0.58}}, withAlpha(theme.accent(), 0.55), 5);
    sketch.path({{-0.65, 0.3}, {-1.05, 0.65}}, theme.series[1], 3);
    sketch.path({{-0.55, 0.22}, {0.5, 0.22}}, theme.series[1], 16);
    sketch.path({{0.8, 0.55}, {1.05, 0.52}}, theme.series[1], 13);
    for (const double hip : {-0.55, 0.5})
        sketch.path({{hip, 0.15}, {hip - 0.08, -0.32}, {hip + 0.3, -0.7}}, theme.accent(), 5);
}

}

std::vector<Example> bodyExamples()
{
    const Settings brief{{"actions", "300"}};
    return {{"Run on two legs",
             "A crowd of robots learns not to fall, and then to hurry.",
             paintWalker,
             0,
             "walker",
             {},
             brief},
            {"Run on four legs",
             "A robot dog finds its gait, in three dimensions.",
             paintQuadruped,
             0,
             "quadruped",
             {},
             brief}};
}

}
