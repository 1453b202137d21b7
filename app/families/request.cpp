#include "app/families/request.h"

#include "app/families/code/untrusted_code.h"
#include "app/families/inputs.h"
#include "app/families/run_reader.h"

namespace evoscope {
namespace {

bool namesFile(const std::string& warmStart)
{
    return !warmStart.empty() && std::ranges::none_of(families(), [&](const FamilyIo& family) {
        return family.isWarmStartText && family.isWarmStartText(warmStart);
    });
}

SettingsFile readSettingsFile(const Path& path)
{
    const std::string text = decodeText(path, readFile(path));
    for (const FamilyIo& family : families()) {
        if (auto file = family.readForeignSettings ? family.readForeignSettings(path, text) : std::nullopt)
            return std::move(*file);
    }
    return readToml(path, text);
}

std::shared_ptr<const Input> inputFor(const Request& request, const SettingsFile& file)
{
    auto input = std::make_shared<Input>(request.given           ? *request.given
                                         : isRunPath(file.input) ? storedInput(file.input)
                                                                 : readInput(file.input));
    const bool isNamedByUser = file.input == request.input && !isRunPath(file.input);
    const bool fileNamesServer = !serverNamedIn(file.settings).empty() && !request.settings.contains("roads");
    const bool fileNamesCode = !codeNamedIn(file.settings).empty() && !request.settings.contains("code");
    input->isTrusted =
        request.trust == Trust::Given || (input->holdsCode() ? isNamedByUser : !fileNamesServer && !fileNamesCode);
    if (file.input.starts_with(programPrefix) && !isNamedByUser)
        input->content = absolute(Path(request.input)).parent_path();
    else if (file.input.starts_with(programPrefix) && !request.programFolder.empty())
        input->content = request.programFolder;
    if (input->holdsCode() && !input->isTrusted)
        throw UntrustedCode(*input);
    return input;
}

/// Lays a settings file over `base`.
void include(SettingsFile& base, const Path& path)
{
    SettingsFile file = readSettingsFile(path);
    const Path beside = path.parent_path() / file.input;
    if (std::error_code ignored; base.input.empty())
        base.input = is_regular_file(beside, ignored) ? beside.string() : file.input;
    if (const auto warm = file.settings.find("warm_start"); warm != file.settings.end() && namesFile(warm->second))
        warm->second = path.parent_path() / warm->second;
    for (const char* key : {"roads", "vehicles", "matrix", "code"}) {
        const auto named = file.settings.find(key);
        if (std::error_code ignored;
            named != file.settings.end() && is_regular_file(path.parent_path() / named->second, ignored))
            named->second = path.parent_path() / named->second;
    }
    base.algorithm = file.algorithm.empty() ? base.algorithm : file.algorithm;
    base.stop = file.stop.empty() ? base.stop : file.stop;
    base.settings = overridden(base.settings, file.settings);
    base.places = overridden(base.places, file.places);
    for (const auto& [generation, change] : file.changes)
        base.changes[generation] = overridden(base.changes[generation], change);
    base.review = file.review;
    base.warnings.insert(base.warnings.end(), file.warnings.begin(), file.warnings.end());
}

SettingsFile settingsOfFiles(const Request& request)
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

    return file;
}

RunSpec specFor(const Request& request, const SettingsFile& file)
{
    RunSpec spec{inputFor(request, file), request.algorithm.empty() ? file.algorithm : request.algorithm,
                 overridden(file.settings, request.settings), file.changes};
    for (const std::string& key : request.omittedKeys)
        spec.settings.erase(key);
    return spec;
}

}

Plan gatherPlan(const Request& request)
{
    const SettingsFile file = settingsOfFiles(request);
    return {.setup = {specFor(request, file)}, .stop = overridden(file.stop, request.stop)};
}

Plan makePlan(const Request& request)
{
    const SettingsFile file = settingsOfFiles(request);
    const RunSpec spec = specFor(request, file);
    try {
        const Settings stop = overridden(file.stop, request.stop);
        const StopRules rules = parseStopRules(stop);
        Plan plan{prepareWithFiles(spec), rules, stop};
        plan.setup.warnings.insert(plan.setup.warnings.end(), file.warnings.begin(), file.warnings.end());
        if (isRunPath(request.input) && request.settings.empty())
            plan.setup.warnings.emplace_back(
                "This takes only the run's problem. To go on with the run itself, use resume.");
        if (file.review)
            std::ranges::copy(file.review(plan.setup.problem), std::back_inserter(plan.setup.warnings));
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
        return prepare(spec, Fetching::Allowed);
    const Path path = std::exchange(warm->second, {});
    const Setup cold = prepare(spec, Fetching::Allowed); // It refuses the setting if the family has no warm starts.
    warm->second = ioOf(cold.problem).readWarmStart(path, cold.problem);
    spec.input = cold.spec.input;
    return prepare(spec);
}

void readWarmStartFromRun(Settings& settings)
{
    if (const auto warm = settings.find("warm_start"); warm != settings.end() && namesFile(warm->second)) {
        const Problem problem = RunReader(warm->second).setup().problem;
        warm->second = ioOf(problem).readWarmStart(warm->second, problem);
    }
}

bool isSweepFolder(const std::string& argument)
{
    const std::vector<BuiltInProblem> builtIn = builtInProblems();
    std::error_code ignored;
    return is_directory(Path(argument), ignored) && std::ranges::count(builtIn, argument, &BuiltInProblem::name) == 0;
}

}
