#pragma once

#include "gpu/core/errors.h"
#include "gpu/core/parameters.h"

namespace evoscope {

/// What every algorithm has.
struct CommonOptions {
    int population = 0;
    i64 seed = 1;
    bool mayFitDevice = false; ///< A population of 0 is then left to Algorithm::fitToDevice.

    void declare(Declarations& declare)
    {
        declare.group("Run", Change::NeedsRestart);
        declare.integer("population", population, mayFitDevice ? 0 : 2, 10'000'000,
                        std::string("How many candidates evolve together.") +
                            (mayFitDevice ? " 0 suits the device." : ""));
        if (population == 1)
            throw SettingError("population", "population must be at least 2, or 0 to suit the device.");
        declare.integer("seed", seed, 0, (i64(1) << 53) - 1, "The same seed and settings give the same run.");
    }
};

}
