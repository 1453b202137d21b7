#pragma once

#include "app/io/files.h"
#include "gpu/core/portable.h"

#include <functional>
#include <memory>
#include <variant>
#include <vector>

struct sqlite3;
struct sqlite3_stmt;

namespace evoscope {

/// A thin owner of an SQLite connection. Damage is an InputError; a full or read-only disk is a runtime_error.
class Database {
public:
    struct Blob {
        std::string_view bytes;
    };

    using Values = std::vector<std::variant<i64, std::string_view, Blob>>;

    /// Valid until the next row.
    class Row {
    public:
        explicit Row(sqlite3_stmt* statement) : m_statement(statement) {}

        i64 integer(int column) const;
        std::string_view bytes(int column) const;

    private:
        sqlite3_stmt* m_statement;
    };

    enum class Access { Read, Write, Create };

    /// An empty path makes a private, temporary database.
    Database(const Path& path, Access access);

    const Path& path() const { return m_path; }

    void run(std::string_view sql, const Values& values = {}, const std::function<void(const Row&)>& visit = {});
    i64 integer(std::string_view sql, const Values& values = {});

    /// What its file holds, or would.
    std::string bytes();

    /// Puts a copy at `path`, in place of what is there.
    void copyTo(const Path& path);

    /// Before a file is replaced: an old one's log would be replayed into the new one.
    static void removeLogsOf(const Path& path);

    /// All of `work` happens, or none of it. If another program is reading the file and does not let go, that program
    /// keeps the file as it is, and a copy takes its place.
    void transact(const std::function<void()>& work);

private:
    using Connection = std::unique_ptr<sqlite3, int (*)(sqlite3*)>;

    void connect(const std::string& name, int flags);
    /// False if another program stands in the way.
    bool attempt(const char* sql);
    void leaveToReaders();
    void check(int result) const;

    Path m_path;
    Connection m_connection;
};

}
