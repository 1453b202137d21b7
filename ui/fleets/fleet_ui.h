#pragma once

#include "ui/fleets/shown_plan.h"

namespace evoscope {

ViewKind planView();
ViewKind timetableView();
ViewKind loadsView();
ViewKind routeListView();
void paintPlanThumbnail(Canvas& canvas, int member);

/// For views that have a row for each route. Empty, after painting a message, if there is no route.
std::optional<ShownPlan> planWithRoutes(Canvas& canvas);

}
