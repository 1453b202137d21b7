#include "gpu/bodies/body_evaluator.h"

#include "gpu/bodies/player.h"
#include "gpu/networks/host_evaluator.h"

#include <atomic>

namespace evoscope {
namespace {

class BodyEvaluator final : public HostEvaluator {
public:
    BodyEvaluator(std::shared_ptr<const Body> body, const PhysicsFactory& makePhysics, Stream& stream)
        : HostEvaluator(stream, {}), m_body(std::move(body))
    {
        for (Round& round : m_rounds) {
            for (int thread = 0; thread < stream.device().processors; ++thread)
                round.players.emplace_back(*m_body, makePhysics());
        }
    }

private:
    /// The episodes of training or of a test. Those under way stay in their lanes between slices of time.
    struct Round {
        u32 attempt = 0;
        std::atomic<i64> next;
        std::vector<BodyPlayer> players;
    };

    void playAll(const Episodes& episodes, Span<float> observed, const MemberSource& memberOf) override
    {
        Round& round = m_rounds[episodes.isTest];
        if (std::exchange(round.attempt, episodes.slice.attempt) != episodes.slice.attempt) {
            round.next = 0;
            std::ranges::for_each(round.players, &BodyPlayer::clear);
        }
        const auto refill = [&](BodyPlayer& player) {
            while (player.playing() < player.laneCount() && round.next < episodes.returns.size) {
                const i64 index = round.next++;
                if (index >= episodes.returns.size)
                    break; // Another thread took the last one.
                const auto episode = int(index % episodes.count);
                player.begin(index, memberOf(int(index / episodes.count)),
                             {episode, episodes.isTest, scramble(episodes.key + u64(episode))});
            }
            return player.playing() > 0;
        };
        const std::function record = [&](const BodyEpisode& episode, const BodyState& state) {
            addToObserved(observed, episode.index, episode.steps == 1, view(episode.inputs));
            if (episode.isDone)
                episodes.returns[episode.index] = episode.total;
            if (episode.isDone && episodes.measures.size > 0)
                m_body->rules.describe(state, episodes.measures[episode.index].descriptors);
            if (episode.isDone || episode.steps % 64 == 0) // Threads share these lines of the cache.
                episodes.mark(episode.index, episode.steps, episode.isDone);
        };
        stream().parallelFor(std::ssize(round.players), 1, 0, [&](i64 first, i64 last, void*) {
            m_body->guard([&] {
                for (i64 thread = first; thread < last; ++thread) {
                    while (refill(round.players[thread]) && episodes.slice.hasTime())
                        round.players[thread].step(record);
                }
            });
        });
    }

    std::shared_ptr<const Body> m_body;
    std::array<Round, 2> m_rounds;
};

}

std::unique_ptr<Evaluator> makeBodyEvaluator(std::shared_ptr<const Body> body, const PhysicsFactory& makePhysics,
                                             Stream& stream)
{
    return std::make_unique<BodyEvaluator>(std::move(body), makePhysics, stream);
}

}
