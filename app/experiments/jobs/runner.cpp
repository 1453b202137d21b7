#include "app/experiments/jobs/runner.h"

#include "app/experiments/jobs/cluster.h"
#include "app/experiments/jobs/messages.h"
#include "app/io/scope_exit.h"
#include "gpu/core/stopwatch.h"

#include <csignal>
#include <fmt/format.h>

namespace evoscope {
namespace {

/// MPI's own waiting spins, which would take a core from the jobs.
constexpr double pollSeconds = 0.002;

NodeShare shareOfNode()
{
    return cluster() ? NodeShare{cluster()->rankOnNode, cluster()->sizeOnNode} : NodeShare();
}

Cluster::Packet awaitPacket()
{
    for (;; std::this_thread::sleep_for(std::chrono::duration<double>(pollSeconds))) {
        if (auto packet = cluster()->receive())
            return std::move(*packet);
    }
}

void serve(Cluster& ranks)
{
    // Rank 0 says when to stop. If this rank ended on mpirun's SIGTERM, rank 0 would be killed before it had saved.
    // Unlike SIG_IGN, a handler is not inherited by the programs that jobs start.
    for (const int signal : {SIGINT, SIGTERM, SIGHUP})
        std::signal(signal, [](int) {});
    ResultQueue results;
    std::optional<LocalRunner> runner;
    for (;;) {
        while (const auto packet = ranks.receive()) {
            Message message = decoded(packet->bytes);
            if (std::holds_alternative<Shutdown>(message)) {
                ranks.send(0, encoded(Shutdown()));
                return;
            }
            if (Job* job = std::get_if<Job>(&message)) {
                runner->submit(std::move(*job));
                continue;
            }
            try {
                runner.emplace(std::get<Workload>(message), shareOfNode(),
                               [&](JobResult result) { results.push(std::move(result)); });
                ranks.send(0, encoded(Readiness{runner->places()}));
            } catch (const std::exception& error) {
                ranks.send(0, encoded(Readiness{0, messageOf(error)}));
            }
        }
        for (JobResult& result : results.take(pollSeconds))
            ranks.send(0, encoded(std::move(result)));
    }
}

/// Reads on, because a rank may be in the middle of sending a result.
void dismiss(Cluster& ranks)
{
    for (int rank = 1; rank < ranks.size; ++rank)
        ranks.send(rank, encoded(Shutdown()));
    for (int gone = 1; gone < ranks.size;)
        gone += std::holds_alternative<Shutdown>(decoded(awaitPacket().bytes));
}

}

void ResultQueue::push(JobResult result)
{
    const std::scoped_lock lock(m_mutex);
    m_results.push_back(std::move(result));
    m_pushed.notify_one();
}

std::vector<JobResult> ResultQueue::take(double seconds)
{
    std::unique_lock lock(m_mutex);
    m_pushed.wait_for(lock, std::chrono::duration<double>(seconds), [&] { return !m_results.empty(); });
    return std::exchange(m_results, {});
}

Runner::Runner(const Workload& workload, Keeper keep)
    : m_keep(std::move(keep)), m_freePlaces(cluster() ? cluster()->size : 1),
      m_local(workload, shareOfNode(), [this](JobResult result) { finish(std::move(result)); })
{
    m_places = m_freePlaces[0] = m_local.places();
    for (int rank = 1; rank < int(m_freePlaces.size()); ++rank)
        cluster()->send(rank, encoded(workload));
    for (int answers = 1; answers < int(m_freePlaces.size()); ++answers) {
        const Cluster::Packet packet = awaitPacket();
        const auto [places, error] = std::get<Readiness>(decoded(packet.bytes));
        if (places == 0)
            throw std::runtime_error(fmt::format("Rank {}: {}", packet.sender, error));
        m_places += m_freePlaces[packet.sender] = places;
    }
}

void Runner::submit(Job job)
{
    m_waiting.push_back(std::move(job));
    dispatch();
}

void Runner::dispatch()
{
    for (; !m_waiting.empty(); m_waiting.pop_front()) {
        const int rank = int(std::ranges::max_element(m_freePlaces) - m_freePlaces.begin());
        if (m_freePlaces[rank] == 0)
            return;
        --m_freePlaces[rank];
        m_rankOfJob[m_waiting.front().id] = rank;
        if (rank == 0)
            m_local.submit(m_waiting.front());
        else
            cluster()->send(rank, encoded(m_waiting.front()));
    }
}

void Runner::finish(JobResult result)
{
    try {
        if (m_keep && result.error.empty())
            m_keep(result);
    } catch (const std::exception& error) {
        result.error = messageOf(error);
    }
    result.file = {};
    m_results.push(std::move(result));
}

std::vector<JobResult> Runner::collect(double seconds)
{
    std::vector<JobResult> results;
    for (const Stopwatch waited; results.empty() && waited.seconds() < seconds;) {
        const auto packet = cluster() ? cluster()->receive() : std::nullopt;
        if (packet)
            finish(std::get<JobResult>(decoded(packet->bytes)));
        results = m_results.take(cluster() ? pollSeconds : seconds);
    }
    for (const JobResult& result : results)
        ++m_freePlaces[m_rankOfJob.extract(result.id).mapped()];
    dispatch();
    return results;
}

int leadOrServe(const std::function<int()>& lead)
{
    Cluster* const ranks = cluster();
    if (ranks && ranks->rank > 0) {
        serve(*ranks);
        return 0;
    }
    const ScopeExit atEnd([&] {
        if (ranks)
            dismiss(*ranks);
    });
    return lead();
}

}
