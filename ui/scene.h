#pragma once

#include "gpu/core/family.h"
#include "gpu/core/run_state.h"
#include "ui/answers.h"
#include "ui/history.h"
#include "ui/theme.h"

namespace evoscope {

class Editor;

/// All that the window shows of one run.
struct RunData {

    QString name;
    int colour = 0;
    bool isOverlaid = true;

    Problem problem;           ///< Empty while it is loading.
    std::string programFolder; ///< The same command in another folder is another problem.
    Algorithm algorithm;
    Parameters parameters;
    Settings settings; ///< Those in force now.
    SettingChanges changes;

    History history;
    Snapshots snapshots;
    std::optional<i64> pinned; ///< The generation that the user has chosen a member of. Thinning spares its snapshot.
    std::optional<double> lowerBound;
    std::shared_ptr<Answers> answers = std::make_shared<Answers>();
    bool awaitsTrust = false; ///< Its code has not been run, so it answers nothing.

    RunState state = RunState::Loading;
    bool isPausing = false; ///< The user has asked, and the worker has not yet answered.
    QString activity;       ///< A long step that is under way, if there is one.
    QString outcome;        ///< Why it finished.
    QString device;
    i64 deviceBytes = 0;
    double generationsPerSecond = 0;
    double pace = 0; ///< The most generations a second; 0 is flat out.
    QString saveState;

    mutable std::map<int, int> groupShades; ///< What groupColour() has given out.

    bool isLoaded() const { return problem.family != nullptr; }
    bool hasProblemOf(const RunData& other) const
    {
        return problem.name == other.problem.name && programFolder == other.programFolder;
    }
    QString scoreName() const { return QString::fromStdString(problem.objective.title); }
    QString diversityName() const { return QString::fromStdString(algorithm.diversityName); }
};

/// What the user has clicked on. Among networks, the first three are a species, a neuron and a connection. In a fleet's
/// plan, a node is a stop, and an edge is a vehicle's whole route.
struct Focus {
    std::optional<int> group;
    std::optional<u32> node;
    std::optional<u64> edge;

    std::optional<int> member;     ///< Of that generation's sample.
    std::optional<i64> generation; ///< Choosing it moves the timeline there.

    static Focus onMember(const Snapshot& snapshot, int member)
    {
        return {.member = member, .generation = snapshot.generation};
    }

    /// Within the same member or species.
    Focus onPart(std::optional<u32> otherNode, std::optional<u64> otherEdge = {}) const
    {
        return {group, otherNode, otherEdge, member, member ? generation : std::nullopt};
    }

    bool operator==(const Focus&) const = default;
};

/// What every view is painted from.
struct Scene {
    const Theme* theme = &Theme::light();
    std::vector<std::shared_ptr<RunData>> runs;
    std::shared_ptr<RunData> run; ///< The one in front, which is among `runs`.
    std::optional<i64> cursor;    ///< Empty while the newest generation is followed.
    Focus focus;
    std::optional<double> replaySeconds;     ///< Empty while the replay stands still.
    std::shared_ptr<const Snapshot> playing; ///< Its episode goes on while newer ones come. Null for the one shown.
    bool isReviewing = false;                ///< A run that ended at once is playing itself back.
    bool overlaysAnyProblem = false;
    std::shared_ptr<Editor> editor; ///< Null unless the problem of the run in front is being edited.

    /// The last snapshot at or before the cursor, or else the first; null if there is none.
    const Snapshot* snapshot() const;
    const Snapshot* previousSnapshot() const;

    const Snapshot* episodeSnapshot() const { return playing ? playing.get() : snapshot(); }

    /// The one in focus, if it is of the snapshot that is shown.
    std::optional<int> member() const;

    /// Whether this is the end of a run that has ended.
    bool showsResult() const;

    /// The generation that is shown.
    i64 generation() const;

    /// The run in front, last, after those whose scores can be compared with it.
    std::vector<const RunData*> overlay() const;
};

}
