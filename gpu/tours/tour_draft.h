#pragma once

#include "gpu/tours/tour_problem.h"

#include <list>

namespace evoscope {

/// A tour whose cities the user is changing. Its route always visits each of them once.
class TourDraft {
public:
    /// A matrix has no places to move, and a table of stops holds neither fixed edges nor other metrics.
    static bool canEdit(const TourProblem& problem);

    /// An empty route stands for the cities in their own order.
    TourDraft(const TourProblem& problem, std::vector<int> route);

    /// Only for drawing: it has places, names and ends, but no distances.
    const TourProblem& outline() const { return m_outline; }
    const std::vector<int>& route() const { return m_route; }

    /// Which city of the original problem this is; empty for a new one.
    std::optional<int> originOf(int city) const { return m_origins[city]; }

    /// Returns the new city, which joins the route where the detour is least.
    int add(Point place);
    void move(int city, Point place);

    /// The last city stays.
    void remove(int city);

    /// Takes back the latest change, if there is one left.
    void undo();

private:
    double span(Point from, Point to) const;
    void remember();

    TourProblem m_outline;
    std::vector<int> m_route;
    std::vector<std::optional<int>> m_origins;
    int m_added = 0;
    std::list<TourDraft> m_past; ///< Each without a past of its own.
};

}
