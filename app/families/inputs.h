#pragma once

#include "app/families/family_io.h"

namespace evoscope {

std::vector<BuiltInProblem> builtInProblems();

/// From a built-in name, a file's path or program:COMMAND. It runs nothing.
Input readInput(const std::string& argument);

/// A problem, and the parameters that shaped it.
struct LoadedProblem {
    Problem problem;
    Parameters parameters;
    std::vector<std::string> warnings;
    std::string outline;
    std::map<std::string, std::string> attachments;
};

LoadedProblem loadProblem(const Input& input, const Settings& settings, Fetching fetching = Fetching::Forbidden);

/// Settings may decide that: a table is a tour, a fleet's orders or something to learn.
const Family* familyThatReads(const Input& input, const Settings& settings);

}
