#pragma once

#include "gpu/networks/genome.h"

#include <string_view>

// The C that exported headers are made of. A $ stands for the header's prefix.
namespace evoscope::c_functions {

inline constexpr std::string_view clip = R"(
static inline float $_clip(float x, float limit)
{
    return x < -limit ? -limit : x > limit ? limit : x;
}
)";

inline constexpr std::string_view confine = R"(
/* Clips the outputs to [0, 1], in such a way that the largest stays the largest. */
static inline void $_confine(float *x, int count)
{
    float top = x[0], bottom = x[0];
    for (int i = 1; i < count; ++i) {
        top = x[i] > top ? x[i] : top;
        bottom = x[i] < bottom ? x[i] : bottom;
    }
    for (int i = 0; i < count; ++i) {
        const float low = x[i] == top && bottom < top && bottom < 0 ? 1e-30f : 0.0f;
        const float high = x[i] == top ? 1.0f : 0.99999994f;
        x[i] = x[i] < low ? low : x[i] > high ? high : x[i];
    }
}
)";

inline constexpr std::string_view exp = R"(
/* 2^k times a series in the rest. ln 2 comes in two parts, so that the rest is exact. */
static inline float $_exp(float x)
{
    float result, base = x < 0 ? 0.5f : 2.0f;
    int k;
    if (x != x)
        return x;
    x = $_clip(x, 87.0f);
    k = (int)(x * 1.442695f + (x < 0 ? -0.5f : 0.5f));
    x = (x - (float)k * 0.693359375f) + (float)k * 2.1219444e-4f;
    result = 1.0f / 120 + x * (1.0f / 720 + x * (1.0f / 5040));
    result = 1 + (x + x * x * (0.5f + x * (1.0f / 6 + x * (1.0f / 24 + x * result))));
    for (k = k < 0 ? -k : k; k > 0; k /= 2, base *= k > 0 ? base : 1)
        result *= k % 2 ? base : 1;
    return result;
}
)";

inline constexpr std::string_view sin = R"(
/* For |x| <= 60: a series in what is left after k half turns. */
static inline float $_sin(float x)
{
    float square, series;
    int k;
    if (x != x)
        return x;
    k = (int)(x * 0.31830987f + (x < 0 ? -0.5f : 0.5f));
    x = (x - (float)k * 3.140625f) - (float)k * 9.676536e-4f;
    square = x * x;
    series = 1 / 362880.0f - square * (1 / 39916800.0f - square * (1 / 6227020800.0f));
    x -= x * square * (1.0f / 6 - square * (1.0f / 120 - square * (1.0f / 5040 - square * series)));
    return k % 2 ? -x : x;
}
)";

/// As dense_layer.cpp.
inline constexpr std::string_view layer = R"(
/* out = tanh(in * weights + biases), with the fraction that stands for tanh in Evoscope. */
static inline void $_layer(const float *weights, const float *biases, const float *in, int inputs,
    float *out, int outputs)
{
    for (int j = 0; j < outputs; ++j) {
        float z = biases[j], square;
        for (int i = 0; i < inputs; ++i)
            z += weights[(long)i * outputs + j] * in[i];
        z = $_clip(z, 4.9718f);
        square = z * z;
        out[j] = z * (135135 + square * (17325 + square * (378 + square))) /
                 (135135 + square * (62370 + square * (3150 + square * 28)));
    }
}
)";

/// As turnIntoProbabilities().
inline constexpr std::string_view softmax = R"(
static inline void $_softmax(float *values, int count, float sharpness)
{
    float largest = values[0], sum = 0;
    for (int i = 1; i < count; ++i)
        largest = largest < values[i] ? values[i] : largest;
    for (int i = 0; i < count; ++i)
        sum += values[i] = $_exp(sharpness * (values[i] - largest));
    for (int i = 0; i < count; ++i)
        values[i] /= sum;
}
)";

/// As activate(): an expression of z.
constexpr std::string_view formulaOf(Activation activation)
{
    switch (activation) {
    case Activation::Sigmoid:
        return "1 / (1 + $_exp(-5 * z))";
    case Activation::Tanh:
        return "2 / (1 + $_exp(-5 * z)) - 1";
    case Activation::Relu:
        return "z < 0 ? 0 : z";
    case Activation::Gaussian:
        return "$_exp(-5 * z * z)";
    case Activation::Sine:
        return "$_sin($_clip(5 * z, 60.0f))";
    case Activation::Step:
        return "z > 0 ? 1.0f : 0.0f";
    case Activation::Clamped:
        return "$_clip(z, 1.0f)";
    case Activation::Abs:
        return "z < 0 ? -z : z";
    case Activation::Identity:
    case Activation::Count:
        break;
    }
    return "z";
}

}
