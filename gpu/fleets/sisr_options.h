#pragma once

#include "gpu/core/parameters.h"
#include "gpu/fleets/ruin_and_recreate.h"

#include <algorithm>

namespace evoscope::inline EVO_BACKEND {

struct SisrOptions {
    int population = 0;
    i64 seed = 1;
    int moves = 0;
    int batch = 0;
    int firstCycle = 0;
    float startTemperature = 0;
    float endTemperature = 0.03f;
    float crossover = 1;
    int patience = 2;
    MoveOptions move;

    /// Plans mate often, while they still differ only here and there. A large one takes longer to copy and to cross.
    explicit SisrOptions(const FleetProblem& problem)
        : moves(32 * std::max(std::clamp(problem.stopCount() / 8, 8, 32), problem.stopCount() / 128)),
          firstCycle(std::max(16, (problem.isTimed() ? 64 : 32) * problem.stopCount() / moves)),
          startTemperature(problem.isTimed() ? 3 : 1.5f)
    {
    }

    /// A population of a size that only a GPU would be given tries as many moves at once as a block has warps.
    int movesAtOnce() const { return batch > 0 ? batch : population > 16 ? 32 : 1; }

    void declare(Declarations& declare)
    {
        declare.group("Run", Change::NeedsRestart);
        declare.integer("population", population, 0, 4096,
                        "How many plans evolve together. 0 is 4 on a CPU, and one for each multiprocessor of a GPU.");
        declare.integer("seed", seed, 0, (i64(1) << 53) - 1, "The same seed and settings give the same run.");
        declare.integer("moves", moves, 1, 20'000, "How many moves each plan tries in a generation.");
        declare.integer("batch", batch, 0, 32,
                        "How many moves are tried at once on one plan. 0 is 1 for up to 16 plans, and 32 for more.");
        declare.integer("first_cycle", firstCycle, 1, 1'000'000,
                        "The generations of the first cooling. Each later one takes twice as many.");
        declare.group("Search", Change::Live);
        declare.real("start_temperature", startTemperature, 0, 100,
                     "The loss that a move may typically bring when a cooling begins, in typical legs.");
        declare.real("end_temperature", endTemperature, 0, 100, "The same when it ends.");
        declare.integer("removed", move.removed, 2, 14, "How many stops a move takes out, on average.");
        declare.integer("longest_string", move.longestString, 1, 30, "The most that it takes from one route.");
        declare.integer("places", move.places, 17, 80, "Beside how many other stops each is tried.");
        declare.real("crossover", crossover, 0, 1,
                     "The share of the plans that mate in a generation of the first cooling. Longer ones mate less.");
        declare.integer("patience", patience, 1, 100,
                        "The run has converged when this many coolings in a row have each gained less than 0.1%.");
    }
};

}
