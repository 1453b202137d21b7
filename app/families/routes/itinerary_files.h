#pragma once

#include "app/families/data_formats.h"
#include "app/io/json.h"
#include "gpu/routes/itinerary.h"

namespace evoscope {

/// Of the snapshot's champion. Throws an InputError if that is no solution.
Itinerary itineraryToExport(const ExportSource& source);

std::string writeItineraryCsv(const ExportSource& source);

/// A summary, a sheet for each vehicle, and the unserved stops.
std::string writeItineraryWorkbook(const ExportSource& source);

/// The keys `minutes` and `kilometres`, as far as those are known, and `left_out` if any rows are.
Json travelKeysOf(const Itinerary& itinerary);

}
