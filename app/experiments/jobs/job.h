#pragma once

#include "app/runs/manifest.h"
#include "app/runs/stop.h"
#include "gpu/core/devices.h"

namespace evoscope {

/// What all the jobs of a sweep or a study share.
struct Workload {
    RunSpec spec; ///< Without an input if the jobs are commands.
    Settings stop;
    DeviceRequest device;
    int places = 0;            ///< How many jobs a process runs at once; 0 for as many as its devices suit.
    int mostJobs = 1;          ///< That will ever be under way together.
    Path folder;               ///< Where commands start.
    double timeout = INFINITY; ///< For a command.
    bool keepsRuns = false;
};

/// One run with its own settings, or one command.
struct Job {
    int id = 0;
    Settings settings; ///< In place of the spec's. The key `algorithm` may be among them.
    std::vector<std::string> command;
};

struct JobResult {
    int id = 0;
    std::string error; ///< Empty unless it failed.
    double best = NAN; ///< Or the QD score, the hypervolume, or the number that the command printed.
    i64 evaluations = 0;
    double episodes = NAN;
    double seconds = 0;
    std::string stopped;
    std::string file;           ///< The run file's bytes, if runs are kept.
    bool hasLostDevice = false; ///< Through this job or another; only a new process can tell which.
};

/// Does a job on the calling thread. Any failure is in the result; so is being cancelled.
JobResult perform(const Workload& workload, const Job& job, const DeviceRequest& device,
                  const std::function<bool()>& isCancelled);

}
