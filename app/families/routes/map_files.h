#pragma once

#include "app/families/data_formats.h"
#include "gpu/core/places.h"

// Routes on the earth, for maps and for navigation. They follow the roads where those are known.
namespace evoscope {

std::string writeGeoJson(const ExportSource& source);
std::string writeGpx(const ExportSource& source);

/// Longitude within ±180, to a centimetre.
Point onMap(Point place);

}
