#pragma once

#include "gpu/core/problem.h"

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

namespace evoscope {

/// Raises a problem's lower bound on a thread of its own, until it is done or destroyed.
class BoundSearch {
public:
    /// `announce` is called, on that thread, for each better bound.
    BoundSearch(Problem problem, std::function<void(double)> announce)
        : m_thread([this, problem = std::move(problem), announce = std::move(announce)](const std::stop_token& stop) {
              try {
                  problem.lowerBound(stop, [&](double bound) {
                      announce(bound);
                      std::unique_lock lock(m_mutex);
                      m_released.wait(lock, stop, [this] { return !m_isHeld; });
                  });
              } catch (const std::bad_alloc&) { // NOLINT(bugprone-empty-catch): the run does without.
              }
          })
    {
    }

    /// While it is held, it sleeps after its next better bound.
    void hold(bool isHeld)
    {
        const std::scoped_lock lock(m_mutex);
        m_isHeld = isHeld;
        m_released.notify_one();
    }

private:
    std::mutex m_mutex;
    std::condition_variable_any m_released;
    bool m_isHeld = false;
    std::jthread m_thread;
};

}
