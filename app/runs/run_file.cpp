#include "app/runs/run_file.h"

#include "app/io/json.h"

namespace evoscope {

RunFile::RunFile(const Path& path, Trust trust, std::any lent)
    : m_path(path), m_tables(naming(path, [&] { return openForReading(path); })),
      m_stored(naming(path, [&] { return manifestFromJson(m_tables.readManifestText()); })), m_trust(trust),
      m_lent(std::move(lent))
{
}

Input RunFile::input()
{
    Input input = naming(m_path, [&] { return m_tables.readInput(*manifest().spec.input); });
    input.isTrusted = m_trust == Trust::Given;
    input.lent = m_lent;
    return input;
}

std::vector<Statistics> RunFile::history(i64 after)
{
    return naming(m_path, [&] { return m_tables.readHistory(after, manifest().generations); });
}

Snapshots RunFile::snapshots(const Problem& problem, i64 after, i64 last)
{
    return naming(m_path, [&] {
        Snapshots snapshots;
        i64 bytes = 0;
        for (const i64 generation : m_stored.snapshots) {
            if (generation <= after || generation > last)
                continue;
            const Archive archive = m_tables.readArchive("picture", generation);
            for (const auto& [name, array] : archive)
                bytes += i64(array.bytes.size());
            if (bytes > 8 * snapshotAllowance.bytes)
                requireRoomToUnpack("the snapshots", double(bytes));

            auto snapshot = std::make_shared<Snapshot>(snapshotFrom(archive, problem));
            requireSound(snapshot->generation == generation && generation <= manifest().generations,
                         "the snapshot of generation " + std::to_string(generation));
            snapshots[generation] = std::move(snapshot);
        }
        return snapshots;
    });
}

Archive RunFile::checkpoint(i64 generation)
{
    i64 newest = -1;
    for (const i64 stored : m_stored.checkpoints)
        newest = stored <= generation ? std::max(newest, stored) : newest;
    return newest < 0 ? Archive() : naming(m_path, [&] { return m_tables.readArchive("checkpoint", newest); });
}

Input storedInput(const Path& path)
{
    return naming(path, [&] {
        RunTables tables = openForReading(path);
        return readJson(tables.readManifestText(), "the manifest", [&](const StoredJson& json) {
            if (!json.contains("input"))
                throw InputError("this study tunes a program, and holds no problem");
            return tables.readInput(describedInput(json.at("input")));
        });
    });
}

}
