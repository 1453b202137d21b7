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

struct NetworkSnapshot {
    Network network; ///< The champion.
    std::vector<SpeciesSummary> species;
    PackedGenomes speciesChampions;
    int atSizeLimit = 0; ///< Whether a genome cannot grow any further.

    static void fields(auto visit, auto&... self)
    {
        visit("network", self.network...);
        visit("species", self.species...);
        visit("species_champions", self.speciesChampions...);
        visit("at_size_limit", self.atSizeLimit...);
    }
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

const Family& networkFamily();
Problem problemOf(std::string name, Task task);

}
