#include "app/runs/database.h"

#include "gpu/core/errors.h"

#include <deque>
#include <mutex>
#include <sqlite3.h>

namespace evoscope {

namespace {

constexpr int millisecondsForWriter = 60'000; // It may be in the middle of a large checkpoint.
constexpr int millisecondsForReaders = 1'000;

}

i64 Database::Row::integer(int column) const
{
    return sqlite3_column_int64(m_statement, column);
}

std::string_view Database::Row::bytes(int column) const
{
    const auto* data = static_cast<const char*>(sqlite3_column_blob(m_statement, column));
    return {data ? data : "", std::size_t(sqlite3_column_bytes(m_statement, column))};
}

Database::Database(const Path& path, Access access) : m_path(path), m_connection(nullptr, sqlite3_close)
{
    // Even a reader asks to write where it may, so that SQLite can tidy up the log of a writer that was killed.
    const std::string name = path.empty() ? "" : absolute(path).string();
    connect(name, SQLITE_OPEN_READWRITE | (access == Access::Create ? SQLITE_OPEN_CREATE : 0));
    if (access != Access::Read)
        return;

    const int result = sqlite3_exec(m_connection.get(), "PRAGMA schema_version", nullptr, nullptr, nullptr);
    if (result == SQLITE_CANTOPEN || result == SQLITE_READONLY) {
        // A file that still expects a log, in a folder where none can be made.
        connect("file://" + percentEncoded(name, "/") + "?immutable=1", SQLITE_OPEN_READONLY | SQLITE_OPEN_URI);
    }
}

void Database::connect(const std::string& name, int flags)
{
    sqlite3* connection = nullptr;
    const int result = sqlite3_open_v2(name.c_str(), &connection, flags, nullptr);
    m_connection.reset(connection);
    check(result);
    sqlite3_busy_timeout(connection, millisecondsForWriter);
    // The file may be a stranger's.
    for (const int feature :
         {SQLITE_DBCONFIG_ENABLE_TRIGGER, SQLITE_DBCONFIG_ENABLE_VIEW, SQLITE_DBCONFIG_TRUSTED_SCHEMA})
        sqlite3_db_config(connection, feature, 0, nullptr);
    sqlite3_db_config(connection, SQLITE_DBCONFIG_DEFENSIVE, 1, nullptr);
    sqlite3_limit(connection, SQLITE_LIMIT_LENGTH, 128 << 20); // A generated column can make a value of any size.
}

void Database::run(std::string_view sql, const Values& values, const std::function<void(const Row&)>& visit)
{
    sqlite3_stmt* statement = nullptr;
    check(sqlite3_prepare_v2(m_connection.get(), sql.data(), int(sql.size()), &statement, nullptr));
    const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> owner(statement, sqlite3_finalize);

    int place = 0;
    for (const auto& value : values) {
        ++place;
        if (const auto* number = std::get_if<i64>(&value))
            check(sqlite3_bind_int64(statement, place, *number));
        else if (const auto* text = std::get_if<std::string_view>(&value))
            check(sqlite3_bind_text(statement, place, text->data(), int(text->size()), SQLITE_STATIC));
        else if (const auto* blob = std::get_if<Blob>(&value))
            check(sqlite3_bind_blob64(statement, place, blob->bytes.data(), blob->bytes.size(), SQLITE_STATIC));
    }
    int result = 0;
    while ((result = sqlite3_step(statement)) == SQLITE_ROW) {
        if (visit)
            visit(Row(statement));
    }
    check(result);
}

i64 Database::integer(std::string_view sql, const Values& values)
{
    i64 result = 0;
    run(sql, values, [&](const Row& row) { result = row.integer(0); });
    return result;
}

std::string Database::bytes()
{
    sqlite3_int64 size = 0;
    const std::unique_ptr<u8, void (*)(void*)> data(sqlite3_serialize(m_connection.get(), "main", &size, 0),
                                                    sqlite3_free);
    if (!data)
        throw std::bad_alloc();
    return {reinterpret_cast<const char*>(data.get()), std::size_t(size)};
}

void Database::removeLogsOf(const Path& path)
{
    std::error_code ignored;
    for (const char* log : {"-wal", "-shm", "-journal"})
        remove(Path(weakly_canonical(absolute(path)).string() + log), ignored);
}

void Database::copyTo(const Path& path)
{
    replaceFile(path, [&](const Path& draft) {
        run("VACUUM INTO ?", {draft.native()});
        removeLogsOf(path);
    });
}

bool Database::attempt(const char* sql)
{
    sqlite3_busy_timeout(m_connection.get(), millisecondsForReaders);
    const int result = sqlite3_exec(m_connection.get(), sql, nullptr, nullptr, nullptr);
    sqlite3_busy_timeout(m_connection.get(), millisecondsForWriter);
    if (result != SQLITE_BUSY)
        check(result);
    return result != SQLITE_BUSY;
}

void Database::leaveToReaders()
{
    // The two files share the name of their journal. While we hold a lock on the old one, its readers do not take the
    // new one's journal for that of a crash.
    constexpr std::size_t mostKept = 8;
    static std::mutex mutex;
    static std::deque<Connection> kept;

    replaceFile(m_path, [&](const Path& draft) {
        run("VACUUM INTO ?", {draft.native()});
        attempt("BEGIN IMMEDIATE");
        removeLogsOf(m_path);
    });
    const std::scoped_lock lock(mutex);
    if (kept.size() == mostKept)
        kept.pop_front();
    kept.push_back(std::move(m_connection));
    connect(absolute(m_path), SQLITE_OPEN_READWRITE);
}

void Database::transact(const std::function<void()>& work)
{
    if (sqlite3_get_autocommit(m_connection.get()) == 0) {
        work(); // As a part of the transaction that is under way.
        return;
    }
    // A write-ahead log, which a file of a run that was killed may still have, does not work over a network.
    if (!attempt("PRAGMA journal_mode = DELETE; BEGIN EXCLUSIVE")) {
        leaveToReaders();
        run("BEGIN EXCLUSIVE");
    }
    try {
        work();
        run("COMMIT");
    } catch (...) {
        sqlite3_exec(m_connection.get(), "ROLLBACK", nullptr, nullptr, nullptr);
        throw;
    }
}

void Database::check(int result) const
{
    if (result == SQLITE_OK || result == SQLITE_DONE)
        return;
    const std::string reason = sqlite3_errmsg(m_connection.get());
    if (result == SQLITE_NOTADB)
        throw InputError("this is not a run file");
    if (result == SQLITE_CORRUPT || result == SQLITE_ERROR || result == SQLITE_TOOBIG || result == SQLITE_CONSTRAINT)
        throw InputError("the file is truncated or damaged (" + reason + ")");
    if (result == SQLITE_NOMEM)
        throw std::bad_alloc();
    const int cause = result == SQLITE_IOERR ? sqlite3_system_errno(m_connection.get()) : 0;
    throw std::runtime_error((m_path.empty() ? "A temporary file" : m_path.string()) + ": " +
                             (cause != 0 ? std::generic_category().message(cause) : reason) + ".");
}

}
