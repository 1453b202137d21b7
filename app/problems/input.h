#pragma once

#include "app/formats/files.h"
#include "gpu/problem.h"

namespace evoscope {

/// Whether code that a file holds or names may be run.
enum class Trust : bool { Withheld, Given };

/// A problem as the user gave it, complete: a run file stores this, and never needs the original again.
struct Input {
    /// Raised when a reader begins to make another problem of some file that it accepted before. A stored input keeps
    /// its edition, so that its run always sees the problem that it was made for.
    static constexpr int latestEdition = 1;
    std::string name;       ///< A built-in name, or the file's path.
    std::string format;     ///< Which reader makes a problem of it.
    std::string content;    ///< The file's bytes, or the folder in which a program starts.
    std::string outline;    ///< For code: its facts, once it has been run.
    bool isTrusted = false; ///< Whether the user has agreed to run its code. Never stored.
    int edition = latestEdition;

    bool operator==(const Input& other) const
    {
        return name == other.name && format == other.format && content == other.content;
    }

    bool holdsCode() const { return format == "source" || format == "program"; }
    bool isLegacy() const { return edition == 0; }
    bool isFile() const;
    /// A file's stem, a built-in name, or a program's whole command.
    std::string title() const;
    /// The same, but for a program only its script's stem. It is for names of files and functions.
    std::string stem() const;
};

struct BuiltInProblem {
    std::string name;
    std::string summary;
};

std::vector<BuiltInProblem> builtInProblems();

/// From a built-in name, a file's path or program:COMMAND. It runs nothing.
Input readInput(const std::string& argument);

/// A problem, and the parameters that shaped it.
struct LoadedProblem {
    Problem problem;
    Parameters parameters;
    std::vector<std::string> warnings;
    std::string outline;
};

LoadedProblem loadProblem(const Input& input, const Settings& settings);

}
