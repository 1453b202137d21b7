#include "gpu/bodies/body_replay.h"

#include "gpu/bodies/feet.h"
#include "gpu/bodies/player.h"
#include "gpu/core/activity.h"

namespace evoscope {
namespace {

std::vector<float> positionsIn(const BodyState& state)
{
    std::vector<float> positions(state.layout.positions);
    for (int index = 0; float& position : positions)
        position = state.position(index++);
    return positions;
}

/// With the rewards of a test, and for no longer than a replay may be.
void playBodiesForShow(Body body, std::unique_ptr<Physics> physics, const std::vector<Network>& networks, u64 key,
                       const std::function<void(const BodyEpisode&, const BodyState&)>& visit)
{
    body.rules.steps = std::min(body.rules.steps, Replay::mostFrames);
    BodyPlayer player(body, std::move(physics));
    for (i64 next = 0; next < std::ssize(networks) || player.playing() > 0;) {
        throwIfCancelled();
        body.guard([&] {
            for (; next < std::ssize(networks) && player.playing() < player.laneCount(); ++next)
                player.begin(next, networks[next], {0, true, scramble(key)});
            player.step(visit);
        });
    }
}

}

Replay replayOfBody(const Body& body, std::unique_ptr<Physics> physics, const Network& network, u64 key)
{
    Replay replay{.stepsPerSecond = 1 / body.rules.actionSeconds};
    playBodiesForShow(body, std::move(physics), {network}, key,
                      [&](const BodyEpisode& episode, const BodyState& state) {
                          Frame frame{.inputs = episode.inputs,
                                      .outputs = episode.outputs,
                                      .neurons = episode.policy.values(),
                                      .total = episode.total,
                                      .positions = positionsIn(state)};
                          for (const double clearance : bodies::clearancesOf(body.model, frame.positions))
                              frame.footfalls.push_back(clearance < bodies::touchingClearance);
                          replay.frames.push_back(std::move(frame));
                      });
    return replay;
}

std::vector<int> feetOf(const bodies::Model& model, const Replay& replay)
{
    std::vector<int> feet;
    for (int link = 0; link < std::ssize(model.links); ++link) {
        if (std::ranges::any_of(replay.frames, [&](const Frame& frame) { return touchesGround(frame, link); }))
            feet.push_back(link);
    }
    return feet;
}

Crowd crowdOfBodies(const Body& body, std::unique_ptr<Physics> physics, const std::vector<Network>& networks)
{
    constexpr double keyFrameSeconds = 0.04;
    Crowd crowd{.stride = int(clip(keyFrameSeconds / body.rules.actionSeconds + 0.01, 1.0, 100.0)),
                .figures = std::vector<CrowdFigure>(networks.size())};
    playBodiesForShow(body, std::move(physics), networks, 1, [&](const BodyEpisode& episode, const BodyState& state) {
        CrowdFigure& figure = crowd.figures[episode.index];
        figure.member = int(episode.index);
        if (figure.steps++ % crowd.stride == 0 || episode.isDone) {
            appendRow(figure.poses, std::vector<Stroke>());
            appendRow(figure.positions, positionsIn(state));
            figure.totals.push_back(episode.total);
        }
    });
    return crowd;
}

}
