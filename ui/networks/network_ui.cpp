#include "ui/networks/network_ui.h"

#include "ui/bodies/body_ui.h"
#include "ui/numbers.h"
#include "ui/views/trends.h"

namespace evoscope {
namespace {

void paintComplexity(Canvas& canvas)
{
    const History* history = &canvas.scene.run->history;
    paintTrends(canvas, "Mean of a genome",
                {{history, connectionsColumn, {"Connections", canvas.theme.series[0]}},
                 {history, neuronsColumn, {"Neurons", canvas.theme.series[1]}}});
}

void paintLearning(Canvas& canvas)
{
    const RunData& run = *canvas.scene.run;
    paintTrends(canvas, QString("%1 of the champion").arg(datasetOf(run)->measureName()),
                {{&run.history, trainingColumn, {"Training", canvas.theme.series[0]}},
                 {&run.history, validationColumn, {"Validation", canvas.theme.series[1]}}});
}

CardLayout networkLayout(const RunData& run)
{
    const QStringList last{"ancestry", "diversity", "histogram"};
    if (datasetOf(run))
        return {"table",
                {{{"plane", "predictions"}, {"learning"}, {"network"}, {"predictions", "fitness"}, last}},
                {"label", "hidden"}};
    if (bodyOf(run))
        return {"body",
                {{{"replay"}, {"fitness"}, {"gait", "network"}, {"network", "population"}, {"species", "histogram"}}},
                {"task", "hidden"}};
    const char* behaviour = run.problem.as<Task>().hasFixedEpisodes ? "plane" : "replay";
    return {"task",
            {{{behaviour, "replay", "network"},
              {"fitness"},
              {"network", "population"},
              {"species", "population", "histogram"},
              last}},
            {"hidden", "episodes"}};
}

Facts networkHeadline(const RunData& run, const Statistics& shown)
{
    const Dataset* data = datasetOf(run);
    const double quality = shown.*validationColumn;
    if (!data || data->validationRows() == 0)
        return {};
    if (!data->hasClasses())
        return {{"Validation R²", formatNumber(quality, 3)}};
    return {{"Validation accuracy", formatPercent(quality, 1)}};
}

/// The place of the species in focus, if it is alive.
std::optional<i64> slotInFocus(const Scene& scene, const Snapshot& snapshot)
{
    const std::vector<SpeciesSummary>& species = snapshot.as<NetworkSnapshot>().species;
    const auto found = std::ranges::find(species, scene.focus.group.value_or(-1), &SpeciesSummary::id);
    return found == species.end() ? std::nullopt : std::optional(found - species.begin());
}

std::optional<ShownMember> selectSpecies(const Scene& scene)
{
    if (!slotInFocus(scene, *scene.snapshot()))
        return std::nullopt;
    ShownMember selection{*scene.snapshot(), QString("the best of species %1").arg(scene.focus.group.value_or(0) + 1)};
    NetworkSnapshot details = selection.snapshot.as<NetworkSnapshot>();
    details.network = networkOf(scene);
    selection.snapshot.details = std::move(details);
    return selection;
}

std::optional<Episode> networkEpisode(const Scene& scene)
{
    const auto replay = replayOf(scene);
    if (!replay)
        return std::nullopt;
    const auto crowd = crowdOf(scene);
    const i64 steps = std::max<i64>(std::ssize(replay->frames), crowd ? crowd->longestEpisode() : 0);
    return Episode{crowd ? std::shared_ptr<const void>(crowd) : replay, double(steps) / replay->stepsPerSecond};
}

Network networkIn(const Scene& scene, const Snapshot* snapshot)
{
    if (!snapshot)
        return {};
    const auto& details = snapshot->as<NetworkSnapshot>();
    if (const auto member = scene.member(); member && snapshot == scene.snapshot())
        return details.member(*member);
    const auto slot = slotInFocus(scene, *snapshot);
    return slot ? details.speciesChampions.network(*slot) : details.network;
}

}

Network networkOf(const Scene& scene)
{
    return networkIn(scene, scene.snapshot());
}

Network playingNetwork(const Scene& scene)
{
    return networkIn(scene, scene.episodeSnapshot());
}

std::shared_ptr<const Crowd> crowdOf(const Scene& scene)
{
    const Snapshot* snapshot = scene.episodeSnapshot();
    const Task& task = scene.run->problem.as<Task>();
    if (!snapshot || snapshot->members.empty() || (!task.withModule && !task.playCrowd))
        return nullptr;
    const auto crowd = scene.run->answers->get(crowdQuestion(*snapshot), crowdFrom, 1).content;
    return crowd && !crowd->figures.empty() ? crowd : nullptr;
}

/// An earlier crowd may stand in, and then its own snapshot counts.
std::pair<std::shared_ptr<const Crowd>, const Snapshot*> knownCrowdOf(const Scene& scene)
{
    const auto crowd = crowdOf(scene);
    if (!crowd)
        return {};
    const Snapshots& all = scene.run->snapshots;
    const Snapshot* members =
        all.contains(crowd->generation) ? all.at(crowd->generation).get() : scene.episodeSnapshot();
    const auto isKnown = [&](const CrowdFigure& figure) {
        return figure.member >= 0 && figure.member < std::ssize(members->members);
    };
    if (!std::ranges::all_of(crowd->figures, isKnown))
        return {};
    return {crowd, members};
}

std::shared_ptr<const Replay> replayOrMessage(Canvas& canvas)
{
    const Scene& scene = canvas.scene;
    if (auto replay = replayOf(scene))
        return replay;
    if (scene.run->awaitsTrust)
        canvas.message(QString("A replay runs the task's code. Allow it with ") +
                       (canvas.isExport ? "--trust." : "Run."));
    else if (networkOf(scene).isEmpty())
        canvas.message(beforeFirstGeneration);
    else
        canvas.message(askForReplay(scene).isCurrent ? "The task crashed in its replay." : "Playing the episode…");
    return nullptr;
}

Answers::Reply<Replay> askForReplay(const Scene& scene)
{
    const Network network = playingNetwork(scene);
    if (network.isEmpty() || !scene.run->problem.answer)
        return {};
    return scene.run->answers->get(replayQuestion(network), replayFrom, 1);
}

std::shared_ptr<const Replay> replayOf(const Scene& scene)
{
    const auto replay = askForReplay(scene).content;
    const Task& task = scene.run->problem.as<Task>();
    return replay && replay->fits(task.inputCount(), task.outputCount()) ? replay : nullptr;
}

int replayStep(const Scene& scene, const Replay& replay)
{
    const int last = int(replay.frames.size()) - 1;
    return scene.replaySeconds ? std::min(int(*scene.replaySeconds * replay.stepsPerSecond), last) : last;
}

FamilyUi networkUi()
{
    const ViewKind learning{"learning", "Training and validation", paintLearning,
                            [](const RunData& run) { return datasetOf(run) != nullptr; }};
    std::vector<Example> examples = networkExamples();
    std::ranges::copy(bodyExamples(), std::back_inserter(examples));
    return {.family = &networkFamily(),
            .views = {networkView(),
                      weightsView(),
                      replayView(),
                      bodyReplayView(),
                      gaitView(),
                      planeView(),
                      predictionsView(),
                      learning,
                      speciesView(),
                      {"complexity", "Complexity", paintComplexity, evolvesGraphs}},
            .layout = networkLayout,
            .examples = examples,
            .thumbnail = paintNetworkThumbnail,
            .headline = networkHeadline,
            .inspect = inspectNetwork,
            .select = selectSpecies,
            .episode = networkEpisode};
}

}
