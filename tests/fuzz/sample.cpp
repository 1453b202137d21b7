#include "tests/fuzz/sample.h"

#include "app/io/packing.h"
#include "app/runs/run_tables.h"
#include "gpu/core/text.h"

namespace evoscope {
namespace {

constexpr std::string_view partMark = "\n~~\n";

}

Sample::Sample(std::string_view bytes) : m_whole(bytes)
{
    for (std::size_t end = 0; (end = bytes.find(partMark)) != std::string_view::npos;) {
        m_parts.push_back(bytes.substr(0, end));
        bytes.remove_prefix(end + partMark.size());
    }
    m_parts.push_back(bytes);
}

std::string Sample::operator[](std::size_t index) const
{
    return std::string(index < m_parts.size() ? m_parts[index] : "");
}

std::string Sample::of(const std::vector<std::string>& parts)
{
    return joined(parts, partMark);
}

std::string Sample::ofRunFile(const Path& path)
{
    RunTables tables = openForReading(path);
    std::vector<std::string> parts{tables.readManifestText(), "", ""};
    if (!tables.inventory("input").empty())
        parts[1] = tables.readInput({}).content;
    if (tables.inventory("checkpoint").empty())
        return of(parts);

    StoredManifest stored = manifestFromJson(parts[0]);
    const i64 last = stored.manifest.generations;
    stored.snapshots = stored.checkpoints = {last};
    parts[0] = toJson(stored);
    tables.database().run("SELECT columns, data FROM history", {}, [&](const Database::Row& row) {
        parts[2] = std::string(row.bytes(0)).append("\n").append(row.bytes(1));
    });
    for (const char* kind : {"picture", "checkpoint"}) {
        for (const auto& [name, array] : tables.readArchive(kind, last))
            parts.push_back(name + "\n" + array.type + "\n" + array.bytes);
    }
    return of(parts);
}

void Sample::writeRunFile(const Path& path) const
{
    const auto takeLine = [](std::string& text) {
        const std::string line = text.substr(0, text.find('\n'));
        text.erase(0, line.size() + 1);
        return line;
    };
    Archive snapshot, checkpoint;
    for (std::size_t index = 3; index < m_parts.size(); ++index) {
        std::string bytes = (*this)[index];
        const std::string name = takeLine(bytes);
        const std::string type = takeLine(bytes);
        (name.starts_with("picture") ? snapshot : checkpoint)[name] = {type, bytes};
    }
    std::string history = (*this)[2];
    const std::string columns = takeLine(history);
    const i64 generation = snapshot.empty() ? 0 : loaded<i64>(snapshot, "picture.generation");

    remove(path);
    RunTables tables(path, Database::Access::Create);
    tables.database().transact([&] {
        tables.writeManifestText((*this)[0]);
        tables.writeInput({.content = (*this)[1]});
        tables.writeArchive("picture", generation, snapshot);
        tables.writeArchive("checkpoint", generation, checkpoint);
        tables.database().run("INSERT INTO history VALUES(1, ?, ?, ?)",
                              {columns, checksumOf({columns, history}), Database::Blob{history}});
    });
}

}
