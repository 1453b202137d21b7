#include "app/commands/drive.h"

#include "app/commands/bound.h"
#include "app/commands/command.h"
#include "app/commands/predictions.h"
#include "app/commands/terminal.h"
#include "app/runs/run_folder.h"

#include <QTemporaryDir>
#include <fmt/format.h>

namespace evoscope {
namespace {

std::string evolve(Run& run, const StopRules& rules)
{
    ProgressBar bar(rules, run.secondsAtStart());
    bool hasWarned = false;
    run.setRules(rules);
    if (const std::string reason = run.reasonToStop(); !reason.empty() && run.manifest().generations > 0)
        complain("This run has stopped already (" + reason + "). To go on, give a later --generations or --seconds" +
                 (reason == stopped::target ? ", and --target none." : "."));
    while (run.reasonToStop().empty() && !wasInterrupted()) {
        if (const Entry entry = run.advance(); entry.manifest)
            bar.show(*entry.manifest);
        if (const std::string failure = run.recorder()->failure(); !failure.empty() && !std::exchange(hasWarned, true))
            complain("The run goes on, but is not being saved. " + failure);
    }
    return run.reasonToStop().empty() ? stopped::interrupted : run.reasonToStop();
}

/// If its file cannot be completed, the run goes to the user's data folder. Returns whether that was needed.
bool needsRescue(Run& run)
{
    try {
        run.recorder()->flush();
        return false;
    } catch (const std::exception& error) {
        complain(std::string(error.what()) + " The file holds the run as it was earlier.");
    }
    try {
        run.recorder()->saveAs(newKeptPath(run.setup().problem.name));
        complain("The whole run is in " + run.recorder()->path().string() + ".");
    } catch (const std::exception& error) {
        complain(std::string("Nor could it be kept elsewhere. ") + error.what());
    }
    return true;
}

}

int drive(std::unique_ptr<Run> run, const StopRules& rules, const std::vector<Output>& outputs, bool wantsJson,
          bool wantsBound)
{
    if (!run->whyNotGpu().empty())
        complain("Using the CPU. " + run->whyNotGpu());
    std::string reason;
    try {
        reason = evolve(*run, rules);
    } catch (const DeviceError& error) {
        const Path& file = run->recorder()->path();
        if (file.empty())
            throw;
        throw DeviceError(fmt::format("{}\nThe run is saved up to its last checkpoint. To go on: evoscope resume '{}'",
                                      error.what(), file.string()));
    }
    const Entry last = run->rest(reason);
    if (!last.pictures.empty() && last.pictures.begin()->second->atSizeLimit)
        complain("Some genomes cannot grow further. To let them, raise max_hidden or max_connections.");
    const bool wasRescued = needsRescue(*run);
    const Manifest manifest = run->manifest();
    if (manifest.generations > 0 && !std::isfinite(manifest.best))
        complain("No network had a finite score. Look for a NaN in the task's rewards or inputs.");
    const Problem problem = run->setup().problem;
    const Path file = run->recorder()->path();

    const QTemporaryDir scratch;
    const Path source = file.empty() && !outputs.empty() ? Path(scratch.filePath("run.evo").toStdString()) : file;
    if (source != file)
        run->recorder()->saveAs(source);
    run = nullptr;
    for (const Output& output : outputs)
        output.write({source});
    printSummary(manifest, file, wantsJson, false,
                 wantsBound ? boundKeys(problem, manifest.best) : tableKeys(problem, last.pictures, wantsJson));
    return wasRescued                       ? exit_status::failure
           : reason == stopped::interrupted ? exit_status::interrupted
                                            : exit_status::done;
}

std::unique_ptr<Run> begin(Setup setup, const DeviceRequest& device, const Path& output)
{
    for (const std::string& warning : setup.warnings)
        complain(warning);
    catchInterrupts();
    auto run = std::make_unique<Run>(std::move(setup), device);
    if (const auto warning = run->keep(output))
        complain(*warning);
    return run;
}

std::vector<Output> championOutput(const Path& path, const Setup& setup)
{
    if (path.empty())
        return {};
    const Output output{.path = path, .wantsChampion = true};
    output.check(setup);
    return {output};
}

}
