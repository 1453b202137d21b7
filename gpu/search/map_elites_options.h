#pragma once

#include "gpu/search/grid_archive.h"

namespace evoscope {

struct MapElitesOptions {
    enum class Variation { IsoLine, CmaMae };

    static constexpr int mostDimensionsOfEmitter = 2000;

    std::string cells; ///< Along each descriptor.
    std::string floor;
    float retests = 0;
    Variation variation = Variation::IsoLine;
    float sigma = 0.01f;
    float lineSigma = 0.2f;
    int emitters = 0;
    float emitterSigma = 0.05f;
    float annealing = 0.01f;
    VarietyStall stall;

    // These follow from the rest.
    ArchiveGrid grid;
    double floorScore = NAN;

    explicit MapElitesOptions(const Criteria& criteria);

    /// `unit` says what a sigma is measured in.
    void declare(Declarations& declare, int population, int dimensions, const std::string& unit);

    int retestCount(int population) const { return int(retests * float(population)); }
    int emitterCount(int population) const;

    double bytesNeeded(int population, int dimensions) const;

    /// With those of the snapshot that holds every elite.
    double checkpointBytes(int population, int dimensions) const { return 2 * bytesNeeded(population, dimensions); }
};

}
