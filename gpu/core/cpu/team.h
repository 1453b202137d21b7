#pragma once

// Users' code is compiled with this header. <atomic> would add a third to that wait, so it uses the compiler's
// builtins.

namespace evoscope::inline on_cpu {

/// A team of one. Every lane of a team must make the same calls, except to rank(), size(), leads() and share().
class Solo {
public:
    explicit Solo(void* scratch = nullptr) : m_scratch(scratch) {}

    static constexpr int rank() { return 0; }
    static constexpr int size() { return 1; }
    static constexpr bool leads() { return true; }
    static Share share(int count) { return {0, count, 1}; }

    /// Of a block: the indices that this lane's whole warp takes.
    static Share shareByWarp(int count) { return {0, count, 1}; }
    Arena scratch() const { return Arena(m_scratch); }

    /// Makes each lane's earlier writes visible to the others. The calls below need not.
    static void sync() {}
    static auto sum(auto value) { return value; }
    static auto min(auto value) { return value; }
    static u64 unite(u64 bits) { return bits; } ///< Only in a warp.
    static auto broadcast(auto value, int /*rank*/ = 0) { return value; }
    static Scan count(bool flag) { return {0, flag}; }
    static Scan scan(int value) { return {0, value}; }

    /// Atomic within the team. Lanes may call it alone.
    static void add(int& target, int amount) { target += amount; }

private:
    void* m_scratch;
};

using Warp = Solo;
using Block = Solo;
using WideBlock = Solo;

/// A few neighbouring lanes of a warp, each with scratch memory of its own.
template <int count>
struct LaneGroup {
    static_assert(count == 1);

    Strided scratch{};

    static constexpr int rank() { return 0; }
    static constexpr int size() { return 1; }
    static constexpr bool leads() { return true; }
    static void sync() {}
    static auto broadcast(auto value, int /*rank*/ = 0) { return value; }
};

/// Atomic across the whole launch. Returns the earlier value.
template <class T>
T fetchAdd(T& target, T amount)
{
    return __atomic_fetch_add(&target, amount, __ATOMIC_RELAXED);
}

template <class T>
void raiseTo(T& target, T value)
{
    T seen = __atomic_load_n(&target, __ATOMIC_RELAXED);
    while (seen < value &&
           !__atomic_compare_exchange_n(&target, &seen, value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
}

}
