#pragma once

// NVRTC reads this header too.

#include "gpu/search/noise.h"

namespace evoscope {

/// Layers of tanh neurons. Outputs are squeezed to [0, 1], as (1 + tanh) / 2.
struct DenseShape {
    static constexpr int mostLayers = 6;
    static constexpr int widest = 1024;

    int layers = 0;               ///< Of weights.
    int widths[mostLayers + 1]{}; ///< From the inputs to the outputs.
    bool isRecurrent = false;     ///< The first layer also sees its own values of the step before.

    EVO_SHARED int fanIn(int layer) const { return widths[layer] + (layer == 0 && isRecurrent ? widths[1] : 0); }

    /// A layer has a row for each of its inputs, and then a row of biases.
    EVO_SHARED int firstWeight(int layer) const
    {
        int count = 0;
        for (int earlier = 0; earlier < layer; ++earlier)
            count += (fanIn(earlier) + 1) * widths[earlier + 1];
        return count;
    }

    EVO_SHARED int weightCount() const { return firstWeight(layers); }

    /// Whether a TwoLayerPolicy of this many lanes can run it.
    EVO_SHARED bool fitsRegistersOf(int lanes) const
    {
        return layers == 3 && !isRecurrent && widths[0] + widths[3] <= 32 && greater(widths[1], widths[2]) <= 2 * lanes;
    }

    EVO_SHARED int neuronCount() const
    {
        int count = 0;
        for (int layer = 0; layer <= layers; ++layer)
            count += widths[layer];
        return count;
    }
};

/// A population of one shape: either a row of weights for each network, or mirrored pairs around one centre.
struct DenseNetworks {
    DenseShape shape;
    int weightCount = 0;
    Span<float> weights;
    float sigma = 0; ///< Of the noise around the centre; 0 for rows.
    u64 noiseKey = 0;
    Span<float> inputMeans; ///< Empty for raw inputs.
    Span<float> inputScales;
    Span<float> observed; ///< Rows for the first few episodes: their steps, then each input's sum and sum of squares.

    EVO_SHARED float weight(int network, int index) const
    {
        if (sigma == 0)
            return weights[i64(network) * weightCount + index];
        return MirroredSamples{weights, sigma, noiseKey}.at(network, index);
    }

    /// Zero unless it `exists`. There is no branch, so a GPU fetches several such weights at once.
    EVO_SHARED float weightIf(bool exists, int network, int index) const
    {
        index = exists ? index : 0;
        const float stored = weights[(sigma == 0 ? i64(network) * weightCount : 0) + index];
        return float(exists) * (stored + MirroredSamples{weights, sigma, noiseKey}.offset(network, index));
    }

    EVO_SHARED float scaled(int input, float value) const
    {
        return inputMeans.size > 0 ? (value - inputMeans[input]) * inputScales[input] : value;
    }
};

}
