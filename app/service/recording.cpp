#include "app/service/recording.h"

#include "app/runs/stop.h"
#include "gpu/core/population_map.h"

#include <numeric>

namespace evoscope {
namespace {

Manifest firstManifestOf(const Setup& setup)
{
    return {.spec = setup.spec,
            .segments = {{0, "cpu", setup.spec.settings.at("library"), EVOSCOPE_VERSION}},
            .maximizes = setup.problem.objective.maximizes};
}

/// Of the finite scores, from the best to the worst.
Histogram histogramOfRanked(const std::vector<double>& ranked)
{
    if (ranked.empty())
        return {};
    Histogram histogram{{ranked.front(), ranked.back()}, std::vector<int>(Histogram::bins)};
    for (const double score : ranked)
        ++histogram.counts[Histogram::binOf(score, ranked.front(), ranked.back())];
    return histogram;
}

}

Recording::Recording(Setup setup, Path path)
    : m_setup(std::move(setup)), m_manifest(firstManifestOf(m_setup)), m_path(std::move(path))
{
}

void Recording::add(std::span<const double> scores, int mostMembers, const Describer& describe)
{
    if (scores.empty())
        throw InputError("A generation needs at least one score.");
    const auto costOf = [&](double score) {
        return !std::isfinite(score) ? INFINITY : m_manifest.maximizes ? -score : score;
    };
    const auto population = int(scores.size());
    std::vector<int> ranking(population);
    std::iota(ranking.begin(), ranking.end(), 0);
    std::ranges::stable_sort(ranking, {}, [&](int index) { return costOf(scores[index]); });
    std::vector<double> finite;
    for (const int index : ranking) {
        if (std::isfinite(scores[index]))
            finite.push_back(scores[index]);
    }
    const auto scoreAt = [&](int rank) { return rank < std::ssize(finite) ? finite[rank] : NAN; };

    Manifest next = m_manifest;
    const bool isRecord = ++next.generations == 1 || costOf(scoreAt(0)) < costOf(next.best);
    next.best = isRecord ? scoreAt(0) : next.best;
    next.evaluations += population;
    next.seconds = m_age.seconds();

    Statistics row = quantilesOf(population, scoreAt);
    row.generation = double(next.generations);
    row.evaluations = double(next.evaluations);
    row.seconds = next.seconds;
    row.best = next.best;
    row.mean = std::reduce(finite.begin(), finite.end()) / double(finite.size());

    const auto snapshot = std::make_shared<Snapshot>(Snapshot{next.generations, next.best, histogramOfRanked(finite)});
    std::vector<int> sample(std::min(mostMembers, population));
    for (int place = 0; place < std::ssize(sample); ++place) {
        const int rank = sampledRank(place, int(sample.size()), population);
        sample[place] = ranking[rank];
        snapshot->members.push_back({scoreAt(rank), rank});
    }
    describe(*snapshot, row, sample, isRecord);
    placeOnMap(*snapshot, problem(), m_mapAxes);
    m_mapAxes = snapshot->mapAxes;
    if (!m_recorder)
        m_recorder.emplace(RunWriter::create(m_path, m_manifest), m_path);
    m_manifest = next;
    m_recorder->add({m_manifest, {row}, {{next.generations, snapshot}}});
}

void Recording::finish()
{
    if (!m_recorder)
        return;
    m_manifest.stopped = stopped::generations;
    m_recorder->add({m_manifest});
    m_recorder->flush();
}

}
