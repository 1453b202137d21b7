#include "app/cli/drive.h"

#include "app/cli/bound.h"
#include "app/cli/command.h"
#include "app/cli/terminal.h"
#include "app/families/family_io.h"
#include "app/runs/run_folder.h"

#include <fmt/format.h>

namespace evoscope {
namespace {

void evolve(Run& run)
{
    ProgressBar bar(run.rules());
    bool hasWarned = false;
    if (const std::string reason = run.reasonToStop(); !reason.empty() && run.manifest().generations > 0)
        complain("This run has stopped already (" + reason + "). To go on, give a later --generations or --seconds" +
                 (reason == stopped::target ? ", and --target none." : "."));
    while (run.reasonToStop().empty() && !wasInterrupted()) {
        const Entry entry = run.advance();
        bar.show(entry.manifest ? *entry.manifest : run.manifest(), run.activity());
        if (const std::string failure = run.recorder()->failure(); !failure.empty() && !std::exchange(hasWarned, true))
            complain("The run goes on, but is not being saved. " + failure);
    }
}

/// If its file cannot be completed, the run goes to the user's data folder. Returns whether that was needed.
bool needsRescue(Run& run)
{
    try {
        run.recorder()->flush();
        return false;
    } catch (const std::exception& error) {
        complain(messageOf(error) + " The file holds the run as it was earlier.");
    }
    try {
        run.recorder()->saveAs(newKeptPath(run.setup().spec.input->stem()));
        complain("The whole run is in " + run.recorder()->path().string() + ".");
    } catch (const std::exception& error) {
        complain("Nor could it be kept elsewhere. " + messageOf(error));
    }
    return true;
}

/// One that fails does not keep the others from being written. Returns whether all were.
bool writeAll(const std::vector<Output>& outputs, const RunRecord& record, const Path& file)
{
    bool areWritten = true;
    for (const Output& output : outputs) {
        try {
            writeOutput(output, record, file);
        } catch (const std::exception& error) {
            complain(messageOf(error));
            areWritten = false;
        }
    }
    return areWritten;
}

}

int drive(std::unique_ptr<Run> run, const std::vector<Output>& outputs, bool wantsJson, bool wantsBound)
{
    if (!run->whyNotGpu().empty())
        complain("Using the CPU. " + run->whyNotGpu());
    try {
        evolve(*run);
    } catch (const DeviceError& error) {
        const Path& file = run->recorder()->path();
        if (file.empty())
            throw;
        throw DeviceError(fmt::format("{}\nThe run is saved up to its last checkpoint. To go on: evoscope resume '{}'",
                                      error.what(), file.string()));
    }
    const Entry last = run->finish();
    const bool wasRescued = needsRescue(*run);
    const Path file = run->recorder()->path();
    const RunRecord record =
        outputs.empty() ? RunRecord{run->setup(), run->manifest(), {}, last.snapshots} : run->record();
    run = nullptr;
    const bool areWritten = reportResult(record, file, outputs, wantsJson, wantsBound);
    return wasRescued || !areWritten ? exit_status::failure
           : wasInterrupted()        ? exit_status::interrupted
                                     : exit_status::done;
}

bool reportResult(const RunRecord& record, const Path& file, const std::vector<Output>& outputs, bool wantsJson,
                  bool wantsBound)
{
    const Problem& problem = record.setup.problem;
    const FamilyIo& family = ioOf(problem);
    const Snapshot* champion = record.snapshots.empty() ? nullptr : record.snapshots.rbegin()->second.get();
    std::ranges::for_each(reviewOf(problem, record.snapshots), complain);
    if (champion && family.requireSolution && !wasInterrupted())
        family.requireSolution(problem, *champion);
    const bool areWritten = writeAll(outputs, record, file);
    printSummary(record.manifest, file, wantsJson, false,
                 wantsBound ? boundKeys(problem, record.manifest.best)
                            : familyKeys(problem, record.snapshots, wantsJson));
    return areWritten;
}

std::unique_ptr<Run> begin(Setup setup, const StopRules& rules, const DeviceRequest& device, const Path& output)
{
    for (const std::string& warning : setup.warnings)
        complain(warning);
    auto run = std::make_unique<Run>(std::move(setup), device);
    run->setRules(rules);
    catchInterrupts(); // Until now there was nothing to save, and Ctrl-C could end the program at once.
    if (const auto warning = run->keep(output))
        complain(*warning);
    return run;
}

std::vector<Output> championOutputs(const std::vector<std::string>& paths, const Setup& setup)
{
    std::vector<Output> outputs;
    for (const std::string& path : paths) {
        if (!path.empty())
            checkOutput(outputs.emplace_back(Output{.path = path, .wantsChampion = true, .warn = complain}), setup);
    }
    return outputs;
}

}
