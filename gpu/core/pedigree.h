#pragma once

#include "gpu/core/members.h"

#include <span>
#include <vector>

namespace evoscope {

/// Names a member by its birth. Later births have larger ids.
using MemberId = i64;
inline constexpr MemberId nobody = -1;

EVO_SHARED inline MemberId idOfBirth(i64 generation, int index)
{
    return generation << 24 | index;
}

EVO_SHARED inline i64 generationOf(MemberId id)
{
    return id >> 24;
}

struct Birth {
    static constexpr const char* layout = "i8,i8,f8,i4,i4,i4,i4,i4,i4";

    MemberId id = nobody;
    MemberId parent = nobody; ///< Of two, the one that it takes after.
    double parentScore = NAN; ///< A child's own score is not known yet when it is born.
    Changes changes;
};

/// The births that have descendants, in the order of their ids. It stays bounded by joining steps of long lines.
class Pedigree {
public:
    Pedigree() = default;

    /// Throws an InputError unless the births are in order, and none is later than `generation`.
    Pedigree(std::vector<Birth> births, i64 generation);

    const std::vector<Birth>& births() const { return m_births; }
    void append(std::span<const Birth> later);

    /// Whether it has grown enough for pruning to be worth the time.
    bool isOvergrown(std::size_t population) const
    {
        return m_births.size() > 2 * m_sizeWhenPruned + 16 * population + mostBirthsInLines;
    }

    /// Keeps only these members and their ancestors. Ids that it does not hold are ignored.
    void prune(std::span<const MemberId> living);

    /// From the founder to `last`, in at most some hundreds of steps. `recent` is the end of that line, as far as the
    /// pedigree does not hold it yet, from `last` backwards.
    std::vector<Ancestor> line(MemberId last, double score, std::vector<Birth> recent) const;

private:
    static constexpr std::size_t mostBirthsInLines = 1 << 16;

    /// The place of that birth; negative if there is none.
    i64 find(MemberId id) const;
    void joinSteps(std::span<const MemberId> living);

    std::vector<Birth> m_births;
    std::size_t m_sizeWhenPruned = 0;
};

}
