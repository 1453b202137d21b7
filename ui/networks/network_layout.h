#pragma once

#include "gpu/networks/evaluator.h"

#include <QPointF>
#include <QString>

namespace evoscope {

struct NeuronPlace {
    QPointF place;       ///< In the unit square, with y upwards.
    bool matters = true; ///< Whether it can affect an output.
};

/// Left to right by depth. Within a layer the order follows the neurons' ids, so it holds as a network grows.
std::vector<NeuronPlace> layOut(const Genome& genome, bool isEven = false);

/// For drawing and inspecting: dense layers become neurons and connections, unless they are recurrent or too many.
Network asGraph(Network network);

}
