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

namespace evoscope {
namespace {

constexpr std::string_view randomPrefix = "random:";

const Task* findTask(const std::string& name)
{
    const std::vector<Task>& tasks = on_cpu::backend().tasks;
    const auto found = std::ranges::find(tasks, name, &Task::name);
    return found == tasks.end() ? nullptr : &*found;
}

TourProblem readRandom(const Input& input, Declarations& declare)
{
    const Parameter size{.key = "The N of random:N", .type = Parameter::Type::Integer, .low = 1, .high = mostCities};
    const int cities = std::stoi(size.canonical(input.name.substr(input.name.find(':') + 1)));
    i64 instance = 1;
    declare.integer("instance", instance, 0, 1'000'000'000, "Which set of random cities. The seed does not move them.");
    return randomCities(cities, instance);
}

/// TSPLIB's keywords give it away under any name. Without them, only its extensions do.
std::string formatOf(const Path& path, std::string_view content)
{
    const std::string extension = extensionOf(path);
    if (extension == ".xlsx" || extension == ".xls" || extension == ".ods")
        throw InputError(path, 0, "this is a workbook. In the spreadsheet, choose Save As and then CSV.");
    if (extension == ".cuh" || extension == ".h")
        return "source";
    if (extension == ".py")
        throw InputError(path, 0, "to start a simulator, give \"program:python3 " + path.string() + "\".");
    if (extension == ".tsp" || extension == ".atsp")
        return "tsplib";
    const std::string start = lowercase(decodeText(path, content).substr(0, 4096));
    for (const char* keyword : {"edge_weight_type", "node_coord_section", "tour_section"}) {
        if (start.find(keyword) != std::string::npos)
            return "tsplib";
    }
    return "table";
}

TourProblem readCities(const Input& input, Declarations& declare, std::vector<std::string>& warnings)
{
    if (input.format == "random")
        return readRandom(input, declare);
    const std::string text = decodeText(input.name, input.content);
    if (input.format == "time-zones")
        return readTimeZones(timeZoneTable, text);
    if (input.format == "tsplib")
        return readTsplib(input.name, text);
    if (input.format == "table")
        return readTableProblem(input.name, text, declare, warnings);
    throw InputError(input.name, 0, "this version cannot read the format " + inQuotes(input.format) + ".");
}

/// Empty if the input is a tour.
std::optional<Task> readTask(const Input& input, const Settings& settings, Declarations& declare, LoadedProblem& loaded)
{
    if (const Task* task = input.format == "task" ? findTask(input.name) : nullptr)
        return *task;
    if (input.format == "table" && settings.contains("label"))
        return readLearningTable(input.title(), input.name, decodeText(input.name, input.content), declare,
                                 loaded.warnings);
    if (!input.holdsCode())
        return std::nullopt;
    OutlinedTask own = loadOwnCode(input, declare);
    loaded.outline = own.outline;
    return own.task;
}

/// Such as "lander" for python3 lander.py --fast.
std::string titleOfProgram(const std::string& name)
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
    return isFile() ? Path(name).stem().string() : format == "program" ? titleOfProgram(name) : name;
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
{
    LoadedProblem loaded{{.name = input.title()}};
    Declarations declare(settings);
    declare.group("Problem", Change::NeedsRestart);
    if (std::optional<Task> task = readTask(input, settings, declare, loaded)) {
        startWarm(*task, declare);
        loaded.problem.task = std::make_shared<Task>(std::move(*task));
    } else {
        TourProblem tour = readCities(input, declare, loaded.warnings);
        shapeRoute(tour, declare);
        loaded.problem.tour = std::make_shared<TourProblem>(std::move(tour));
    }
    loaded.parameters = declare.parameters();
    return loaded;
}

}
