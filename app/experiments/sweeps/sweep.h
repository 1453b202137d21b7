#pragma once

#include "app/experiments/jobs/job.h"
#include "app/families/request.h"

namespace evoscope {

/// Every combination of some settings, for some seeds, as run files in a folder.
struct Sweep {
    static constexpr int mostRuns = 100'000;

    Path folder;
    Workload workload;
    std::vector<Job> jobs;          ///< Seed by seed, so that a sweep that is cut short is still even.
    std::vector<Path> files;        ///< By job.
    std::vector<Settings> defaults; ///< By combination, which is a job's number modulo their count.
    std::vector<std::string> warnings;

    /// Checks every combination. A setting that only some of the varied algorithms have applies to those.
    Sweep(const Request& request, const std::vector<std::string>& varied, int seeds, Path folder);

    /// The jobs whose file is missing, damaged or unfinished. Throws an InputError if the folder holds another sweep.
    /// If its runs read the input as an earlier version did, so will these jobs, and a warning says so.
    std::vector<Job> missingJobs();
};

}
