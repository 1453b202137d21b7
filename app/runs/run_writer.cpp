#include "app/runs/run_writer.h"

namespace evoscope {
namespace {

std::unique_ptr<FileLock> claim(const Path& path)
{
    return path.empty() ? nullptr : std::make_unique<FileLock>(path);
}

std::vector<i64> generationsOf(const Inventory& inventory)
{
    std::vector<i64> generations;
    for (const auto& entry : inventory)
        generations.push_back(entry.first);
    return generations;
}

void writeManifest(RunTables& tables, const Manifest& manifest)
{
    const auto thinned = [&](std::string_view kind, Allowance allowance) {
        Inventory inventory = tables.inventory(kind);
        for (const i64 generation : thin(inventory, allowance))
            tables.eraseArchive(kind, generation);
        return generationsOf(inventory);
    };
    tables.writeManifestText(
        toJson({manifest, thinned("picture", snapshotAllowance), thinned("checkpoint", checkpointAllowance)}));
}

void writeBeginning(RunTables& tables, const Manifest& manifest)
{
    tables.database().transact([&] {
        tables.writeInput(*manifest.spec.input);
        writeManifest(tables, manifest);
    });
}

}

void Entry::append(Entry later)
{
    if (later.manifest) {
        // A run that moves to another back end may go back a little.
        const i64 kept = later.rows.empty() ? later.manifest->generations : i64(later.rows.front().generation) - 1;
        while (!rows.empty() && rows.back().generation > double(kept))
            rows.pop_back();
        snapshots.erase(snapshots.upper_bound(kept), snapshots.end());
        manifest = std::move(later.manifest);
    }
    if (later.checkpoint)
        checkpoint = std::move(later.checkpoint);
    rows.insert(rows.end(), later.rows.begin(), later.rows.end());
    for (auto& [generation, snapshot] : later.snapshots)
        snapshots[generation] = std::move(snapshot);
}

RunWriter RunWriter::create(const Path& path, const Manifest& manifest)
{
    auto lock = claim(path);
    if (!path.empty()) {
        replaceFile(path, [&](const Path& draft) {
            RunTables tables(draft, Database::Access::Create);
            writeBeginning(tables, manifest);
            Database::removeLogsOf(path);
        });
    }
    return {path, std::move(lock), manifest};
}

RunWriter RunWriter::reopen(const Path& path, const Manifest& manifest)
{
    RunWriter writer(path, claim(path), manifest);
    writer.m_tables->database().transact([&] {
        writer.m_tables->eraseAfter(manifest);
        writeManifest(*writer.m_tables, manifest);
    });
    return writer;
}

void RunWriter::copy(const Path& from, const Path& to)
{
    const auto lock = claim(to);
    Database(from, Database::Access::Read).copyTo(to);
}

std::shared_ptr<void> RunWriter::hold(const Path& path)
{
    return claim(path);
}

bool RunWriter::isInUse(const Path& path)
{
    return FileLock::isHeld(path);
}

RunWriter::RunWriter(const Path& path, std::unique_ptr<FileLock> lock, Manifest manifest)
    : m_lock(std::move(lock)),
      m_tables(std::make_unique<RunTables>(path, path.empty() ? Database::Access::Create : Database::Access::Write)),
      m_manifest(std::move(manifest))
{
    if (path.empty())
        writeBeginning(*m_tables, m_manifest);
}

void RunWriter::write(const Entry& entry)
{
    const Manifest& manifest = entry.manifest ? *entry.manifest : m_manifest;
    m_tables->database().transact([&] {
        if (!entry.rows.empty()) {
            const i64 written = i64(entry.rows.front().generation) - 1;
            std::vector<Statistics> rows = m_tables->readHistory(written - written % RunTables::blockRows, written);
            rows.insert(rows.end(), entry.rows.begin(), entry.rows.end());
            m_tables->writeHistory(rows, manifest.ownColumns);
        }
        for (const auto& [generation, snapshot] : entry.snapshots)
            m_tables->writeArchive("picture", generation, archiveOf(*snapshot));
        if (entry.checkpoint)
            m_tables->writeArchive("checkpoint", loaded<Progress>(*entry.checkpoint, "progress").generation,
                                   *entry.checkpoint);
        writeManifest(*m_tables, manifest);
    });
    m_manifest = manifest;
}

Entry RunWriter::contents(const Problem& problem)
{
    Entry entry{m_manifest, m_tables->readHistory(0, m_manifest.generations)};
    for (const i64 generation : generationsOf(m_tables->inventory("picture")))
        entry.snapshots[generation] =
            std::make_shared<Snapshot>(snapshotFrom(m_tables->readArchive("picture", generation), problem));
    return entry;
}

RunWriter RunWriter::saveAs(const Path& path)
{
    auto lock = claim(path);
    m_tables->database().copyTo(path);
    return {path, std::move(lock), m_manifest};
}

}
