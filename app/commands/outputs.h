#pragma once

#include "app/runs/run_reader.h"
#include "ui/figure.h"

namespace evoscope {

/// What to make of one or more stored runs. The output's extension picks the format.
struct Output {
    Path path;
    std::string view; ///< Empty for the one that suits best.
    std::optional<i64> generation;
    int width = 0; ///< 0 for the usual size.
    int height = 0;
    double scale = 0;
    bool isDark = false;
    bool wantsChampion = false;
    Trust trust = Trust::Withheld;  ///< A replay runs the task's code.
    std::optional<Against> against; ///< The axis of a fitness plot; empty for the usual one.

    /// Throws an InputError if it would be too large.
    Figure figure(const QString& name, QSize usual) const;

    /// Throws an InputError if this could not be written for such a run: better before it than after.
    void check(const Setup& setup) const;

    /// Returns the generation that was written.
    i64 write(const std::vector<Path>& runs) const;

    /// The same for a run in memory, without reading any run file. `file` is where it is kept, and may be empty.
    i64 write(RunRecord record, const Path& file) const;
};

}
