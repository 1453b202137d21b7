#include "app/trials/local_runner.h"

#include "gpu/algorithms.h"
#include "gpu/core/cpu/cpu_stream.h"

namespace evoscope {

std::vector<DeviceRequest> placesFor(const Workload& workload, std::vector<DeviceInfo> devices, NodeShare share,
                                     double bytes)
{
    const DeviceRequest& request = workload.device;
    const DeviceInfo cpu = devices.front();
    const int threads = request.threads > 0 ? request.threads : std::max(1, cpu.processors / share.count);
    std::erase_if(devices, [&](const DeviceInfo& device) {
        const bool isAskedFor = request.name == "auto" || request.name == "cuda" || request.name == device.id();
        return !device.isGpu() || !device.obstacle.empty() || !isAskedFor;
    });
    const int sharers = devices.empty() ? share.count : (share.count - 1) / int(devices.size()) + 1;
    if (share.count > 1 && !devices.empty())
        devices = {devices[share.index % devices.size()]};

    const auto fitting = [&](const DeviceInfo& device, int most) {
        return int(std::clamp(double(device.memory) / 2 / sharers / bytes, 1.0, double(most)));
    };
    // Each stream keeps a thread busy. Runs on one GPU slow each other down, which would cheat a budget of seconds.
    const int threadsEach = threads / std::max(1, int(devices.size()));
    const int streams =
        workload.stop.contains("seconds") ? 1 : std::max(1, std::min(std::max(threadsEach, 4), 16 / sharers));
    const int usual = devices.empty() ? fitting(cpu, threads) : int(devices.size()) * fitting(devices.front(), streams);
    const int count = std::min(workload.places > 0 ? workload.places : usual, workload.mostJobs);
    std::vector<DeviceRequest> places(count, {"cpu", std::max(1, threads / count)});
    for (int place = 0; place < count && !devices.empty(); ++place)
        places[place] = {devices[place % devices.size()].id()};
    return places;
}

LocalRunner::LocalRunner(Workload workload, NodeShare share, Delivery deliver)
    : m_workload(std::move(workload)), m_deliver(std::move(deliver))
{
    double bytes = 1;
    if (m_workload.recipe.input) {
        const Setup setup = prepare(m_workload.recipe);
        bytes = setup.algorithm().bytesNeeded(setup.problem, setup.recipe.settings);
        m_workload.device = deviceFor(setup.problem, m_workload.device);
        openDevice(m_workload.device); // A device that cannot be had is one error, and not one for each job.
    }
    const bool usesGpu = m_workload.recipe.input && m_workload.device.name != "cpu";
    for (const DeviceRequest& device :
         placesFor(m_workload, usesGpu ? listDevices() : std::vector{describeCpu()}, share, bytes))
        m_threads.emplace_back([this, device](const std::stop_token& stop) { work(stop, device); });
}

LocalRunner::~LocalRunner()
{
    for (std::jthread& thread : m_threads)
        thread.request_stop();
}

void LocalRunner::submit(Job job)
{
    const std::scoped_lock lock(m_mutex);
    m_jobs.push_back(std::move(job));
    m_submitted.notify_one();
}

void LocalRunner::work(const std::stop_token& stop, const DeviceRequest& device)
{
    for (;;) {
        std::unique_lock lock(m_mutex);
        m_submitted.wait(lock, stop, [&] { return !m_jobs.empty(); });
        if (stop.stop_requested())
            return;
        const Job job = std::move(m_jobs.front());
        m_jobs.pop_front();
        lock.unlock();
        JobResult result = perform(m_workload, job, device, [&] { return stop.stop_requested(); });
        if (result.error != stopped::interrupted)
            m_deliver(std::move(result));
    }
}

}
