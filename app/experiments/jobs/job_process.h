#pragma once

#include "app/experiments/jobs/job.h"

// A process that has lost its GPU can never use it again, but its children can. A job and its result pass between
// them as files in a private folder.
namespace evoscope {

/// `evoscope --perform-job FOLDER` is the child. It is not for users, and the help leaves it out.
inline constexpr std::string_view performJobFlag = "--perform-job";

/// Like perform(), but in a new process of this program.
JobResult performInChild(Workload workload, const Job& job, const DeviceRequest& device,
                         const std::function<bool()>& isCancelled);

/// The child's part. Returns its exit status.
int performForParent(const Path& folder);

}
