#pragma once

#include "ui/scene.h"

#include <QPagedPaintDevice>

namespace evoscope {

/// The name of this export among the views.
inline constexpr const char* driverSheetsName = "drivers";

/// Whether its routes are ones that people will drive, so that a PDF is for them unless another view is asked for.
bool suitsDriverSheets(const Scene& scene);

/// For each vehicle, pages with its map and its stops. The scene must have a snapshot.
void printDriverSheets(QPagedPaintDevice& pages, Scene scene);

}
