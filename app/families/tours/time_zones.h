#pragma once

#include "gpu/tours/tour_problem.h"

namespace evoscope {

inline constexpr const char* timeZoneTable = "/usr/share/zoneinfo/zone.tab";

/// The cities that time zones are named after, from the text of zone.tab.
TourProblem readTimeZones(const std::string& name, std::string_view text);

}
