#pragma once

#include "app/experiments/jobs/job.h"

#include <variant>

// What the processes that share a sweep or a study say to each other.
namespace evoscope {

/// A rank's answer to the workload.
struct Readiness {
    int places = 0;
    std::string error;
};

/// From rank 0: stop. From another: that is the last message.
struct Shutdown {};

using Message = std::variant<Workload, Job, JobResult, Readiness, Shutdown>;

std::string encoded(const Message& message);
Message decoded(const std::string& bytes);

}
