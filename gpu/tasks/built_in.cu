#include "gpu/tasks/built_in.h"

#include "gpu/backend.h"
#include "gpu/core/launch.h"
#include "gpu/core/text.h"
#include "gpu/tasks/cart_pole.h"
#include "gpu/tasks/parity.h"
#include "gpu/tasks/play.h"

namespace evoscope::inline EVO_BACKEND {
namespace {

template <class Rules>
class TaskEvaluator final : public Evaluator {
public:
    explicit TaskEvaluator(Stream& stream) : m_stream(stream) {}

    void play(const Genomes<View>& genomes, const Episodes& episodes) override
    {
        const Grid grid{episodes.returns.size / episodesPerLane<Rules>(episodes), GraphPolicy::bytesFor(genomes.room)};
        forEachLane<playGraph<Rules>>(m_stream, grid, genomes, episodes);
    }

    void judge(Span<float> testReturns, Verdict* verdict) override
    {
        forEachWarp<judgeReturns<Rules>>(m_stream, {}, testReturns, verdict);
    }

private:
    Stream& m_stream;
};

template <class Rules>
Task describe(const std::string& name, std::map<std::string, Settings> defaults = {})
{
    Task task{name, Rules::summary, split(Rules::inputs, ','), split(Rules::outputs, ',')};
    task.defaults = std::move(defaults);
    task.testEpisodes = 100;
    if constexpr (requires { Rules::episodes; })
        task.episodes = Rules::episodes;
    if constexpr (requires { Rules::cases; }) {
        task.episodes = task.testEpisodes = Rules::cases;
        task.hasFixedEpisodes = true;
    }
    if constexpr (requires { Rules::solved; })
        task.mark = Rules::solved;

    // A description serves both back ends, so it hands a foreign stream to its twin.
    task.makeEvaluator = [name](Stream& stream) -> std::unique_ptr<Evaluator> {
        const Backend& home = backendOf(stream.device());
        if (&home == &EVO_BACKEND::backend())
            return std::make_unique<TaskEvaluator<Rules>>(stream);
        const auto isTwin = [&](const Task& other) { return other.name == name; };
        return std::find_if(home.tasks.begin(), home.tasks.end(), isTwin)->makeEvaluator(stream);
    };
    return task;
}

}

std::vector<Task> builtInTasks()
{
    return {describe<Xor>("xor"), describe<Parity3>("parity"), describe<CartPole>("cartpole")};
}

}
