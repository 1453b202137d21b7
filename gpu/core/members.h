#pragma once

// What a snapshot says of single members of the population, whatever their family.

#include "gpu/core/portable.h"

namespace evoscope {

/// The most members that a snapshot samples, unless it is asked for fewer.
inline constexpr int fullSample = 200;

/// One of the sample. Its genome is among the family's details, at the same place.
struct Member {
    static constexpr const char* layout = "f8,i4,i4,f4,f4";

    double score = NAN;
    int rank = -1;  ///< 0 is the best of its generation. Negative if that was not recorded.
    int group = -1; ///< Its species; negative if there are none.
    float x = 0;    ///< Its place on the population map.
    float y = 0;
};

/// The first tenth of a sample is the elite, and the rest is an even spread of ranks down to the last.
EVO_SHARED inline int sampledRank(int place, int count, int population)
{
    const int elite = count / 10;
    return place <= elite ? place : elite + int(i64(place - elite) * (population - 1 - elite) / (count - 1 - elite));
}

/// How many changes of each kind set a member apart from its parent. Its algorithm names the kinds.
struct Changes {
    static constexpr int kinds = 6;

    int counts[kinds] = {};
};

/// One step in the champion's line. In a long line, it stands for all the births since the step before.
struct Ancestor {
    static constexpr const char* layout = "i8,f8,i4,i4,i4,i4,i4,i4";

    i64 generation = 0;
    double score = NAN;
    Changes changes;
};

}
