#include "app/runs/run_tables.h"

#include "app/runs/history_columns.h"

#include "app/io/packing.h"
#include "gpu/core/cpu/machine.h"
#include "gpu/core/text.h"

#include <fmt/format.h>

namespace evoscope {
namespace {

constexpr i64 applicationId = 0x45564f53; // "EVOS"
constexpr std::size_t partBytes = 32 << 20;

static_assert(sizeof(Statistics) == statisticsColumns.size() * sizeof(double));

/// Columns are only ever added, so an older block has the first few. An algorithm's own may have any names.
bool areKnownColumns(const std::vector<std::string>& headings)
{
    const auto fits = [](const std::string& heading, const NamedColumn& column) {
        return *column.name == 0 || heading == column.name;
    };
    return !headings.empty() && headings.size() <= statisticsColumns.size() &&
           std::equal(headings.begin(), headings.end(), statisticsColumns.begin(), fits);
}

}

RunTables::RunTables(const Path& path, Database::Access access) : m_database(path, access)
{
    if (access == Database::Access::Create) {
        m_database.transact([&] {
            m_database.run(fmt::format("PRAGMA application_id = {}", applicationId));
            m_database.run(fmt::format("PRAGMA user_version = {}", formatVersion));
            m_database.run("CREATE TABLE manifest(json TEXT, checksum INTEGER)");
            m_database.run(
                "CREATE TABLE history(first INTEGER PRIMARY KEY, columns TEXT, checksum INTEGER, data BLOB)");
            m_database.run("CREATE TABLE archives(kind TEXT, generation INTEGER, part INTEGER, parts INTEGER, "
                           "checksum INTEGER, data BLOB, PRIMARY KEY(kind, generation, part))");
        });
    }
    if (m_database.integer("PRAGMA application_id") != applicationId)
        throw InputError("this is not a run file");
    if (const i64 version = m_database.integer("PRAGMA user_version"); version > formatVersion)
        throw InputError(fmt::format("a newer Evoscope wrote this, in format {}; this one reads up to format {}",
                                     version, formatVersion));
    else
        requireSound(version > 0, "format version");
}

void requireRoomToUnpack(const std::string& what, double bytes)
{
    if (const auto free = double(memoryToSpare()); 2 * bytes > free)
        throw InputError(fmt::format("unpacking {} needs {} or more, and this computer has {} to spare", what,
                                     bytesToText(2 * bytes), bytesToText(free)));
}

RunTables openForReading(const Path& path)
{
    std::error_code error;
    if (!is_regular_file(path, error))
        throw InputError(exists(path, error) ? "this is not a file" : "there is no such file");
    try {
        RunTables tables(path, Database::Access::Read);
        tables.database().run("BEGIN"); // Left open: every later read sees the same moment.
        return tables;
    } catch (const InputError&) {
        throw;
    } catch (const std::runtime_error& failure) {
        throw InputError(std::string("it cannot be read: ") + failure.what());
    }
}

void RunTables::writeManifestText(const std::string& json)
{
    m_database.transact([&] {
        m_database.run("REPLACE INTO manifest(rowid, json, checksum) VALUES(1, ?, ?)", {json, checksumOf({json})});
    });
}

std::string RunTables::readManifestText()
{
    std::string json;
    m_database.run("SELECT json, checksum FROM manifest", {}, [&](const Database::Row& row) {
        json = row.bytes(0);
        requireSound(checksumOf({json}) == row.integer(1), "the manifest's checksum");
    });
    return json;
}

void RunTables::writeHistory(std::span<const Statistics> rows, const std::vector<NamedColumn>& ownColumns)
{
    const std::string headings = joined(historyHeadings(ownColumns), ",");
    for (std::size_t first = 0; first < rows.size(); first += blockRows) {
        const auto block = rows.subspan(first, std::min<std::size_t>(blockRows, rows.size() - first));
        const std::string_view data(reinterpret_cast<const char*>(block.data()), block.size_bytes());
        m_database.run("REPLACE INTO history VALUES(?, ?, ?, ?)",
                       {i64(block.front().generation), headings, checksumOf({headings, data}), Database::Blob{data}});
    }
}

std::vector<Statistics> RunTables::readHistory(i64 after, i64 last)
{
    std::vector<Statistics> rows;
    if (after >= last)
        return rows;
    rows.reserve(std::min<i64>(last - after, 1 << 16));
    const auto append = [&](const Database::Row& block) {
        const std::string_view data = block.bytes(2);
        requireSound(checksumOf({block.bytes(0), data}) == block.integer(1), "the history's checksum");
        const std::vector<std::string> headings = split(block.bytes(0), ',');
        const std::size_t rowBytes = headings.size() * sizeof(double);
        requireSound(areKnownColumns(headings) && data.size() % rowBytes == 0, "the history's columns");
        for (std::size_t offset = 0; offset < data.size(); offset += rowBytes) {
            Statistics row;
            std::memcpy(static_cast<void*>(&row), data.data() + offset, rowBytes);
            if (row.generation <= double(after) || row.generation > double(last))
                continue;
            requireSound(row.generation == double(after + i64(rows.size()) + 1) &&
                             std::isfinite(row.evaluations + row.seconds),
                         "the history's order");
            rows.push_back(row);
        }
    };
    m_database.run("SELECT columns, checksum, data FROM history WHERE first > ? AND first <= ? ORDER BY first",
                   {after - blockRows + 1, last}, append);
    requireSound(i64(rows.size()) == last - after, "generations are missing from the history");
    return rows;
}

void RunTables::writeInput(const Input& input)
{
    writeArchive("input", 0, {{"content", {"u1", input.content}}});
    Archive attachments;
    for (const auto& [name, bytes] : input.attachments)
        attachments[name] = {"u1", bytes};
    if (!attachments.empty())
        writeArchive("attachments", 0, attachments);
}

Input RunTables::readInput(Input described)
{
    described.content = std::move(readArchive("input", 0)["content"].bytes);
    described.attachments.clear();
    for (auto& [name, array] : inventory("attachments").empty() ? Archive() : readArchive("attachments", 0))
        described.attachments[name] = std::move(array.bytes);
    return described;
}

void RunTables::writeArchive(std::string_view kind, i64 generation, const Archive& archive)
{
    eraseArchive(kind, generation);
    const FlatArchive flat(archive);
    const auto parts = i64(flat.size() / partBytes + 1);
    for (i64 part = 0; part < parts; ++part) {
        const std::string data = compressed(flat.substr(part * partBytes, partBytes));
        const i64 checksum = checksumOf({fmt::format("{} {} {} {}", kind, generation, part, parts), data});
        m_database.run("INSERT INTO archives VALUES(?, ?, ?, ?, ?, ?)",
                       {kind, generation, part, parts, checksum, Database::Blob{data}});
    }
}

Archive RunTables::readArchive(std::string_view kind, i64 generation)
{
    const std::string name = fmt::format("the {} of generation {}", kind, generation);
    std::string bytes;
    i64 part = 0;
    i64 parts = 1;
    m_database.run("SELECT parts, checksum, data FROM archives WHERE kind = ? AND generation = ? ORDER BY part",
                   {kind, generation}, [&](const Database::Row& row) {
                       parts = row.integer(0);
                       const std::string key = fmt::format("{} {} {} {}", kind, generation, part++, parts);
                       requireSound(checksumOf({key, row.bytes(2)}) == row.integer(1), "the checksum of " + name);
                       if (part == 1 && parts > 1) {
                           requireSound(kind != "input" || parts <= i64(largestInputBytes / partBytes) + 1,
                                        "the size of the input");
                           requireRoomToUnpack(name, double(parts - 1) * partBytes);
                           bytes.reserve(parts * partBytes);
                       }
                       requireSound(part <= parts, "the parts of " + name);
                       bytes += decompressed(row.bytes(2), partBytes);
                   });
    requireSound(part == parts, name + " is missing");
    return unflattened(bytes);
}

void RunTables::eraseArchive(std::string_view kind, i64 generation)
{
    m_database.run("DELETE FROM archives WHERE kind = ? AND generation = ?", {kind, generation});
}

i64 RunTables::checksumOfArchive(std::string_view kind)
{
    return m_database.integer("SELECT total(checksum) FROM archives WHERE kind = ?", {kind});
}

Inventory RunTables::inventory(std::string_view kind)
{
    Inventory found;
    m_database.run("SELECT generation, length(data) FROM archives WHERE kind = ?", {kind},
                   [&](const Database::Row& row) { found[row.integer(0)] += row.integer(1); });
    return found;
}

void RunTables::eraseAfter(const Manifest& manifest)
{
    const i64 generation = manifest.generations;
    const std::vector<Statistics> kept = readHistory(generation / blockRows * blockRows, generation);
    m_database.run("DELETE FROM history WHERE first > ?", {generation});
    m_database.run("DELETE FROM archives WHERE generation > ?", {generation});
    writeHistory(kept, manifest.ownColumns);
}

}
