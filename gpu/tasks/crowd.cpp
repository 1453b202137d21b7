#include "gpu/tasks/crowd.h"

#include "gpu/core/activity.h"

#include <algorithm>

namespace evoscope {
namespace {

constexpr std::size_t mostStrokesOfFigure = 6;
constexpr int mostKeyFrames = 200;

/// The figures, end to end.
struct PackedCrowd {
    i64 generation = 0;
    int stride = 1;
    std::vector<int> members;
    std::vector<int> steps;
    Ragged<Host, Stroke> poses;
    std::vector<float> totals;

    static void fields(auto visit, auto&... self)
    {
        visit("generation", self.generation...);
        visit("stride", self.stride...);
        visit("members", self.members...);
        visit("steps", self.steps...);
        visit("poses", self.poses...);
        visit("totals", self.totals...);
    }
};

bool hasSameEnds(const Stroke& a, const Stroke& b)
{
    return a.x1 == b.x1 && a.y1 == b.y1 && a.x2 == b.x2 && a.y2 == b.y2;
}

bool holdsStroke(const std::vector<Stroke>& strokes, const Stroke& wanted, std::size_t likelyPlace)
{
    return (likelyPlace < strokes.size() && hasSameEnds(strokes[likelyPlace], wanted)) ||
           std::ranges::any_of(strokes, [&](const Stroke& stroke) { return hasSameEnds(stroke, wanted); });
}

std::vector<Stroke> figureIn(const Drawing& drawing, const Replay& champion)
{
    std::vector<Stroke> moving;
    for (int index = 0; index < drawing.count; ++index) {
        if (!isBackdrop(champion, drawing.strokes[index], index))
            moving.push_back(drawing.strokes[index]);
    }
    const auto isScenery = [](const Stroke& stroke) { return stroke.ink == Ink::Scenery; };
    if (!std::ranges::all_of(moving, isScenery))
        std::erase_if(moving, isScenery);
    while (moving.size() > mostStrokesOfFigure)
        moving.erase(std::ranges::min_element(moving, {}, &Stroke::width));
    return moving;
}

/// Large networks play in a smaller crowd, so that the answer comes within a second or so.
int affordableCrowd(const NetworkSnapshot& details, int steps)
{
    const double weights = double(details.network.weights.size() + 8 * details.network.connections.size());
    return std::min(details.memberCount(), int(clip(2e9 / ((weights + 1) * (steps + 200)), 8.0, 1e4)));
}

}

bool isBackdrop(const Replay& replay, const Stroke& stroke, std::size_t likelyPlace)
{
    return holdsStroke(replay.frames.front().strokes, stroke, likelyPlace) &&
           holdsStroke(replay.frames.back().strokes, stroke, likelyPlace);
}

int Crowd::longestEpisode() const
{
    return figures.empty() ? 0 : std::ranges::max_element(figures, {}, &CrowdFigure::steps)->steps;
}

std::vector<Stroke> Crowd::poseAt(const CrowdFigure& figure, double step) const
{
    const auto last = std::ssize(figure.totals) - 1;
    const i64 key = step >= figure.steps - 1 ? last : i64(step) / stride;
    std::vector<Stroke> pose = rowOf(figure.poses, key);
    const Span<Stroke> next = rowOf(view(figure.poses), std::min(key + 1, last));
    if (key == last || next.size != std::ssize(pose))
        return pose;
    const int from = stepOfKeyFrame(figure, key);
    const auto share = float((step - from) / (stepOfKeyFrame(figure, key + 1) - from));
    for (const Stroke* target = next.data; Stroke & stroke : pose) {
        for (const auto end : {&Stroke::x1, &Stroke::y1, &Stroke::x2, &Stroke::y2})
            stroke.*end += target->width == stroke.width ? share * (target->*end - stroke.*end) : 0;
        ++target;
    }
    return pose;
}

Archive crowdQuestion(const Snapshot& snapshot)
{
    Archive question;
    store(question, "crowd", snapshot.as<NetworkSnapshot>());
    store(question, "generation", snapshot.generation);
    return question;
}

bool isCrowdQuestion(const Archive& question)
{
    return question.contains("generation");
}

Archive answerWithCrowd(const Task& task, const Archive& question)
{
    const auto details = loaded<NetworkSnapshot>(question, "crowd");
    requireSound(details, task);
    if (!task.withModule || details.network.isEmpty())
        return {};
    const Replay champion = task.replay(details.network, 1);
    const int steps = std::min(task.steps == 1 ? task.episodes : task.steps, Replay::mostFrames);
    PackedCrowd crowd{loaded<i64>(question, "generation"), (steps - 1) / mostKeyFrames + 1};
    const int count = affordableCrowd(details, steps);
    for (int place = 0; place < count; ++place) {
        throwIfCancelled();
        const Network network =
            details.member(crowd.members.emplace_back(sampledRank(place, count, details.memberCount())));
        HostPolicy policy(network, task.inputCount(), task.outputCount());
        int& played = crowd.steps.emplace_back();
        task.withModule([&](const TaskModule& module) {
            playForShow(module, policy, 1, [&](const Frame& frame, void* state, bool isLast) {
                if (played++ % crowd.stride != 0 && !isLast)
                    return;
                Drawing drawing;
                module.draw(state, drawing);
                appendRow(crowd.poses, figureIn(drawing, champion));
                crowd.totals.push_back(frame.total);
            });
        });
    }
    Archive answer;
    store(answer, "crowd", crowd);
    return answer;
}

Crowd crowdFrom(const Archive& answer)
{
    const auto packed = loadedOrDefault<PackedCrowd>(answer, "crowd");
    requireSound(packed.stride > 0 && packed.stride <= Replay::mostFrames &&
                     packed.members.size() == packed.steps.size() && isSound(packed.poses) &&
                     packed.poses.ends.size() == packed.totals.size(),
                 "a crowd");
    Crowd crowd{packed.generation, packed.stride};
    i64 key = 0;
    for (const int steps : packed.steps) {
        requireSound(steps > 0 && steps <= Replay::mostFrames, "a crowd");
        const i64 end = key + (steps + packed.stride - 2) / packed.stride + 1;
        requireSound(end <= std::ssize(packed.totals), "a crowd");
        CrowdFigure& figure = crowd.figures.emplace_back(CrowdFigure{packed.members[crowd.figures.size()], steps});
        for (; key < end; ++key) {
            appendRow(figure.poses, rowOf(view(packed.poses), key));
            figure.totals.push_back(packed.totals[key]);
        }
    }
    return crowd;
}

}
