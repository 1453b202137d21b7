#include "ui/family_ui.h"

namespace evoscope {

FamilyUi tourUi();
FamilyUi networkUi();
FamilyUi functionUi();

namespace {

const std::vector<FamilyUi>& familyUis()
{
    static const std::vector<FamilyUi> all{tourUi(), networkUi(), functionUi()};
    return all;
}

}

const FamilyUi& uiOf(const RunData& run)
{
    return *std::ranges::find(familyUis(), run.problem.family, &FamilyUi::family);
}

const std::vector<Example>& examples()
{
    static const std::vector<Example> all = [] {
        std::vector<Example> each;
        for (const FamilyUi& family : familyUis())
            each.insert(each.end(), family.examples.begin(), family.examples.end());
        return each;
    }();
    return all;
}

std::vector<const ViewKind*> viewsOf(const RunData& run)
{
    std::vector<const ViewKind*> suitable;
    for (const std::vector<ViewKind>* kinds : {&uiOf(run).views, &commonViews()}) {
        for (const ViewKind& kind : *kinds) {
            if (!kind.suits || kind.suits(run))
                suitable.push_back(&kind);
        }
    }
    return suitable;
}

const ViewKind* findView(const RunData& run, const QString& name)
{
    const std::vector<const ViewKind*> kinds = viewsOf(run);
    const auto found = std::ranges::find(kinds, name, &ViewKind::name);
    return found == kinds.end() ? nullptr : *found;
}

ShownMember selectionOf(const Scene& scene)
{
    const auto select = uiOf(*scene.run).select;
    const std::optional<ShownMember> chosen = select ? select(scene) : std::nullopt;
    return chosen ? *chosen : ShownMember{*scene.snapshot()};
}

std::optional<Episode> episodeOf(const Scene& scene)
{
    const auto episode = scene.snapshot() ? uiOf(*scene.run).episode : nullptr;
    return episode ? episode(scene) : std::nullopt;
}

DataGrid gridOf(const Scene& scene, const ViewKind& kind)
{
    const RunData& run = *scene.run;
    const Answerer ask = [&](const Archive& question) { return run.answers->wait(question); };
    return findGrid(run.problem, kind.name.toStdString())
        .value_or(ViewGrid())
        .make({run.problem, run.algorithm, scene.snapshot() ? selectionOf(scene).snapshot : Snapshot(),
               run.history.rows(), run.problem.answer ? ask : nullptr});
}

}
