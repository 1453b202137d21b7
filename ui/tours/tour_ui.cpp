#include "ui/tours/tour_ui.h"

#include "ui/numbers.h"
#include "ui/tours/projection.h"

namespace evoscope {
namespace {

/// A tour gets a whole row or, unless it is wide, a whole column.
CardLayout tourLayout(const RunData& run)
{
    const QRectF bounds = Projection(run.problem.as<TourProblem>()).bounds();
    const bool isColumn = bounds.width() <= 1.7 * bounds.height();
    return {isColumn ? "column" : "row",
            {{{"tour"}, {"histogram"}, {"fitness"}, {"diversity", "histogram"}}},
            isColumn,
            0.62};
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
            .headline = tourHeadline,
            .canEdit = [](const Problem& problem) { return TourDraft::canEdit(problem.as<TourProblem>()); },
            .edit = makeCityEditor};
}

}
