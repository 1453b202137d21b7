#include "ui/family_ui.h"

#include "ui/numbers.h"
#include "ui/variety.h"

namespace evoscope {

FamilyUi tourUi();
FamilyUi fleetUi();
FamilyUi networkUi();
FamilyUi functionUi();

namespace {

const std::vector<FamilyUi>& familyUis()
{
    static const std::vector<FamilyUi> all{tourUi(), fleetUi(), networkUi(), functionUi()};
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

CardLayout layoutOf(const RunData& run)
{
    CardLayout layout = uiOf(run).layout(run);
    if (keeps<Keeps::Champion>(run))
        return layout;
    const QStringList ofMember = layout.views.front();
    if (keeps<Keeps::Elites>(run))
        return {layout.name, {{{"archive"}, ofMember, {"qd-score"}, {"coverage"}, {"fitness"}}}, {"cells"}};
    layout.views = {{{"front"}, ofMember, {"hypervolume"}, {"network", "variables"}, {"fitness"}}};
    return layout;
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
    if (const auto member = scene.member())
        return {withChampion(*scene.snapshot(), *member, scene.run->problem), QString("member %1").arg(*member + 1)};
    const auto select = uiOf(*scene.run).select;
    const std::optional<ShownMember> chosen = select ? select(scene) : std::nullopt;
    return chosen ? *chosen : ShownMember{*scene.snapshot()};
}

std::pair<QString, Facts> inspectionOf(const Scene& scene)
{
    const auto inspect = uiOf(*scene.run).inspect;
    auto [title, own] = inspect ? inspect(scene) : std::pair<QString, Facts>();
    const std::optional<int> place = scene.member();
    if (!title.isEmpty() || !place)
        return {title, own};
    const Snapshot& snapshot = *scene.snapshot();
    const Member& member = snapshot.members[*place];
    Facts facts{{scene.run->scoreName(), formatNumber(member.score)}};
    const std::vector<int>& counts = snapshot.histogram.counts;
    if (member.rank >= 0)
        facts.emplace_back("Rank", formatNumber(member.rank + 1) + " of " +
                                       formatNumber(std::accumulate(counts.begin(), counts.end(), 0.0)));
    std::ranges::move(varietyFacts(*scene.run, snapshot.variety, *place), std::back_inserter(facts));
    const auto repeatsOwn = [&, &theirs = own](const auto& fact) {
        return std::ranges::any_of(theirs, [&](const auto& other) {
            return other.first.toLower() == fact.first && other.second == fact.second;
        });
    };
    std::erase_if(facts, repeatsOwn);
    facts.insert(facts.end(), own.begin(), own.end());
    return {QString("Member %1 of generation %2").arg(*place + 1).arg(formatNumber(double(snapshot.generation))),
            facts};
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
    const ViewGrid grid = findGrid(run.problem, kind.name.toStdString()).value_or(ViewGrid());
    const Snapshot shown = !scene.snapshot()      ? Snapshot()
                           : grid.isOfOneMember() ? selectionOf(scene).snapshot
                                                  : *scene.snapshot();
    return grid.make({run.problem, run.algorithm, shown, run.history.rows(), run.problem.answer ? ask : nullptr});
}

}
