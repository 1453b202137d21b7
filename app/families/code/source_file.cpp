#include "app/families/code/source_file.h"

#include "app/families/code/embedded_files.h"
#include "app/io/pattern.h"
#include "gpu/core/errors.h"
#include "gpu/core/text.h"

#include <fmt/format.h>
#include <unistd.h>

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
    Path folder = userFolder("XDG_CACHE_HOME", ".cache") / "evoscope/tasks";
    std::error_code ignored;
    create_directories(folder, ignored);
    if (access(folder.c_str(), W_OK) == 0)
        return folder;
    static const TemporaryFolder fallback(std::filesystem::temp_directory_path() / "evoscope-");
    return fallback.path();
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
                                        : ++files > SourceFile::mostCached)
            remove_all(path, ignored);
    }
}

}

std::string findStructWith(std::string_view text, const std::string& member)
{
    // An escaped quote opens no string, or a line of them would take quadratic time.
    const Pattern tokens(R"re(//[^\n]*|/\*[\s\S]*?\*/|(?<!\\)"(?:\\.|[^"\\\n])*+"|'(?:\\.|[^'\\\n])')re"
                         R"re(|\b(?:namespace|struct|class)\s+([\w:]*\w)[^;{}()]*\{)re"
                         R"re(|[{}]|\b(constexpr)\b[^;{}()=]*\b)re" +
                         member + "\\b");
    std::vector<std::string> scopes;
    std::vector<std::string> found;
    tokens.forEach(text, [&](const Pattern::Match& token) {
        if (!token[2].empty())
            found = scopes;
        else if (token[0].ends_with('{') && !token[0].starts_with('/'))
            scopes.emplace_back(token[1]);
        else if (token[0] == "}" && !scopes.empty())
            scopes.pop_back();
    });
    std::erase(found, "");
    return joined(found, "::");
}

SourceFile::SourceFile(const Interface& interface, const std::string& name, std::string_view text)
    : SourceFile(interface.noun, name, text, {})
{
    const std::string type = findStructWith(text, interface.member);
    if (type.empty())
        throw InputError(
            name, 0,
            fmt::format("no struct here is a {}. One must declare static constexpr const char* {} = \"…\";", m_noun,
                        interface.member));
    m_files[mainFile] = fmt::format("#include \"{}\"\nusing namespace evoscope;\n#include \"own.cuh\"\n{}(::{})\n",
                                    interface.header, interface.macro, type);
}

SourceFile::SourceFile(std::string noun, const std::string& name, std::string_view text, std::string main)
    : m_name(name), m_noun(std::move(noun)), m_files(embeddedFiles().begin(), embeddedFiles().end())
{
    m_files["own.cuh"] = fmt::format("#line 1 {}\n{}\n", stringLiteralOf(name), text);
    m_files[mainFile] = std::move(main);
}

Path SourceFile::cached(const std::string& tool, const std::function<void(const Path&)>& build) const
{
    std::string everything = tool;
    for (const auto& [name, content] : m_files)
        everything += fmt::format("\n{} {}\n{}", name, content.size(), content);
    const Path folder = taskCacheFolder();
    Path path = folder / sha256(everything);

    std::error_code ignored;
    last_write_time(path, std::filesystem::file_time_type::clock::now(), ignored);
    if (!exists(path)) {
        const TemporaryFolder scratch(folder / "building-");
        build(scratch.path() / "compiled");
        rename(scratch.path() / "compiled", path);
        pruneTaskCache(folder);
    }
    return path;
}

void SourceFile::refuse(const std::string& log) const
{
    constexpr std::size_t mostErrors = 5;
    static const Pattern errorLine(R"(^(.*?)[:(](\d+)(?:\)|:\d+)?: (?:\w+ )?error: (.*))");
    const auto isAssertion = [](std::string_view cause) {
        return cause.find("static assert") != std::string_view::npos;
    };

    std::vector<std::string> errors;
    std::string misfit; // An error in our own files follows from the user's. Our assertions explain it best.
    for (const std::string& line : split(log, '\n')) {
        const auto match = errorLine.find(line);
        if (!match || errors.size() == mostErrors)
            continue;
        const std::string_view file = (*match)[1];
        const std::string_view cause = (*match)[3];
        const bool isOurs = file.ends_with(mainFile) || (file != m_name && file.find("gpu/") != std::string::npos);
        if (!isOurs)
            errors.push_back(fmt::format("{}:{}: {}", file, (*match)[2], cause));
        else if (misfit.empty() || (!isAssertion(misfit) && isAssertion(cause)))
            misfit = cause;
    }
    if (!errors.empty())
        throw InputError(joined(errors, "\n"));
    if (!misfit.empty())
        throw InputError(m_name, 0,
                         "the " + m_noun +
                             " does not fit the interface: " + replaced(misfit, "static assertion failed: ", ""));
    throw InputError(m_name, 0, "it does not compile.\n" + log.substr(0, 2000));
}

}
