#include "gpu/tours/local_search.h"

#include "gpu/core/launch.h"
#include "gpu/core/stopwatch.h"

#include <algorithm>

namespace evoscope::inline EVO_BACKEND {
namespace {

/// A move that joins node a to its neighbour c, and parts it from b, which lies `direction` of it.
struct Move {
    static constexpr int bits = 14;

    int neighbour;
    int direction;
    int segment; ///< How many nodes from a, away from b, go next to c. With 0, it is a 2-opt move.
    int side;    ///< Of c, where its edge is removed.

    EVO_DEVICE int code() const { return neighbour << 6 | segment << 2 | (direction > 0) << 1 | (side > 0); }

    EVO_DEVICE static Move fromCode(int code)
    {
        return {code >> 6, code & 2 ? 1 : -1, code >> 2 & 15, code & 1 ? 1 : -1};
    }
};

class Improver {
public:
    EVO_DEVICE Improver(const Warp& team, const CostModel<View>& model, Tour tour, Reach reach)
        : m_team(team), m_model(model), m_tour(tour), m_reach(reach)
    {
    }

    /// Makes the best move at `a`, if there is one, and calls `touch` for the ends of the edges that changed.
    EVO_DEVICE void improveAt(int a, auto touch)
    {
        work += 4;
        const i64 best = m_team.min(bestMove(a));
        if (best >= 0)
            return;
        const Move move = Move::fromCode(int(best & ((1 << Move::bits) - 1)));
        const int b = m_tour.beside(a, move.direction);
        const int c = m_model.neighbours[i64(a) * m_model.breadth + move.neighbour];
        const int d = m_tour.beside(c, move.side);
        touch(a), touch(b), touch(c), touch(d);
        if (move.segment == 0) {
            exchangeEdges(a, b, c, d);
            return;
        }

        const int last = m_tour.beside(a, -move.direction * (move.segment - 1));
        const int beyond = m_tour.beside(last, -move.direction);
        touch(last), touch(beyond);
        const bool reachesCFirst = move.side != move.direction;
        exchangeEdges(b, a, reachesCFirst ? c : d, reachesCFirst ? d : c);
        exchangeEdges(b, reachesCFirst ? c : d, beyond, last);
        if (reachesCFirst)
            exchangeEdges(c, last, a, d);
    }

    int work = 0;

private:
    /// This lane's best, as minus its gain above its code; 0 if it has none.
    EVO_DEVICE i64 bestMove(int a) const
    {
        const auto cost = [&](int from, int to) { return costOf(m_model, from, to); };
        const int at = m_tour.position[a];
        const Cost toNext = cost(a, m_tour.at(at + 1));
        const Cost toPrevious = cost(a, m_tour.at(at - 1));
        i64 best = 0;
        const auto consider = [&](Cost gain, Move move) {
            if (gain > 0)
                best = lesser(best, -(m_reach.takesFirst ? 1 : gain) * (1 << Move::bits) + move.code());
        };

        for (const int option : m_team.share(2 * lesser(m_reach.neighbours, m_model.breadth))) {
            const i64 entry = i64(a) * m_model.breadth + option / 2;
            if (m_model.neighbourCosts[entry] >= greater(toNext, toPrevious) ||
                (m_reach.takesFirst && best < 0 && option % 2 == 0))
                break;
            const int direction = option % 2 ? 1 : -1;
            const Cost saved = (direction > 0 ? toNext : toPrevious) - m_model.neighbourCosts[entry];
            if (saved <= 0)
                continue;
            const int b = m_tour.at(at + direction);
            const int c = m_model.neighbours[entry];
            const int cAt = m_tour.position[c];
            const int behindA = m_tour.wrap((at - cAt) * direction);
            const int ahead = m_tour.at(cAt + direction);
            const Cost aheadCost = cost(c, ahead);
            if (ahead != a)
                consider(saved + aheadCost - cost(b, ahead), {option / 2, direction, 0, direction});

            const int longest = lesser(lesser(m_reach.segment, behindA), m_tour.size - 3);
            if (longest <= 0)
                continue;
            const int behind = m_tour.at(cAt - direction);
            const Cost behindCost = cost(c, behind);
            for (int segment = 1; segment <= longest; ++segment) {
                const int last = m_tour.at(at - direction * (segment - 1));
                const int beyond = m_tour.at(at - direction * segment);
                const Cost lifted = saved + cost(last, beyond) - cost(b, beyond);
                consider(lifted + behindCost - cost(last, behind), {option / 2, direction, segment, -direction});
                if (ahead != last)
                    consider(lifted + aheadCost - cost(last, ahead), {option / 2, direction, segment, direction});
            }
        }
        return best;
    }

    /// Replaces (a, b) and (c, d), which point the same way, by (a, c) and (b, d).
    EVO_DEVICE void exchangeEdges(int a, int b, int c, int d)
    {
        if (m_tour.beside(a, 1) != b) {
            exchange(a, b);
            exchange(c, d);
        }
        const int inside = m_tour.wrap(m_tour.position[c] - m_tour.position[b]) + 1;
        const int length = lesser(inside, m_tour.size - inside);
        reverse(m_team, m_tour, m_tour.position[length == inside ? b : d], length);
        work += length / 64;
    }

    const Warp& m_team;
    const CostModel<View>& m_model;
    Tour m_tour;
    Reach m_reach;
};

EVO_DEVICE void improveTour(const Warp& team, int index, const CostModel<View>& model, const Tours<View>& tours,
                            const Agenda<View>& agenda, Reach reach, int budget, int* unfinished)
{
    const Tour tour = tours[index];
    const Span<int> ring = agenda.rings.row(index, tour.size);
    const Span<u8> isQueued = agenda.isQueued.row(index, tour.size);
    QueueState queue = agenda.states[index];
    Improver improver(team, model, tour, reach);

    // Only the leading lane keeps the queue.
    const auto pop = [&] {
        if (!team.leads() || queue.length == 0)
            return -1;
        const int node = ring[queue.head];
        queue = {tour.wrap(queue.head + 1), queue.length - 1};
        isQueued[node] = false;
        return node;
    };
    const auto push = [&](int node) {
        if (team.leads() && !isQueued[node] && queue.length < tour.size) {
            isQueued[node] = true;
            ring[tour.wrap(queue.head + queue.length++)] = node;
        }
    };

    for (int node = 0; improver.work < budget && (node = team.broadcast(pop())) >= 0;)
        improver.improveAt(node, push);
    if (team.broadcast(queue.length) == 0 && model.isSplit() && tour.beside(0, 1) != model.stops)
        reverse(team, tour, 0, tour.size); // Finished tours run in the direction of travel.
    team.sync();
    if (team.leads()) {
        agenda.states[index] = queue;
        raiseTo(*unfinished, queue.length);
    }
}

}

LocalSearch::LocalSearch(Stream& stream, int tours, int nodes)
    : m_stream(stream), m_nodes(nodes),
      m_agenda{{stream, i64(tours) * nodes}, {stream, i64(tours) * nodes}, {stream, tours}}, m_unfinished(stream, 1),
      m_budget(std::clamp(stream.device().processors * (1 << 16) / tours, 1, 1 << 15))
{
}

bool LocalSearch::improve(const CostModel<View>& model, const Tours<View>& tours, Reach reach)
{
    if (reach.neighbours == 0 || tours.nodes < 4)
        return true;
    const Stopwatch stopwatch{};
    m_stream.zeroAsync(m_unfinished.data(), m_unfinished.bytes());
    forEachWarp<improveTour>(m_stream, {tours.costs.size}, model, tours, agenda(), reach, m_budget,
                             m_unfinished.data());
    const bool isFinished = download(m_unfinished, m_stream).front() == 0;

    if (stopwatch.seconds() > 0.05)
        m_budget = std::max(m_budget / 2, 1);
    else if (!isFinished && stopwatch.seconds() < 0.02)
        m_budget *= 2;
    return isFinished;
}

void LocalSearch::save(Archive& archive, int tours)
{
    Agenda<View> part = agenda();
    part.rings.size = part.isQueued.size = i64(tours) * m_nodes;
    part.states.size = tours;
    store(archive, "agenda", download(part, m_stream));
}

void LocalSearch::load(const Archive& archive, int tours)
{
    const auto agenda = loaded<Agenda<Host>>(archive, "agenda");
    const auto isNode = [&](int node) { return node >= 0 && node < m_nodes; };
    const auto isState = [&](QueueState state) { return isNode(state.head) && u32(state.length) <= u32(m_nodes); };
    requireSound(i64(agenda.rings.size()) == i64(tours) * m_nodes && agenda.isQueued.size() == agenda.rings.size() &&
                     i64(agenda.states.size()) == tours &&
                     std::all_of(agenda.rings.begin(), agenda.rings.end(), isNode) &&
                     std::all_of(agenda.states.begin(), agenda.states.end(), isState),
                 "agenda");
    m_stream.uploadAsync(m_agenda.rings.data(), agenda.rings.data(), i64(agenda.rings.size() * sizeof(int)));
    m_stream.uploadAsync(m_agenda.isQueued.data(), agenda.isQueued.data(), i64(agenda.isQueued.size()));
    m_stream.uploadAsync(m_agenda.states.data(), agenda.states.data(), i64(tours * sizeof(QueueState)));
}

}
