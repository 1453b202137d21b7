#pragma once

#include "app/runs/run_tables.h"

namespace evoscope {

/// A run's past, in memory.
struct RunRecord {
    Setup setup;
    Manifest manifest;
    std::vector<Statistics> history;
    Snapshots snapshots;
};

/// One consistent reading of a run file, which another program may be writing. Errors name the file.
class RunReader {
public:
    explicit RunReader(const Path& path, Trust trust = Trust::Withheld);

    const Path& path() const { return m_path; }

    /// Its input has a name and a format, but no content.
    const Manifest& manifest() const { return m_stored.manifest; }
    const std::vector<i64>& checkpoints() const { return m_stored.checkpoints; }

    /// With its content, but without the problem that it describes.
    Input input();

    /// Tells inputs apart without reading them.
    i64 inputChecksum() { return m_tables.checksumOfArchive("input"); }

    const Setup& setup();
    std::vector<Statistics> history(i64 after = 0);
    Snapshots snapshots(const Problem& problem, i64 after = -1);

    /// The last snapshot. Throws an InputError if there is none.
    std::shared_ptr<const Snapshot> champion();

    /// The newest one at or before `generation`; empty if there is none.
    Archive checkpoint(i64 generation);

    RunRecord record();

    /// The same, but it reads the checkpoints too, so that damage anywhere is found.
    RunRecord verify();

private:
    Path m_path;
    RunTables m_tables;
    StoredManifest m_stored;
    Trust m_trust;
    std::optional<Setup> m_setup;
};

/// Runs `work`, and puts the file's name before any InputError.
auto naming(const Path& path, auto work)
{
    try {
        return work();
    } catch (const InputError& error) {
        const std::string cause = error.what();
        throw InputError(path, 0, cause + (cause.ends_with('.') ? "" : "."));
    }
}

}
