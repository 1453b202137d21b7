#include "ui/tours/tour_ui.h"

#include "ui/maps/route_marks.h"
#include "ui/maps/stop_list_view.h"
#include "ui/numbers.h"

namespace evoscope {
namespace {

CardLayout tourLayout(const RunData& run)
{
    if (!run.problem.as<TourProblem>().records.empty())
        return {
            "table of stops", {{{"tour"}, {"stops"}, {"fitness"}, {"gallery"}, {"ancestry"}}}, {"start", "vehicles"}};
    return {
        "tour", {{{"tour"}, {"fitness"}, {"gallery"}, {"ancestry"}, {"diversity", "histogram"}}}, {"path", "start"}};
}

std::pair<QString, Facts> inspectCity(const Scene& scene, int city)
{
    const Itinerary itinerary = shownItinerary(scene);
    const std::vector<Call>& calls = itinerary.trips.front().calls;
    const auto call = std::ranges::find(calls, city, &Call::stop);
    Facts facts{
        {"Stop", formatNumber(double(call - calls.begin() + 1)) + " of " + formatNumber(itinerary.trips.front().stops)},
        {"From the start", formatNumber(call->length) + " " + itinerary.unit.c_str()}};
    if (itinerary.hasClock)
        facts.emplace_back("Arrives", clockText(call->arrives).c_str());
    std::ranges::copy(ownFactsOf(itinerary, city), std::back_inserter(facts));
    return {QString::fromStdString(itinerary.names[city]), facts};
}

std::pair<QString, Facts> inspectTour(const Scene& scene)
{
    if (scene.focus.node && *scene.focus.node < u32(scene.run->problem.as<TourProblem>().size()))
        return inspectCity(scene, int(*scene.focus.node));
    const std::optional<int> member = scene.member();
    if (!member)
        return {};
    const Snapshot& snapshot = *scene.snapshot();
    const auto& details = snapshot.as<TourSnapshot>();
    const std::vector<int> legs = differingLegs(scene.run->problem.as<TourProblem>(),
                                                rowOf(view(details.otherRoutes), *member), view(details.route));
    return {{},
            {{"From the champion", formatPercent(std::abs(snapshot.members[*member].score / snapshot.best - 1))},
             {"Legs that differ", formatNumber(double(legs.size()))}}};
}

Facts tourHeadline(const RunData& run, const Statistics& shown)
{
    const double ratio = shown.best / run.problem.objective.goal.value_or(NAN);
    return std::isfinite(ratio) ? Facts{{"From the optimum", formatPercent(std::abs(ratio - 1))}}
                                : savingOf(run, shown.best);
}

}

FamilyUi tourUi()
{
    return {.family = &tourFamily(),
            .views = {tourView(), stopListView()},
            .layout = tourLayout,
            .examples = tourExamples(),
            .thumbnail = paintTourThumbnail,
            .thumbnailNote = "strong legs are not the champion's",
            .headline = tourHeadline,
            .inspect = inspectTour,
            .canEdit = [](const Problem& problem) { return TourDraft::canEdit(problem.as<TourProblem>()); },
            .edit = makeCityEditor};
}

}
