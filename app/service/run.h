#pragma once

#include "app/families/run_reader.h"
#include "app/runs/recorder.h"
#include "app/runs/stop.h"
#include "gpu/core/devices.h"
#include "gpu/core/stopwatch.h"

namespace evoscope {

struct Request;

/// A run in progress: an evolution, its clock, its changes of settings and its file. It belongs to one thread.
class Run {
public:
    Run(Setup setup, const DeviceRequest& device);

    /// Takes a stored run up again after `generation`. From its last checkpoint before that, the generations in
    /// between are computed once more.
    Run(RunReader& reader, i64 generation, const DeviceRequest& device);

    /// Goes on from the end of a stored run, in its own file. `lent` is for Input::lent.
    /// Resumes the request's input, with its new settings and stopping rules. A slip in those changes nothing.
    static std::unique_ptr<Run> resume(const Request& request, const std::any& lent = {});
    static std::unique_ptr<Run> resume(const Path& path, const DeviceRequest& device, Trust trust = Trust::Withheld,
                                       const std::any& lent = {});

    const Setup& setup() const { return m_setup; }
    Manifest manifest() const;
    const Stream& stream() const { return m_evolution->stream(); }
    const std::string& whyNotGpu() const { return m_whyNotGpu; }
    const StopRules& rules() const { return m_rules; }
    bool isCatchingUp() const { return m_evolution->progress().generation < m_manifest.generations; }

    /// Starts its file: at `path`, or else in the user's data folder. If that folder cannot be written, the run is
    /// held privately, and the result says so. `past` is what a branch takes over.
    std::optional<std::string> keep(const Path& path, Entry past = {});

    /// Records it, but in no file yet.
    void keepPrivately();

    /// For a run of which only the result counts.
    void skipSnapshots();

    /// For one run of many, whose files must stay small.
    void sampleFewMembers() { m_sampleSize = 8; }

    /// Null until then.
    Recorder* recorder() const { return m_recorder.get(); }

    /// For the generations that follow. Throws an InputError for a setting that cannot change.
    void change(const Settings& settings);

    /// Their seconds count from now. Throws an InputError for a budget of what this run does not count.
    void setRules(const StopRules& rules);

    /// For a stored run: its own rules hold as far as it has not met them. A budget that is `given` replaces all its
    /// budgets, and a target its target. Returns those of its own that hold.
    Settings resumeRules(const Settings& given);

    /// Such as "Generation 12 is 40% done", once that has taken a while; otherwise empty.
    std::string activity();

    /// Does a slice of work, of at most `generations`, and returns what came of it.
    Entry advance(i64 generations = std::numeric_limits<i64>::max());

    /// The rule that has been met; empty if none has.
    std::string reasonToStop() const;

    /// All that its file holds, or should.
    RunRecord record() const;

    /// Saves a snapshot and a checkpoint of this moment, with the reason for resting, and returns them.
    Entry rest(const std::string& reason);

    /// Rests for the rule that has been met, or else as interrupted.
    Entry finish();

private:
    void start(const DeviceRequest& device);
    void recordTo(const Path& file);
    void rewind(const Statistics& last);
    i64 generationsUntilNextEvent() const;
    bool canAffordSnapshot() const;
    bool isSnapshotDue() const;
    void takeSnapshot(Entry& entry, bool isWhole = false);
    void takeCheckpoint(Entry& entry);
    Entry publish(Entry entry);

    Setup m_setup;
    Manifest m_manifest;
    std::string m_whyNotGpu;
    std::unique_ptr<Evolution> m_evolution;
    std::unique_ptr<Recorder> m_recorder;
    StopRules m_rules;
    double m_secondsAtGeneration = 0; ///< When the last one ended.

    i64 m_latestEvaluations = 0; ///< Of one generation.
    Stopwatch m_age;
    double m_snapshotSeconds = 0; ///< Spent on all snapshots so far.
    i64 m_lastSnapshot = 0;
    int m_sampleSize = fullSample;
    std::vector<float> m_mapAxes;
    Stopwatch m_sinceSnapshot;
    double m_checkpointCost = 0;
    double m_secondsAtCheckpoint = 0;
};

}
