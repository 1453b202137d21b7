#include "ui/networks/network_ui.h"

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
    if (datasetOf(run))
        return {"table", {{{"plane", "network"}, {"predictions"}, {"learning"}, {"fitness"}}}};
    const char* behaviour = run.problem.as<Task>().hasFixedEpisodes ? "plane" : "replay";
    return {"row",
            {{{"network"}, {behaviour, "replay", "histogram"}, {"fitness"}, {"species", "diversity", "histogram"}}}};
}

Facts networkHeadline(const RunData& run, const Statistics& shown)
{
    const Dataset* data = datasetOf(run);
    const double quality = shown.*validationColumn;
    if (!data || data->validationRows() == 0)
        return {};
    if (!data->hasClasses())
        return {{"Validation R²", formatNumber(quality, 3)}};
    return {{"Validation accuracy",
             shown.generation > 0 ? QLocale().toString(100 * quality, 'f', 1) + "%" : formatNumber(quality)}};
}

/// The place of the species in focus, if it is alive.
std::optional<i64> slotInFocus(const Scene& scene)
{
    const std::vector<SpeciesSummary>& species = scene.snapshot()->as<NetworkSnapshot>().species;
    const auto found = std::ranges::find(species, scene.focus.group.value_or(-1), &SpeciesSummary::id);
    return found == species.end() ? std::nullopt : std::optional(found - species.begin());
}

std::optional<ShownMember> selectSpecies(const Scene& scene)
{
    if (!slotInFocus(scene))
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
    return replay ? std::optional(Episode{replay, double(replay->frames.size()) / replay->stepsPerSecond})
                  : std::nullopt;
}

}

Network networkOf(const Scene& scene)
{
    if (!scene.snapshot())
        return {};
    const auto& details = scene.snapshot()->as<NetworkSnapshot>();
    const auto slot = slotInFocus(scene);
    return slot ? details.speciesChampions.network(*slot) : details.network;
}

Answers::Reply<Replay> askForReplay(const Scene& scene)
{
    const Network network = networkOf(scene);
    if (network.isEmpty() || !scene.run->problem.answer)
        return {};
    return scene.run->answers->get(replayQuestion(network), replayFrom);
}

std::shared_ptr<const Replay> replayOf(const Scene& scene)
{
    const auto replay = askForReplay(scene).content;
    return replay && !replay->frames.empty() ? replay : nullptr;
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
    return {.family = &networkFamily(),
            .views = {networkView(),
                      weightsView(),
                      replayView(),
                      planeView(),
                      predictionsView(),
                      learning,
                      speciesView(),
                      {"complexity", "Complexity", paintComplexity, evolvesGraphs}},
            .layout = networkLayout,
            .examples = networkExamples(),
            .headline = networkHeadline,
            .inspect = inspectNetwork,
            .select = selectSpecies,
            .episode = networkEpisode};
}

}
