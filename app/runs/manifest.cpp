#include "app/runs/manifest.h"

#include "app/formats/json.h"

namespace evoscope {
namespace {

double numberOrNan(const Json& value)
{
    return value.is_null() ? NAN : value.get<double>();
}

}

std::string toJson(const StoredManifest& stored)
{
    const Manifest& manifest = stored.manifest;
    const Recipe& recipe = manifest.recipe;
    Json json{{"kind", "run"},
              {"input", {{"name", recipe.input->name}, {"format", recipe.input->format}}},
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
try {
    const Json json = Json::parse(text);
    if (const auto kind = json.at("kind").get<std::string>(); kind != "run")
        throw InputError("this file holds a " + inQuotes(kind) + ", not a run");

    const Json& input = json.at("input");
    Manifest manifest{
        .recipe = {std::make_shared<Input>(input.at("name"), input.at("format"), "", input.value("outline", "")),
                   json.at("algorithm"), json.at("settings").get<Settings>()},
        .generations = json.at("generations"),
        .evaluations = json.at("evaluations"),
        .seconds = json.at("seconds"),
        .best = numberOrNan(json.at("best")),
        .stopped = json.at("stopped"),
        .rules = json.value("rules", "")};
    for (const Json& change : json.at("changes"))
        manifest.recipe.changes[change.at("generation")] = change.at("settings").get<Settings>();
    for (const Json& sitting : json.at("sittings"))
        manifest.sittings.push_back(
            {sitting.at("generation"), sitting.at("device"), sitting.at("device_name"), sitting.at("version")});
    requireSound(manifest.generations >= 0 && !manifest.sittings.empty(), "manifest");
    return {manifest, json.at("pictures").get<std::vector<i64>>(), json.at("checkpoints").get<std::vector<i64>>()};
} catch (const Json::exception& error) {
    throw InputError(std::string("the manifest is damaged (") + error.what() + ")");
}

}
