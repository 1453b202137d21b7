#pragma once

#include "gpu/core/portable.h"

#include <string>
#include <vector>

namespace evoscope {

/// The probabilities of classes are the softmax of a network's outputs times this, because outputs span only [0, 1].
inline constexpr float classSharpness = 10;

/// How a table's numbers become a network's inputs, and its outputs a prediction. A text column is an input for each
/// of its categories, named column=category, which is 1 or 0.
struct Coding {
    std::vector<float> means; ///< The network sees (value - mean) * scale, and 0 for a NaN, which is an empty cell.
    std::vector<float> scales;
    std::vector<std::string> classes; ///< One for each output, as the user wrote them. Empty for a regression,
    float offset = 0;                 ///< which predicts offset + gain * output.
    float gain = 1;

    float encode(int input, float value) const
    {
        return std::isnan(value) ? 0 : (value - means[input]) * scales[input];
    }

    /// Turns outputs into the probabilities of the classes, or into the predicted value.
    void decode(float* outputs) const;
};

EVO_SHARED inline void turnIntoProbabilities(float* outputs, int count)
{
    float largest = outputs[0];
    for (int index = 1; index < count; ++index)
        largest = greater(largest, outputs[index]);
    float sum = 0;
    for (int index = 0; index < count; ++index)
        sum += outputs[index] = expf(classSharpness * (outputs[index] - largest));
    for (int index = 0; index < count; ++index)
        outputs[index] /= sum;
}

inline void Coding::decode(float* outputs) const
{
    if (classes.empty())
        outputs[0] = offset + gain * outputs[0];
    else
        turnIntoProbabilities(outputs, int(classes.size()));
}

}
