#pragma once

#include "app/io/table.h"
#include "gpu/fleets/fleet_problem.h"

namespace evoscope {

/// Vehicles of one type, whose depots are not found yet.
struct VehicleRow {
    std::string name = "Vehicle";
    int count = 1;
    VehicleType type;
    std::string start;
    std::string end; ///< "none" if they end at their last stop.
};

/// Such as 08:00-17:00. One that ends before it begins ends on the next day.
std::optional<TimeWindow> parseShift(std::string_view text);

/// What a row leaves blank is as in `usual`. `measures` are the headings of the demands.
std::vector<VehicleRow> readVehicleTable(Table& table, const VehicleRow& usual,
                                         const std::vector<std::string>& measures, bool minimisesTime);

}
