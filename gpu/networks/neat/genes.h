#pragma once

// What a warp does to a sorted list of genes. All its lanes make each call, and each has its own copy of the size.

#include "gpu/core/team.h"
#include "gpu/networks/genome.h"

namespace evoscope::inline EVO_BACKEND {

/// Finds genes by number, for a lane that asks for ever higher ones.
template <class Gene>
class GeneFinder {
public:
    EVO_DEVICE explicit GeneFinder(Span<Gene> genes) : m_genes(genes) {}

    /// Null if there is none.
    EVO_DEVICE const Gene* find(u64 innovation)
    {
        if constexpr (Warp::size() > 1) {
            m_place = placeOf(m_genes, innovation);
        } else {
            while (m_place < m_genes.size && m_genes[m_place].innovation() < innovation)
                ++m_place;
        }
        return m_place < m_genes.size && m_genes[m_place].innovation() == innovation ? &m_genes[m_place] : nullptr;
    }

private:
    Span<Gene> m_genes;
    int m_place = 0;
};

template <class Value>
EVO_DEVICE void setTogether(Value& place, Value value)
{
    Warp::sync();
    if (Warp::leads())
        place = value;
    Warp::sync();
}

template <class Gene>
EVO_DEVICE void insertGene(Span<Gene>& genes, Gene gene)
{
    const int place = placeOf(genes, gene.innovation());
    for (int last = int(genes.size++) - 1; last >= place; last -= Warp::size()) {
        const int index = greater(last - Warp::rank(), place);
        const Gene moved = genes[index];
        Warp::sync();
        if (index == last - Warp::rank())
            genes[index + 1] = moved;
    }
    setTogether(genes[place], gene);
}

template <class Gene>
EVO_DEVICE void eraseGenes(Span<Gene>& genes, auto isDoomed)
{
    int kept = 0;
    for (int first = 0; first < genes.size; first += Warp::size()) {
        const int index = first + Warp::rank();
        const Gene gene = genes[lesser<i64>(index, genes.size - 1)];
        const bool stays = index < genes.size && !isDoomed(gene);
        const Scan scan = Warp::count(stays);
        Warp::sync();
        if (stays)
            genes[kept + scan.before] = gene;
        kept += scan.total;
    }
    Warp::sync();
    genes.size = kept;
}

}
