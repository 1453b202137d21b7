#pragma once

#include "app/runs/run_tables.h"

namespace evoscope {

/// One consistent reading of a run file, which another program may be writing. Errors name the file.
class RunFile {
public:
    explicit RunFile(const Path& path, Trust trust = Trust::Withheld, std::any lent = {});

    const Path& path() const { return m_path; }

    /// Its input has a name and a format, but no content.
    const Manifest& manifest() const { return m_stored.manifest; }

    // The generations that have one.
    const std::vector<i64>& checkpoints() const { return m_stored.checkpoints; }
    const std::vector<i64>& snapshotGenerations() const { return m_stored.snapshots; }

    /// With its content.
    Input input();

    /// Tells inputs apart without reading them.
    i64 inputChecksum() { return m_tables.checksumOfArchive("input"); }

    std::vector<Statistics> history(i64 after = 0);
    Snapshots snapshots(const Problem& problem, i64 after = -1, i64 last = std::numeric_limits<i64>::max());

    /// The newest one at or before `generation`; empty if there is none.
    Archive checkpoint(i64 generation);

private:
    Path m_path;
    RunTables m_tables;
    StoredManifest m_stored;
    Trust m_trust;
    std::any m_lent;
};

/// Of a run or of a study, and untrusted.
Input storedInput(const Path& path);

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
