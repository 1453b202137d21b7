#pragma once

#include "gpu/core/archive.h"
#include "gpu/tours/tours.h"

namespace evoscope {

struct QueueState {
    static constexpr const char* layout = "i4,i4";

    int head = 0;
    int length = 0;
};

/// For each tour, a ring of the nodes around which an improvement may still be found.
template <class Memory>
struct Agenda {
    Array<Memory, int> rings;
    Array<Memory, u8> isQueued;
    Array<Memory, QueueState> states;

    static void fields(auto visit, auto&... self)
    {
        visit("rings", self.rings...);
        visit("is_queued", self.isQueued...);
        visit("states", self.states...);
    }
};

struct Reach {
    int neighbours = 0; ///< How many of a node's list are tried; 0 switches the search off.
    int segment = 0;    ///< The shortest piece that a 3-opt move cuts may have this many nodes. A few make it Or-opt.
    bool takesFirst = false;  ///< The improvement with the nearest neighbour, and not the largest.
    bool crossesGaps = false; ///< Edges that are longer than any listed one are also exchanged with each other.
};

inline namespace EVO_BACKEND {

/// 2-opt and 3-opt, in slices of bounded time. The result does not depend on where the slices fall.
class LocalSearch {
public:
    LocalSearch(Stream& stream, int tours, int nodes);

    Agenda<View> agenda() const { return view(m_agenda); }

    /// Returns whether every tour is finished.
    bool improve(const CostModel<View>& model, const Tours<View>& tours, Reach reach);

    /// Of the first few tours.
    void save(Archive& archive, int tours);
    void load(const Archive& archive, int tours);

private:
    Stream& m_stream;
    int m_nodes;
    Agenda<Device> m_agenda;
    DeviceArray<int> m_unfinished;
    int m_budget;
};

/// Starts the agenda of tour `index` with the nodes that are `wanted`.
template <class Wanted>
EVO_DEVICE void startAgenda(const Warp& team, const Agenda<View>& agenda, int index, const Tour& tour, Wanted wanted)
{
    const Span<int> ring = agenda.rings.row(index, tour.size);
    const Span<u8> isQueued = agenda.isQueued.row(index, tour.size);
    const int length = compact(
        team, tour.size, [&](int i) { return isQueued[tour.order[i]] = wanted(tour.order[i]); },
        [&](int i, int place) { ring[place] = tour.order[i]; });
    if (team.leads())
        agenda.states[index] = {0, length};
}

}
}
