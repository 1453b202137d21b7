#pragma once

// NVRTC reads this header too.

#include "gpu/core/gate.h"
#include "gpu/core/measures.h"

namespace evoscope {

/// How far an episode has come. Episodes that are played together share the first one's mark.
struct alignas(8) EpisodeMark {
    u32 attempt;
    u32 steps : 31;
    u32 isFinished : 1;
};

/// The episodes that networks are to play. Every network gets the same starts.
struct Episodes {
    u64 key;   ///< The random bits that the starts follow from.
    int count; ///< For each network.
    bool isTest;
    const int* only;     ///< If set, the one network that plays.
    Span<float> returns; ///< A row of `count` for each network that plays.
    int first = 0;       ///< The number of the first. The returns of any earlier ones lie just before `returns`.

    TimeSlice slice;
    Span<EpisodeMark> marks; ///< One for each return.
    char* parking = nullptr; ///< Where episodes wait for the next slice. If null, those that are cut begin again.
    i64 parkingBytes = 0;    ///< For each episode.

    Span<VarietyMeasures> measures; ///< One for each return, or none if they are not wanted.

    EVO_SHARED bool isBegun(i64 index) const { return marks[index].attempt == slice.attempt; }

    /// Whether the episode is to be played now. Of a team, only one lane asks.
    EVO_SHARED bool admits(i64 index) const { return !(isBegun(index) && marks[index].isFinished) && slice.hasTime(); }

    EVO_SHARED void mark(i64 index, int steps, bool isFinished) const
    {
        marks[index] = {slice.attempt, u32(steps), isFinished};
    }

    /// Some of one network's.
    Episodes part(int from, int many) const
    {
        Episodes some = *this;
        some.first = from;
        some.count = many;
        some.returns = returns.slice(from, many);
        some.marks = marks.slice(from, many);
        some.parking = parking ? parking + from * parkingBytes : nullptr;
        return some;
    }
};

/// How a network did on starts that it was never trained on.
struct Verdict {
    static constexpr const char* layout = "f4,i4";

    float score;
    int solved;
};

}
