#include "app/experiments/jobs/local_runner.h"

#include "app/experiments/jobs/job_process.h"
#include "app/families/setup.h"
#include "gpu/core/algorithms.h"
#include "gpu/core/cpu/cpu_stream.h"

#include <cstdio>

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

std::vector<DeviceRequest> placesThatOpen(const Workload& workload, std::vector<DeviceInfo> devices, NodeShare share,
                                          double bytes, const std::function<void(const DeviceRequest&)>& open)
{
    std::vector<DeviceRequest> places = placesFor(workload, devices, share, bytes);
    for (DeviceInfo& device : devices) {
        if (!device.isGpu() || std::ranges::count(places, device.id(), &DeviceRequest::name) == 0)
            continue;
        try {
            open({device.id()});
        } catch (const DeviceError& error) {
            device.obstacle = messageOf(error);
            return placesThatOpen(workload, devices, share, bytes, open);
        }
    }
    return places;
}

LocalRunner::LocalRunner(Workload workload, NodeShare share, Delivery deliver)
    : m_workload(std::move(workload)), m_deliver(std::move(deliver))
{
    double bytes = 1;
    std::string whyNotGpu;
    if (m_workload.spec.input) {
        const Setup setup = prepare(m_workload.spec);
        bytes = setup.algorithm().bytesNeeded(setup.problem, setup.spec.settings);
        m_workload.device = deviceFor(setup.problem, m_workload.device);
        // A device that cannot be had is one error, and not one for each job.
        whyNotGpu = openDevice(m_workload.device).whyNotGpu;
    }
    const bool usesGpu = m_workload.spec.input && m_workload.device.name != "cpu";
    const std::vector<DeviceRequest> places =
        placesThatOpen(m_workload, usesGpu ? listDevices() : std::vector{describeCpu()}, share, bytes, openDevice);
    if (!whyNotGpu.empty() && places.front().name == "cpu" && share.index == 0)
        std::fprintf(stderr, "evoscope: Using the CPU. %s\n", whyNotGpu.c_str());
    for (const DeviceRequest& device : places)
        m_threads.emplace_back([this, device](const std::stop_token& stop) { work(stop, device); });
}

LocalRunner::~LocalRunner()
{
    for (std::jthread& thread : m_threads)
        thread.request_stop();
}

void LocalRunner::submit(Job job)
{
    m_jobs.push(std::move(job));
}

void LocalRunner::work(const std::stop_token& stop, const DeviceRequest& device)
{
    for (std::optional<Job> job; (job = m_jobs.pop(stop)) && !stop.stop_requested();) {
        JobResult result = performAnyhow(*job, device, stop);
        if (result.error != stopped::interrupted)
            m_deliver(std::move(result));
    }
}

/// Losing a device fails every job on it. In a process of its own, only the job that was the cause fails again.
JobResult LocalRunner::performAnyhow(const Job& job, const DeviceRequest& device, const std::stop_token& stop)
{
    const auto isCancelled = [&] { return stop.stop_requested(); };
    if (!m_hasLostDevice) {
        JobResult result = perform(m_workload, job, device, isCancelled);
        if (!result.hasLostDevice)
            return result;
        if (!m_hasLostDevice.exchange(true))
            std::fprintf(stderr, "evoscope: %s\nFrom here on, each run has a process of its own.\n",
                         result.error.c_str());
    }
    m_freeChildren.acquire();
    JobResult result =
        isCancelled() ? JobResult{job.id, stopped::interrupted} : performInChild(m_workload, job, device, isCancelled);
    m_freeChildren.release();
    return result;
}

}
