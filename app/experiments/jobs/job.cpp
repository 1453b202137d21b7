#include "app/experiments/jobs/job.h"

#include "app/io/command_line.h"
#include "app/service/run.h"
#include "gpu/core/activity.h"

namespace evoscope {
namespace {

RunSpec specOfJob(const Workload& workload, const Job& job)
{
    RunSpec spec = workload.spec;
    spec.settings = job.settings;
    if (auto algorithm = spec.settings.extract("algorithm"))
        spec.algorithm = algorithm.mapped();
    return spec;
}

JobResult performRun(const Workload& workload, const Job& job, const DeviceRequest& device)
{
    Run run(prepare(specOfJob(workload, job)), device);
    run.setRules(parseStopRules(workload.stop));
    run.sampleFewMembers();
    if (workload.keepsRuns)
        run.keepPrivately();
    else
        run.skipSnapshots();
    while (run.reasonToStop().empty()) {
        throwIfCancelled();
        run.advance();
    }
    const Entry last = run.rest(run.reasonToStop());
    const Variety& variety = last.snapshots.rbegin()->second->variety;

    const Manifest manifest = run.manifest();
    return {.best = variety.isBlank() ? manifest.best : variety.indicator,
            .evaluations = manifest.evaluations,
            .episodes = manifest.episodes,
            .seconds = manifest.seconds,
            .stopped = manifest.stopped,
            .file = workload.keepsRuns ? run.recorder()->bytes() : std::string()};
}

JobResult performCommand(const Workload& workload, const Job& job, const std::function<bool()>& isCancelled)
{
    const Stopwatch stopwatch;
    const auto [value, error] = runForNumber(job.command, workload.folder, workload.timeout, isCancelled);
    return {.error = error, .best = value, .seconds = error.empty() ? stopwatch.seconds() : 0};
}

}

JobResult perform(const Workload& workload, const Job& job, const DeviceRequest& device,
                  const std::function<bool()>& isCancelled)
{
    const Supervisor supervisor(isCancelled);
    JobResult result;
    try {
        result = job.command.empty() ? performRun(workload, job, device) : performCommand(workload, job, isCancelled);
    } catch (const Cancelled&) {
        result.error = stopped::interrupted;
    } catch (const std::exception& error) {
        result.error = messageOf(error);
        result.hasLostDevice = dynamic_cast<const DeviceLost*>(&error) || (device.name != "cpu" && isGpuLost());
    }
    result.id = job.id;
    return result;
}

}
