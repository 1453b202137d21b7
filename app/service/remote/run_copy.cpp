#include "app/service/remote/run_copy.h"

#include "app/runs/run_file.h"
#include "app/runs/run_folder.h"

namespace evoscope::remote {

void RunCopy::adopt(RunWriter writer)
{
    m_recorder = std::make_unique<Recorder>(std::move(writer), m_path);
    if (!m_openMark)
        m_openMark = markOpen(m_path);
    saveLink(m_path, m_manifest.spec, m_link);
}

void RunCopy::reopen(const Manifest& manifest)
{
    m_manifest = manifest;
    m_recorder = nullptr;
    adopt(RunWriter::reopen(m_path, manifest));
    const RunFile file(m_path);
    m_snapshots = {file.snapshotGenerations().begin(), file.snapshotGenerations().end()};
    m_checkpoint = file.checkpoints().empty() ? -1 : file.checkpoints().back();
}

void RunCopy::add(const Entry& entry)
{
    if (!entry.manifest)
        return;
    const Manifest& manifest = *entry.manifest;
    if (!exists()) {
        m_path = m_path.empty() ? newKeptPath(manifest.spec.input->stem()) : m_path;
        m_manifest = {.spec = manifest.spec, .segments = manifest.segments, .maximizes = manifest.maximizes};
        adopt(RunWriter::create(m_path, m_manifest));
    }
    if (const i64 kept = manifest.generations - std::ssize(entry.rows); kept < m_manifest.generations) {
        Manifest earlier = manifest; // The run has gone back to a checkpoint.
        earlier.generations = kept;
        reopen(earlier);
    }
    m_manifest = manifest;
    m_recorder->add(entry);
    for (const auto& snapshot : entry.snapshots)
        m_snapshots.insert(snapshot.first);
    if (m_snapshots.size() > 50 * snapshotAllowance.count) // Forgetting only means that some are sent again.
        m_snapshots.clear();
    if (entry.checkpoint)
        m_checkpoint = loaded<Progress>(*entry.checkpoint, "progress").generation;
}

void RunCopy::setComplete(bool isComplete)
{
    if (std::exchange(m_link.isComplete, isComplete) != isComplete && exists())
        saveLink(m_path, m_manifest.spec, m_link);
}

void RunCopy::saveAs(const Path& path)
{
    if (!exists())
        throw InputError("This run has not begun, so there is nothing to save.");
    m_recorder->saveAs(path);
    if (std::error_code ignored; !equivalent(path, m_path, ignored)) {
        forgetLink(m_path);
        if (isKeptPath(m_path))
            remove(m_path, ignored);
    }
    m_openMark = nullptr;
    m_path = path;
    saveLink(m_path, m_manifest.spec, m_link);
}

void RunCopy::flush()
try {
    if (exists())
        m_recorder->flush();
} catch (const std::exception&) { // NOLINT(bugprone-empty-catch): failure() reports it.
}

void RunCopy::describe(Join& join) const
{
    join.generations = m_manifest.generations;
    join.snapshots.assign(m_snapshots.begin(), m_snapshots.end());
    join.checkpoint = m_checkpoint;
    join.expectsRunning = wasRunning();
}

}
