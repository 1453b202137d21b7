#pragma once

// Who descends from whom. Kernels write each birth into a ring of recent generations. When that is full, the births of
// its older half that still have descendants move to a Pedigree on the host. Lines soon merge, so those are few.

#include "gpu/core/archive.h"
#include "gpu/core/pedigree.h"

#include <memory>

namespace evoscope {

struct Crowned {
    static constexpr const char* layout = "i8,f8";

    MemberId id = nobody;
    double score = NAN;
};

/// What an algorithm's kernels write to. It is empty, and ignores them, if no ancestry is kept.
struct BirthRecords {
    Span<Birth> ring;
    Span<MemberId> ids; ///< Of the members of an even generation, and then of an odd one.
    Crowned* champion = nullptr;

    EVO_SHARED int population() const { return int(ids.size / 2); }
    EVO_SHARED MemberId& idOf(i64 generation, int index) const { return ids[generation % 2 * population() + index]; }

    EVO_SHARED i64 cellOf(MemberId id) const
    {
        return generationOf(id) % (ring.size / population()) * population() + (id - idOfBirth(generationOf(id), 0));
    }

    /// `parent` is an index in the generation before, or negative for a member of a new population.
    EVO_SHARED void bear(i64 generation, int index, int parent = -1, double parentScore = NAN,
                         Changes changes = {}) const
    {
        if (ids.size == 0)
            return;
        const MemberId id = idOf(generation, index) = idOfBirth(generation, index);
        ring[cellOf(id)] = {id, parent < 0 ? nobody : idOf(generation - 1, parent), parentScore, changes};
    }

    /// For a member that passes into the next generation unchanged.
    EVO_SHARED void carryOver(i64 generation, int index, int formerIndex) const
    {
        if (ids.size > 0)
            idOf(generation, index) = idOf(generation - 1, formerIndex);
    }

    EVO_SHARED void crown(i64 generation, int index, double score) const
    {
        if (ids.size > 0)
            *champion = {idOf(generation, index), score};
    }
};

/// The part that an Evolution calls. `generation` is always the last one that has finished.
class Lineage {
public:
    static constexpr int largestPopulation = 250'000;

    virtual ~Lineage() = default;
    virtual BirthRecords records() const = 0;

    /// Returns how many more generations the ring can take, which is at least one.
    virtual i64 makeRoom(i64 generation) = 0;

    virtual std::vector<Ancestor> championsLine() = 0;
    virtual void save(Archive& archive, i64 generation) = 0;

    /// If the checkpoint has no ancestry, lines begin at its generation.
    virtual void load(const Archive& archive, i64 generation) = 0;
};

/// The most that makeLineage() allocates.
inline double lineageBytes(int population)
{
    return population > Lineage::largestPopulation ? 0 : lesser(8192.0 * population, 3e8);
}

inline namespace EVO_BACKEND {

/// Null for a population that is too large.
std::unique_ptr<Lineage> makeLineage(Stream& stream, int population);

}
}
