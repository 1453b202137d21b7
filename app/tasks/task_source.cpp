#include "app/tasks/task_source.h"

#include "gpu/core/errors.h"
#include "gpu/core/text.h"

#include <QCryptographicHash>
#include <QDirIterator>
#include <QRegularExpression>
#include <QTemporaryDir>
#include <fmt/format.h>

namespace evoscope {
namespace {

/// For a #line directive.
std::string stringLiteralOf(std::string_view text)
{
    std::string literal = "\"";
    for (const char letter : text)
        literal += letter == '"' || letter == '\\' ? std::string{'\\', letter}
                                                   : std::string(1, u8(letter) < ' ' ? '_' : letter);
    return literal + '"';
}

/// Where the user's own cannot be written, one that lasts as long as the program.
Path taskCacheFolder()
{
    const QString folder = QString::fromStdString(userFolder("XDG_CACHE_HOME", ".cache") / "evoscope/tasks");
    if (QDir().mkpath(folder) && QFileInfo(folder).isWritable())
        return folder.toStdString();
    static const QTemporaryDir fallback;
    return fallback.path().toStdString();
}

/// Keeps the files that were used last. A folder is a build under way or, after a day, one that was cut off.
void pruneTaskCache(const Path& folder)
{
    using FileTime = std::filesystem::file_time_type;
    std::error_code ignored;
    std::multimap<FileTime, Path, std::greater<>> newestFirst;
    for (const auto& entry : std::filesystem::directory_iterator(folder, ignored))
        newestFirst.emplace(entry.last_write_time(ignored), entry.path());
    for (int files = 0; const auto& [time, path] : newestFirst) {
        if (is_directory(path, ignored) ? FileTime::clock::now() - time > std::chrono::hours(24)
                                        : ++files > TaskSource::mostCached)
            remove_all(path, ignored);
    }
}

}

std::string findTaskStruct(std::string_view text)
{
    // An escaped quote opens no string, or a line of them would take quadratic time.
    static const QRegularExpression tokens(
        R"re(//[^\n]*|/\*[\s\S]*?\*/|(?<!\\)"(?:\\.|[^"\\\n])*+"|'(?:\\.|[^'\\\n])')re"
        R"re(|\b(?:namespace|struct|class)\s+([\w:]*\w)[^;{}()]*\{)re"
        R"re(|\b(constexpr)\b[^;{}()=]*\binputs\b|[{}])re");
    QStringList scopes;
    QStringList found;
    for (const QRegularExpressionMatch& token : tokens.globalMatch(QString::fromUtf8(text.data(), i64(text.size())))) {
        if (token.hasCaptured(2))
            found = scopes;
        else if (token.captured().endsWith('{') && !token.captured().startsWith('/'))
            scopes << token.captured(1);
        else if (token.captured() == "}" && !scopes.empty())
            scopes.pop_back();
    }
    found.removeAll("");
    return found.join("::").toStdString();
}

TaskSource::TaskSource(const std::string& name, std::string_view text) : m_name(name)
{
    const std::string rules = findTaskStruct(text);
    if (rules.empty())
        throw InputError(name, 0,
                         "no struct here is a task. One must declare static constexpr const char* inputs = \"…\";");
    for (QDirIterator headers(":/gpu", QDir::Files, QDirIterator::Subdirectories); headers.hasNext();) {
        QFile header(headers.next());
        header.open(QIODevice::ReadOnly);
        m_files[header.fileName().mid(2).toStdString()] = header.readAll().toStdString();
    }
    m_files["task.cuh"] = fmt::format("#line 1 {}\n{}\n", stringLiteralOf(name), text);
    m_files[mainFile] = fmt::format("#include \"gpu/tasks/own_task.h\"\nusing namespace evoscope;\n"
                                    "#include \"task.cuh\"\nEVO_OWN_TASK(::{})\n",
                                    rules);
}

Path TaskSource::cached(const std::string& tool, const std::function<void(const Path&)>& build) const
{
    QCryptographicHash hash(QCryptographicHash::Sha256);
    hash.addData(QByteArrayView(tool));
    for (const auto& [name, content] : m_files)
        hash.addData(QByteArrayView(fmt::format("\n{} {}\n{}", name, content.size(), content)));
    const Path folder = taskCacheFolder();
    Path path = folder / hash.result().toHex().toStdString();
    std::error_code ignored;
    last_write_time(path, std::filesystem::file_time_type::clock::now(), ignored);
    if (!exists(path)) {
        const QTemporaryDir scratch(QString::fromStdString(folder / "building-XXXXXX"));
        if (!scratch.isValid())
            throw std::runtime_error("Cannot write in " + folder.string() + ". Make room on its disk.");
        const Path draft = scratch.filePath("compiled").toStdString();
        build(draft);
        rename(draft, path);
        pruneTaskCache(folder);
    }
    return path;
}

void TaskSource::refuse(const std::string& log) const
{
    constexpr std::size_t mostErrors = 5;
    static const QRegularExpression error(R"(^(.*?)[:(](\d+)(?:\)|:\d+)?: (?:\w+ )?error: (.*))");
    std::vector<std::string> errors;
    QString misfit; // An error in our own files follows from the task. Our assertions explain it best.
    for (const std::string& line : split(log, '\n')) {
        const QRegularExpressionMatch match = error.match(QString::fromStdString(line));
        if (!match.hasMatch() || errors.size() == mostErrors)
            continue;
        const std::string file = match.captured(1).toStdString();
        const bool isOurs = file.ends_with(mainFile) || (file != m_name && file.find("gpu/") != std::string::npos);
        if (!isOurs)
            errors.push_back(
                fmt::format("{}:{}: {}", file, match.captured(2).toInt(), match.captured(3).toStdString()));
        else if (misfit.isEmpty() || (!misfit.contains("static assert") && match.captured(3).contains("static assert")))
            misfit = match.captured(3);
    }
    if (errors.empty() && !misfit.isEmpty())
        throw InputError(m_name, 0,
                         "the task does not fit the interface: " +
                             misfit.remove("static assertion failed: ").toStdString());
    if (errors.empty())
        throw InputError(m_name, 0, "it does not compile.\n" + log.substr(0, 2000));
    throw InputError(joined(errors, "\n"));
}

}
