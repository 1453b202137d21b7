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
        m_rows = scratch.take<float4>(32 * m_tiling.rows);
        m_outputs = outputsOf(m_shape.layers - 1);
        m_parts = scratch.take<Part>(m_shape.layers * blockDim.x) + threadIdx.x;
        for (int place = threadIdx.x; place < m_tiling.values; place += blockDim.x)
            m_values[place] = {};

        float4 staged[4 * Tiling::mostHeldTiles] = {}; // Registers cannot be indexed in a loop.
        for (int index = 0; index < m_shape.layers; ++index) {
            const TiledLayer& layer = m_tiling.layers[index];
            const int group = team.rank() >> layer.splitShift;
            const int segment = team.rank() - (group << layer.splitShift);
            const int firstRow = 32 * (layer.firstRow + threadIdx.x / 32 * layer.rowsOfWarp()) + Warp::rank();
            const bool hasWork = team.rank() - Warp::rank() < layer.lanes;
            m_parts[index * blockDim.x] = {hasWork ? firstRow : -1,
                                           layer.firstInput + segment,
                                           team.rank() < layer.lanes && segment == 0 ? layer.firstOutput + group : -1,
                                           u8(1 << layer.splitShift),
                                           u8(layer.heldTiles),
                                           u16(team.rank() < layer.lanes ? layer.tiles - layer.heldTiles : 0)};

            const int fanIn = m_shape.fanIn(index);
            const int width = m_shape.widths[index + 1];
            const int firstWeight = m_shape.firstWeight(index);
            EVO_UNROLL_BY(1)
            for (int row = -1; hasWork && row < 4 * layer.tiles; ++row) {
                const int input = row < 0 ? fanIn : 4 * (row / 4 << layer.splitShift | segment) + row % 4;
                const auto weight = [&](int neuron) {
                    const bool exists = neuron < width && (row < 0 ? segment == 0 : input < fanIn);
                    return tiled.networks.weightIf(exists, network, firstWeight + input * width + neuron);
                };
                const float4 weights{weight(4 * group), weight(4 * group + 1), weight(4 * group + 2),
                                     weight(4 * group + 3)};
                if (row >= 0 && row < 4 * layer.heldTiles)
                    staged[row] = weights;
                else
                    m_rows[firstRow + 32 * (row < 0 ? 0 : 1 + row - 4 * layer.heldTiles)] = weights;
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
            action[output] = 0.5f + 0.5f * m_outputs[output];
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

    /// A lane's work in one layer. Working it out at each step would take longer than a small layer does.
    struct alignas(16) Part {
        int firstRow; ///< Negative if its warp has nothing to do.
        int firstInput;
        int output; ///< Negative if another lane writes the sum.
        u8 split;
        u8 heldTiles;
        u16 otherTiles;
    };

    __device__ float* outputsOf(int layer) const
    {
        return reinterpret_cast<float*>(m_values + m_tiling.layers[layer].firstOutput);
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

    /// Tiles that a lane lacks are zero. It is quicker to add them than to ask.
    __device__ void addHeldTiles(float4& sum, const Part& part) const
    {
        EVO_UNROLL
        for (int tile = 0; tile < Tiling::mostHeldTiles; ++tile)
            addTile(sum, m_held + 4 * tile, 1, m_values[part.firstInput + tile * part.split]);
    }

    __device__ void addOtherTiles(float4& sum, const Part& part) const
    {
        const float4* rows = m_rows + part.firstRow + 32;
        const float4* inputs = m_values + part.firstInput + part.heldTiles * part.split;
        EVO_UNROLL_BY(1)
        for (int left = part.otherTiles; left > 0; --left, rows += 4 * 32, inputs += part.split)
            addTile(sum, rows, 32, *inputs);
    }

    __device__ void run(const Part& part) const
    {
        // Half of a block's warps read shared memory while the others multiply, and then they change over.
        const bool readsFirst = part.heldTiles == 0 || threadIdx.x >= lanesOfClusterBlock / 2;
        float4 sum = m_rows[part.firstRow];
        if (readsFirst)
            addOtherTiles(sum, part);
        if (part.heldTiles > 0) {
            addHeldTiles(sum, part);
            if (!readsFirst)
                addOtherTiles(sum, part);
        }
        EVO_UNROLL
        for (int distance = 1; distance < 32 && distance < part.split; distance *= 2) {
            const auto withOther = [&](float own) { return own + __shfl_xor_sync(~0U, own, distance); };
            sum = {withOther(sum.x), withOther(sum.y), withOther(sum.z), withOther(sum.w)};
        }
        sum = {quickTanh(sum.x), quickTanh(sum.y), quickTanh(sum.z), quickTanh(sum.w)};
        if (part.output >= 0)
            m_team.storeEverywhere(m_values + part.output, sum);
    }

    __device__ void runLayers() const
    {
        Part next = *m_parts;
        EVO_UNROLL_BY(1)
        for (int layer = 1; layer <= m_shape.layers; ++layer) {
            const Part part = next;
            next = m_parts[lesser(layer, m_shape.layers - 1) * blockDim.x];
            if (part.firstRow >= 0)
                run(part);
            m_team.sync();
        }
    }

    const Cluster& m_team;
    const DenseShape& m_shape;
    const Tiling& m_tiling;
    Signals* m_signals;
    float4* m_values;
    const float* m_outputs;
    float4* m_rows;
    Part* m_parts;
    float4 m_held[4 * Tiling::mostHeldTiles];
};

}
