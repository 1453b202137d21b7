#pragma once

#include "gpu/core/problem.h"
#include "gpu/core/progress.h"
#include "gpu/core/snapshot.h"
#include "gpu/networks/evaluator.h"

namespace evoscope {

struct SpeciesSummary {
    static constexpr const char* layout = "i4,i4,f4,f4";

    int id; ///< In order of birth.
    int size;
    float top;
    float mean;
};

struct SpeciesLife {
    static constexpr const char* layout = "i8,i8,i8";

    i64 bornAt = 0; ///< 0 if that was not recorded.
    i64 improvedAt = 0;
    i64 parent = -1; ///< The species of its founder's parent; negative in a new population.
};

/// Members of a population of dense networks: a row of weights each, or else their numbers among mirrored samples.
struct DenseSample {
    std::vector<float> weights;
    float sigma = 0;
    u64 noiseKey = 0;
    std::vector<int> numbers;
    std::vector<float> inputMeans;
    std::vector<float> inputScales;

    static void fields(auto visit, auto&... self)
    {
        visit("weights", self.weights...);
        visit("sigma", self.sigma...);
        visit("noise_key", self.noiseKey...);
        visit("numbers", self.numbers...);
        visit("input_means", self.inputMeans...);
        visit("input_scales", self.inputScales...);
    }
};

struct NetworkSnapshot {
    Network network; ///< The champion.
    std::vector<SpeciesSummary> species;
    PackedGenomes speciesChampions;
    int atSizeLimit = 0;                   ///< Whether a genome cannot grow any further.
    std::vector<SpeciesLife> speciesLives; ///< One for each species, or none.
    PackedGenomes graphs;                  ///< The members' genomes are in one of these two.
    DenseSample dense;

    static void fields(auto visit, auto&... self)
    {
        visit("network", self.network...);
        visit("species", self.species...);
        visit("species_champions", self.speciesChampions...);
        visit("at_size_limit", self.atSizeLimit...);
        visit("species_lives", self.speciesLives...);
        visit("graphs", self.graphs...);
        visit("dense", self.dense...);
    }

    int memberCount() const { return network.isDense() ? int(dense.numbers.size()) : int(graphs.size()); }
    Network member(int index) const;

    /// Of a dense member.
    float weight(int member, int index) const;
};

// The family's own columns of the history.
inline constexpr Column neuronsColumn = &Statistics::own1; ///< The population's mean, inputs and outputs included.
inline constexpr Column connectionsColumn = &Statistics::own2;
inline constexpr Column trainingColumn = &Statistics::own3; ///< The champion's accuracy, or its R², on a table's rows.
inline constexpr Column validationColumn = &Statistics::own4;

inline std::vector<NamedColumn> denseColumns()
{
    return {{"training", trainingColumn}, {"validation", validationColumn}};
}

inline std::vector<NamedColumn> graphColumns()
{
    std::vector<NamedColumn> columns = denseColumns();
    columns.insert(columns.end(), {{"neurons", neuronsColumn}, {"connections", connectionsColumn}});
    return columns;
}

/// Throws an InputError unless its networks have the task's inputs and outputs, and are safe to run.
void requireSound(const NetworkSnapshot& details, const Task& task);

/// A task without objectives of its own trades its fitness against a network's enabled connections.
Criteria criteriaOf(const Task& task);

const Family& networkFamily();
Problem problemOf(std::string name, Task task);

/// For Algorithm::fitToDevice. A GPU plays thousands of a body's episodes in the time of one.
Settings fitPopulationOfBodies(const Problem& problem, Settings settings, const DeviceInfo& device);

}
