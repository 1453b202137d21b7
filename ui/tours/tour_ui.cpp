#include "ui/tours/tour_ui.h"

#include "ui/numbers.h"

namespace evoscope {
namespace {

CardLayout tourLayout(const RunData&)
{
    return {
        "tour", {{{"tour"}, {"fitness"}, {"gallery"}, {"ancestry"}, {"diversity", "histogram"}}}, {"path", "start"}};
}

std::pair<QString, Facts> inspectTour(const Scene& scene)
{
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
    return std::isfinite(ratio) ? Facts{{"From the optimum", formatPercent(std::abs(ratio - 1))}} : Facts();
}

}

FamilyUi tourUi()
{
    return {.family = &tourFamily(),
            .views = {tourView()},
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
