#pragma once

// NVRTC reads this header too.

#include "gpu/networks/dense/tiling.h"
#include "gpu/networks/genome.h"

namespace evoscope::inline on_gpu {

/// A wide network whose weights stay on the chip for a whole episode: in the registers of a cluster, and what is left
/// over in its shared memory. The first warp plays the episode, and the others only serve() it.
class TiledPolicy {
public:
    /// Whether the first lane wants the network to be run. The whole cluster calls this first.
    __device__ static bool agree(const Cluster& team, bool isWanted)
    {
        Signals* const signals = team.scratch().take<Signals>(1);
        team.sync(); // Each block must have begun before it is written to.
        if (team.leads())
            team.storeEverywhere(signals, {isWanted, false});
        team.sync();
        return signals->isWanted;
    }

    __device__ TiledPolicy(const Cluster& team, const TiledNetworks& tiled, int network)
        : m_team(team), m_shape(tiled.networks.shape), m_tiling(tiled.tiling)
    {
        Arena scratch = team.scratch();
        m_signals = scratch.take<Signals>(1);
        m_values = scratch.take<float4>(m_tiling.values);
        m_rows = scratch.take<float4>(m_tiling.rows) + threadIdx.x;
        for (int place = threadIdx.x; place < m_tiling.values; place += blockDim.x)
            m_values[place] = {};

        float4 staged[4 * Tiling::mostHeldTiles] = {}; // Registers cannot be indexed in a loop.
        for (int index = 0; index < m_shape.layers; ++index) {
            const TiledLayer& layer = m_tiling.layers[index];
            const int fanIn = m_shape.fanIn(index);
            const int firstWeight = m_shape.firstWeight(index);
            EVO_UNROLL_BY(1)
            for (int row = -1; team.rank() < layer.lanes && row < 4 * layer.tiles; ++row) {
                const int input = row < 0 ? fanIn : 4 * quadOf(layer, row / 4) + row % 4;
                const bool exists = row < 0 ? quadOf(layer, 0) == 0 : input < fanIn;
                const auto weight = [&](int part) {
                    const int width = m_shape.widths[index + 1];
                    const int neuron = 4 * (team.rank() >> layer.splitShift) + part;
                    return exists && neuron < width
                               ? tiled.networks.weight(network, firstWeight + input * width + neuron)
                               : 0.0f;
                };
                const float4 weights{weight(0), weight(1), weight(2), weight(3)};
                if (row >= 0 && row < 4 * layer.heldTiles)
                    staged[row] = weights;
                else
                    m_rows[layer.firstRow + (row < 0 ? 0 : 1 + row - 4 * layer.heldTiles) * layer.rowStride] = weights;
            }
        }
        EVO_UNROLL
        for (int row = 0; row < 4 * Tiling::mostHeldTiles; ++row)
            m_held[row] = staged[row];
        team.sync();
    }

    __device__ void serve() const
    {
        for (m_team.sync(); !m_signals->isOver; m_team.sync())
            runLayers();
    }

    // The rest is for the first warp.

    __device__ void dismiss() const
    {
        if (m_team.leads())
            m_team.storeEverywhere(&m_signals->isOver, 1);
        m_team.sync();
    }

    __device__ void reset() const
    {
        for (const int neuron : Warp::share(m_shape.isRecurrent ? m_shape.widths[1] : 0))
            outputsOf(0)[neuron] = 0;
        Warp::sync();
    }

    __device__ void operator()(const float* seen, int inputs, float* action, int outputs) const
    {
        auto* const values = reinterpret_cast<float*>(m_values);
        for (int input = 0; m_team.leads() && input < inputs; ++input)
            m_team.storeEverywhere(values + input, seen[input]);
        for (const int neuron : Warp::share(m_shape.isRecurrent ? m_shape.widths[1] : 0))
            m_team.storeEverywhere(values + inputs + neuron, outputsOf(0)[neuron]);
        m_team.sync();
        runLayers();
        for (int output = 0; output < outputs; ++output)
            action[output] = 0.5f + 0.5f * outputsOf(m_shape.layers - 1)[output];
    }

    template <class Visit>
    __device__ void visitMemory(Visit visit) const
    {
        for (int neuron = 0; m_team.leads() && neuron < m_shape.widths[1]; ++neuron)
            visit(outputsOf(0)[neuron]);
    }

private:
    struct Signals {
        int isWanted;
        int isOver;
    };

    __device__ float* outputsOf(int layer) const
    {
        return reinterpret_cast<float*>(m_values + m_tiling.layers[layer].firstOutput);
    }

    /// Which four inputs this lane's tile has.
    __device__ int quadOf(const TiledLayer& layer, int tile) const
    {
        return tile << layer.splitShift | (m_team.rank() & ((1 << layer.splitShift) - 1));
    }

    __device__ static void addTile(float4& sum, const float4* rows, int stride, float4 inputs)
    {
        const float values[]{inputs.x, inputs.y, inputs.z, inputs.w};
        EVO_UNROLL
        for (int row = 0; row < 4; ++row) {
            const float4 weights = rows[row * stride];
            sum = {fmaf(weights.x, values[row], sum.x), fmaf(weights.y, values[row], sum.y),
                   fmaf(weights.z, values[row], sum.z), fmaf(weights.w, values[row], sum.w)};
        }
    }

    __device__ float4 partOf(const TiledLayer& layer) const
    {
        const float4* rows = m_rows + layer.firstRow;
        const float4* inputs = m_values + layer.firstInput + quadOf(layer, 0);
        const int step = 1 << layer.splitShift;
        float4 sum = *rows;
        if (layer.heldTiles > 0) {
            // Tiles that a lane lacks are zero. It is quicker to add them than to ask.
            EVO_UNROLL
            for (int tile = 0; tile < Tiling::mostHeldTiles; ++tile)
                addTile(sum, m_held + 4 * tile, 1, inputs[lesser(tile, layer.heldTiles - 1) * step]);
        }
        rows += layer.rowStride;
        EVO_UNROLL_BY(2)
        for (int tile = layer.heldTiles; tile < layer.tiles; ++tile, rows += 4 * layer.rowStride)
            addTile(sum, rows, layer.rowStride, inputs[tile * step]);
        return sum;
    }

    __device__ void runLayers() const
    {
        EVO_UNROLL_BY(1)
        for (int index = 0; index < m_shape.layers; ++index) {
            const TiledLayer layer = m_tiling.layers[index];
            if (m_team.rank() / 32 * 32 < layer.lanes) {
                const bool hasPart = m_team.rank() < layer.lanes;
                float4 sum = hasPart ? partOf(layer) : float4{};
                EVO_UNROLL_BY(1)
                for (int distance = 1; distance < 1 << layer.splitShift; distance *= 2) {
                    const auto withOther = [&](float own) { return own + __shfl_xor_sync(~0U, own, distance); };
                    sum = {withOther(sum.x), withOther(sum.y), withOther(sum.z), withOther(sum.w)};
                }
                if (hasPart && quadOf(layer, 0) == 0)
                    m_team.storeEverywhere(m_values + layer.firstOutput + (m_team.rank() >> layer.splitShift),
                                           {quickTanh(sum.x), quickTanh(sum.y), quickTanh(sum.z), quickTanh(sum.w)});
            }
            m_team.sync();
        }
    }

    const Cluster& m_team;
    const DenseShape& m_shape;
    const Tiling& m_tiling;
    Signals* m_signals;
    float4* m_values;
    float4* m_rows;
    float4 m_held[4 * Tiling::mostHeldTiles];
};

}
