#include "app/experiments/jobs/job_process.h"

#include "app/experiments/jobs/messages.h"
#include "app/io/child_process.h"

#include <cstring>
#include <fmt/format.h>
#include <fstream>
#include <unistd.h>

namespace evoscope {
namespace {

/// Not through readFile(), since a run may be larger than any input.
template <class Content>
Content readMessage(const Path& path)
{
    std::string bytes(file_size(path), 0);
    if (!std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes)))
        throw std::runtime_error("Cannot read " + path.string() + ".");
    return std::get<Content>(decoded(bytes));
}

}

JobResult performInChild(Workload workload, const Job& job, const DeviceRequest& device,
                         const std::function<bool()>& isCancelled)
try {
    const TemporaryFolder folder(std::filesystem::temp_directory_path() / "evoscope-job-");
    workload.device = device;
    writeFile(folder.path() / "workload", encoded(workload));
    writeFile(folder.path() / "job", encoded(job));
    // This name leads to our own code even after the program has been built again.
    const std::string program = fmt::format("/proc/{}/exe", getpid());
    ChildProcess child({"env", "-u", "EVOSCOPE_FAULT", program, std::string(performJobFlag), folder.path()}, {});
    while (!child.hasEnded()) {
        if (isCancelled())
            return {job.id, stopped::interrupted};
        child.readLine(0.05);
    }
    return child.hasSucceeded() ? readMessage<JobResult>(folder.path() / "result")
                                : JobResult{job.id, "Its process " + child.ending()};
} catch (const std::exception& error) {
    return {job.id, messageOf(error)};
}

int performForParent(const Path& folder)
try {
    const auto workload = readMessage<Workload>(folder / "workload");
    const auto job = readMessage<Job>(folder / "job");
    writeFile(folder / "result", encoded(perform(workload, job, workload.device, [] { return false; })));
    return EXIT_SUCCESS;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", messageOf(error).c_str());
    return EXIT_FAILURE;
}

}
