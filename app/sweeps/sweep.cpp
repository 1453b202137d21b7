#include "app/sweeps/sweep.h"

#include "app/formats/json.h"
#include "app/runs/packing.h"
#include "app/runs/run_reader.h"

#include <QByteArray>
#include <fmt/format.h>
#include <set>

namespace evoscope {
namespace {

constexpr const char* sweepNoteName = "sweep.json";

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
    for (const auto& setting : combination)
        name += setting.first + "=" +
                QByteArray::fromStdString(resolved.at(setting.first)).toPercentEncoding(",+").toStdString() + "_";
    return name.size() <= 200 ? name : fmt::format("{}-{:x}_", name.substr(0, 190), checksumOf({name}));
}

Json noteOf(const Workload& workload)
{
    Settings stop = workload.stop;
    for (auto& [key, text] : stop)
        text = parseReal(text) ? toText(*parseReal(text)) : lowercase(text);
    return {{"stop", stop}, {"input_checksum", checksumOf({workload.recipe.input->content})}};
}

}

Sweep::Sweep(const Request& request, const std::vector<std::string>& varied, int seeds, Path folder)
    : folder(std::move(folder)), workload{.device = request.device, .keepsRuns = true}
{
    std::map<std::string, Settings> groups;
    for (const Settings& combination : combinationsOf(varied, seeds)) {
        Request own = request;
        own.settings = overridden(own.settings, combination);
        if (auto algorithm = own.settings.extract("algorithm"))
            own.algorithm = algorithm.mapped();
        const Plan plan = makePlan(own);
        const Recipe& recipe = plan.setup.recipe;
        const Settings resolved = overridden(recipe.settings, {{"algorithm", recipe.algorithm}});
        groups[prefixOf(combination, resolved)] = resolved;
        workload.recipe = recipe;
        workload.stop = plan.stop;
        warnings = plan.setup.warnings;
    }
    for (int seed = 0; seed < seeds; ++seed) {
        for (auto [prefix, settings] : groups) {
            settings["seed"] = std::to_string(std::stol(settings["seed"]) + seed);
            files.push_back(this->folder / (prefix + "seed=" + settings["seed"] + ".evo"));
            jobs.push_back({int(jobs.size()), settings});
        }
    }
}

std::vector<Job> Sweep::missingJobs() const
{
    const auto refuse = [](const Path& path, const char* difference) {
        throw InputError(
            path, 0, fmt::format("this is from a sweep with {}. Choose another folder, or add --force.", difference));
    };
    if (const Path note = folder / sweepNoteName;
        exists(note) && Json::parse(readFile(note), nullptr, false) != noteOf(workload))
        refuse(folder, "other stopping rules or another input");
    std::vector<Job> missing;
    for (const Job& job : jobs) {
        std::optional<Manifest> stored;
        try {
            stored = RunReader(files[job.id]).manifest();
        } catch (const InputError&) { // NOLINT(bugprone-empty-catch): it is run again.
        }
        if (stored && (stored->recipe.input->title() != workload.recipe.input->title() ||
                       overridden(stored->recipe.settings, {{"algorithm", stored->recipe.algorithm}}) != job.settings))
            refuse(files[job.id], "other settings");
        if (!stored || stored->stopped.empty() || stored->stopped == stopped::interrupted)
            missing.push_back(job);
    }
    return missing;
}

void Sweep::claimFolder() const
{
    writeFile(folder / sweepNoteName, toText(noteOf(workload), 2) + "\n");
}

}
