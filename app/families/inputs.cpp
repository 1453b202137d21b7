#include "app/families/inputs.h"

#include "app/io/sheets/sheet.h"

namespace evoscope {
namespace {

std::vector<InputFormat> inputFormats()
{
    std::vector<InputFormat> all;
    for (const FamilyIo& family : families())
        all.insert(all.end(), family.formats.begin(), family.formats.end());
    return all;
}

/// A file that no format recognises is a table.
std::string formatOf(const Path& path, std::string_view content)
{
    const std::string extension = extensionOf(withoutGz(path));
    if (extension == ".pbf" || extension == ".osm")
        throw InputError(path, 0, "this is a map. Open a table of stops, and set roads to this file.");
    if (holdsSheets(path, content))
        return formats::table;
    if (extension == ".py")
        throw InputError(path, 0, "to start a simulator, give \"program:python3 " + path.string() + "\".");

    const std::string start = lowercase(decodeText(path, content.substr(0, 1 << 16)).substr(0, 4096));
    const std::string_view bare = trimmed(start);
    const bool startsWithNumber = parseReal(bare.substr(0, bare.find_first_of(" \t\n,;"))).has_value();
    const std::vector<InputFormat> known = inputFormats();
    for (const InputFormat& format : known) {
        if (std::ranges::count(format.extensions, extension) > 0) // Bare numbers are often saved under such a name.
            return startsWithNumber && !format.keywords.empty() ? formats::table : format.name;
    }
    std::string words = start;
    std::erase_if(words, [](char letter) { return std::isspace(u8(letter)) != 0; });
    for (const InputFormat& format : known) {
        if (std::ranges::any_of(format.keywords,
                                [&](const std::string& word) { return words.find(word) != std::string::npos; }))
            return format.name;
    }
    return formats::table;
}

std::pair<const Family*, InputFormat> readerOf(const Input& input, const Settings& settings)
{
    std::optional<std::pair<const Family*, InputFormat>> usual;
    for (const FamilyIo& io : families()) {
        for (const InputFormat& format : io.formats) {
            if (format.name == input.format && !format.claims)
                usual = {io.family, format};
            else if (format.name == input.format && format.claims(input, settings))
                return {io.family, format};
        }
    }
    if (!usual)
        throw InputError(input.name, 0, "this version cannot read the format " + inQuotes(input.format) + ".");
    return *usual;
}

bool isNamed(const BuiltInProblem& problem, const std::string& argument)
{
    if (std::error_code ignored; problem.format == formats::builtIn && is_regular_file(Path(argument), ignored))
        return false; // A later version's new name must not hide the user's file.
    return problem.name.ends_with(":N") ? argument.starts_with(problem.name.substr(0, problem.name.size() - 1))
                                        : argument == problem.name;
}

}

std::vector<BuiltInProblem> builtInProblems()
{
    std::vector<BuiltInProblem> all;
    for (const FamilyIo& family : families())
        all.insert(all.end(), family.builtIns.begin(), family.builtIns.end());
    return all;
}

Input readInput(const std::string& argument)
{
    if (argument.starts_with(programPrefix))
        return {argument, formats::program, std::filesystem::current_path()};
    std::vector<std::string> names;
    for (const BuiltInProblem& problem : builtInProblems()) {
        if (isNamed(problem, argument))
            return {argument, problem.format, problem.content ? problem.content() : std::string()};
        names.push_back(problem.name);
    }
    if (std::error_code ignored;
        !exists(Path(argument), ignored) && argument.find_first_of("./") == std::string::npos) {
        const std::string hint = suggestion(argument, names);
        throw InputError(inQuotes(argument) + " is neither a file nor a built-in problem." +
                         (hint.empty() ? " Those are " + joined(names) + "." : hint));
    }
    std::string content = readUnpacked(argument);
    return {absolute(Path(argument)).lexically_normal(), formatOf(argument, content), std::move(content)};
}

const Family* familyThatReads(const Input& input, const Settings& settings)
{
    return readerOf(input, settings).first;
}

LoadedProblem loadProblem(const Input& input, const Settings& settings, Fetching fetching)
try {
    LoadedProblem loaded;
    Declarations declare(settings);
    declare.group("Problem", Change::NeedsRestart);
    Attachments attachments(input, fetching);
    loaded.problem =
        readerOf(input, settings).second.read({input, declare, loaded.warnings, loaded.outline, attachments});
    loaded.attachments = attachments.takeUsed();
    loaded.parameters = declare.parameters();
    return loaded;
} catch (const std::bad_alloc&) {
    throw InputError(input.name, 0, "this computer has too little free memory to read it. Use fewer rows or columns.");
}

}
