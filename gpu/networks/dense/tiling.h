#pragma once

// How the threads of a GPU share out a wide network. NVRTC reads this header too.
//
// A layer is cut into tiles of four inputs by four neurons. A few neighbouring lanes take each group of four neurons,
// and split its inputs among them.

#include "gpu/core/team.h"
#include "gpu/networks/dense/dense_networks.h"

namespace evoscope {

struct TiledLayer {
    int lanes;      ///< Those that have a part in it.
    int splitShift; ///< Two to this power of them share a group of neurons.
    int tiles;      ///< Of each lane.
    int heldTiles;  ///< How many of those stay in its registers.
    int firstInput; ///< These two are places among the values, in fours.
    int firstOutput;
    int firstRow; ///< Among a block's rows, each of which has four weights for every lane of a warp.

    /// A warp's biases come before its tiles.
    EVO_SHARED int rowsOfWarp() const { return 1 + 4 * (tiles - heldTiles); }
};

struct Tiling {
    static constexpr int mostHeldTiles = 8;

    TiledLayer layers[DenseShape::mostLayers]{};
    int lanes = 0;
    int layerCount = 0;
    int values = 0; ///< In fours. Every block has them all.
    int rows = 0;

    Tiling() = default;

    Tiling(const DenseShape& shape, int laneCount) : lanes(laneCount), layerCount(shape.layers)
    {
        int largest = 0;
        for (int index = 0; index < shape.layers; ++index) {
            TiledLayer& layer = layers[index];
            const int groups = (shape.widths[index + 1] + 3) / 4;
            const int quads = (shape.fanIn(index) + 3) / 4;
            while (layer.splitShift < 5 && 2 << layer.splitShift < quads && 2 * groups << layer.splitShift <= lanes)
                ++layer.splitShift;
            layer.lanes = groups << layer.splitShift;
            layer.tiles = ((quads - 1) >> layer.splitShift) + 1;
            if (layer.tiles * layer.lanes > layers[largest].tiles * layers[largest].lanes)
                largest = index;
        }
        layers[largest].heldTiles = lesser(layers[largest].tiles, mostHeldTiles);
        for (int index = 0; index < shape.layers; ++index) {
            TiledLayer& layer = layers[index];
            layer.firstInput = values;
            layer.firstOutput = values += greater(layer.tiles, index == largest ? mostHeldTiles : 0)
                                          << layer.splitShift;
            layer.firstRow = rows;
            rows += layer.rowsOfWarp() * ((lesser(layer.lanes, lanesOfClusterBlock) + 31) / 32);
        }
        values += (shape.widths[shape.layers] + 3) / 4;
    }

    /// The one with which the chip holds the most networks at once. If it holds none, a block reads each from memory.
    static Tiling within(const DenseShape& shape, i64 sharedBytes, bool hasClusters)
    {
        Tiling best(shape, lanesOfClusterBlock);
        double most = 0;
        for (int lanes = 32; lanes <= (hasClusters ? 8 : 1) * lanesOfClusterBlock; lanes *= 2) {
            const Tiling tiling(shape, lanes);
            const i64 fitting = sharedBytes / tiling.scratchBytes();
            // A multiprocessor has the registers for one full block.
            const double held = lesser(double(lanesOfClusterBlock) / lanes, double(fitting));
            bool isBetter = held >= most && held > 0;
            for (const TiledLayer& layer : tiling.layers)
                isBetter &= layer.lanes <= lanes;
            best = isBetter ? tiling : best;
            most = isBetter ? held : most;
        }
        return best;
    }

    /// Of each block.
    i64 scratchBytes() const
    {
        return 16 * (1 + i64(values) + 32 * rows + layerCount * lesser(lanes, lanesOfClusterBlock));
    }
};

/// What the kernel for wide networks is given.
struct TiledNetworks {
    DenseNetworks networks;
    Tiling tiling;
};

}
