#include "app/session/request.h"

#include "app/formats/neat_python_config.h"
#include "app/formats/tour_file.h"
#include "app/problems/network_text.h"
#include "app/problems/own_code.h"
#include "app/problems/route_options.h"
#include "app/runs/run_reader.h"
#include "app/studies/study_file.h"
#include "gpu/core/text.h"

#include <fmt/format.h>

namespace evoscope {
namespace {

bool namesFile(const std::string& warmStart)
{
    return !isStopList(warmStart) && !isNetworkText(warmStart);
}

/// neat-python's files say which problem they are for, by its inputs and outputs.
void warnOfOtherShape(const SettingsFile& file, Setup& setup)
{
    const Task* task = setup.problem.task.get();
    if (task && file.inputs && file.inputs != task->inputCount())
        setup.warnings.push_back(
            fmt::format("num_inputs = {} is not honoured; {} has {}.", *file.inputs, task->name, task->inputCount()));
    if (task && file.outputs && file.outputs != task->outputCount())
        setup.warnings.push_back(fmt::format("num_outputs = {} is not honoured; {} has {}.", *file.outputs, task->name,
                                             task->outputCount()));
}

Input storedInput(const Path& path)
{
    if (!isStudyFile(path))
        return RunReader(path).input();
    const auto input = readStudy(path).spec.input;
    if (!input)
        throw InputError(path, 0, "this study tunes a program, and holds no problem.");
    return *input;
}

std::shared_ptr<const Input> inputFor(const Request& request, const SettingsFile& file)
{
    auto input = std::make_shared<Input>(isRunPath(file.input) ? storedInput(file.input) : readInput(file.input));
    const bool isNamedByUser = file.input == request.input && !isRunPath(file.input);
    input->isTrusted = isNamedByUser || request.trust == Trust::Given;
    if (file.input.starts_with(programPrefix) && !isNamedByUser)
        input->content = absolute(Path(request.input)).parent_path();
    if (input->holdsCode() && !input->isTrusted)
        throw UntrustedCode(*input);
    return input;
}

/// Lays a settings file over `base`.
void include(SettingsFile& base, const Path& path)
{
    const std::string text = decodeText(path, readFile(path));
    SettingsFile file = isNeatPythonConfig(text) ? readNeatPythonConfig(path, text) : readToml(path, text);
    const Path beside = path.parent_path() / file.input;
    if (std::error_code ignored; base.input.empty())
        base.input = is_regular_file(beside, ignored) ? beside.string() : file.input;
    if (const auto warm = file.settings.find("warm_start"); warm != file.settings.end() && namesFile(warm->second))
        warm->second = path.parent_path() / warm->second;
    base.algorithm = file.algorithm.empty() ? base.algorithm : file.algorithm;
    base.stop = file.stop.empty() ? base.stop : file.stop;
    base.settings = overridden(base.settings, file.settings);
    base.places = overridden(base.places, file.places);
    base.changes.merge(file.changes);
    base.inputs = file.inputs;
    base.outputs = file.outputs;
    base.warnings.insert(base.warnings.end(), file.warnings.begin(), file.warnings.end());
}

}

Plan makePlan(const Request& request)
{
    SettingsFile file;
    if (extensionOf(request.input) == ".toml" && !request.input.starts_with(programPrefix)) {
        include(file, request.input);
        if (file.input.empty())
            throw InputError(request.input, 0, "it names no problem. Add input = \"…\", or give it with --config.");
    } else {
        file.input = request.input;
    }
    if (!request.config.empty())
        include(file, request.config);
    for (const Settings& given : {request.settings, request.stop}) {
        for (const auto& setting : given)
            file.places.erase(setting.first);
    }

    const RunSpec spec{inputFor(request, file), request.algorithm.empty() ? file.algorithm : request.algorithm,
                       overridden(file.settings, request.settings), file.changes};
    try {
        const Settings stop = overridden(file.stop, request.stop);
        const StopRules rules = parseStopRules(stop);
        Plan plan{prepareWithFiles(spec), rules, stop};
        plan.setup.warnings.insert(plan.setup.warnings.end(), file.warnings.begin(), file.warnings.end());
        if (isRunPath(request.input) && request.settings.empty())
            plan.setup.warnings.emplace_back(
                "This takes only the run's problem. To go on with the run itself, use resume.");
        warnOfOtherShape(file, plan.setup);
        return plan;
    } catch (const SettingError& error) {
        if (!file.places.contains(error.key()))
            throw;
        throw InputError(file.places.at(error.key()), 0, error.what());
    }
}

Setup prepareWithFiles(RunSpec spec)
{
    const auto warm = spec.settings.find("warm_start");
    if (warm == spec.settings.end() || !namesFile(warm->second))
        return prepare(spec);
    const Path path = std::exchange(warm->second, {});
    if (const auto tour = prepare(spec).problem.tour)
        warm->second = stopListOf(readRoute(path, tour->size()));
    else
        warm->second = networkText(RunReader(path).champion()->network);
    return prepare(spec);
}

std::vector<int> readRoute(const Path& path, int cities)
{
    if (!isRunPath(path))
        return readTour(path, decodeText(path, readFile(path)), cities);
    std::vector<int> route = RunReader(path).champion()->route;
    if (int(route.size()) != cities)
        throw InputError(path, 0, "its champion is not a route through " + std::to_string(cities) + " cities.");
    return route;
}

bool isSweepFolder(const std::string& argument)
{
    const std::vector<BuiltInProblem> builtIn = builtInProblems();
    std::error_code ignored;
    return is_directory(Path(argument), ignored) && std::ranges::count(builtIn, argument, &BuiltInProblem::name) == 0;
}

bool isRunPath(const Path& path)
{
    return extensionOf(path) == ".evo" && !path.native().starts_with(programPrefix);
}

}
