#pragma once

#include "app/trials/job.h"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

namespace evoscope {

/// Which of a computer's processes this is, when several share it.
struct NodeShare {
    int index = 0;
    int count = 1;
};

/// Runs jobs side by side in this process: on several streams of each GPU, or on the CPU's cores.
class LocalRunner {
public:
    using Delivery = std::function<void(JobResult)>;

    /// `deliver` is called on the thread that did the job. Destruction cancels the jobs that are under way.
    LocalRunner(Workload workload, NodeShare share, Delivery deliver);
    ~LocalRunner();

    int places() const { return int(m_threads.size()); }
    void submit(Job job);

private:
    void work(const std::stop_token& stop, const DeviceRequest& device);

    Workload m_workload;
    Delivery m_deliver;
    std::mutex m_mutex;
    std::condition_variable_any m_submitted;
    std::deque<Job> m_jobs;
    std::vector<std::jthread> m_threads;
};

/// A device for each job that can be under way at once. `devices` is what listDevices() returns, and `bytes` what one
/// job needs.
std::vector<DeviceRequest> placesFor(const Workload& workload, std::vector<DeviceInfo> devices, NodeShare share,
                                     double bytes);

}
