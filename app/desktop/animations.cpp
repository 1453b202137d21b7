#include "app/desktop/animations.h"

#include "app/desktop/gif_writer.h"
#include "ui/family_ui.h"
#include "ui/numbers.h"
#include "ui/playhead.h"

namespace evoscope {
namespace {

struct Film {
    FrameWriter& writer;
    double frameSeconds;
    const std::function<bool(double)>& proceed;
};

/// Up to twelve seconds of it. Returns false if it was cancelled.
bool filmEpisode(const Film& film, Scene scene, const Episode& episode, const Figure& figure)
{
    const int frames = int(std::min(episode.seconds, 12.0) / film.frameSeconds) + 1;
    for (int frame = 0; frame < frames; ++frame) {
        scene.replaySeconds = frame * film.frameSeconds;
        film.writer.add(figureImage(scene, figure), frame + 1 == frames ? 1 : film.frameSeconds);
        if (!film.proceed(double(frame) / frames))
            return false;
    }
    return true;
}

/// Plots grow as they did live, so each frame is painted from the run as it was then.
bool filmRun(const Film& film, Scene scene, Figure figure)
{
    constexpr double closingSeconds = 2.5;
    const std::shared_ptr<RunData> whole = scene.run;
    const i64 last = scene.snapshot() ? scene.snapshot()->generation : 0;
    const ViewKind* kind = findView(*whole, figure.view);
    const bool moves = (!kind || kind->movesWithReplay) && episodeOf(scene);
    scene.run = std::make_shared<RunData>(*whole);
    std::ranges::replace(scene.runs, whole, scene.run);
    scene.cursor.reset();
    scene.run->snapshots.erase(scene.run->snapshots.upper_bound(last), scene.run->snapshots.end());
    const std::map<i64, double> durations = filmSeconds(*scene.run);
    scene.run->snapshots.clear();

    double due = 0;
    double shown = 0;
    scene.replaySeconds.reset();
    for (const auto& [generation, seconds] : durations) {
        scene.run->snapshots[generation] = whole->snapshots.at(generation);
        due += generation == last ? closingSeconds : seconds;
        if (due - shown < film.frameSeconds)
            continue;
        scene.run->history = whole->history;
        scene.run->history.truncate(generation);
        scene.run->state = generation == last ? whole->state : RunState::Running;
        figure.heading = "Generation " + formatNumber(double(generation));
        const double episodeSeconds = moves ? episodeOf(scene).value_or(Episode()).seconds : 0;
        while (due - shown >= film.frameSeconds) {
            const double length =
                moves ? film.frameSeconds
                      : film.frameSeconds * std::max(1.0, std::floor((due - shown) / film.frameSeconds));
            if (moves)
                scene.replaySeconds = scene.replaySeconds.value_or(INFINITY) > episodeSeconds + 0.5
                                          ? 0
                                          : scene.replaySeconds.value_or(0) + length;
            film.writer.add(figureImage(scene, figure), length);
            shown += length;
            if (!film.proceed(std::min(shown / (8 + closingSeconds), 1.0)))
                return false;
        }
    }
    if (durations.empty())
        film.writer.add(figureImage(scene, figure), closingSeconds);
    return true;
}

}

std::string renderAnimation(const std::string& extension, const Scene& shown, const Figure& figure,
                            const std::function<bool(double)>& proceed)
{
    Scene scene = shown;
    scene.playing = nullptr;
    const QSize size = figure.size * figure.scale;
    const bool isGif = extension == ".gif";
    const std::unique_ptr<FrameWriter> writer =
        isGif ? std::make_unique<GifWriter>(size) : makeVideoWriter(extension, size);
    const ViewKind* kind = findView(*scene.run, figure.view);
    const std::optional<Episode> episode = kind && kind->isEpisode ? episodeOf(scene) : std::nullopt;
    const Film film{*writer, !isGif ? 0.04 : episode ? 0.05 : 0.08, proceed};
    const bool isWhole = episode ? filmEpisode(film, scene, *episode, figure) : filmRun(film, scene, figure);
    return isWhole ? writer->finish() : "";
}

}
