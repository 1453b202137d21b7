#include "gpu/bodies/player.h"

#include "gpu/bodies/own_rules.h"
#include "gpu/networks/graph_policy.h"

#include <algorithm>

namespace evoscope {

BodyPlayer::BodyPlayer(const Body& body, std::unique_ptr<Physics> physics)
    : m_body(body), m_physics(std::move(physics)), m_episodes(m_physics->laneCount())
{
}

void BodyPlayer::begin(i64 index, Network network, Start start)
{
    const auto lane = int(std::find(m_episodes.begin(), m_episodes.end(), nullptr) - m_episodes.begin());
    const OwnRulesModule* own = m_body.ownRules;
    const int inputs = own && own->observe ? countNames(own->inputs) : m_body.rules.inputCount();
    m_episodes[lane] = std::make_unique<BodyEpisode>(index, std::move(network), inputs, m_body.rules.layout.motors);
    ++m_playing;

    BodyEpisode& episode = *m_episodes[lane];
    episode.isTest = start.isTest;
    m_body.rules.reset(m_physics->state(lane), m_body.constants.data(), start);
    m_physics->begin(lane);
    if (own) {
        episode.ownState.resize(own->stateBytes / sizeof(std::max_align_t) + 1);
        own->reset(episode.ownState.data(), start);
    }
}

void BodyPlayer::act(BodyEpisode& episode, const BodyState& state) const
{
    if (m_body.ownRules && m_body.ownRules->observe) {
        std::ranges::fill(episode.inputs, 0);
        m_body.ownRules->observe(episode.ownState.data(), state, episode.inputs.data());
    } else {
        m_body.rules.observe(state, episode.inputs.data());
    }
    episode.policy(episode.inputs.data(), episode.outputs.data());
    if (!episode.network.isDense())
        confineOutputs(episode.outputs.data(), int(episode.outputs.size()));
    episode.progress = m_body.rules.act(state, m_body.constants.data(), episode.outputs.data());
}

void BodyPlayer::reward(BodyEpisode& episode, const BodyState& state) const
{
    Step step = m_body.rules.reward(state, episode.progress, episode.isTest);
    if (m_body.ownRules && m_body.ownRules->reward && !Locomotion::hasBlownUp(step))
        step = m_body.ownRules->reward(episode.ownState.data(), state, step);
    episode.total += step.reward;
    episode.isDone = ++episode.steps == m_body.rules.steps || step.done;
}

void BodyPlayer::step(const std::function<void(const BodyEpisode&, const BodyState&)>& visit)
{
    Strided busy{};
    for (int lane = 0; lane < laneCount(); ++lane) {
        if (m_episodes[lane]) {
            act(*m_episodes[lane], stateOf(lane));
            busy = m_physics->state(lane);
        }
    }
    // A free lane copies a busy one, because a body left lying there would make every step pay for its contacts.
    for (int lane = 0; lane < laneCount() && m_playing > 0; ++lane) {
        const Strided idle = m_physics->state(lane);
        for (int index = m_episodes[lane] ? 0 : m_body.rules.layout.size(); index-- > 0;)
            idle[index] = busy[index];
    }
    m_physics->advance();
    for (int lane = 0; lane < laneCount(); ++lane) {
        if (!m_episodes[lane])
            continue;
        const BodyState state = stateOf(lane);
        reward(*m_episodes[lane], state);
        visit(*m_episodes[lane], state);
        if (m_episodes[lane]->isDone) {
            m_episodes[lane].reset();
            --m_playing;
        }
    }
}

void BodyPlayer::clear()
{
    std::ranges::fill(m_episodes, nullptr);
    m_playing = 0;
}

}
