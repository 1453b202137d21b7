#pragma once

#include "app/experiments/jobs/local_runner.h"

namespace evoscope {

/// Results on their way from the threads that made them to the main one.
class ResultQueue {
public:
    void push(JobResult result);

    /// All that there are, after waiting up to `seconds` for one.
    std::vector<JobResult> take(double seconds);

private:
    std::mutex m_mutex;
    std::condition_variable m_pushed;
    std::vector<JobResult> m_results;
};

/// Hands jobs to whichever place comes free: in this process and, under mpirun, in the other ranks.
class Runner {
public:
    using Keeper = std::function<void(const JobResult&)>;

    /// `keep` stores a result's file, on any thread. What it throws becomes the result's error.
    explicit Runner(const Workload& workload, Keeper keep = {});

    int places() const { return m_places; }
    void submit(Job job);

    /// The jobs that have ended, without their files, after waiting up to `seconds` for one.
    std::vector<JobResult> collect(double seconds);

private:
    void finish(JobResult result);
    void dispatch();

    Keeper m_keep;
    ResultQueue m_results;
    std::deque<Job> m_waiting;
    std::vector<int> m_freePlaces; ///< By rank.
    std::map<int, int> m_rankOfJob;
    int m_places = 0;
    LocalRunner m_local;
};

/// Calls `lead` and returns its status; but a rank other than 0 only does the jobs of the Runner that `lead` makes.
int leadOrServe(const std::function<int()>& lead);

}
