#pragma once

#include "gpu/tours/cost_model.h"

namespace evoscope {

/// A longest tour needs each city's farthest, which takes time that grows with the square.
inline constexpr int mostCitiesWhenMaximizing = 20'000;

/// Fills in the model's neighbour lists, with at most `breadth` for each node.
void listNeighbours(CostModel<Host>& model, int breadth, int threads);

}
