#pragma once

#include <utility>

namespace evoscope {

/// Does `work` when the scope is left, in whichever way.
template <class Work>
class ScopeExit {
public:
    explicit ScopeExit(Work work) : m_work(std::move(work)) {}
    ScopeExit(const ScopeExit&) = delete;
    ScopeExit& operator=(const ScopeExit&) = delete;
    ~ScopeExit() noexcept(false) { m_work(); }

private:
    Work m_work;
};

}
