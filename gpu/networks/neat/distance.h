#pragma once

// How far apart two genomes are. A whole warp makes each call that takes genes.

#include "gpu/networks/neat/genes.h"
#include "gpu/networks/neat/options.h"

namespace evoscope {

/// A hashed bit for each gene. Every bit that only one of two genomes has stands for a disjoint gene.
struct Signature {
    u64 neurons = 0;
    u64 connections = 0;
    float perNeuron = 1; ///< At most the weight that a normalised distance gives to one of this genome's genes.
    float perConnection = 1;
};

inline namespace EVO_BACKEND {

struct Mismatch {
    int matched = 0;
    int disjoint = 0;
    float difference = 0;
};

EVO_SHARED inline float difference(const Neuron& a, const Neuron& b)
{
    return fabsf(a.bias - b.bias) + fabsf(a.response - b.response) + float(a.activation != b.activation);
}

EVO_SHARED inline float difference(const Connection& a, const Connection& b)
{
    return fabsf(a.weight - b.weight) + float(a.enabled != b.enabled);
}

template <class Gene>
EVO_DEVICE Mismatch mismatchOf(Span<Gene> a, Span<Gene> b)
{
    Mismatch mismatch;
    GeneFinder matches(b);
    for (const int index : Warp::share(int(a.size))) {
        const Gene gene = a[index];
        if (const Gene* const match = matches.find(gene.innovation())) {
            ++mismatch.matched;
            mismatch.difference += difference(gene, *match);
        }
    }
    const int matched = Warp::sum(mismatch.matched);
    return {matched, int(a.size + b.size) - 2 * matched, Warp::sum(mismatch.difference)};
}

EVO_DEVICE inline Signature signatureOf(const Genome& genome, int inputs)
{
    const auto bitsOf = [](auto genes) {
        u64 bits = 0;
        for (const int index : Warp::share(int(genes.size)))
            bits |= u64(1) << (genes[index].innovation() * 0x9e3779b97f4a7c15UL >> 58);
        return Warp::unite(bits);
    };
    const Span<Neuron> computed = genome.neurons.slice(inputs, genome.neurons.size - inputs);
    constexpr float shortOfOne = 0.999f; // More than rounding can make up.
    return {bitsOf(computed), bitsOf(genome.connections), shortOfOne / float(greater<i64>(computed.size, 1)),
            shortOfOne / float(greater<i64>(genome.connections.size, 1))};
}

/// No more than distance(), and far quicker.
EVO_SHARED inline float leastDistance(const Signature& a, const Signature& b, const SpeciesOptions& options)
{
    const auto neurons = float(countBits(a.neurons ^ b.neurons));
    const auto connections = float(countBits(a.connections ^ b.connections));
    return options.disjointCoefficient *
           (options.normalises
                ? neurons * lesser(a.perNeuron, b.perNeuron) + connections * lesser(a.perConnection, b.perConnection)
                : neurons + connections);
}

/// NEAT's compatibility distance. Ids do not count up with time, so excess genes count as disjoint ones.
EVO_DEVICE inline float distance(const Genome& a, const Genome& b, int inputs, const SpeciesOptions& options)
{
    const Span<Neuron> computedA = a.neurons.slice(inputs, a.neurons.size - inputs);
    const Span<Neuron> computedB = b.neurons.slice(inputs, b.neurons.size - inputs);
    const Mismatch neurons = mismatchOf(computedA, computedB);
    const Mismatch connections = mismatchOf(a.connections, b.connections);
    if (!options.normalises)
        return options.disjointCoefficient * float(neurons.disjoint + connections.disjoint) +
               options.weightCoefficient * (neurons.difference + connections.difference) /
                   float(neurons.matched + connections.matched);

    const auto perGene = [&](const Mismatch& mismatch, i64 genes) {
        return (options.disjointCoefficient * float(mismatch.disjoint) +
                options.weightCoefficient * mismatch.difference) /
               float(greater<i64>(genes, 1));
    };
    return perGene(neurons, greater(computedA.size, computedB.size)) +
           perGene(connections, greater(a.connections.size, b.connections.size));
}

}

}
