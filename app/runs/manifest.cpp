#include "app/runs/manifest.h"

#include "app/formats/json.h"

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

    const StoredJson& input = json.at("input");
    Manifest manifest{.recipe = {std::make_shared<Input>(input.at("name"), input.at("format"), "",
                                                         input.value("outline", ""), false, input.value("edition", 0)),
                                 json.at("algorithm"), json.at("settings").get<Settings>()},
                      .generations = json.at("generations"),
                      .evaluations = json.at("evaluations"),
                      .seconds = json.at("seconds"),
                      .best = numberOr(json.at("best"), NAN),
                      .stopped = json.at("stopped"),
                      .rules = json.value("rules", ""),
                      .rulesFrom = json.value("rules_from", 0.0),
                      .episodes = numberOr(json.value("episodes", StoredJson()), NAN),
                      .steps = numberOr(json.value("steps", StoredJson()), NAN)};
    for (const StoredJson& change : json.at("changes"))
        manifest.recipe.changes[change.at("generation")] = change.at("settings").get<Settings>();
    for (const StoredJson& sitting : json.at("sittings"))
        manifest.sittings.push_back(
            {sitting.at("generation"), sitting.at("device"), sitting.at("device_name"), sitting.at("version")});
    requireSound(isCount(manifest.generations) && isCount(manifest.evaluations) && !manifest.sittings.empty(),
                 "manifest");
    return {manifest, generationsIn(json.at("pictures")), generationsIn(json.at("checkpoints"))};
}

}

std::string toJson(const StoredManifest& stored)
{
    const Manifest& manifest = stored.manifest;
    const Recipe& recipe = manifest.recipe;
    Json json{
        {"kind", "run"},
        {"input", {{"name", recipe.input->name}, {"format", recipe.input->format}, {"edition", recipe.input->edition}}},
        {"algorithm", recipe.algorithm},
        {"settings", recipe.settings},
        {"changes", Json::array()},
        {"sittings", Json::array()},
        {"generations", manifest.generations},
        {"evaluations", manifest.evaluations},
        {"seconds", manifest.seconds},
        {"best", manifest.best},
        {"stopped", manifest.stopped},
        {"rules", manifest.rules},
        {"rules_from", manifest.rulesFrom},
        {"episodes", numberOf(manifest.episodes)},
        {"steps", numberOf(manifest.steps)},
        {"pictures", stored.pictures},
        {"checkpoints", stored.checkpoints}};
    if (!recipe.input->outline.empty())
        json["input"]["outline"] = recipe.input->outline;
    for (const auto& [generation, settings] : recipe.changes)
        json["changes"].push_back({{"generation", generation}, {"settings", settings}});
    for (const Sitting& sitting : manifest.sittings)
        json["sittings"].push_back({{"generation", sitting.generation},
                                    {"device", sitting.device},
                                    {"device_name", sitting.deviceName},
                                    {"version", sitting.version}});
    return toText(json);
}

StoredManifest manifestFromJson(std::string_view text)
{
    return readJson(text, "the manifest", storedManifestFrom);
}

}
