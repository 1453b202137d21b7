#pragma once

#include "app/formats/files.h"
#include "gpu/problem.h"

namespace evoscope {

/// A problem as the user gave it, complete: a run file stores this, and never needs the original again.
struct Input {
    std::string name;    ///< A built-in name, or the file's path.
    std::string format;  ///< Which reader makes a problem of it.
    std::string content; ///< The file's bytes.

    bool operator==(const Input&) const = default;

    bool isFile() const;
    std::string title() const;
};

struct BuiltInProblem {
    std::string name;
    std::string summary;
};

std::vector<BuiltInProblem> builtInProblems();

/// From a built-in name or a file's path.
Input readInput(const std::string& argument);

/// A problem, and the parameters that shaped it.
struct LoadedProblem {
    Problem problem;
    Parameters parameters;
    std::vector<std::string> warnings;
};

LoadedProblem loadProblem(const Input& input, const Settings& settings);

}
