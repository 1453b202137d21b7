#pragma once

// A run that evolves on another computer has a copy here, and a link that says where the original is. A link holds a
// command to start, so it is kept in the user's data folder and never in the run file, which may be a stranger's.

#include "app/runs/manifest.h"

#include <optional>

namespace evoscope {

/// Where runs evolve. An empty command is this computer.
struct Computer {
    std::string name;
    std::vector<std::string> command; ///< It starts `evoscope serve` there, once those two words are added.

    /// From --on HOST or --via COMMAND. Throws an InputError unless at most one is given, and makes sense.
    static Computer of(const std::string& host, const std::string& via);

    bool isRemote() const { return !command.empty(); }
    bool operator==(const Computer&) const = default;
};

struct RunLink {
    Computer computer;
    std::string id;          ///< The run's name there.
    bool isComplete = false; ///< The run rests there, and the copy lacks nothing.
};

void saveLink(const Path& copy, const RunSpec& spec, const RunLink& link);
void forgetLink(const Path& copy);

/// Empty if there is none, or if another run has taken the file's place.
std::optional<RunLink> findLink(const Path& copy);

}
