#pragma once

#include "app/runs/run_writer.h"

#include <condition_variable>
#include <mutex>
#include <thread>

namespace evoscope {

/// Writes a run's file on a thread of its own, so that evolution never waits for the disk. What cannot be written is
/// kept, and tried again.
class Recorder {
public:
    Recorder(RunWriter writer, Path path);

    const Path& path() const { return m_path; }

    void add(Entry entry);

    /// Writes all that was added, now. Throws if that fails.
    void flush();

    /// Moves on to a copy of the file. If that fails, it throws and stays with the old one.
    void saveAs(const Path& path);

    /// All that was added, but for checkpoints, whether or not it could be written.
    Entry contents(const Problem& problem);

    /// What a file of all that was added would hold.
    std::string bytes();

    /// Why the latest write failed; empty if it did not.
    std::string failure() const;

    /// What the latest checkpoint took to write; infinite while one is waiting.
    double checkpointSeconds() const;

private:
    void writeRegularly(const std::stop_token& stop);

    std::mutex m_writing; ///< Guards the writer, and is taken before m_mutex.
    std::unique_ptr<RunWriter> m_writer;
    Path m_path;

    mutable std::mutex m_mutex;
    std::condition_variable_any m_added;
    std::optional<Entry> m_pending;
    std::string m_failure;
    double m_checkpointSeconds = 0;

    std::jthread m_thread;
};

}
