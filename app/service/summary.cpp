#include "app/service/summary.h"

#include "app/runs/stop.h"
#include "gpu/core/text.h"

namespace evoscope {
namespace {

Json typedValueOf(const std::string& text)
{
    if (const auto whole = parseInteger(text))
        return *whole;
    if (const auto real = parseReal(text))
        return *real;
    return text == "true" || text == "false" ? Json(text == "true") : Json(text);
}

}

Json summaryOf(const Manifest& manifest, const Path& file, bool isRunning, const Json& more)
{
    const RunSpec& spec = manifest.spec;
    const RunSegment& segment = manifest.segments.back();
    Json json{{"problem", spec.input->title()},
              {"algorithm", spec.algorithm},
              {"device", segment.device},
              {"device_name", segment.deviceName},
              {"seed", typedValueOf(spec.settings.at("seed"))},
              {"population", typedValueOf(spec.settings.at("population"))},
              {"generations", manifest.generations},
              {"evaluations", manifest.evaluations},
              {"episodes", numberOf(manifest.episodes)},
              {"steps", numberOf(manifest.steps)},
              {"seconds", std::round(manifest.seconds * 1e6) / 1e6},
              {"best", numberOf(manifest.best)},
              {"stopped", manifest.stopped.empty() ? stopped::interrupted : manifest.stopped},
              {"running", isRunning},
              {"file", file.empty() ? Json() : Json(absolute(file).string())}};
    json.update(more);
    json["version"] = segment.version;
    json["settings"] = spec.settingsAfter(manifest.generations);
    return json;
}

}
