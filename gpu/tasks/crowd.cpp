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
    Ragged<Host, float> positions;

    static void fields(auto visit, auto&... self)
    {
        visit("generation", self.generation...);
        visit("stride", self.stride...);
        visit("members", self.members...);
        visit("steps", self.steps...);
        visit("poses", self.poses...);
        visit("totals", self.totals...);
        visit("positions", self.positions...);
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

int stepsShown(const Task& task)
{
    return std::min(task.steps == 1 ? task.episodes : task.steps, Replay::mostFrames);
}

/// Large networks play in a smaller crowd, so that the answer comes within a second or so.
int affordableCrowd(const NetworkSnapshot& details, const Task& task)
{
    const double weights = double(details.network.weights.size() + 8 * details.network.connections.size());
    const int steps = stepsShown(task);
    return std::min({details.memberCount(), task.largestCrowd,
                     int(clip(2e9 / ((weights + 1) * (steps + 200)), 8.0, 2.0 * fullSample))});
}

Crowd crowdOfDrawings(const Task& task, const Network& champion, const std::vector<Network>& networks)
{
    const Replay lead = task.replay(champion, 1);
    const int steps = stepsShown(task);
    Crowd crowd{.stride = (steps - 1) / mostKeyFrames + 1};
    for (const Network& network : networks) {
        throwIfCancelled();
        HostPolicy policy(network, task.inputCount(), task.outputCount());
        CrowdFigure& figure = crowd.figures.emplace_back();
        task.withModule([&](const TaskModule& module) {
            playForShow(module, policy, 1, [&](const Frame& frame, void* state, bool isLast) {
                if (figure.steps++ % crowd.stride != 0 && !isLast)
                    return;
                Drawing drawing;
                module.draw(state, drawing);
                appendRow(figure.poses, figureIn(drawing, lead));
                appendRow(figure.positions, std::vector<float>());
                figure.totals.push_back(frame.total);
            });
        });
    }
    return crowd;
}

Crowd crowdOfMembers(const Task& task, const NetworkSnapshot& details)
{
    requireSound(details, task);
    if (details.network.isEmpty())
        return {};
    const int count = affordableCrowd(details, task);
    std::vector<Network> networks;
    networks.reserve(count);
    for (int place = 0; place < count; ++place)
        networks.push_back(details.member(sampledRank(place, count, details.memberCount())));
    Crowd crowd = task.playCrowd ? task.playCrowd(networks) : crowdOfDrawings(task, details.network, networks);
    for (int place = 0; place < count; ++place)
        crowd.figures[place].member = sampledRank(place, count, details.memberCount());
    return crowd;
}

std::string racerKey(std::size_t place)
{
    return "racer" + std::to_string(place);
}

Crowd crowdOfRacers(const Task& task, const Archive& question)
{
    std::vector<Network> networks;
    for (int left = loaded<int>(question, "racers"); left > 0; --left) {
        networks.push_back(loaded<Network>(question, racerKey(networks.size())));
        requireSound(isSound(networks.back(), task.inputCount(), task.outputCount()), "the networks to race");
    }
    return task.playCrowd ? task.playCrowd(networks) : Crowd();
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

std::vector<float> Crowd::positionsAt(const CrowdFigure& figure, double step) const
{
    const auto last = std::ssize(figure.totals) - 1;
    const i64 key = step >= figure.steps - 1 ? last : i64(step) / stride;
    std::vector<float> positions = rowOf(figure.positions, key);
    const Span<float> next = rowOf(view(figure.positions), std::min(key + 1, last));
    const int from = stepOfKeyFrame(figure, key);
    for (i64 index = 0; key < last && index < std::min(next.size, std::ssize(positions)); ++index)
        positions[index] =
            std::lerp(positions[index], next[index], float((step - from) / (stepOfKeyFrame(figure, key + 1) - from)));
    return positions;
}

Archive raceQuestion(const std::vector<const Snapshot*>& snapshots)
{
    Archive question;
    for (std::size_t place = 0; place < snapshots.size(); ++place)
        store(question, racerKey(place), snapshots[place]->as<NetworkSnapshot>().network);
    store(question, "racers", int(snapshots.size()));
    store(question, "generation", snapshots.back()->generation);
    return question;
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
    if (!task.withModule && !task.playCrowd)
        return {};
    const Crowd played = question.contains("racers") ? crowdOfRacers(task, question)
                                                     : crowdOfMembers(task, loaded<NetworkSnapshot>(question, "crowd"));
    PackedCrowd crowd{loaded<i64>(question, "generation"), played.stride};
    for (const CrowdFigure& figure : played.figures) {
        crowd.members.push_back(figure.member);
        crowd.steps.push_back(figure.steps);
        for (i64 key = 0; key < std::ssize(figure.totals); ++key) {
            appendRow(crowd.poses, rowOf(view(figure.poses), key));
            appendRow(crowd.positions, rowOf(view(figure.positions), key));
            crowd.totals.push_back(figure.totals[key]);
        }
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
                     packed.poses.ends.size() == packed.totals.size() && isSound(packed.positions) &&
                     packed.positions.ends.size() == packed.totals.size(),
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
            appendRow(figure.positions, rowOf(view(packed.positions), key));
            figure.totals.push_back(packed.totals[key]);
        }
    }
    return crowd;
}

}
