#include "gpu/networks/dense/dense_policy.h"

// A copy for each vector unit, picked when the program starts. No sum is reordered, so all give the same bits.
#if defined(__x86_64__) && !defined(__SANITIZE_THREAD__)
#define EVO_FOR_EACH_VECTOR_UNIT [[gnu::target_clones("avx2", "default")]]
#else
#define EVO_FOR_EACH_VECTOR_UNIT
#endif

namespace evoscope {
namespace {

using Floats = float __attribute__((vector_size(32)));

/// Lambert's continued fraction, cut after seven terms: within 1e-4, and exactly 1 where it is clipped.
template <class T>
[[gnu::always_inline]] inline void applyTanh(T& z)
{
    constexpr float limit = 4.9718f;
    z = z < -limit ? T{} - limit : z;
    z = z > limit ? T{} + limit : z;
    const T square = z * z;
    z = z * (135135 + square * (17325 + square * (378 + square))) /
        (135135 + square * (62370 + square * (3150 + square * 28)));
}

/// As many neurons as fit `count` values of T, from `first` on, for as long as that many are left.
template <class T, int count>
[[gnu::always_inline]] inline int computeColumns(const float* weights, const float* in, int inputs, float* out,
                                                 int outputs, int first)
{
    constexpr int lanes = sizeof(T) / sizeof(float); // NOLINT(bugprone-sizeof-expression)
    for (; first + count * lanes <= outputs; first += count * lanes) {
        T sums[count];
        EVO_UNROLL
        for (int part = 0; part < count; ++part)
            std::memcpy(&sums[part], weights + inputs * outputs + first + part * lanes, sizeof(T));
        for (int input = 0; input < inputs; ++input) {
            EVO_UNROLL
            for (int part = 0; part < count; ++part) {
                T row;
                std::memcpy(&row, weights + input * outputs + first + part * lanes, sizeof(T));
                sums[part] += row * in[input];
            }
        }
        EVO_UNROLL
        for (int part = 0; part < count; ++part) {
            applyTanh(sums[part]);
            std::memcpy(out + first + part * lanes, &sums[part], sizeof(T));
        }
    }
    return first;
}

EVO_FOR_EACH_VECTOR_UNIT void computeLayer(const float* weights, const float* in, int inputs, float* out, int outputs)
{
    int done = computeColumns<Floats, 4>(weights, in, inputs, out, outputs, 0);
    done = computeColumns<Floats, 1>(weights, in, inputs, out, outputs, done);
    done = computeColumns<float, 3>(weights, in, inputs, out, outputs, done);
    computeColumns<float, 1>(weights, in, inputs, out, outputs, done);
}

}

void denseLayerOnHost(const float* weights, const float* in, int inputs, float* out, int outputs)
{
    computeLayer(weights, in, inputs, out, outputs);
}

}
