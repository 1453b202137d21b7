#include "app/families/bodies/body_io.h"
#include "app/families/family_io.h"
#include "app/families/networks/c_header.h"
#include "app/families/networks/learning_table.h"
#include "app/families/networks/lent_environment.h"
#include "app/families/networks/neat_python_config.h"
#include "app/families/networks/network_files.h"
#include "app/families/networks/network_text.h"
#include "app/families/networks/onnx_file.h"
#include "app/families/networks/own_task.h"
#include "app/families/networks/predictions.h"
#include "gpu/core/algorithms.h"
#include "gpu/networks/assess.h"
#include "gpu/networks/family.h"
#include "gpu/tasks/built_in.h"

#include <fmt/format.h>

namespace evoscope {
namespace {

Problem taskProblemOf(Task task, const Reading& reading)
{
    startWarm(task, reading.declare);
    return problemOf(reading.input.title(), std::move(task));
}

Problem readBuiltInTask(const Reading& reading)
{
    if (const Task* task = findBuiltInTask(reading.input.name))
        return taskProblemOf(*task, reading);
    throw InputError("This version has no task " + inQuotes(reading.input.name) + ".");
}

Problem readLabelledTable(const Reading& reading)
{
    const Input& input = reading.input;
    return taskProblemOf(readLearningTable(input.title(), input.name, input.content, input.isLegacy(), reading.declare,
                                           reading.warnings),
                         reading);
}

Problem readOwnTask(const Reading& reading)
{
    OutlinedTask own = loadOwnTask(reading.input, reading.declare);
    reading.outline = own.outline;
    if (!own.warning.empty())
        reading.warnings.push_back(own.warning);
    Problem problem = taskProblemOf(std::move(own.task), reading);
    problem.needsCpu = reading.input.isProgram();
    problem.isCompiledLate = !problem.needsCpu;
    return problem;
}

Problem readEnvironment(const Reading& reading)
{
    Problem problem = taskProblemOf(readLentEnvironment(reading.input), reading);
    problem.needsCpu = true;
    return problem;
}

const Network& championOf(const ExportSource& source)
{
    const Network& network = source.snapshot.as<NetworkSnapshot>().network;
    if (network.isEmpty())
        throw InputError("The run has no champion yet.");
    return network;
}

template <std::string (*write)(const Task&, const Network&)>
std::string writeChampion(const ExportSource& source)
{
    return write(source.setup.problem.as<Task>(), championOf(source));
}

std::string writeChampionAsC(const ExportSource& source)
{
    return writeCHeader(source.setup.spec.input->stem(), source.setup.problem.as<Task>(), championOf(source));
}

Json scoreNetwork(const Scoring& scoring, const Setup& setup)
{
    const Task& task = setup.problem.as<Task>();
    const Network network = storedChampion<Task, NetworkSnapshot>(scoring.solution).network;
    if (task.data)
        throw InputError(scoring.solution, 0, "this run has not learnt a table.");
    if (task.body)
        return scoreInMujoco(scoring, setup, network);
    requireNetworkFor(task, network, scoring.solution);

    const Settings& settings = setup.spec.settings;
    const int episodes = scoring.settings.contains("episodes") && !task.hasFixedEpisodes
                             ? std::stoi(settings.at("episodes"))
                             : task.testEpisodes;
    const Verdict verdict = assess(task, network, episodes, std::stoul(settings.at("seed")),
                                   *openDevice(deviceFor(setup.problem, scoring.device)).stream);
    const bool isSolved = task.mark && !task.hasFixedEpisodes ? verdict.score >= *task.mark : verdict.solved != 0;
    const char* noun = episodes == 1 ? "episode" : "episodes";
    const char* outcome = isSolved ? " It solves the task." : " It does not solve the task.";
    scoring.warn(fmt::format("This is the champion's score on {} {}.{}", episodes,
                             task.hasFixedEpisodes ? "cases" : noun, task.isSolvable ? outcome : ""));
    return {{"score", numberOf(verdict.score)},
            {"episodes", episodes},
            {"solved", task.isSolvable ? Json(isSolved) : Json()}};
}

std::optional<Json> scoreOnTable(const Scoring& scoring)
{
    if (!isRunPath(scoring.solution) || !RunFile(scoring.solution).manifest().spec.settings.contains("label"))
        return std::nullopt;
    Settings settings = scoring.settings;
    settings.erase("label"); // The run knows it.
    settings.erase("seed");
    const auto [task, outputs, labels, notes] = predictTable(scoring.solution, scoring.input, settings, true);
    std::ranges::for_each(notes, scoring.warn);
    const double quality = qualityOf(*task, outputs, {labels.data(), i64(labels.size())});
    if (!std::isfinite(quality))
        throw InputError(scoring.input, 0, "there is no score for so few labels. R² needs at least two that differ.");
    return Json{{"score", quality}, {"rows", labels.size()}};
}

std::vector<std::string> reviewNetworks(const Problem&, const Snapshot& snapshot)
{
    std::vector<std::string> warnings;
    if (snapshot.as<NetworkSnapshot>().atSizeLimit)
        warnings.emplace_back("Some genomes cannot grow further. To let them, raise max_hidden or max_connections.");
    if (snapshot.generation > 0 && !std::isfinite(snapshot.best))
        warnings.emplace_back("No network had a finite score. Look for a NaN in the task's rewards or inputs, or for a "
                              "constraint that none keeps.");
    return warnings;
}

}

FamilyIo networkIo()
{
    std::vector<BuiltInProblem> builtIns;
    constexpr std::size_t firstTasks = 9; // Their names win over a user's file, and later names must not.
    for (const Task& task : builtInTasks())
        builtIns.push_back({task.name, task.summary, builtIns.size() < firstTasks ? "task" : formats::builtIn});
    const auto isBuiltInTask = [](const Input& input, const Settings&) {
        return findBuiltInTask(input.name) != nullptr;
    };
    std::ranges::copy(builtInBodies(), std::back_inserter(builtIns));
    return {.family = &networkFamily(),
            .builtIns = builtIns,
            .typicalProblem = "cartpole",
            .formats = {{"task", readBuiltInTask},
                        {.name = formats::builtIn, .read = readBuiltInTask, .claims = isBuiltInTask},
                        {.name = formats::builtIn, .read = readBody, .claims = isBuiltInBody},
                        {"mjcf", readBody, {".xml", ".mjcf"}, {"<mujoco"}},
                        {formats::program, readOwnTask},
                        {formats::lentEnvironment, readEnvironment},
                        {formats::source, readOwnTask, {".cuh", ".h"}},
                        {.name = formats::table,
                         .read = readLabelledTable,
                         .claims = [](const Input&, const Settings& settings) { return settings.contains("label"); }}},
            .exports = {{".json", "Network as JSON", writeChampion<writeNetworkJson>},
                        {".dot", "Network for Graphviz", writeChampion<writeGraphviz>},
                        {".onnx", "Network as ONNX", writeChampion<writeOnnx>},
                        {".h", "Network as a C header", writeChampionAsC}},
            .score = scoreNetwork,
            .genomeOf =
                [](const Problem& problem, const Snapshot& snapshot) {
                    return networkJson(problem.as<Task>(), snapshot.as<NetworkSnapshot>().network);
                },
            .warmStartOf = [](const Problem&,
                              const Snapshot& snapshot) { return networkText(snapshot.as<NetworkSnapshot>().network); },
            .scoreOnOtherData = scoreOnTable,
            .summarise = tableKeys,
            .review = reviewNetworks,
            .isWarmStartText = isNetworkText,
            .readWarmStart =
                [](const Path& path, const Problem&) {
                    return networkText(storedChampion<Task, NetworkSnapshot>(path).network);
                },
            .readForeignSettings =
                [](const std::string& name, std::string_view text) {
                    return isNeatPythonConfig(text) ? std::optional(readNeatPythonConfig(name, text)) : std::nullopt;
                }};
}

}
