#pragma once

#include "app/io/json.h"
#include "app/runs/run_spec.h"
#include "gpu/core/progress.h"

namespace evoscope {

/// One spell of work on a run.
struct RunSegment {
    i64 generation = 0; ///< Where it began.
    std::string device;
    std::string deviceName;
    std::string version;
};

/// What a run is, and where it stands.
struct Manifest {
    RunSpec spec;
    std::vector<RunSegment> segments;
    i64 generations = 0;
    i64 evaluations = 0;
    double seconds = 0;
    double best = NAN;
    std::string stopped;  ///< Empty while it is being written, and so after a crash.
    std::string rules;    ///< The latest stopping rules, as StopRules::text() gives them.
    double rulesFrom = 0; ///< The seconds at which they were given.
    double episodes = NAN;
    double steps = NAN;
    bool maximizes = false;
    double goal = NAN;                   ///< The problem's optimum, or the mark that solves it.
    std::vector<NamedColumn> ownColumns; ///< For writing the history, which holds its own headings.
};

/// A manifest and the list of what else the file holds, so that a lost row is noticed.
struct StoredManifest {
    Manifest manifest;
    std::vector<i64> snapshots; ///< Their generations, in order.
    std::vector<i64> checkpoints;
};

/// From a manifest's entry for it, so without its content, and untrusted.
Input describedInput(const StoredJson& json);

/// The input's content is not part of it.
std::string toJson(const StoredManifest& stored);
StoredManifest manifestFromJson(std::string_view text);

}
