#include "app/experiments/sweeps/sweep.h"
#include "app/cli/comparisons.h"
#include "app/cli/options.h"
#include "app/cli/terminal.h"
#include "app/experiments/jobs/runner.h"
#include "app/io/file_lock.h"

#include <fmt/format.h>

namespace evoscope {
namespace {

constexpr const char* summaryName = "summary.csv";

class SweepCommand final : public Command {
public:
    SweepCommand() : Command("sweep", "Run every combination of some settings with many seeds, and compare them") {}

    void declare(Arguments& arguments) override
    {
        arguments.positional("INPUT", m_input, "The problem");
        arguments.option("-o,--output", "FOLDER", m_folder, "Where the runs go. Those that it holds are not run again");
        arguments.flag("--force", m_force, "Run them all again");
        arguments.option("--seeds", "N", m_seeds, "For each combination, from --seed on; by default 10");
        arguments.repeated("--vary", "KEY=A,B,C", m_varied,
                           "Values to compare. For values that are lists, repeat it with one each");
        m_places.declare(arguments);
        m_options.declare(arguments);
    }

    int execute() override
    {
        return leadOrServe([this] { return lead(); });
    }

private:
    int lead()
    {
        if (m_folder.empty())
            throw InputError("Name a folder for the runs, with -o.");
        Sweep sweep(m_options.request(m_input), m_varied, int(wholeNumber("--seeds", m_seeds, 1, Sweep::mostRuns)),
                    m_folder);
        if (std::error_code error; !create_directories(sweep.folder, error) && error)
            throw InputError(m_folder, 0, "this folder cannot be made: " + error.message() + ".");
        const Path summary = sweep.folder / summaryName;
        requireWritable(summary, sweep.workload.spec.input->name);
        if (!m_force && exists(summary) && !isSummaryCsv(readFile(summary)))
            throw InputError(summary, 0, "this is not a sweep's. Choose another folder, or add --force.");
        const FileLock lock(summary);
        const std::vector<Job> jobs = m_force ? sweep.jobs : sweep.missingJobs();
        std::ranges::for_each(sweep.warnings, complain);
        for (const Job& job : jobs)
            requireWritable(sweep.files[job.id], m_input);
        for (const Job& job : jobs)
            remove(sweep.files[job.id]); // Or a sweep that is cut short would take them for its own.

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
                        comparison, wantsJson);
        return isCutShort ? exit_status::interrupted : m_failed > 0 ? exit_status::failure : exit_status::done;
    }

    static Comparison summarize(SweepFolder& folder, std::vector<std::string>& warnings)
    {
        Comparison comparison = compare(folder.read(warnings));
        writeFile(folder.path() / summaryName, writeSummaryCsv(comparison));
        return comparison;
    }

    /// Keeps the summary up to date, because mpirun and batch systems kill a job soon after they interrupt it.
    void perform(Sweep& sweep, const std::vector<Job>& jobs, SweepFolder& folder)
    {
        sweep.workload.places = m_places.count();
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

    std::string m_input, m_folder;
    std::string m_seeds = "10";
    std::vector<std::string> m_varied;
    bool m_force = false;
    PlacesOption m_places;
    RunOptions m_options;
    int m_done = 0;
    int m_failed = 0;
    int m_placesUsed = 0;
};

}

std::unique_ptr<Command> sweepCommand()
{
    return std::make_unique<SweepCommand>();
}

}
