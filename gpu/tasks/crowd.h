#pragma once

#include "gpu/networks/family.h"
#include "gpu/tasks/replay.h"

namespace evoscope {

/// A task does not say which of its strokes are the player. The rest are those that are the same at both ends of an
/// episode.
bool isBackdrop(const Replay& replay, const Stroke& stroke, std::size_t likelyPlace);

/// One member's episode, as key frames: the first step, every `stride` steps after it, and the last.
struct CrowdFigure {
    int member;
    int steps;
    Ragged<Host, Stroke> poses; ///< The few widest strokes that move. The rest of the scene is the champion's to draw.
    std::vector<float> totals;
    Ragged<Host, float> positions; ///< A body has these in place of strokes.
};

/// The members of a snapshot, who all play from the same start as the champion's replay.
struct Crowd {
    i64 generation = 0;
    int stride = 1;
    std::vector<CrowdFigure> figures;

    int longestEpisode() const;

    /// Between two key frames, strokes move evenly. After its last step, a figure stays where it was.
    std::vector<Stroke> poseAt(const CrowdFigure& figure, double step) const;
    std::vector<float> positionsAt(const CrowdFigure& figure, double step) const;
    int stepOfKeyFrame(const CrowdFigure& figure, i64 key) const
    {
        return int(std::min<i64>(key * stride, figure.steps - 1));
    }
};

// For Problem::answer.
Archive crowdQuestion(const Snapshot& snapshot);
/// The champions of these snapshots, side by side. Only bodies answer it.
Archive raceQuestion(const std::vector<const Snapshot*>& snapshots);
bool isCrowdQuestion(const Archive& question);
Archive answerWithCrowd(const Task& task, const Archive& question);

/// Throws an InputError for an answer that is damaged.
Crowd crowdFrom(const Archive& answer);

}
