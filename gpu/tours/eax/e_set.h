#pragma once

#include "gpu/tours/eax/cycles.h"

namespace evoscope::inline EVO_BACKEND {

struct CycleState {
    int inside; ///< How often it meets members other than itself.
    int tabuUntil;
    bool isMember;
    int move; ///< The log of the search, kept here because it is as short-lived: the cycle of each recent move.
};

/// Stage II's choice of cycles for one child: a tabu search for a set around a centre that meets the other cycles
/// seldom, and so leaves few sub-tours.
template <class Team>
class ESetSearch {
public:
    static constexpr int patience = 20;

    /// `states` needs room for every cycle, and for at least `patience`.
    EVO_DEVICE ESetSearch(const Team& team, const PairCycles& cycles, CycleState* states)
        : m_team(team), m_cycles(cycles), m_count(cycles.summary->cycles), m_states(states)
    {
    }

    /// Afterwards, the states say which cycles are members.
    EVO_DEVICE void run(int centre, Random random)
    {
        for (const int cycle : m_team.share(m_count))
            m_states[cycle] = {};
        toggle(centre);
        const u64 coins = random.wideBits();
        for (int entry = m_cycles.starts[centre]; entry < m_cycles.starts[centre + 1]; ++entry) {
            const int other = m_cycles.meets[entry];
            if (scramble(coins + other) & 1 && m_cycles.length(other) < m_cycles.length(centre) &&
                !m_states[other].isMember)
                toggle(other);
        }

        int record = m_total;
        int sinceRecord = 0;
        for (int iteration = 1; sinceRecord < patience; ++iteration) {
            const int cycle = bestMove(centre, iteration, record, random.bits());
            const int tenure = 1 + random.below(10);
            if (cycle == nothing)
                break;
            toggle(cycle);
            if (m_team.leads()) {
                m_states[cycle].tabuUntil = iteration + tenure;
                m_states[sinceRecord].move = cycle;
            }
            m_team.sync();
            sinceRecord = m_total < record ? 0 : sinceRecord + 1;
            record = lesser(record, m_total);
        }

        m_team.sync();
        for (int move = 0; m_team.leads() && move < sinceRecord; ++move)
            m_states[m_states[move].move].isMember ^= true;
        m_team.sync();
    }

private:
    static constexpr int nothing = -1;

    EVO_DEVICE int changeOf(int cycle) const
    {
        const int onAdding = m_cycles.contacts[cycle] - 2 * m_states[cycle].inside;
        return m_states[cycle].isMember ? -onAdding : onAdding;
    }

    EVO_DEVICE void toggle(int cycle)
    {
        m_team.sync();
        const bool isAdded = !m_states[cycle].isMember;
        m_total += changeOf(cycle);
        m_team.sync();
        for (const int i : m_team.share(m_cycles.length(cycle))) {
            if (const int other = m_cycles.meets[m_cycles.starts[cycle] + i]; other != cycle)
                m_team.add(m_states[other].inside, isAdded ? 1 : -1);
        }
        if (m_team.leads())
            m_states[cycle].isMember = isAdded;
        m_team.sync();
    }

    /// Equally good moves are told apart at random.
    EVO_DEVICE int bestMove(int centre, int iteration, int record, u32 salt) const
    {
        constexpr i64 none = i64(1) << 62;
        i64 best = none;
        for (const int cycle : m_team.share(m_count)) {
            const CycleState state = m_states[cycle];
            if (cycle == centre || (!state.isMember && state.inside == 0))
                continue;
            if (const int change = changeOf(cycle); state.tabuUntil < iteration || m_total + change < record)
                best = lesser(best, change * (i64(1) << 32) + (u32(cycle) ^ salt));
        }
        best = m_team.min(best);
        return best == none ? nothing : int(u32(best) ^ salt);
    }

    const Team& m_team;
    const PairCycles& m_cycles;
    int m_count;
    CycleState* m_states;
    int m_total = 0;
};

}
