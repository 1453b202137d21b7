#include "gpu/tuning/comparison.h"

#include "gpu/core/text.h"

namespace evoscope {

std::vector<Band> RunGroup::bands(Against against, double low, double high, double pieces) const
{
    if (!counts(against))
        return {};
    const auto when = [&](const RunCourse::Record& record) { return record.when[int(against)]; };
    const auto score = indicator ? &RunCourse::Record::indicator : &RunCourse::Record::best;
    double first = low;
    double last = 0;
    for (const auto& run : runs) {
        first = std::max(first, when(run->records.front()));
        last = std::max(last, when(run->records.back()));
    }
    last = std::min(last, high);
    if (first > last)
        return {};

    std::vector<Band> all;
    const int steps = int(clip((last - first) / std::max(high - low, 1e-9) * pieces, 1.0, 2000.0));
    for (int step = 0; step <= steps; ++step) {
        const double x = step == steps ? last : first + (last - first) * step / steps;
        std::vector<double> scores;
        for (const auto& run : runs) {
            const auto after = std::ranges::upper_bound(run->records, x, {}, when);
            if (after != run->records.begin() && std::isfinite((*std::prev(after)).*score))
                scores.push_back((*std::prev(after)).*score);
        }
        std::ranges::sort(scores);
        const auto quantile = [&](double share) {
            const double place = share * double(scores.size() - 1);
            return std::lerp(scores[std::size_t(place)], scores[std::size_t(std::ceil(place))],
                             place - std::floor(place));
        };
        if (!scores.empty())
            all.push_back({x, quantile(0.25), quantile(0.5), quantile(0.75)});
    }
    return all;
}

std::string Comparison::labelOf(int group) const
{
    std::vector<std::string> parts;
    for (std::size_t key = 0; key < keys.size(); ++key) {
        if (const std::string& value = groups[group].values[key]; !value.empty())
            parts.push_back(keys[key] + "=" + value);
    }
    return !groups[group].label.empty() ? groups[group].label : parts.empty() ? "All runs" : joined(parts);
}

double Comparison::target() const
{
    const double first = groups.empty() || !indicator.empty() ? NAN : groups.front().runs.front()->target;
    const auto agrees = [&](const RunGroup& group) { return group.runs.front()->target == first; };
    return std::ranges::all_of(groups, agrees) ? first : NAN;
}

double Comparison::extent(Against against) const
{
    double furthest = 0;
    for (const RunGroup& group : groups) {
        for (const auto& run : group.runs)
            furthest = std::fmax(furthest, run->records.back().when[int(against)]);
    }
    return furthest;
}

}
