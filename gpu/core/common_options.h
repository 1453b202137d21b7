#pragma once

#include "gpu/core/parameters.h"

namespace evoscope {

/// What every algorithm has.
struct CommonOptions {
    int population = 0;
    i64 seed = 1;

    void declare(Declarations& declare)
    {
        declare.group("Run", Change::NeedsRestart);
        declare.integer("population", population, 2, 10'000'000, "How many candidates evolve together.");
        declare.integer("seed", seed, 0, (i64(1) << 53) - 1, "The same seed and settings give the same run.");
    }
};

}
