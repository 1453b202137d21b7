#pragma once

#include "gpu/problem.h"
#include "gpu/snapshot.h"
#include "ui/history.h"
#include "ui/theme.h"

namespace evoscope {

class TourDraft;

/// All that the window shows of one run.
struct RunData {
    enum class State { Loading, Running, Paused, Finished, Following, Failed };

    QString name;
    int colour = 0;
    bool isOverlaid = true;

    Problem problem;           ///< Empty while it is loading.
    std::string programFolder; ///< The same command in another folder is another problem.
    std::string algorithm;
    std::vector<std::string> suitableAlgorithms;
    QString diversityName;
    Parameters parameters;
    Settings settings; ///< Those in force now.
    SettingChanges changes;

    History history;
    Snapshots snapshots;
    std::optional<double> lowerBound;
    std::function<std::shared_ptr<const Replay>(const Network&)> replayOf; ///< The same one for the same network.
    bool awaitsTrust = false; ///< Its code has not been run, so there is no replay.

    State state = State::Loading;
    bool isPausing = false; ///< The user has asked, and the worker has not yet answered.
    QString activity;       ///< A long step that is under way, if there is one.
    QString outcome;        ///< Why it finished.
    QString device;
    i64 deviceBytes = 0;
    double generationsPerSecond = 0;
    double pace = 0; ///< The most generations a second; 0 is flat out.
    QString saveState;

    bool isLoaded() const { return problem.tour || problem.task; }
    const Dataset* dataset() const { return problem.task ? problem.task->data.get() : nullptr; }
    bool hasProblemOf(const RunData& other) const
    {
        return problem.name == other.problem.name && programFolder == other.programFolder;
    }
    QString scoreName() const;

    /// The known optimum, or the mark that solves the task.
    std::optional<double> goalScore() const;
};

/// What the user has clicked on. Among networks, these are a species, a neuron and a connection.
struct Focus {
    std::optional<int> group;
    std::optional<u32> node;
    std::optional<u64> edge;

    bool operator==(const Focus&) const = default;
};

/// What every view is painted from.
struct Scene {
    const Theme* theme = &Theme::light();
    std::vector<std::shared_ptr<RunData>> runs;
    std::shared_ptr<RunData> run; ///< The one in front, which is among `runs`.
    std::optional<i64> cursor;    ///< Empty while the newest generation is followed.
    Focus focus;
    std::optional<double> replaySeconds; ///< Empty while the replay stands still.
    bool overlaysAnyProblem = false;
    std::shared_ptr<TourDraft> draft; ///< Null unless the cities of the run in front are being edited.

    /// The last snapshot at or before the cursor, or else the first; null if there is none.
    const Snapshot* snapshot() const;
    const Snapshot* previousSnapshot() const;

    /// The generation that is shown.
    i64 generation() const;

    /// The run in front, last, after those whose scores can be compared with it.
    std::vector<const RunData*> overlay() const;

    /// The champion of the species in focus, or else of the run.
    Network network() const;

    /// That network's episode; null if there is none.
    std::shared_ptr<const Replay> replay() const;
    int replayStep(const Replay& replay) const;
};

}
