#pragma once

#include "app/experiments/jobs/job.h"
#include "app/service/blocking_queue.h"

#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <semaphore>
#include <thread>

namespace evoscope {

/// Which of a computer's processes this is, when several share it.
struct NodeShare {
    int index = 0;
    int count = 1;
};

/// Runs jobs side by side in this process: on several streams of each GPU, or on the CPU's cores. Once a device
/// is lost, the jobs that were under way and those that follow run in child processes.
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
    JobResult performAnyhow(const Job& job, const DeviceRequest& device, const std::stop_token& stop);

    Workload m_workload;
    Delivery m_deliver;
    BlockingQueue<Job> m_jobs;
    std::atomic<bool> m_hasLostDevice = false;
    std::counting_semaphore<> m_freeChildren{4}; ///< Each takes some hundred megabytes of a GPU for its own context.
    std::vector<std::jthread> m_threads;
};

/// A device for each job that can be under way at once. `devices` is what listDevices() returns, and `bytes` what one
/// job needs.
std::vector<DeviceRequest> placesFor(const Workload& workload, std::vector<DeviceInfo> devices, NodeShare share,
                                     double bytes);

/// The same, without the GPUs for which `open` throws a DeviceError. It is called only for those that would be used.
std::vector<DeviceRequest> placesThatOpen(const Workload& workload, std::vector<DeviceInfo> devices, NodeShare share,
                                          double bytes, const std::function<void(const DeviceRequest&)>& open);

}
