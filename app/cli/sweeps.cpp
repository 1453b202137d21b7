#include "app/cli/sweeps.h"

#include "app/cli/command.h"
#include "app/cli/comparisons.h"
#include "app/cli/terminal.h"
#include "app/experiments/jobs/runner.h"
#include "app/experiments/sweeps/sweep.h"
#include "app/io/file_lock.h"

#include <fmt/format.h>

namespace evoscope {
namespace {

constexpr const char* summaryName = "summary.csv";

class SweepDriver {
public:
    explicit SweepDriver(const SweepOptions& options) : m_options(options) {}

    int drive(const SweepPlan& plan, const Path& place)
    {
        Sweep sweep(plan.request, plan.varied, plan.seeds, place);
        if (std::error_code error; !create_directories(sweep.folder, error) && error)
            throw InputError(sweep.folder, 0, "this folder cannot be made: " + error.message() + ".");
        const Path summary = sweep.folder / summaryName;
        requireWritable(summary, sweep.workload.spec.input->name);
        if (!m_options.runsAllAgain && exists(summary) && !isSummaryCsv(readFile(summary)))
            throw InputError(summary, 0, "this is not a sweep's. Choose another folder, or add --force.");
        const FileLock lock(summary);
        const std::vector<Job> jobs = m_options.runsAllAgain ? sweep.jobs : sweep.missingJobs();
        std::ranges::for_each(sweep.warnings, complain);
        for (const Job& job : jobs)
            requireWritable(sweep.files[job.id], plan.request.input);
        for (const Job& job : jobs)
            remove(sweep.files[job.id]); // Or a sweep that is cut short would take them for its own.

        writeSweepPlan(sweep.folder, plan, sweep.jobs.size());
        catchInterrupts();
        const Stopwatch stopwatch;
        SweepFolder folder(sweep.folder);
        if (!jobs.empty())
            perform(sweep, jobs, folder);
        const double seconds = stopwatch.seconds();
        std::vector<std::string> warnings;
        const Comparison comparison = summarize(folder, warnings);
        if (!comparison.warning.empty() && std::ranges::count(sweep.warnings, comparison.warning) == 0)
            warnings.push_back(comparison.warning);
        std::ranges::for_each(warnings, complain);
        const int kept = int(sweep.jobs.size() - jobs.size());
        const bool isCutShort = m_done + m_failed < int(jobs.size());
        printComparison({{"folder", absolute(sweep.folder).string()},
                         {"runs", kept + m_done},
                         {"kept", kept},
                         {"failed", m_failed},
                         {"jobs", m_placesUsed},
                         {"seconds", seconds},
                         {"stopped", isCutShort ? stopped::interrupted : "complete"}},
                        comparison, m_options.wantsJson);
        return isCutShort ? exit_status::interrupted : m_failed > 0 ? exit_status::failure : exit_status::done;
    }

private:
    static Comparison summarize(SweepFolder& folder, std::vector<std::string>& warnings)
    {
        Comparison comparison = compare(folder.read(warnings));
        writeFile(folder.path() / summaryName, writeSummaryCsv(comparison));
        return comparison;
    }

    /// Keeps the summary up to date, because mpirun and batch systems kill a job soon after they interrupt it.
    void perform(Sweep& sweep, const std::vector<Job>& jobs, SweepFolder& folder)
    {
        sweep.workload.places = m_options.places;
        sweep.workload.mostJobs = int(jobs.size());
        Runner runner(sweep.workload, [&](const JobResult& result) { writeFile(sweep.files[result.id], result.file); });
        m_placesUsed = runner.places();
        for (const Job& job : jobs)
            runner.submit(job);
        Stopwatch sinceReport;
        double gap = 2;
        for (int reported = 0; m_done + m_failed < int(jobs.size());) {
            for (const JobResult& result : runner.collect(0.1)) {
                ++(result.error.empty() ? m_done : m_failed);
                if (!result.error.empty())
                    complain(sweep.files[result.id].filename().string() + " failed. " + result.error);
            }
            const bool isInterrupted = wasInterrupted();
            if (isInterrupted || (m_done > reported && sinceReport.seconds() >= gap)) {
                sinceReport.restart();
                std::vector<std::string> warnings; // They are given once, at the end.
                summarize(folder, warnings);
                gap = std::max(2.0, 20 * sinceReport.seconds());
                reported = m_done;
                printError(fmt::format("{} of {} runs\n", sweep.jobs.size() - jobs.size() + m_done, sweep.jobs.size()));
            }
            if (isInterrupted)
                return;
        }
    }

    SweepOptions m_options;
    int m_done = 0;
    int m_failed = 0;
    int m_placesUsed = 0;
};

}

int driveSweep(const SweepPlan& plan, const Path& folder, const SweepOptions& options)
{
    return SweepDriver(options).drive(plan, folder);
}

}
