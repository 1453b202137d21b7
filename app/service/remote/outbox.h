#pragma once

#include "app/service/remote/protocol.h"
#include "gpu/core/stopwatch.h"

#include <deque>
#include <set>

namespace evoscope::remote {

/// What a server has yet to tell its viewer. It takes events at the run's pace and gives updates at the link's. All
/// statistics get through. Of the snapshots, the newest goes first, and older ones fill the gaps when there is time.
class Outbox {
public:
    void absorb(RunEvent event);

    /// A viewer has come, with what it says that it has.
    void greet(const Join& join);
    void dismiss() { m_hasViewer = false; }

    /// The next status waits for the newest checkpoint of the run's file.
    void wantCheckpoint() { m_wantsCheckpoint = true; }

    /// A status that overtakes the rest, if the state has changed.
    std::optional<Update> urgent();

    /// `serial` is that of the last order, if all have been carried out. Until then the status is held back.
    std::optional<Update> next(std::optional<i64> serial);

    /// Counts towards the limit on the rate of snapshots.
    void noteSent(std::size_t bytes) { m_credit -= double(bytes); }

    const RunStatus& status() const { return m_status; }

    /// Whether next() may have something later, even if no event comes.
    bool isBehind() const { return m_isStatusNew || unsentSnapshot() != nullptr; }

private:
    void takeRows(Update& update);
    const Snapshot* unsentSnapshot() const;
    void takeSnapshot(Update& update);
    void takeCheckpoint(Update& update);
    bool mayReportStatus() const;

    std::string m_outline;
    std::optional<Manifest> m_manifest;
    std::deque<Statistics> m_rows; ///< The latest. Earlier ones are in the file.
    Snapshots m_snapshots;
    std::vector<UserMessage> m_messages;
    std::deque<Answer> m_answers;
    std::optional<double> m_lowerBound;
    RunStatus m_status;
    Stopwatch m_sinceState;

    bool m_hasViewer = false;
    i64 m_sentGenerations = 0;
    std::set<i64> m_sentSnapshots;
    i64 m_sentCheckpoint = -1;
    i64 m_statusNumber = 0;
    bool m_isOutlineNew = false;
    bool m_isManifestNew = false;
    bool m_isBoundNew = false;
    bool m_isStatusNew = false;
    bool m_isStateNew = false;
    bool m_wantsCheckpoint = false;
    double m_credit = 0; ///< In bytes.
    Stopwatch m_sinceCredit;
};

}
