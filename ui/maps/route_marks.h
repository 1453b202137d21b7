#pragma once

#include "gpu/routes/itinerary.h"
#include "ui/family_ui.h"
#include "ui/maps/map_frame.h"

namespace evoscope {

inline const QString showNumbers = "Stop numbers and arrows";

/// Beyond this many stops in view, numbers and arrows would hide the routes.
inline constexpr int mostMarkedStops = 160;

/// An arrow halfway along each leg that is long enough.
void drawArrows(const MapFrame& frame, const Itinerary& itinerary, const Trip& trip, const QColor& colour);

/// The number of each call, on it or beside it, as far as there is room. Calls at one address share a label, such as
/// 7–9. Returns the places that are taken, with those that were `taken` before.
QList<QRectF> drawStopNumbers(const MapFrame& frame, const Itinerary& itinerary, const Trip& trip, const QColor& colour,
                              QList<QRectF> taken);

/// Marks with ×2 and so on the addresses that have several orders, unless something else is `taken` there.
void drawSharedAddresses(const MapFrame& frame, const std::vector<Point>& places, const QList<QRectF>& taken);

/// The user's own cells of a stop, and any other orders at its address.
Facts ownFactsOf(const Itinerary& itinerary, int stop);

/// How a score compares with keeping to the order of the file. Empty if that is not known.
Facts savingOf(const RunData& run, double score);

}
