#pragma once

// A fleet's task and its plans, in the user's own units.

#include "gpu/routes/travel.h"

#include <array>
#include <memory>
#include <optional>
#include <string>

namespace evoscope {

inline constexpr int mostStops = 30'000;
inline constexpr int mostDepots = 1'000;
inline constexpr int mostMatrixSites = 10'000;
inline constexpr int mostVehicles = 100'000;
inline constexpr int mostVehicleTypes = 1'000;
inline constexpr int mostMeasures = 3;

/// An amount in each measure, such as weight, volume and pallets.
using Load = std::array<double, mostMeasures>;

struct TimeWindow {
    double opens = 0;
    double closes = INFINITY;

    auto operator<=>(const TimeWindow&) const = default;
};

/// A stop or a depot. Only a stop has a demand, a service time, a window and a prize.
struct Site {
    std::string name;
    Point place; ///< Where it is drawn, with y upwards.
    bool isDepot = false;
    Load demand{};
    double service = 0;
    TimeWindow window;           ///< In which service must begin.
    std::optional<double> prize; ///< What leaving it out costs. Without a prize it is required.
    std::optional<int> vehicle;  ///< The only one that may serve it. That vehicle must have a type of its own.
};

struct VehicleType {
    Load capacity{INFINITY, INFINITY, INFINITY};
    int start = 0;          ///< A depot, among the sites.
    std::optional<int> end; ///< Empty if a route ends at its last stop.
    TimeWindow shift;
    double longestDuration = INFINITY; ///< From the departure, which may be late, to the end. Waiting counts.
    double longestDistance = INFINITY;
    double fixedCost = 0; ///< If it is used at all.
    double distanceCost = 1;

    auto operator<=>(const VehicleType&) const = default;
};

/// How benchmarks round each leg.
struct LegRounding {
    enum class Mode { None, Nearest, Down, Up };

    Mode mode = Mode::None;
    int stepsPerUnit = 1;

    double operator()(double length) const;
    bool operator==(const LegRounding&) const = default;
};

struct FleetRoute {
    int vehicle = 0;
    std::vector<int> stops; ///< Among the sites, without the depots.

    bool operator==(const FleetRoute&) const = default;
};

/// The routes that have any stops.
using FleetPlan = std::vector<FleetRoute>;

struct FleetProblem {
    std::vector<Site> sites;
    std::vector<VehicleType> types;
    std::vector<int> vehicles; ///< The type of each.
    int measures = 1;

    /// From a row's site to a column's, and infinite where there is no road. Empty for straight lines.
    std::vector<double> distances;
    std::vector<double> times; ///< Likewise. Empty if a leg's time is its distance.
    LegRounding rounding;
    bool arePlacesEstimated = false;

    std::optional<double> optimum;
    FleetPlan warmStart;

    // These come with a table of orders.
    std::vector<std::vector<std::string>> records; ///< Its header, and then a row for each site.
    TableColumns columns;
    std::optional<int> rowColumn;
    std::shared_ptr<const Travel> travel; ///< The distances are its costs.
    bool isGeographic = false;
    std::vector<std::string> measureNames;
    std::vector<std::string> vehicleNames;
    double usualStart = 0; ///< A vehicle without a shift leaves no earlier than this, unless it must.

    bool hasClock() const { return travel && travel->hasTimes; }
    bool minimisesTime() const { return travel && travel->minimisesTime; }
    std::string nameOfVehicle(int vehicle) const;
    std::string nameOfMeasure(int measure) const;

    int size() const { return int(sites.size()); }
    int stopCount() const;
    const std::string& nameOf(int site) const { return sites[site].name; }
    const VehicleType& typeOf(int vehicle) const { return types[vehicles[vehicle]]; }

    double distance(int from, int to) const;
    double travelTime(int from, int to) const;

    /// No leg that has a road is longer.
    double longestLeg() const;

    /// Whether any window, shift or longest duration limits the routes.
    bool isTimed() const;

    /// What a score adds for a required stop that could be served and is not. It outweighs any detour.
    double penalty() const;

    /// The part of its shift in which its depots are open.
    TimeWindow shiftWithinDepots(const VehicleType& type) const;

    /// Adds that many, of an earlier type if one is the same.
    void addVehicles(const VehicleType& type, int count);

    void pin(int stop, int vehicle);
};

/// A day's deliveries from one depot to clusters of stops, some of which have time windows.
FleetProblem exampleFleet(int stops, u64 instance);

}
