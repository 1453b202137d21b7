#include "app/experiments/sweeps/sweep_plan.h"

#include "app/experiments/sweeps/sweep.h"
#include "app/families/code/untrusted_code.h"
#include "app/io/json.h"

namespace evoscope {
namespace {

auto readPlanFile(const Path& folder, const auto& read)
{
    const Path file = folder / SweepPlan::fileName;
    if (std::error_code ignored; !exists(file, ignored))
        throw InputError(folder, 0, "this folder does not say how its sweep was started. Give that command again.");
    return readJson(readFile(file), file.string() + ": the plan", read);
}

}

void writeSweepPlan(const Path& folder, SweepPlan plan, std::size_t runs)
{
    Request& request = plan.request;
    const auto findable = [](const std::string& name) {
        std::error_code ignored;
        return is_regular_file(Path(name), ignored) ? absolute(Path(name)).string() : name;
    };
    if (request.settings.contains("warm_start"))
        request.settings["warm_start"] = findable(request.settings["warm_start"]);
    const Json json{{"input", findable(request.input)},
                    {"started_in", std::filesystem::current_path().string()},
                    {"config", findable(request.config)},
                    {"algorithm", request.algorithm},
                    {"settings", request.settings},
                    {"stop", request.stop},
                    {"vary", plan.varied},
                    {"seeds", plan.seeds},
                    {"runs", runs}};
    writeFile(folder / SweepPlan::fileName, toText(json, 2) + '\n');
}

SweepPlan readSweepPlan(const Path& folder, Trust trust)
{
    SweepPlan plan = readPlanFile(folder, [](const StoredJson& json) {
        return SweepPlan{{.input = json.at("input"),
                          .algorithm = json.at("algorithm"),
                          .config = json.at("config").get<std::string>(),
                          .settings = json.at("settings").get<Settings>(),
                          .stop = json.at("stop").get<Settings>(),
                          .programFolder = json.at("started_in").get<std::string>()},
                         json.at("vary").get<std::vector<std::string>>(),
                         std::clamp(json.at("seeds").get<int>(), 1, Sweep::mostRuns)};
    });
    plan.request.trust = trust;
    if (const auto input = gatherPlan(plan.request).setup.spec.input; input->holdsCode() && trust == Trust::Withheld)
        throw UntrustedCode(*input);
    std::string code = codeNamedIn(plan.request.settings);
    for (const std::string& varied : plan.varied)
        code += trimmed(varied).starts_with("code") ? varied : "";
    if (!code.empty() && trust == Trust::Withheld)
        throw UntrustedCode(code, "Compile and run the code in\n\n" + code);
    std::string server = serverNamedIn(plan.request.settings);
    for (const std::string& varied : plan.varied)
        server += trimmed(varied).starts_with("roads") && varied.find("://") != std::string::npos ? varied : "";
    if (!server.empty() && trust == Trust::Withheld)
        throw UntrustedCode(server);
    return plan;
}

i64 plannedRuns(const Path& folder)
try {
    return readPlanFile(folder, [](const StoredJson& json) { return json.at("runs").get<i64>(); });
} catch (const InputError&) {
    return 0;
}

}
