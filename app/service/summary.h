#pragma once

#include "app/io/json.h"
#include "app/runs/manifest.h"

namespace evoscope {

/// What `--json` prints of a run, with `more` of its family's keys. `file` is empty if the run is kept nowhere.
Json summaryOf(const Manifest& manifest, const Path& file, bool isRunning, const Json& more);

}
