#pragma once

#include "app/families/setup.h"
#include "app/runs/run_file.h"

namespace evoscope {

/// A run's past, in memory.
struct RunRecord {
    Setup setup;
    Manifest manifest;
    std::vector<Statistics> history;
    Snapshots snapshots;
};

/// A run file, together with the problem that its input describes.
class RunReader : public RunFile {
public:
    using RunFile::RunFile;

    const Setup& setup();

    /// The last snapshot. Throws an InputError if there is none.
    std::shared_ptr<const Snapshot> champion();

    RunRecord record();

    /// The same, but it reads the checkpoints too, so that damage anywhere is found.
    RunRecord verify();

private:
    std::optional<Setup> m_setup;
};

/// The details of a stored run's champion; blank if the run is of another family than that of `Data`.
template <class Data, class Details>
Details storedChampion(const Path& path)
{
    RunReader reader(path);
    return reader.setup().problem.is<Data>() ? reader.champion()->as<Details>() : Details();
}

}
