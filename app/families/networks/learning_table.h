#pragma once

#include "app/families/networks/amounts.h"
#include "gpu/tables/dataset.h"

namespace evoscope {

/// A table with a `label`, as a task. Declares the keys that say how to read it; `notes` tells what was done with it.
Task readLearningTable(const std::string& title, const std::string& name, std::string_view bytes, bool isLegacy,
                       Declarations& declare, std::vector<std::string>& notes);

/// Those in which readLearningTable() reads the same table with the same settings.
Units unitsOfLearningTable(const std::string& name, std::string_view bytes, bool isLegacy, const Settings& settings);

}
