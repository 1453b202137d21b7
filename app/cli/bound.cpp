#include "app/cli/bound.h"

#include "app/cli/terminal.h"
#include "gpu/tours/lower_bound.h"

#include <fmt/format.h>
#include <future>

namespace evoscope {

void requireBound(const Problem& problem)
{
    if (!problem.lowerBound)
        throw InputError(fmt::format("--bound needs a shortest tour with symmetric costs and at most {} cities. Costs "
                                     "by road are seldom symmetric.",
                                     mostCitiesForBound));
}

Json boundKeys(const Problem& problem, double length)
{
    requireBound(problem);
    std::stop_source stop; // NOLINT(misc-const-correctness): request_stop() is not const everywhere.
    auto search = std::async(std::launch::async, [&] { return problem.lowerBound(stop.get_token(), {}); });
    if (search.wait_for(std::chrono::seconds(wasInterrupted() ? 0 : 1) / 4.0) != std::future_status::ready)
        complain("Computing the lower bound…");
    while (search.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready) {
        if (wasInterrupted())
            stop.request_stop();
    }
    const std::optional<double> bound = search.get();
    return {{"lower_bound", numberOf(bound.value_or(NAN))},
            {"gap_at_most", numberOf(gapAtMost(length, bound).value_or(NAN))}};
}

}
