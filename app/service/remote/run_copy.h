#pragma once

#include "app/runs/recorder.h"
#include "app/runs/run_link.h"
#include "app/service/remote/protocol.h"

#include <set>

namespace evoscope::remote {

/// The file on this computer of a run that evolves on another, and its link. It is an ordinary run file at every
/// moment.
class RunCopy {
public:
    /// The file is made by the first entry. An empty path is a new one in the user's data folder.
    RunCopy(RunLink link, Path path) : m_link(std::move(link)), m_path(std::move(path)) {}

    /// Goes on in a file that exists.
    void reopen(const Manifest& manifest);

    const RunLink& link() const { return m_link; }
    bool exists() const { return m_recorder != nullptr; }
    Path path() const { return exists() ? m_path : Path(); }
    bool wasRunning() const { return exists() && !m_link.isComplete && m_manifest.stopped.empty(); }
    std::string failure() const { return exists() ? m_recorder->failure() : ""; }

    void add(const Entry& entry);
    void setComplete(bool isComplete);
    void saveAs(const Path& path);
    std::string bytes() { return m_recorder->bytes(); }

    /// What cannot be written is kept for later, and failure() says why.
    void flush();

    /// Fills in what the server need not send again.
    void describe(Join& join) const;

private:
    void adopt(RunWriter writer);

    RunLink m_link;
    Path m_path;
    Manifest m_manifest;
    std::unique_ptr<Recorder> m_recorder;
    std::shared_ptr<void> m_openMark;
    std::set<i64> m_snapshots;
    i64 m_checkpoint = -1;
};

}
