#include "app/runs/manifest.h"

#include "app/io/json.h"

namespace evoscope {
namespace {

bool isCount(i64 number)
{
    return number >= 0 && number < i64(1) << 60;
}

std::vector<i64> generationsIn(const StoredJson& list)
{
    auto generations = list.get<std::vector<i64>>();
    requireSound(std::ranges::all_of(generations, isCount) &&
                     std::ranges::adjacent_find(generations, std::greater_equal()) == generations.end(),
                 "a list of generations");
    return generations;
}

StoredManifest storedManifestFrom(const StoredJson& json)
{
    if (const auto kind = json.at("kind").get<std::string>(); kind != "run")
        throw InputError("this file holds a " + inQuotes(kind) + ", not a run");

    Manifest manifest{.spec = {std::make_shared<Input>(describedInput(json.at("input"))), json.at("algorithm"),
                               json.at("settings").get<Settings>()},
                      .generations = json.at("generations"),
                      .evaluations = json.at("evaluations"),
                      .seconds = json.at("seconds"),
                      .best = numberOr(json.at("best"), NAN),
                      .stopped = json.at("stopped"),
                      .rules = json.value("rules", ""),
                      .rulesFrom = json.value("rules_from", 0.0),
                      .episodes = numberOr(json.value("episodes", StoredJson()), NAN),
                      .steps = numberOr(json.value("steps", StoredJson()), NAN),
                      .goal = numberOr(json.value("goal", StoredJson()), NAN)};
    // In the first run files, only a problem with the setting `goal` can minimise.
    const Settings& settings = manifest.spec.settings;
    manifest.maximizes = json.value("maximize", !settings.contains("goal") || settings.at("goal") == "maximize");
    for (const StoredJson& change : json.at("changes"))
        manifest.spec.changes[change.at("generation")] = change.at("settings").get<Settings>();
    for (const StoredJson& segment : json.at("sittings"))
        manifest.segments.push_back(
            {segment.at("generation"), segment.at("device"), segment.at("device_name"), segment.at("version")});
    requireSound(isCount(manifest.generations) && isCount(manifest.evaluations) && !manifest.segments.empty(),
                 "manifest");
    return {manifest, generationsIn(json.at("pictures")), generationsIn(json.at("checkpoints"))};
}

}

Input describedInput(const StoredJson& json)
{
    return {json.at("name"), json.at("format"), {}, json.value("outline", ""), false, json.value("edition", 0)};
}

std::string toJson(const StoredManifest& stored)
{
    const Manifest& manifest = stored.manifest;
    const RunSpec& spec = manifest.spec;
    Json json{{"kind", "run"},
              {"input", {{"name", spec.input->name}, {"format", spec.input->format}, {"edition", spec.input->edition}}},
              {"algorithm", spec.algorithm},
              {"settings", spec.settings},
              {"changes", Json::array()},
              {"sittings", Json::array()},
              {"generations", manifest.generations},
              {"evaluations", manifest.evaluations},
              {"seconds", manifest.seconds},
              {"best", manifest.best},
              {"maximize", manifest.maximizes},
              {"goal", manifest.goal},
              {"stopped", manifest.stopped},
              {"rules", manifest.rules},
              {"rules_from", manifest.rulesFrom},
              {"episodes", numberOf(manifest.episodes)},
              {"steps", numberOf(manifest.steps)},
              {"pictures", stored.snapshots},
              {"checkpoints", stored.checkpoints}};
    if (!spec.input->outline.empty())
        json["input"]["outline"] = spec.input->outline;
    for (const auto& [generation, settings] : spec.changes)
        json["changes"].push_back({{"generation", generation}, {"settings", settings}});
    for (const RunSegment& segment : manifest.segments)
        json["sittings"].push_back({{"generation", segment.generation},
                                    {"device", segment.device},
                                    {"device_name", segment.deviceName},
                                    {"version", segment.version}});
    return toText(json);
}

StoredManifest manifestFromJson(std::string_view text)
{
    return readJson(text, "the manifest", storedManifestFrom);
}

}
