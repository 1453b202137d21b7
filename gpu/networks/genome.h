#pragma once

// NEAT's genes. NVRTC reads this header too.
//
// A neuron's id is also its place in the order of evaluation: inputs count up from 0, outputs end at the largest id,
// and the neuron that splits a connection gets an id between its ends, hashed from that connection. So the same change
// gets the same number in any genome and generation without a shared table, a connection is recurrent exactly when it
// does not lead to a larger id, and genes sorted by number are ready both to align and to run.

#include "gpu/core/portable.h"

namespace evoscope {

inline constexpr u32 firstHiddenId = 1U << 16;
inline constexpr u32 hiddenIdLimit = 0U - firstHiddenId;

EVO_SHARED constexpr u32 outputId(int output, int outputs)
{
    return u32(output - outputs);
}

/// Stored runs depend on these numbers: add new functions at the end.
enum class Activation : u32 { Sigmoid, Tanh, Relu, Identity, Gaussian, Sine, Step, Clamped, Abs, Count };

/// On a GPU it is one instruction, which is right to at least three digits.
EVO_SHARED inline float quickTanh(float z)
{
#ifdef __CUDA_ARCH__
    asm("tanh.approx.f32 %0, %0;" : "+f"(z));
    return z;
#else
    return tanhf(z);
#endif
}

/// The scales are neat-python's, so that its settings mean the same here.
EVO_SHARED inline float activate(Activation activation, float z)
{
    if (activation == Activation::Sigmoid)
        return 1 / (1 + expf(-5 * z));
    switch (activation) {
    case Activation::Tanh:
        return 2 / (1 + expf(-5 * z)) - 1;
    case Activation::Relu:
        return z < 0 ? 0 : z;
    case Activation::Gaussian:
        return expf(-5 * z * z);
    case Activation::Sine:
        return sinf(clip(5 * z, -60.0f, 60.0f));
    case Activation::Step:
        return z > 0 ? 1.0f : 0.0f;
    case Activation::Clamped:
        return clip(z, -1.0f, 1.0f);
    case Activation::Abs:
        return fabsf(z);
    default:
        return z;
    }
}

/// Computes activation(bias + response * the sum of its weighted inputs).
struct alignas(16) Neuron {
    static constexpr const char* layout = "u4,f4,f4,u4";

    u32 id = 0;
    float bias = 0;
    float response = 1;
    Activation activation = Activation::Identity;

    EVO_SHARED u64 innovation() const { return id; }
    EVO_SHARED bool isInput() const { return id < firstHiddenId; }
    EVO_SHARED bool isOutput() const { return id >= hiddenIdLimit; }
};

struct alignas(16) Connection {
    static constexpr const char* layout = "u4,u4,f4,u4";

    u32 from = 0;
    u32 to = 0;
    float weight = 0;
    u32 enabled = 1;

    EVO_SHARED u64 innovation() const { return u64(to) << 32 | from; }

    /// It reads the value that its source had one step earlier.
    EVO_SHARED bool isRecurrent() const { return from >= to; }
};

/// Where the gene with this number is, or belongs.
template <class Gene>
EVO_SHARED int placeOf(Span<Gene> genes, u64 innovation)
{
    return firstWhere(int(genes.size), [&](int i) { return genes[i].innovation() >= innovation; });
}

template <class Gene>
EVO_SHARED bool holdsGene(Span<Gene> genes, u64 innovation)
{
    const int place = placeOf(genes, innovation);
    return place < genes.size && genes[place].innovation() == innovation;
}

struct Genome {
    Span<Neuron> neurons;
    Span<Connection> connections;
};

struct GenomeSize {
    int neurons = 0;
    int connections = 0;
};

/// A population, with the same room for each genome.
template <class Memory>
struct Genomes {
    GenomeSize room;
    Array<Memory, GenomeSize> sizes;
    Array<Memory, Neuron> neurons;
    Array<Memory, Connection> connections;

    template <class Visit, class... Self>
    static void fields(Visit visit, Self&... self)
    {
        visit("room", self.room...);
        visit("sizes", self.sizes...);
        visit("neurons", self.neurons...);
        visit("connections", self.connections...);
    }

    EVO_SHARED Genome resized(i64 index, GenomeSize size) const
    {
        return {neurons.slice(index * room.neurons, size.neurons),
                connections.slice(index * room.connections, size.connections)};
    }

    EVO_SHARED Genome operator[](i64 index) const { return resized(index, sizes[index]); }
};

}
