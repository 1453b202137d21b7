#include "gpu/search/emitters.h"

#include <algorithm>
#include <numeric>

namespace evoscope {

Emitters::Emitters(const MapElitesOptions& options, int population, int dimensions, bool isBounded)
    : m_dimensions(dimensions), m_isBounded(isBounded), m_searches(options.emitterCount(population)),
      m_samplesOfEach((population - options.retestCount(population)) / std::max(int(m_searches.size()), 1)),
      m_thresholds(isEmpty() ? 0 : options.grid.size())
{
}

std::vector<float> Emitters::ask(u64 noiseKey, const StartSource& startOf, const MapElitesOptions& options)
{
    std::vector<float> rows;
    m_asked.clear();
    for (int emitter = 0; emitter < std::ssize(m_searches); ++emitter) {
        Cma search = m_searches[emitter].mean.empty() ? Cma::around(startOf(emitter), options.emitterSigma)
                                                      : m_searches[emitter];
        std::vector<double> samples = search.ask(m_samplesOfEach, scramble(noiseKey + emitter + 1));
        for (const double coordinate : samples)
            rows.push_back(float(m_isBounded ? clip(coordinate, 0.0, 1.0) : coordinate));
        m_asked.emplace_back(std::move(search), std::move(samples));
    }
    return rows;
}

void Emitters::tell(const std::vector<double>& qualities, const std::vector<int>& cells,
                    const MapElitesOptions& options)
{
    for (int emitter = 0; emitter < std::ssize(m_searches); ++emitter) {
        const auto improvementOf = [&](int sample) {
            const int row = emitter * m_samplesOfEach + sample;
            return cells[row] < 0 ? -double(INFINITY) : qualities[row] - m_thresholds[cells[row]];
        };
        std::vector<int> ranking(m_samplesOfEach);
        std::iota(ranking.begin(), ranking.end(), 0);
        std::ranges::stable_sort(ranking, std::greater(), improvementOf);
        const double best = improvementOf(ranking.front());
        const bool isFlat = !(best - improvementOf(ranking.back()) > 1e-9 * std::abs(best));

        auto& [search, samples] = m_asked[emitter];
        search.tell(samples, m_isBounded ? search.rankedInUnitCube(samples, ranking) : ranking);
        const bool isSpent = isFlat || search.isSpent(1e-5 * options.emitterSigma);
        m_searches[emitter] = isSpent ? Cma() : std::move(search);
    }
    raiseThresholds(qualities, cells, options.annealing);
}

/// As if each row that beats a threshold had the mean quality of them all, so that their order does not matter.
void Emitters::raiseThresholds(const std::vector<double>& qualities, const std::vector<int>& cells, double annealing)
{
    std::map<int, std::pair<double, int>> winners; // By cell: their sum and their count.
    for (std::size_t row = 0; row < m_searches.size() * m_samplesOfEach; ++row) {
        if (cells[row] >= 0 && qualities[row] > m_thresholds[cells[row]]) {
            auto& [sum, count] = winners[cells[row]];
            sum += qualities[row];
            ++count;
        }
    }
    for (const auto& [cell, won] : winners)
        m_thresholds[cell] = std::lerp(won.first / won.second, m_thresholds[cell], std::pow(1 - annealing, won.second));
}

void Emitters::save(Archive& archive) const
{
    store(archive, "thresholds", m_thresholds);
    for (int emitter = 0; const Cma& search : m_searches)
        store(archive, "emitter" + std::to_string(++emitter), search);
}

void Emitters::load(const Archive& archive)
{
    const std::size_t cells = m_thresholds.size();
    m_thresholds = loaded<std::vector<double>>(archive, "thresholds");
    requireSound(m_thresholds.size() == cells &&
                     std::ranges::none_of(m_thresholds, [](double each) { return !std::isfinite(each); }),
                 "thresholds");
    for (int emitter = 0; Cma & search : m_searches) {
        search = loaded<Cma>(archive, "emitter" + std::to_string(++emitter));
        requireSound(search.mean.empty() || search.hasDimensions(m_dimensions), "an emitter");
    }
}

}
