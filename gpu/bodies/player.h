#pragma once

#include "gpu/bodies/body.h"
#include "gpu/networks/host_policy.h"

#include <cstddef>

namespace evoscope {

struct BodyEpisode {
    BodyEpisode(i64 index, Network played, int inputs, int outputs)
        : index(index), network(std::move(played)), policy(network, inputs, outputs), inputs(inputs), outputs(outputs)
    {
    }

    i64 index;
    Network network;
    HostPolicy policy;
    std::vector<float> inputs; ///< Of the latest step.
    std::vector<float> outputs;
    int steps = 0;
    float total = 0;
    bool isDone = false;

    bool isTest = false;
    float progress = 0;
    std::vector<std::max_align_t> ownState;
};

/// Plays as many episodes side by side as its physics has lanes, on the calling thread. `body` must outlive it.
class BodyPlayer {
public:
    BodyPlayer(const Body& body, std::unique_ptr<Physics> physics);

    int laneCount() const { return int(m_episodes.size()); }
    int playing() const { return m_playing; }

    /// There must be a free lane.
    void begin(i64 index, Network network, Start start);

    /// Plays one action of each episode, and shows each to `visit`. Those that are done then leave.
    void step(const std::function<void(const BodyEpisode&, const BodyState&)>& visit);

    void clear();

private:
    BodyState stateOf(int lane) const { return {m_body.rules.layout, m_physics->state(lane)}; }
    void act(BodyEpisode& episode, const BodyState& state) const;
    void reward(BodyEpisode& episode, const BodyState& state) const;

    const Body& m_body;
    std::unique_ptr<Physics> m_physics;
    std::vector<std::unique_ptr<BodyEpisode>> m_episodes; ///< By lane; null where that is free.
    int m_playing = 0;
};

}
