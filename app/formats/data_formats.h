#pragma once

#include "app/runs/run_spec.h"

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
    bool isChampion; ///< As opposed to the run's course.
    bool (*suits)(const Problem&);
    std::string (*write)(const ExportSource&);
};

const std::vector<DataFormat>& dataFormats();

/// By the file's extension; `wantsChampion` settles what a .csv is. Throws an InputError that lists what would do.
const DataFormat& chooseDataFormat(const Path& path, const Problem& problem, bool wantsChampion);

}
