#pragma once

#include "gpu/core/parameters.h"
#include "gpu/routes/travel.h"

#include <optional>

namespace evoscope {

/// Finds the stops that settings name.
struct StopNames {
    const std::vector<std::string>& names; ///< Empty if stops have only numbers.
    int count;
    std::vector<std::string>& notes;
    TableColumns columns; ///< For the numbers, where rows were left out.

    /// By name, by number, or by a part of one name, which gets a note. "#3" is always the table's third row, even
    /// where stops have numbers for names. Empty for an empty text.
    std::optional<int> find(const std::string& key, const std::string& text) const;

    /// Those whose names hold `part`, in any case of letters.
    std::vector<int> holding(const std::string& part) const;

    /// Lets the window complete what is typed for `start` and `end`.
    void suggestFor(Declarations& declare) const;
};

}
