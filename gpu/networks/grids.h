#pragma once

#include "gpu/core/data_grid.h"
#include "gpu/networks/evaluator.h"

namespace evoscope {

std::vector<ViewGrid> networkGrids();

std::string neuronName(const Task& task, const Genome& genome, int slot);

/// What a weight of a dense layer leads from, and to.
std::pair<std::string, std::string> denseEndNames(const Task& task, const DenseShape& shape, int layer, int from,
                                                  int to);

}
