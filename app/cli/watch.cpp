#include "app/cli/watch.h"

#include "app/cli/command.h"
#include "app/cli/drive.h"
#include "app/cli/terminal.h"
#include "app/families/family_io.h"
#include "app/service/graphics_access.h"

namespace evoscope {
namespace {

int exitStatusOf(WindowOutcome::End end)
{
    constexpr std::array statuses{exit_status::done, exit_status::interrupted, exit_status::badInput,
                                  exit_status::failure};
    return statuses[int(end)];
}

}

int openWindow(const Computer& computer, const DeviceRequest& device, const std::vector<std::string>& inputs,
               Trust trust)
{
    catchInterrupts();
    return exitStatusOf(graphics().showWindow({computer, device, interruptDescriptor(), inputs, trust}, {}).end);
}

int watchRun(const Request& request, const WatchOptions& options)
{
    if (!options.computer.isRemote() || !gatherPlan(request).setup.spec.input->isProgram())
        championOutputs(options.best, makePlan(request).setup); // A slip is reported before the run.
    bool hasReported = false;
    const auto report = [&](const Manifest& manifest, const Path& file) {
        hasReported = true;
        for (const std::string& path : options.best) {
            if (!path.empty())
                writeOutput({.path = path, .wantsChampion = true}, {file});
        }
        const RunRecord record = file.empty() ? RunRecord() : RunReader(file).record();
        printSummary(manifest, file, options.wantsJson, false,
                     familyKeys(record.setup.problem, record.snapshots, options.wantsJson));
    };

    const WatchedRun watched{request, options.screenshot, !graphics().hasScreen() || options.wantsJson, report,
                             complain};
    catchInterrupts();
    const auto [end, file] = graphics().showWindow({options.computer, request.device, interruptDescriptor()}, watched);
    if (!hasReported && !file.empty() && (end == WindowOutcome::End::Closed || end == WindowOutcome::End::Interrupted))
        report(RunFile(file).manifest(), file);
    return exitStatusOf(end);
}

}
