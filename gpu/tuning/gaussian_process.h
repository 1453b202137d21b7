#pragma once

#include "gpu/tuning/posterior.h"
#include "gpu/tuning/search_space.h"

namespace evoscope {

/// Matérn 5/2, with a length scale for each dimension and learnt noise.
class GaussianProcess {
public:
    struct Prediction {
        double mean, deviation;
    };

    /// Fits one observation or more. Values far worse than the rest are capped, and a failure counts as a little
    /// worse than the worst.
    explicit GaussianProcess(const std::vector<Observation>& observations);

    /// In the observations' units, and without their noise.
    Prediction predict(const UnitPoint& point) const;

    const Posterior<Host>& posterior() const { return m_posterior; }

    /// What a standardised value, as in posterior(), is in the observations' units.
    double valueOf(double standardised) const { return m_offset + m_unit * standardised; }

private:
    Posterior<Host> m_posterior{};
    double m_offset = 0;
    double m_unit = 1;
};

}
