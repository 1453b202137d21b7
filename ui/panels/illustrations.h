#pragma once

#include "ui/plots/canvas.h"

namespace evoscope {

enum class Illustration { Globe, Tangle, Maze, Network, Pole, TwoPoles, Pendulum, Hill };

/// A small emblem for an example.
void paintIllustration(Canvas& canvas, Illustration illustration);

}
