#pragma once

#include "gpu/tuning/posterior.h"
#include "gpu/tuning/search_space.h"

namespace evoscope {

/// Multi-start gradient ascent on q-EI. The arguments must outlive it.
class BatchSearch {
public:
    BatchSearch(const SearchSpace& space, const Posterior<Host>& model, u64 seed, Stream& stream);

    /// Snapped points from all over the cube and from near the best observations, the most promising first.
    const std::vector<UnitPoint>& prospects() const { return m_prospects; }

    /// Snapped points that add the most to the pending ones. Together they are at most ImprovementOptions::mostPoints.
    std::vector<UnitPoint> bestBatch(const std::vector<UnitPoint>& pending, int count);

private:
    const SearchSpace& m_space;
    const Posterior<Host>& m_model;
    u64 m_seed;
    Stream& m_stream;
    std::vector<UnitPoint> m_prospects;
    u32 m_searches = 0;
};

}
