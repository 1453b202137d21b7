#pragma once

#include "gpu/core/parameters.h"

#include <set>

// A generation costs more with a larger population or more episodes, and an evaluation with more episodes. A budget
// in either then favours the dearer settings.
namespace evoscope {

/// `budget` is the rule that ends runs, and `varied` holds the settings that differ among them. Empty if it is fair.
std::string warningOfBudget(const std::string& budget, const std::set<std::string>& varied);

/// The same for runs that have yet to start. A fair budget among the rules is taken to be the one that ends them.
std::string warningOfRules(const Settings& stop, const std::set<std::string>& varied);

/// The keys whose values are not the same in all that have them.
std::set<std::string> keysThatDiffer(const std::vector<Settings>& all);

}
