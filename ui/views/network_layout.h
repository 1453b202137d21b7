#pragma once

#include "gpu/networks/network.h"

#include <QPointF>

namespace evoscope {

struct NeuronPlace {
    QPointF place;       ///< In the unit square, with y upwards.
    bool matters = true; ///< Whether it can affect an output.
};

/// Left to right by depth. Within a layer the order follows the neurons' ids, so it holds as a network grows.
std::vector<NeuronPlace> layOut(const Genome& genome);

}
