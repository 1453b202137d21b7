#pragma once

// A tour or a fleet's plan as those who drive it need it. Lists, maps, workbooks and sheets are all made from this.

#include "gpu/core/data_grid.h"
#include "gpu/routes/travel.h"

#include <set>

namespace evoscope {

struct Call {
    int stop = 0;
    double length = 0;  ///< Travelled so far,
    double minutes = 0; ///< and the time that that took.
    double arrives = NAN;
    double begins = NAN; ///< After any wait.
    double leaves = NAN;
    double opens = 0;
    double closes = INFINITY;
    std::vector<double> demand; ///< In each measure.
    std::vector<double> aboard; ///< On leaving.

    /// Of arrival or, at the start, of leaving.
    double time() const { return std::isnan(arrives) ? leaves : arrives; }
};

struct Trip {
    int vehicle = 0;
    std::string name;
    std::vector<Call> calls; ///< From the start to the end, so that a round trip has its first stop twice.
    int stops = 0;           ///< The calls that serve one.
};

struct Itinerary {
    std::vector<Trip> trips;
    std::vector<std::pair<int, std::string>> unserved; ///< With the reasons.
    bool isFleet = false;
    bool hasTimes = false;
    bool hasClock = false; ///< Times are minutes since midnight.
    std::string unit;      ///< Of lengths.
    std::vector<std::string> measures;

    // Of all the problem's stops.
    std::vector<std::string> names;
    std::vector<Point> places;
    bool isGeographic = false;
    std::span<const std::vector<std::string>> records; ///< The user's own table, with its header. It is the problem's.
    TableColumns columns;
    std::optional<int> rowColumn;
    std::shared_ptr<const Travel> travel; ///< May be null.

    /// As drivers count: a fleet's depot is 0, and a tour's first stop is 1.
    int numberOf(int call) const { return call + int(!isFleet); }

    double length() const;
    double minutes() const;
    std::string timeText(double time) const;
    std::string windowText(const Call& call) const;

    /// Those of the user's table that say something of a stop.
    std::vector<int> ownColumns() const;

    /// From the place of the call before. It may be a straight line.
    std::vector<Point> pathTo(const Trip& trip, int call) const;
};

/// A row for each call, and then for each unserved stop, with the user's own columns.
struct CallTable {
    DataGrid grid;
    std::set<int> clockColumns; ///< They hold minutes since midnight.
    int firstOwnColumn = 0;
};

CallTable callTable(const Itinerary& itinerary, std::span<const Trip> trips, bool withUnserved);

/// Of all trips, with its times as text.
DataGrid itineraryGrid(const Itinerary& itinerary);
DataGrid itineraryGridOf(const GridSource& source);

}
