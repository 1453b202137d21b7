#pragma once

#include "gpu/routes/itinerary.h"
#include "ui/views/view.h"

namespace evoscope {

/// For any family whose solutions are routes.
ViewKind stopListView();

/// Of the selected member, or else the champion. The scene must have a snapshot.
Itinerary shownItinerary(const Scene& scene);

}
