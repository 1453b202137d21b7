#pragma once

#include "gpu/core/random.h"

// NSGA-II's operators for a coordinate in [0, 1]. A higher `index` keeps a child nearer to its parent.
namespace evoscope::inline EVO_BACKEND {

/// Simulated binary crossover (Deb and Agrawal, 1995), within bounds. It gives either of the two children.
EVO_DEVICE inline double crossBinary(double first, double second, double index, Random& random)
{
    const double low = lesser(first, second);
    const double high = greater(first, second);
    if (high - low < 1e-14)
        return first;
    const bool isLower = random.chance(0.5f);
    const double room = 1 + 2 * (isLower ? low : 1 - high) / (high - low);
    const double draw = random.uniform() * (2 - pow(room, -(index + 1)));
    const double spread = pow(draw <= 1 ? draw : 1 / (2 - draw), 1 / (index + 1));
    return clip((low + high + (isLower ? -spread : spread) * (high - low)) / 2, 0.0, 1.0);
}

/// Polynomial mutation (Deb and Goyal, 1996), within bounds.
EVO_DEVICE inline double mutatePolynomially(double value, double index, Random& random)
{
    const bool isDown = random.chance(0.5f);
    const double draw = random.uniform();
    const double step = 1 - pow(draw + (1 - draw) * pow(isDown ? 1 - value : value, index + 1), 1 / (index + 1));
    return clip(value + (isDown ? -step : step), 0.0, 1.0);
}

}
