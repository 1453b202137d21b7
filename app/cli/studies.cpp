#include "app/cli/studies.h"

#include "app/cli/command.h"
#include "app/cli/terminal.h"
#include "app/experiments/studies/study_exports.h"
#include "app/experiments/studies/tuner.h"
#include "app/families/data_formats.h"
#include "app/service/graphics_access.h"

#include <fmt/format.h>

namespace evoscope {
namespace {

void reportTrial(const Study& study, int number)
{
    const Trial& trial = study.trials[number];
    std::string settings;
    for (std::size_t index = 0; index < study.space.size(); ++index)
        settings += fmt::format(" {}={:.6g}", study.space[index].name, trial.values[index]);
    printError(fmt::format("trial {} of {}:{}: {}\n", number + 1, study.wanted, settings,
                           trial.error.empty()
                               ? fmt::format("{:.8g} (best {:.8g})", trial.score, study.trials[study.leader()].score)
                               : "failed. " + trial.error));
}

}

int driveStudy(Study& study, StudyWriter& writer, const DeviceRequest& device, int places,
               const std::vector<std::string>& best, bool wantsJson)
{
    if (const std::string warning = study.budgetWarning(); !warning.empty())
        complain(warning);
    catchInterrupts();
    const bool isComplete =
        Tuner(study, writer, device, places).run(wasInterrupted, [&](int trial) { reportTrial(study, trial); });
    if (isComplete && study.leader() < 0)
        throw std::runtime_error("Every trial failed. The last: " + study.trials.back().error);
    for (const std::string& file : best) {
        if (study.leader() >= 0)
            exportStudy(study, writer.path(), {.path = file}, 0);
    }
    printStudy(study, writer.path(), wantsJson);
    return isComplete ? exit_status::done : exit_status::interrupted;
}

void printStudy(const Study& study, const Path& file, bool asJson, bool isRunning)
{
    const int winner = study.favourite();
    const double own = winner >= 0 ? study.trials[winner].score : NAN;
    Json json{{"problem", study.name},
              {"objective", objectiveNames[int(study.objective)]},
              {"goal", study.maximizes ? "maximize" : "minimize"},
              {"trials", study.ended()},
              {"failed", std::ranges::count_if(study.trials, [](const Trial& trial) { return !trial.error.empty(); })},
              {"best", numberOf(std::isnan(study.confirmed) ? own : study.confirmed)}};
    if (!std::isnan(study.confirmed))
        json.update({{"defaults", numberOf(study.defaults)},
                     {"fresh_seeds", study.freshSeeds},
                     {"in_trial", numberOf(own)},
                     {"beats_defaults", !study.isWinnerRefuted()}});
    if (!std::isnan(study.confirmed) && study.wantsEvaluations)
        json.update({{"successes", study.freshSuccesses[0]}, {"defaults_successes", study.freshSuccesses[1]}});
    json.update({{"winner", winner >= 0 ? Json(winner + 1) : Json()},
                 {"settings", Json::object()},
                 {"stopped",
                  study.winner >= 0 || (winner < 0 && study.ended() >= study.wanted) ? "trials" : stopped::interrupted},
                 {"running", isRunning},
                 {"file", absolute(file).string()}});
    if (isRunning)
        json["stopped"] = asJson ? Json() : Json("no, still running");
    if (!asJson)
        json.erase("running");
    for (std::size_t index = 0; winner >= 0 && index < study.space.size(); ++index)
        json["settings"][study.space[index].name] = numberOf(study.trials[winner].values[index]);
    printKeys(json, asJson);
    if (study.wantsEvaluations && !study.scoresCost() && winner >= 0)
        complain("No run reached the target, so trials are ranked by their best scores. A larger budget may help.");
    if (study.isWinnerRefuted())
        complain("On fresh seeds, the winner did no better than the defaults.");
}

void exportStudy(const Study& study, const Path& file, const Output& output, int trial)
{
    const std::string extension = extensionOf(output.path);
    requireWritable(output.path, study.spec.input ? study.spec.input->name : "");
    if (!output.view.empty() && output.view != "tuner" && output.view != "window")
        throw InputError("For a study, --view must be tuner.");
    if (!output.view.empty() && extension == ".toml")
        throw InputError(output.path, 0, "a .toml file holds settings, and takes no --view.");
    if (extension == ".toml") {
        writeFile(output.path, writeTrialToml(study, file, trial > 0 ? trial - 1 : study.favourite()));
    } else if (extension == ".csv") {
        writeFile(output.path, writeTrialsCsv(study));
    } else if (isPicturePath(output.path) && !isAnimationPath(output.path)) {
        writeFile(output.path, graphics().draw(output, study));
    } else {
        throw InputError(output.path, 0, "for a study, the name must end in one of .csv .pdf .png .svg .toml.");
    }
}

}
