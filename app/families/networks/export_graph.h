#pragma once

#include "gpu/networks/evaluator.h"

namespace evoscope {

/// A network as a function of its inputs and its state, with all that this function does not need left out. Either
/// `cells` or `layers` is empty.
struct ExportGraph {
    /// Values are numbered: the inputs, then the state, then the cells. The last cells are the outputs.
    struct Cell {
        Neuron neuron;
        std::vector<int> sources;
        std::vector<float> weights;
    };

    /// The first layer sees the inputs and then the state, and its values are the next state.
    struct Layer {
        std::vector<float> weights; ///< A row for each of its inputs.
        std::vector<float> biases;

        int width() const { return int(biases.size()); }
        int fanIn() const { return int(weights.size() / biases.size()); }
    };

    int stateSize = 0;
    std::vector<Cell> cells;
    std::vector<int> remembered; ///< The values that are a graph's next state.
    std::vector<Layer> layers;
    bool confinesOutputs = false; ///< As confineOutputs() does, because a cell's may lie outside [0, 1].
};

/// A table's rows stand alone, so there the state is always zero, and is left out.
ExportGraph exportGraphOf(const Task& task, const Network& network);

}
