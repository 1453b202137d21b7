#pragma once

#include "app/families/family_io.h"
#include "app/families/roads/road_network.h"
#include "app/io/table.h"
#include "gpu/tours/tour_problem.h"

namespace evoscope {

/// Matrices of both lengths and times are kept for these.
inline constexpr int mostTravelledStops = 5'000;

/// How the legs between the stops of a table are measured.
struct TravelKeys {
    enum class Cost { Auto, Time, Distance };

    std::string roads;
    TravelMode mode = TravelMode::Car;
    Cost cost = Cost::Auto;
    std::string matrix;
    std::string speed;

    void declare(Declarations& declare);

    bool minimisesTime() const { return cost == Cost::Time || (cost == Cost::Auto && !roads.empty()); }

    /// Whether the costs are any other than straight lines.
    bool replacesCosts() const { return !(roads + matrix).empty() || cost == Cost::Time; }
};

/// `stops` are the rows of `table`, which gets the warnings about them.
std::shared_ptr<const Travel> readTravel(const TourProblem& stops, const TravelKeys& keys, Table& table,
                                         const Reading& reading);

/// From each stop to each other.
std::vector<double> tabulateLegs(int stops, const std::function<double(int, int)>& measure);

/// The table that the setting `key` names: a sheet of the input, or another file.
Table namedTable(const std::string& key, const std::string& name, Decimal decimal, const Reading& reading);

}
