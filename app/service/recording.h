#pragma once

#include "app/families/setup.h"
#include "app/runs/recorder.h"
#include "gpu/core/stopwatch.h"

namespace evoscope {

/// Writes another library's run, generation by generation, as a file like any other.
class Recording {
public:
    /// Completes a snapshot with the family's details. `sample` has its members' places among the scores. Its first
    /// member is the new champion if `isRecord`.
    using Describer = std::function<void(Snapshot&, Statistics&, const std::vector<int>& sample, bool isRecord)>;

    /// The setup's algorithm is `recorded`.
    Recording(Setup setup, Path path);

    const Problem& problem() const { return m_setup.problem; }

    /// If `describe` throws, nothing is added.
    void add(std::span<const double> scores, int mostMembers, const Describer& describe);

    /// Returns when the file is complete.
    void finish();

private:
    Setup m_setup;
    Manifest m_manifest;
    Path m_path;
    std::optional<Recorder> m_recorder; ///< A generation that is refused must not leave a file.
    Stopwatch m_age;
    std::vector<float> m_mapAxes;
};

}
