#include "app/experiments/sweeps/sweep.h"

#include "app/experiments/sweeps/fairness.h"
#include "app/families/inputs.h"
#include "app/families/run_reader.h"
#include "app/io/packing.h"
#include "gpu/core/algorithms.h"
#include "gpu/core/text.h"

#include <fmt/format.h>

namespace evoscope {
namespace {

std::vector<Settings> combinationsOf(const std::vector<std::string>& varied, int seeds)
{
    std::map<std::string, std::vector<std::string>> lists;
    for (const std::string_view text : varied) {
        const std::size_t equals = text.find('=');
        if (equals == std::string::npos || equals + 1 == text.size())
            throw InputError("--vary takes KEY=A,B,C, not " + inQuotes(text) + ".");
        lists[std::string(trimmed(text.substr(0, equals)))].emplace_back(text.substr(equals + 1));
    }
    if (lists.contains("seed"))
        throw InputError("Seeds are varied with --seeds, from --seed on.");
    std::vector<Settings> combinations(1);
    for (const auto& [key, given] : lists) {
        const std::vector<std::string> values = given.size() > 1 ? given : split(given.front(), ',');
        if (combinations.size() * values.size() * seeds > Sweep::mostRuns)
            throw InputError(fmt::format("A sweep may have at most {} runs.", Sweep::mostRuns));
        for (const Settings& earlier : std::exchange(combinations, {})) {
            for (const std::string& value : values)
                combinations.push_back(overridden(earlier, {{key, value}}));
        }
    }
    return combinations;
}

/// Such as "hidden=32,32_population=100_".
std::string prefixOf(const Settings& combination, const Settings& resolved)
{
    std::string name;
    for (const auto& setting : combination) {
        if (const auto value = resolved.find(setting.first); value != resolved.end())
            name += setting.first + "=" + percentEncoded(value->second, ",+") + "_";
    }
    return name.size() <= 200 ? name : fmt::format("{}-{:x}_", name.substr(0, 190), checksumOf({name}));
}

Settings defaultsOf(const Parameters& parameters)
{
    Settings defaults;
    for (const Parameter& parameter : parameters)
        defaults[parameter.key] = parameter.initial;
    return defaults;
}

/// For each of the varied algorithms, the keys that it lacks and another of them has.
std::map<std::string, std::vector<std::string>> keysOfOthers(const Request& request,
                                                             const std::vector<Settings>& combinations)
{
    if (!combinations.front().contains("algorithm"))
        return {};
    const RunSpec spec = gatherPlan(request).setup.spec;
    Settings shaping = overridden(spec.settings, combinations.front());
    shaping.erase("warm_start");
    const Problem problem = loadProblem(*spec.input, shaping, Fetching::Allowed).problem;
    std::map<std::string, Settings> defaults;
    Settings all;
    for (const Settings& combination : combinations) {
        const std::string& name = combination.at("algorithm");
        all = overridden(all, defaults[name] = defaultsOf(chooseAlgorithm(name, problem).parameters(problem)));
    }
    std::map<std::string, std::vector<std::string>> lacking;
    for (const auto& [name, own] : defaults) {
        for (const auto& setting : all) {
            if (!own.contains(setting.first))
                lacking[name].push_back(setting.first);
        }
    }
    return lacking;
}

/// Empty if the stored run is the job's. `defaults` stand for the settings that were added since it was made.
std::string differenceOf(RunReader& stored, const Workload& workload, const Job& job, const Settings& defaults)
{
    const RunSpec& spec = stored.manifest().spec;
    if (spec.input->title() != workload.spec.input->title() || stored.input().content != workload.spec.input->content)
        return "another input";
    if (overridden(overridden(defaults, spec.settings), {{"algorithm", spec.algorithm}}) != job.settings ||
        spec.changes.size() != workload.spec.changes.size())
        return "other settings";
    return stored.manifest().rules != parseStopRules(workload.stop).text() ? "other stopping rules" : "";
}

}

Sweep::Sweep(const Request& request, const std::vector<std::string>& varied, int seeds, Path folder)
    : folder(std::move(folder)), workload{.device = request.device, .keepsRuns = true}
{
    std::map<std::string, Settings> groups, defaultsOfGroups;
    const std::vector<Settings> combinations = combinationsOf(varied, seeds);
    auto lacking = keysOfOthers(request, combinations);
    for (const Settings& combination : combinations) {
        Request own = request;
        own.settings = overridden(own.settings, combination);
        if (auto algorithm = own.settings.extract("algorithm"))
            own.algorithm = algorithm.mapped();
        own.omittedKeys = lacking[own.algorithm];
        const Plan plan = makePlan(own);
        const RunSpec& spec = plan.setup.spec;
        const Settings resolved = overridden(spec.settings, {{"algorithm", spec.algorithm}});
        const std::string prefix = prefixOf(combination, resolved);
        groups[prefix] = resolved;
        defaultsOfGroups[prefix] = defaultsOf(plan.setup.parameters);
        auto input = std::make_shared<Input>(*spec.input); // It serves all combinations.
        if (workload.spec.input)
            input->attachments.insert(workload.spec.input->attachments.begin(), workload.spec.input->attachments.end());
        workload.spec = spec;
        workload.spec.input = input;
        workload.stop = plan.stop;
        warnings = plan.setup.warnings;
    }
    std::vector<Settings> compared;
    for (const auto& [prefix, settings] : groups) {
        compared.push_back(settings);
        defaults.push_back(defaultsOfGroups[prefix]);
    }
    if (const std::string warning = warningOfRules(workload.stop, keysThatDiffer(compared)); !warning.empty())
        warnings.push_back(warning);
    for (int seed = 0; seed < seeds; ++seed) {
        for (auto [prefix, settings] : groups) {
            settings["seed"] = std::to_string(std::stol(settings["seed"]) + seed);
            files.push_back(this->folder / (prefix + "seed=" + settings["seed"] + ".evo"));
            jobs.push_back({int(jobs.size()), settings});
        }
    }
}

std::vector<Job> Sweep::missingJobs()
{
    auto input = std::make_shared<Input>(*workload.spec.input);
    std::vector<Job> missing;
    for (const Job& job : jobs) {
        std::string difference;
        bool hasEnded = false;
        try {
            RunReader stored(files[job.id]);
            difference = differenceOf(stored, workload, job, defaults[job.id % defaults.size()]);
            hasEnded = !stored.manifest().stopped.empty() && stored.manifest().stopped != stopped::interrupted;
            if (hasEnded && input->isFile() && !input->holdsCode())
                input->edition = std::min(input->edition, stored.manifest().spec.input->edition);
        } catch (const InputError&) { // NOLINT(bugprone-empty-catch): it is run again.
        }
        if (!difference.empty())
            throw InputError(files[job.id], 0,
                             "this is from a sweep with " + difference + ". Choose another folder, or add --force.");
        if (!hasEnded)
            missing.push_back(job);
    }
    if (input->edition != workload.spec.input->edition)
        warnings.emplace_back("This folder is from an earlier version, so the new runs read the input as that did. "
                              "To read it anew and run them all again, add --force.");
    workload.spec.input = input;
    return missing;
}

}
