#pragma once

#include "app/runs/database.h"
#include "app/runs/input.h"
#include "app/runs/manifest.h"
#include "app/runs/thinning.h"

#include <span>

namespace evoscope {

/// The tables of a run file, as docs/run-file.md describes them. Every row is checked as it is read.
class RunTables {
public:
    static constexpr int formatVersion = 1;
    static constexpr i64 blockRows = 1024;

    /// Makes the tables, or checks that the file is a run file that this version can read.
    RunTables(const Path& path, Database::Access access);

    Database& database() { return m_database; }

    void writeManifestText(const std::string& json);
    std::string readManifestText();

    /// `rows` must start a block.
    void writeHistory(std::span<const Statistics> rows, const std::vector<NamedColumn>& ownColumns);

    /// The generations after `after`, up to `last`.
    std::vector<Statistics> readHistory(i64 after, i64 last);

    void writeInput(const Input& input);

    /// Completes what the manifest says of it.
    Input readInput(Input described);

    /// `kind` is input, attachments, picture (a snapshot) or checkpoint.
    void writeArchive(std::string_view kind, i64 generation, const Archive& archive);
    Archive readArchive(std::string_view kind, i64 generation);
    void eraseArchive(std::string_view kind, i64 generation);
    i64 checksumOfArchive(std::string_view kind);
    Inventory inventory(std::string_view kind);

    void eraseAfter(const Manifest& manifest);

private:
    Database m_database;
};

/// A small file may unpack to a great deal. Throws an InputError if that would not fit twice into free memory.
void requireRoomToUnpack(const std::string& what, double bytes);

/// Every read sees the same moment. Any failure is an InputError.
RunTables openForReading(const Path& path);

}
