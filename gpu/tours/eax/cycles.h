#pragma once

#include "gpu/core/random.h"
#include "gpu/core/team_sort.h"
#include "gpu/tours/tours.h"

// AB-cycles: closed walks that alternate between edges that only parent A has and edges that only parent B has.
// Nodes are named by their position in A throughout, so A's edges join consecutive numbers.
namespace evoscope {

struct PairSummary {
    int cycles = 0;
    int differing = 0; ///< A's edges that B lacks.
    int children = 0;
};

/// The cycles of one pair. Each lists its nodes so that an edge of A leads from every even entry to the next.
struct PairCycles {
    PairSummary* summary;
    int* starts; ///< Of each cycle in `nodes`, and the end of the last.
    int* nodes;
    int* meets;    ///< Beside each entry of `nodes`: the cycle that this one meets there.
    int* contacts; ///< For each cycle: how often it meets others.
    int* centres;  ///< For each child: the cycle that its E-set grows from.

    EVO_SHARED int length(int cycle) const { return starts[cycle + 1] - starts[cycle]; }
};

/// A cycle has at least two edges of A.
EVO_SHARED constexpr int mostCycles(int nodes)
{
    return nodes / 2 + 1;
}

EVO_SHARED constexpr i64 cycleWords(int nodes, int children)
{
    return 4 * i64(nodes) + 2 * mostCycles(nodes) + children;
}

EVO_SHARED inline PairCycles cyclesAt(PairSummary* summary, int* words, int nodes)
{
    int* const contacts = words + mostCycles(nodes) + 4 * nodes;
    return {summary,
            words,
            words + mostCycles(nodes),
            words + mostCycles(nodes) + 2 * nodes,
            contacts,
            contacts + mostCycles(nodes)};
}

inline namespace EVO_BACKEND {

class CycleFinder {
public:
    EVO_SHARED static constexpr i64 scratchBytes(int nodes)
    {
        return Arena::bytesFor<Junction>(nodes) + Arena::bytesFor<u8>(nodes) + Arena::bytesFor<int>(nodes) +
               Arena::bytesFor<int>(2 * nodes + 2);
    }

    EVO_DEVICE CycleFinder(const Block& team, const Tour& a, const PairCycles& cycles)
        : m_team(team), m_a(a), m_cycles(cycles)
    {
        Arena scratch = team.scratch();
        m_junctions = scratch.take<Junction>(a.size);
        m_unusedOfA = scratch.take<u8>(a.size);
        m_cuts = scratch.take<int>(a.size);
        m_path = scratch.take<int>(2 * a.size + 2);
    }

    /// Stage I: each of the first `children` cycles is a child's whole E-set.
    EVO_DEVICE void findSome(const Tour& b, int children, Random random)
    {
        const int differing = overlay(b);
        if (m_team.leads()) {
            const int count = walk(differing, children, random);
            *m_cycles.summary = {count, differing, count};
        }
    }

    /// Stage II: all cycles, where they meet, and the longest as centres.
    EVO_DEVICE void findAll(const Tour& b, int children, Random random)
    {
        const int differing = overlay(b);
        const int count = m_team.broadcast(m_team.leads() ? walk(differing, mostCycles(m_a.size), random) : 0);
        m_team.sync();
        findMeetings(count);

        auto* const byLength = reinterpret_cast<u64*>(m_junctions);
        for (const int cycle : m_team.share(count))
            byLength[cycle] = u64(2 * m_a.size - m_cycles.length(cycle)) << 32 | cycle;
        sortTogether(m_team, byLength, count);
        for (const int child : m_team.share(lesser(children, count)))
            m_cycles.centres[child] = int(u32(byLength[child]));
        if (m_team.leads())
            *m_cycles.summary = {count, differing, lesser(children, count)};
    }

private:
    struct alignas(16) Junction {
        int ofB[2];    ///< The unused edges of B, backwards and forwards along B; -1 if there is none.
        int onPath[2]; ///< Where the walk has been here, at an even and at an odd step; else -1.
    };

    static constexpr u8 backwards = 1;
    static constexpr u8 forwards = 2;

    /// Marks the edges that the parents do not share, lists A's in `m_cuts`, and returns how many A has.
    EVO_DEVICE int overlay(const Tour& b)
    {
        for (const int i : m_team.share(b.size)) {
            const int here = m_a.position[b.order[i]];
            const int before = m_a.position[b.at(i - 1)];
            const int after = m_a.position[b.at(i + 1)];
            const int left = m_a.wrap(here - 1);
            const int right = m_a.wrap(here + 1);
            // Without branches, which a CPU could not predict.
            const auto unlessShared = [&](int other) { return other | -(int(other == left) | int(other == right)); };
            m_junctions[here] = {{unlessShared(before), unlessShared(after)}, {-1, -1}};
            m_unusedOfA[here] = backwards * (int(before != left) & int(after != left)) |
                                forwards * (int(before != right) & int(after != right));
        }
        m_team.sync();
        return compact(
            m_team, m_a.size, [&](int node) { return (m_unusedOfA[node] & forwards) != 0; },
            [&](int node, int place) { m_cuts[place] = node; });
    }

    /// One lane walks, and cuts a cycle off its path whenever it comes back to a node after an even number of steps.
    EVO_DEVICE int walk(int candidates, int wanted, Random& random)
    {
        int count = 0;
        int tail = 0;
        int node = -1;
        u32 coins = 0;
        m_cycles.starts[0] = 0;
        for (u32 step = 0; count < wanted; ++step) {
            if (tail == 0 && (node = pickStart(candidates, random)) < 0)
                break;
            coins = step % 32 == 0 ? random.bits() : coins >> 1;
            m_path[tail] = node;
            m_junctions[node].onPath[tail % 2] = tail;
            node = tail % 2 == 0 ? followA(node, coins & 1) : followB(node, coins & 1);
            ++tail;
            if (const int earlier = m_junctions[node].onPath[tail % 2]; earlier >= 0) {
                cutOff(count++, earlier, tail);
                tail = earlier;
            }
        }
        return count;
    }

    EVO_DEVICE int pickStart(int& candidates, Random& random)
    {
        while (candidates > 0) {
            int& candidate = m_cuts[random.below(candidates)];
            if (m_unusedOfA[candidate] & forwards)
                return candidate;
            candidate = m_cuts[--candidates];
        }
        return -1;
    }

    EVO_DEVICE int followA(int node, bool coin)
    {
        const u8 unused = m_unusedOfA[node];
        const bool isForwards = unused == (backwards | forwards) ? coin : unused == forwards;
        const int next = m_a.wrap(node + (isForwards ? 1 : -1));
        m_unusedOfA[node] = unused & (isForwards ? backwards : forwards);
        m_unusedOfA[next] &= isForwards ? forwards : backwards;
        return next;
    }

    EVO_DEVICE int followB(int node, bool coin)
    {
        const int before = m_junctions[node].ofB[0];
        const int after = m_junctions[node].ofB[1];
        const bool isForwards = before >= 0 && after >= 0 ? coin : after >= 0;
        const int next = isForwards ? after : before;
        m_junctions[node].ofB[isForwards] = -1;
        m_junctions[next].ofB[!isForwards] = -1;
        return next;
    }

    EVO_DEVICE void cutOff(int cycle, int first, int end)
    {
        int* const nodes = m_cycles.nodes + m_cycles.starts[cycle];
        m_cycles.starts[cycle + 1] = m_cycles.starts[cycle] + end - first;
        for (int step = first; step < end; ++step) {
            const int node = m_path[step];
            const int place = step - first + first % 2; // A cycle that began with an edge of B is turned by one.
            nodes[place < end - first ? place : 0] = node;
            m_junctions[node].onPath[step % 2] = -1;
        }
    }

    /// With the shared paths contracted to points, two cycles meet wherever they hold consecutive cuts of A.
    EVO_DEVICE void findMeetings(int count)
    {
        const int entries = m_cycles.starts[count];
        const auto cycleOf = [&](int entry) {
            return firstWhere(count, [&](int cycle) { return m_cycles.starts[cycle + 1] > entry; });
        };
        const auto isFirstEnd = [&](int entry) {
            return m_a.wrap(m_cycles.nodes[entry] + 1) == m_cycles.nodes[entry ^ 1];
        };
        int* const entryAt = m_path; // For each cut: the entry of its first end.
        for (const int node : m_team.share(m_a.size))
            entryAt[node] = -1;
        for (const int cycle : m_team.share(count))
            m_cycles.contacts[cycle] = 0;
        m_team.sync();
        for (const int entry : m_team.share(entries)) {
            if (isFirstEnd(entry))
                entryAt[m_cycles.nodes[entry]] = entry;
        }
        m_team.sync();
        const int cuts = compact(
            m_team, m_a.size, [&](int node) { return entryAt[node] >= 0; },
            [&](int node, int place) { m_cuts[place] = entryAt[node]; });

        for (const int cut : m_team.share(cuts)) {
            const int leaving = m_cuts[cut] ^ 1;
            const int entering = m_cuts[cut + 1 < cuts ? cut + 1 : 0];
            const int first = m_cycles.meets[entering] = cycleOf(leaving);
            const int second = m_cycles.meets[leaving] = cycleOf(entering);
            if (first != second) {
                fetchAdd(m_cycles.contacts[first], 1);
                fetchAdd(m_cycles.contacts[second], 1);
            }
        }
        m_team.sync();
    }

    const Block& m_team;
    Tour m_a;
    PairCycles m_cycles;
    Junction* m_junctions;
    u8* m_unusedOfA;
    int* m_cuts;
    int* m_path;
};

}
}
