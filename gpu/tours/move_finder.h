#pragma once

#include "gpu/tours/local_search.h"

namespace evoscope::inline EVO_BACKEND {

/// Parts node a from b, joins a to c and parts c from d. A 2-opt move then joins d to b. A 3-opt move joins d to e,
/// parts e from f, and joins f to b. Steps are counted along the tour from a, away from b.
struct Move {
    static constexpr int bits = 19;
    static constexpr int none = 255;

    int first;       ///< The place of c among the candidates of a.
    bool isForwards; ///< Whether b follows a in the array.
    bool stepsOnToD;
    int second = none; ///< The place of e among the candidates of d.
    bool stepsOnToF = false;

    EVO_DEVICE int step() const { return isForwards ? -1 : 1; }
    EVO_DEVICE int code() const { return first << 11 | isForwards << 10 | stepsOnToD << 9 | second << 1 | stepsOnToF; }

    EVO_DEVICE static Move fromCode(int code)
    {
        return {code >> 11, (code & 1024) != 0, (code & 512) != 0, code >> 1 & 255, (code & 1) != 0};
    }
};

/// Looks for a move that shortens a tour. A lane tries each way of exchanging the first edges.
class MoveFinder {
public:
    static constexpr int mostStranded = 64;

    EVO_DEVICE MoveFinder(const Warp& team, const CostModel<View>& model, Tour tour, Reach reach)
        : m_team(team), m_model(model), m_tour(tour), m_reach(reach), m_listed(lesser(reach.neighbours, model.breadth)),
          m_stranded(team.scratch().take<int>(mostStranded))
    {
    }

    /// Returns whether there is one at `a`, and adds what the search has cost to `work`.
    EVO_DEVICE bool find(int a, Move& move, int& work)
    {
        work += 4;
        m_strandedCount = 0;
        i64 best = bestMove(a);
        if (best == 0 && m_reach.crossesGaps && isStranded(a)) {
            findStranded(a, work);
            best = bestMove(a);
        }
        move = Move::fromCode(int(best & ((1 << Move::bits) - 1)));
        return best < 0;
    }

    /// A node's neighbours, and then the stranded nodes.
    EVO_DEVICE int candidate(int node, int place) const
    {
        return place < m_listed ? m_model.neighbours[i64(node) * m_model.breadth + place]
                                : m_stranded[place - m_listed];
    }

private:
    /// A move up to the point where d is free.
    struct Opening {
        Move move;
        int at; ///< The position of a.
        int toC;
        int b;
        int d;
        Cost gain;
    };

    /// Whether one of its edges reaches beyond all its neighbours, as those between tight clusters do.
    EVO_DEVICE bool isStranded(int node) const
    {
        const Cost reach = m_model.neighbourCosts[i64(node + 1) * m_model.breadth - 1];
        return costOf(m_model, node, m_tour.beside(node, 1)) > reach ||
               costOf(m_model, node, m_tour.beside(node, -1)) > reach;
    }

    /// Such an edge is best exchanged with others like it, whose ends no list of neighbours leads to.
    EVO_DEVICE void findStranded(int a, int& work)
    {
        const int searched = lesser(m_tour.size - 1, 8192);
        const auto nodeAt = [&](int i) { return m_tour.beside(a, i % 2 ? -(i / 2 + 1) : i / 2 + 1); };
        m_team.sync();
        const int found = compact(
            m_team, searched, [&](int i) { return isStranded(nodeAt(i)); },
            [&](int i, int place) {
                if (place < mostStranded)
                    m_stranded[place] = nodeAt(i);
            });
        m_strandedCount = lesser(found, int(mostStranded));
        work += searched / 16 + m_strandedCount * m_strandedCount / 16;
    }

    EVO_DEVICE Cost costToCandidate(auto cost, int node, int place) const
    {
        return place < m_listed ? m_model.neighbourCosts[i64(node) * m_model.breadth + place]
                                : cost(node, candidate(node, place));
    }

    /// Minus the gain, above the move's code, so that the least is the best. 0 if it gains nothing.
    EVO_DEVICE i64 keyOf(Cost gain, Move move) const
    {
        return gain > 0 ? -(m_reach.takesFirst ? 1 : lesser(gain, Cost(largestCost))) * (1 << Move::bits) + move.code()
                        : 0;
    }

    /// Its key. Each new edge must cost less than the move has saved until then.
    EVO_DEVICE i64 bestMove(int a) const
    {
        i64 best = 0;
        withCosts(m_model, [&](auto site, auto between) {
            const auto cost = [&](int from, int to) { return between(site(from), site(to)); };
            const int at = m_tour.position[a];
            const Cost toNext = cost(a, m_tour.at(at + 1));
            const Cost toPrevious = cost(a, m_tour.at(at - 1));
            for (const int option : m_team.share(4 * (m_listed + m_strandedCount))) {
                const Move move{option / 4, (option & 2) != 0, (option & 1) != 0};
                const Cost joining = costToCandidate(cost, a, move.first);
                if ((m_reach.takesFirst && best < 0) ||
                    (m_strandedCount == 0 && joining >= greater(toNext, toPrevious)))
                    break;
                const Cost saved = (move.isForwards ? toNext : toPrevious) - joining;
                const int c = candidate(a, move.first);
                const int toC = m_tour.wrap((m_tour.position[c] - at) * move.step());
                if (saved <= 0 || toC < 2 || toC == m_tour.size - 1)
                    continue;
                const int b = m_tour.at(at - move.step());
                const int d = m_tour.beside(c, move.stepsOnToD ? move.step() : -move.step());
                const Opening opening{move, at, toC, b, d, saved + cost(c, d)};
                if (!move.stepsOnToD)
                    best = lesser(best, keyOf(opening.gain - cost(d, b), move));
                best = lesser(best, bestThreeOpt(cost, opening));
            }
        });
        return m_team.min(best);
    }

    EVO_DEVICE i64 bestThreeOpt(auto cost, const Opening& opening) const
    {
        const int listed = lesser(m_listed, 6);
        const int secondCut =
            opening.toC + opening.move.stepsOnToD; // A cut is named by the steps to the node after it.
        Move move = opening.move;
        i64 best = 0;
        for (int tried = 0; tried < listed + m_strandedCount; ++tried) {
            move.second = tried < listed ? tried : tried - listed + m_listed;
            const Cost saved = opening.gain - costToCandidate(cost, opening.d, move.second);
            if (saved <= 0 && m_strandedCount == 0)
                break;
            const int e = candidate(opening.d, move.second);
            const int toE = m_tour.wrap((m_tour.position[e] - opening.at) * move.step());
            if (saved <= 0 || e == opening.d || toE == opening.toC || (move.stepsOnToD && toE > opening.toC))
                continue;

            // If a and c have closed a loop, either edge of e opens it. Otherwise only one leaves a whole tour.
            for (int side = 0; side <= move.stepsOnToD; ++side) {
                move.stepsOnToF = move.stepsOnToD ? side == 1 : toE < opening.toC;
                const int low = lesser(toE + move.stepsOnToF, secondCut);
                const int high = greater(toE + move.stepsOnToF, secondCut);
                const int shortest = lesser(lesser(low, high - low), m_tour.size - high);
                if (shortest < 1 || shortest > m_reach.segment)
                    continue;
                const int f = m_tour.beside(e, move.stepsOnToF ? move.step() : -move.step());
                best = lesser(best, keyOf(saved + cost(e, f) - cost(f, opening.b), move));
            }
        }
        return best;
    }

    const Warp& m_team;
    const CostModel<View>& m_model;
    Tour m_tour;
    Reach m_reach;
    int m_listed;
    int* m_stranded;
    int m_strandedCount = 0;
};

}
