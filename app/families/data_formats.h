#pragma once

#include "app/families/setup.h"

#include <span>

namespace evoscope {

/// A run up to one of its generations.
struct ExportSource {
    const Setup& setup;
    std::span<const Statistics> history;
    const Snapshot& snapshot;
    Path file; ///< Where the run is kept.
};

struct DataFormat {
    std::string extension;
    std::string title;
    std::string (*write)(const ExportSource&);
    bool isChampion = true;                  ///< As opposed to the run's course.
    bool (*suits)(const Problem&) = nullptr; ///< Null if it suits all of its family's problems.
    std::string needs;                       ///< What the others lack.
    std::string view; ///< Set if it holds that view of a generation. An extension alone never chooses it.
};

/// Those that suit the problem.
std::vector<DataFormat> dataFormats(const Problem& problem);

/// By the file's extension; `wantsChampion` settles what a .csv is. Throws an InputError that lists what would do.
DataFormat chooseDataFormat(const Path& path, const Problem& problem, bool wantsChampion);

bool isPicturePath(const Path& path);
bool isAnimationPath(const Path& path);

}
