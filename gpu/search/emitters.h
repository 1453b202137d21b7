#pragma once

#include "gpu/search/cma.h"
#include "gpu/search/map_elites_options.h"

#include <functional>

namespace evoscope {

/// The emitters of CMA-MAE (Fontaine and Nikolaidis, 2023), on the host. Each is a CMA-ES that ranks its samples by how
/// far they beat the threshold of their cell. A threshold rises towards the scores that beat it.
class Emitters {
public:
    /// Gives the point from which the emitter of that number is to begin.
    using StartSource = std::function<std::vector<double>(int emitter)>;

    /// A bounded search stays in the unit cube.
    Emitters(const MapElitesOptions& options, int population, int dimensions, bool isBounded);

    bool isEmpty() const { return m_searches.empty(); }

    /// The first rows of a generation. Until tell(), the same key gives the same ones.
    std::vector<float> ask(u64 noiseKey, const StartSource& startOf, const MapElitesOptions& options);

    /// `qualities` are the distances of the rows' scores from the floor, and `cells` are negative for rows without one.
    void tell(const std::vector<double>& qualities, const std::vector<int>& cells, const MapElitesOptions& options);

    void save(Archive& archive) const;
    void load(const Archive& archive);

private:
    void raiseThresholds(const std::vector<double>& qualities, const std::vector<int>& cells, double annealing);

    int m_dimensions;
    bool m_isBounded;
    std::vector<Cma> m_searches; ///< One without a mean is to begin anew.
    int m_samplesOfEach;
    std::vector<double> m_thresholds;
    std::vector<std::pair<Cma, std::vector<double>>> m_asked; ///< Each search, and its samples.
};

}
