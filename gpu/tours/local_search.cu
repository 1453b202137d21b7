#include "gpu/tours/local_search.h"

#include "gpu/core/launch.h"
#include "gpu/core/stopwatch.h"
#include "gpu/tours/move_finder.h"

#include <algorithm>

namespace evoscope::inline EVO_BACKEND {
namespace {

class Improver {
public:
    EVO_DEVICE Improver(const Warp& team, const CostModel<View>& model, Tour tour, Reach reach)
        : m_team(team), m_tour(tour), m_finder(team, model, tour, reach)
    {
    }

    /// Makes the best move at `a`, if there is one, and calls `touch` for the ends of the edges that changed.
    EVO_DEVICE void improveAt(int a, auto touch)
    {
        Move move{};
        if (!m_finder.find(a, move, work))
            return;
        const int on = move.step();
        const int b = m_tour.beside(a, -on);
        const int c = m_finder.candidate(a, move.first);
        const int d = m_tour.beside(c, move.stepsOnToD ? on : -on);
        touch(a), touch(b), touch(c), touch(d);
        if (move.second == Move::none) {
            exchangeEdges(a, b, c, d);
            return;
        }

        const int e = m_finder.candidate(d, move.second);
        const int f = m_tour.beside(e, move.stepsOnToF ? on : -on);
        touch(e), touch(f);
        if (!move.stepsOnToD) {
            exchangeEdges(a, b, c, d);
            exchangeEdges(d, b, e, f);
        } else if (!move.stepsOnToF) {
            exchangeEdges(b, a, f, e);
            exchangeEdges(a, e, c, d);
        } else {
            exchangeEdges(b, a, c, d);
            exchangeEdges(b, c, f, e);
            exchangeEdges(c, e, a, d);
        }
    }

    int work = 0;

private:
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
    Tour m_tour;
    MoveFinder m_finder;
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
    forEachWarp<improveTour>(m_stream, {tours.costs.size, Arena::bytesFor<int>(MoveFinder::mostStranded)}, model, tours,
                             agenda(), reach, m_budget, m_unfinished.data());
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
