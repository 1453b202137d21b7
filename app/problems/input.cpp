#include "app/problems/input.h"

#include "app/formats/time_zones.h"
#include "app/formats/tsplib.h"
#include "app/problems/learning_table.h"
#include "app/problems/network_text.h"
#include "app/problems/own_code.h"
#include "app/problems/route_options.h"
#include "app/problems/table_problem.h"
#include "gpu/backend.h"
#include "gpu/core/text.h"

#include <variant>

namespace evoscope {
namespace {

constexpr std::string_view randomPrefix = "random:";

const Task* findTask(const std::string& name)
{
    const std::vector<Task>& tasks = on_cpu::backend().tasks;
    const auto found = std::ranges::find(tasks, name, &Task::name);
    return found == tasks.end() ? nullptr : &*found;
}

/// What a format's reader is given, and where it leaves its warnings.
struct Reading {
    const Input& input;
    bool hasLabel;
    Declarations& declare;
    LoadedProblem& loaded;

    std::string text() const { return decodeText(input.name, input.content); }
};

using TourOrTask = std::variant<TourProblem, Task>;

TourOrTask readBuiltInTask(const Reading& reading)
{
    if (const Task* task = findTask(reading.input.name))
        return *task;
    throw InputError("This version has no task " + inQuotes(reading.input.name) + ".");
}

TourOrTask readRandom(const Reading& reading)
{
    const std::string& name = reading.input.name;
    const Parameter size{.key = "The N of random:N", .type = Parameter::Type::Integer, .low = 1, .high = mostCities};
    const int cities = std::stoi(size.canonical(name.substr(name.find(':') + 1)));
    i64 instance = 1;
    reading.declare.integer("instance", instance, 0, 1'000'000'000,
                            "Which set of random cities. The seed does not move them.");
    return randomCities(cities, instance);
}

TourOrTask readAnyTable(const Reading& reading)
{
    const auto& [input, hasLabel, declare, loaded] = reading;
    if (hasLabel)
        return readLearningTable(input.title(), input.name, reading.text(), input.isLegacy(), declare, loaded.warnings);
    return readTableProblem(input.name, reading.text(), input.isLegacy(), declare, loaded.warnings);
}

TourOrTask readInstance(const Reading& reading)
{
    const Input& input = reading.input;
    return readTsplib(input.name, reading.text(), input.isLegacy(), reading.declare, reading.loaded.warnings);
}

TourOrTask readCode(const Reading& reading)
{
    OutlinedTask own = loadOwnCode(reading.input, reading.declare);
    reading.loaded.outline = own.outline;
    return own.task;
}

struct InputFormat {
    std::string name; ///< Run files store it.
    TourOrTask (*read)(const Reading&);
    std::vector<std::string> extensions;
    std::vector<std::string> keywords; ///< In lower case. Near a file's start, they give it away under any name.
};

/// A file that none of them claims is a table.
const std::vector<InputFormat>& inputFormats()
{
    using R = const Reading&;
    static const std::vector<InputFormat> formats{
        {"task", readBuiltInTask},
        {"random", readRandom},
        {"time-zones", [](R r) -> TourOrTask { return readTimeZones(timeZoneTable, r.text()); }},
        {"program", readCode},
        {"source", readCode, {".cuh", ".h"}},
        {"tsplib", readInstance, {".tsp", ".atsp"}, {"edge_weight_type", "node_coord_section", "tour_section"}},
        {"table", readAnyTable}};
    return formats;
}

std::string formatOf(const Path& path, std::string_view content)
{
    const std::string extension = extensionOf(path);
    if (extension == ".xlsx" || extension == ".xls" || extension == ".ods")
        throw InputError(path, 0, "this is a workbook. In the spreadsheet, choose Save As and then CSV.");
    if (extension == ".py")
        throw InputError(path, 0, "to start a simulator, give \"program:python3 " + path.string() + "\".");
    const std::string start = lowercase(decodeText(path, content.substr(0, 1 << 16)).substr(0, 4096));
    const std::string_view bare = trimmed(start);
    if (parseReal(bare.substr(0, bare.find_first_of(" \t\n,;"))) && extension.ends_with("tsp"))
        return "table"; // Bare numbers, without TSPLIB's keywords.
    for (const InputFormat& format : inputFormats()) {
        if (std::ranges::count(format.extensions, extension) > 0)
            return format.name;
    }
    for (const InputFormat& format : inputFormats()) {
        if (std::ranges::any_of(format.keywords,
                                [&](const std::string& word) { return start.find(word) != std::string::npos; }))
            return format.name;
    }
    return "table";
}

/// Such as "lander" for python3 lander.py --fast.
std::string stemOfProgram(const std::string& name)
{
    const std::vector<std::string> words = split(name.substr(name.find(':') + 1), ' ');
    const auto script = std::ranges::find_if(words, [](const std::string& word) {
        return extensionOf(word).size() > 1 && std::isalpha(u8(extensionOf(word)[1])) != 0;
    });
    return words.empty() ? name : Path(script == words.end() ? words.front() : *script).stem().string();
}

}

bool Input::isFile() const
{
    return format != "task" && format != "random" && format != "time-zones" && format != "program";
}

std::string Input::title() const
{
    return format == "program" ? name.substr(name.find(':') + 1) : stem();
}

std::string Input::stem() const
{
    return isFile() ? Path(name).stem().string() : format == "program" ? stemOfProgram(name) : name;
}

std::vector<BuiltInProblem> builtInProblems()
{
    std::vector<BuiltInProblem> problems{{"world", "A tour of the cities that time zones are named after"},
                                         {"random:N", "A tour of N cities spread over a square"}};
    for (const Task& task : on_cpu::backend().tasks)
        problems.push_back({task.name, task.summary});
    return problems;
}

Input readInput(const std::string& argument)
{
    std::error_code ignored;
    if (findTask(argument))
        return {argument, "task"};
    if (argument.starts_with(randomPrefix))
        return {argument, "random"};
    if (argument.starts_with(programPrefix))
        return {argument, "program", std::filesystem::current_path()};
    if (argument == "world") {
        if (!exists(Path(timeZoneTable), ignored))
            throw InputError(timeZoneTable, 0, "this table is missing. Install the package tzdata.");
        return {argument, "time-zones", readFile(timeZoneTable)};
    }
    if (!exists(Path(argument), ignored) && argument.find_first_of("./") == std::string::npos) {
        std::vector<std::string> names;
        for (const BuiltInProblem& problem : builtInProblems())
            names.push_back(problem.name);
        const std::string hint = suggestion(argument, names);
        throw InputError(inQuotes(argument) + " is neither a file nor a built-in problem." +
                         (hint.empty() ? " Those are " + joined(names) + "." : hint));
    }
    std::string content = readFile(argument);
    return {absolute(Path(argument)).lexically_normal(), formatOf(argument, content), std::move(content)};
}

LoadedProblem loadProblem(const Input& input, const Settings& settings)
try {
    const auto format = std::ranges::find(inputFormats(), input.format, &InputFormat::name);
    if (format == inputFormats().end())
        throw InputError(input.name, 0, "this version cannot read the format " + inQuotes(input.format) + ".");
    LoadedProblem loaded{{.name = input.title()}};
    Declarations declare(settings);
    declare.group("Problem", Change::NeedsRestart);
    TourOrTask problem = format->read({input, settings.contains("label"), declare, loaded});
    if (Task* task = std::get_if<Task>(&problem)) {
        startWarm(*task, declare);
        loaded.problem.task = std::make_shared<Task>(std::move(*task));
    } else if (TourProblem* tour = std::get_if<TourProblem>(&problem)) {
        shapeRoute(*tour, declare);
        loaded.problem.tour = std::make_shared<TourProblem>(std::move(*tour));
    }
    loaded.parameters = declare.parameters();
    return loaded;
} catch (const std::bad_alloc&) {
    throw InputError(input.name, 0, "this computer has too little free memory to read it. Use fewer rows or columns.");
}

}
