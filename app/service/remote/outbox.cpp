#include "app/service/remote/outbox.h"

#include "app/runs/run_file.h"

namespace evoscope::remote {
namespace {

constexpr std::size_t rowsHeld = 50'000; // Far more than the file is ever behind.
constexpr i64 rowsOfUpdate = 2048;
constexpr double bytesPerSecond = 650e3;
constexpr double secondsToFillGaps = 1;

bool isReleased(const RunStatus& status)
{
    return status.state != RunState::Loading && status.state != RunState::Running && status.deviceBytes == 0;
}

}

void Outbox::absorb(RunEvent event)
{
    if (event.setup) {
        m_outline = event.setup->spec.input->outline;
        m_isOutlineNew = true;
    }
    if (const Entry& entry = event.entry; entry.manifest) {
        const i64 kept = entry.rows.empty() ? entry.manifest->generations : i64(entry.rows.front().generation) - 1;
        while (!m_rows.empty() && m_rows.back().generation > double(kept))
            m_rows.pop_back();
        m_snapshots.erase(m_snapshots.upper_bound(kept), m_snapshots.end());
        m_sentGenerations = std::min(m_sentGenerations, m_manifest ? kept : entry.manifest->generations);
        m_sentSnapshots.erase(m_sentSnapshots.upper_bound(m_sentGenerations), m_sentSnapshots.end());
        for (const auto& [generation, snapshot] : entry.snapshots) {
            if (m_manifest && generation == 0) // Only this one changes, while the first population is being made.
                m_sentSnapshots.erase(generation);
            m_snapshots[generation] = snapshot;
        }
        if (!entry.snapshots.empty())
            thin(m_snapshots);
        m_rows.insert(m_rows.end(), entry.rows.begin(), entry.rows.end());
        while (m_rows.size() > rowsHeld && (!m_hasViewer || m_rows.front().generation <= double(m_sentGenerations)))
            m_rows.pop_front();
        m_manifest = entry.manifest;
        m_isManifestNew = true;
    }
    if (const std::optional<RunStatus>& status = event.status) {
        if (status->state != m_status.state)
            m_sinceState.restart();
        m_isStateNew |= status->state != m_status.state || status->activity != m_status.activity;
        m_wantsCheckpoint |= isReleased(*status);
        m_isStatusNew = true;
        m_status = *status;
    }
    if (event.lowerBound)
        m_lowerBound = event.lowerBound;
    m_isBoundNew |= event.lowerBound.has_value();
    std::ranges::move(event.messages, std::back_inserter(m_messages));
    std::ranges::move(event.answers, std::back_inserter(m_answers));
}

void Outbox::greet(const Join& join)
{
    m_hasViewer = true;
    m_sentGenerations = m_manifest ? std::min(join.generations, m_manifest->generations) : join.generations;
    m_sentSnapshots = {join.snapshots.begin(), join.snapshots.end()};
    m_sentCheckpoint = join.checkpoint;
    m_isOutlineNew = m_isManifestNew = m_isBoundNew = m_isStatusNew = m_isStateNew = true;
    m_wantsCheckpoint = isReleased(m_status);
    m_sinceState.restart();
    m_answers.clear();
}

std::optional<Update> Outbox::urgent()
{
    if (!std::exchange(m_isStateNew, false) || m_status.state > RunState::Paused)
        return std::nullopt; // That a run has ended is told after all of it.
    return Update{.status = m_status, .statusNumber = ++m_statusNumber, .isUrgent = true};
}

void Outbox::takeRows(Update& update)
{
    Manifest& manifest = update.manifest.emplace(*m_manifest);
    if (!m_rows.empty() && i64(m_rows.front().generation) > m_sentGenerations + 1) {
        const i64 missing = i64(m_rows.front().generation) - 1 - m_sentGenerations;
        const std::vector<Statistics> stored = RunFile(m_status.path).history(m_sentGenerations);
        if (std::ssize(stored) < missing)
            throw std::runtime_error("The run's file lacks some of its history. " + m_status.saveFailure);
        m_rows.insert(m_rows.begin(), stored.begin(), stored.begin() + missing);
    }
    const i64 unsent = manifest.generations - m_sentGenerations;
    update.rows.assign(m_rows.end() - unsent, m_rows.end() - unsent + std::min(unsent, rowsOfUpdate));
    m_sentGenerations += std::ssize(update.rows);
    m_isManifestNew = unsent > rowsOfUpdate;
    if (!m_isManifestNew)
        return;
    const Statistics& last = update.rows.back();
    manifest.generations = m_sentGenerations;
    manifest.evaluations = i64(last.evaluations);
    manifest.seconds = last.seconds;
    manifest.best = last.best;
    manifest.episodes = last.episodes;
    manifest.steps = last.steps;
    manifest.stopped.clear();
}

/// The newest that the viewer can place, or else the one in the middle of the longest stretch that it lacks.
const Snapshot* Outbox::unsentSnapshot() const
{
    std::vector<const Snapshot*> stretch;
    std::vector<const Snapshot*> longest;
    for (const auto& [generation, snapshot] : m_snapshots) {
        if (generation > m_sentGenerations)
            break;
        if (!m_sentSnapshots.contains(generation))
            stretch.push_back(snapshot.get());
        else if (std::vector<const Snapshot*> ended = std::exchange(stretch, {}); ended.size() > longest.size())
            longest = std::move(ended);
    }
    return !stretch.empty() ? stretch.back() : longest.empty() ? nullptr : longest[longest.size() / 2];
}

void Outbox::takeSnapshot(Update& update)
{
    m_credit = std::min(m_credit + bytesPerSecond * m_sinceCredit.seconds(), bytesPerSecond / 4);
    m_sinceCredit.restart();
    const bool isRunning = m_status.state == RunState::Running;
    m_credit = isRunning ? m_credit : std::max(m_credit, 0.0);
    const Snapshot* snapshot = m_credit < 0 || m_isManifestNew ? nullptr : unsentSnapshot();
    if (!snapshot)
        return;
    update.snapshot = archiveOf(*snapshot);
    m_sentSnapshots.insert(snapshot->generation);
    if (m_sentSnapshots.size() > 2 * snapshotAllowance.count)
        std::erase_if(m_sentSnapshots, [&](i64 generation) { return !m_snapshots.contains(generation); });
}

void Outbox::takeCheckpoint(Update& update)
{
    if (!std::exchange(m_wantsCheckpoint, false) || m_status.path.empty())
        return;
    RunFile file(m_status.path);
    const auto after = std::ranges::upper_bound(file.checkpoints(), m_sentGenerations);
    if (after != file.checkpoints().begin() && std::exchange(m_sentCheckpoint, *std::prev(after)) != *std::prev(after))
        update.checkpoint = file.checkpoint(m_sentGenerations);
}

bool Outbox::mayReportStatus() const
{
    if (!m_isStatusNew || (m_manifest && m_isManifestNew))
        return false;
    const bool hasNewest = m_snapshots.empty() || m_sentSnapshots.contains(m_snapshots.rbegin()->first);
    return m_status.state == RunState::Running ||
           (hasNewest && (!unsentSnapshot() || m_sinceState.seconds() > secondsToFillGaps));
}

std::optional<Update> Outbox::next(std::optional<i64> serial)
{
    Update update{.messages = std::exchange(m_messages, {})};
    const bool hasCourse = m_manifest && m_isManifestNew;
    if (std::exchange(m_isOutlineNew, false))
        update.outline = m_outline;
    if (m_manifest) {
        takeRows(update);
        takeSnapshot(update);
    }
    if (std::exchange(m_isBoundNew, false))
        update.lowerBound = m_lowerBound;
    if (!m_answers.empty()) {
        update.answer = std::move(m_answers.front());
        m_answers.pop_front();
    }
    if (serial && mayReportStatus()) {
        if (m_manifest)
            takeCheckpoint(update);
        update.status = m_status;
        update.status->commandsDone = *serial;
        update.statusNumber = ++m_statusNumber;
        m_isStatusNew = false;
    }
    const bool hasNews = hasCourse || update.status || update.answer || update.lowerBound || !update.snapshot.empty() ||
                         !update.messages.empty() || !update.outline.empty();
    return hasNews ? std::optional(std::move(update)) : std::nullopt;
}

}
