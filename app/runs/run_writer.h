#pragma once

#include "app/io/file_lock.h"
#include "app/runs/run_tables.h"

namespace evoscope {

/// What has happened in a run since it was last written.
struct Entry {
    std::optional<Manifest> manifest;
    std::vector<Statistics> rows;
    Snapshots snapshots;
    std::shared_ptr<const Archive> checkpoint;

    /// Adds what came later.
    void append(Entry later);
};

/// The one writer of a run file. The file is whole and can be resumed at every moment.
class RunWriter {
public:
    /// Replaces what is at `path`. With an empty path, the run is kept privately until saveAs().
    static RunWriter create(const Path& path, const Manifest& manifest);

    /// Goes on from `manifest`, and drops whatever lies beyond its generations.
    static RunWriter reopen(const Path& path, const Manifest& manifest);

    /// Copies a run file that this program is not writing.
    static void copy(const Path& from, const Path& to);

    /// Keeps writers away from a file, and the tidying of old runs too, for as long as the result lives.
    static std::shared_ptr<void> hold(const Path& path);

    /// Whether a living program is writing it.
    static bool isInUse(const Path& path);

    /// Writes all of it, or throws and leaves the file as it was.
    void write(const Entry& entry);

    /// All that has been written, but for checkpoints.
    Entry contents(const Problem& problem);

    /// What a file of the run would hold.
    std::string bytes() { return m_tables->database().bytes(); }

    /// Copies the run, and returns the copy's writer.
    RunWriter saveAs(const Path& path);

private:
    RunWriter(const Path& path, std::unique_ptr<FileLock> lock, Manifest manifest);

    std::unique_ptr<FileLock> m_lock;
    std::unique_ptr<RunTables> m_tables;
    Manifest m_manifest;
};

}
