#include "app/trials/job.h"

#include "app/session/request.h"
#include "app/session/run.h"
#include "app/tasks/child_process.h"
#include "gpu/core/activity.h"
#include "gpu/core/text.h"

#include <QRegularExpression>
#include <fmt/format.h>

namespace evoscope {
namespace {

JobResult performRun(const Workload& workload, const Job& job, const DeviceRequest& device,
                     const std::function<bool()>& isCancelled)
{
    RunSpec spec = workload.spec;
    spec.settings = job.settings;
    if (auto algorithm = spec.settings.extract("algorithm"))
        spec.algorithm = algorithm.mapped();
    Run run(prepare(spec), device);
    run.setRules(parseStopRules(workload.stop));
    if (workload.keepsRuns)
        run.keepPrivately();
    else
        run.skipSnapshots();
    while (run.reasonToStop().empty()) {
        if (isCancelled())
            return {.error = stopped::interrupted};
        run.advance();
    }
    run.rest(run.reasonToStop());
    const Manifest manifest = run.manifest();
    return {.best = manifest.best,
            .evaluations = manifest.evaluations,
            .episodes = manifest.episodes,
            .seconds = manifest.seconds,
            .stopped = manifest.stopped,
            .file = workload.keepsRuns ? run.recorder()->bytes() : std::string()};
}

JobResult performCommand(const Workload& workload, const Job& job, const std::function<bool()>& isCancelled)
{
    const Stopwatch stopwatch;
    ChildProcess program(job.command, workload.folder);
    program.closeInput();
    std::optional<double> last;
    while (!program.hasEnded()) {
        if (isCancelled())
            return {.error = stopped::interrupted};
        if (stopwatch.seconds() > workload.timeout)
            return {.error = fmt::format("It took more than {} s.", workload.timeout)};
        if (const auto line = program.readLine(0.05); line && lastNumberIn(*line))
            last = lastNumberIn(*line);
    }
    if (!program.hasSucceeded())
        return {.error = "It " + program.ending()};
    if (!last || !std::isfinite(*last))
        return {.error =
                    last ? "Its result is not finite, or has a comma that may be decimal." : "It printed no number."};
    return {.best = *last, .seconds = stopwatch.seconds()};
}

}

std::optional<double> lastNumberIn(std::string_view line)
{
    // Digits within a word, as in float64 or run2, are no number; a unit may follow one.
    static const QRegularExpression colours("\x1b\\[[0-9;]*[A-Za-z]");
    // Commas stay within a number where they may be decimal or mark thousands, and so make it unreadable.
    static const QRegularExpression numbers(
        R"((?<![\w.])[-+]?(?:(?<!,)(?:\d+,\d+|\d{1,3}(?:,\d{3})+(?:\.\d+)?)(?:e[-+]?\d+)?(?![\d.,]*\d))"
        R"(|(?:\d+\.?\d*|\.\d+)(?:[ed][-+]?\d+)?|(?:nan|inf|infinity)\b))",
        QRegularExpression::CaseInsensitiveOption);
    std::optional<double> last;
    const QString text = QString::fromUtf8(line.data(), i64(line.size())).remove(colours).replace("−", "-");
    for (const QRegularExpressionMatch& match : numbers.globalMatch(text))
        last = parseReal(match.captured().toLower().replace('d', 'e').toStdString()).value_or(NAN);
    return last;
}

JobResult perform(const Workload& workload, const Job& job, const DeviceRequest& device,
                  const std::function<bool()>& isCancelled)
{
    const Supervisor supervisor(isCancelled);
    JobResult result;
    try {
        result = job.command.empty() ? performRun(workload, job, device, isCancelled)
                                     : performCommand(workload, job, isCancelled);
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
