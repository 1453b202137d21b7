#pragma once

#include "gpu/search/emitters.h"

namespace evoscope {

/// The space that vectors lie in, and where a search of it begins.
struct VectorSpace {
    int dimensions;
    bool isBounded;             ///< To the unit cube.
    std::vector<float> centre;  ///< Of the first generation. If it is empty, that fills the cube evenly.
    std::vector<float> spreads; ///< Of the first generation about its centre, where they exceed a mutation's.
};

inline namespace EVO_BACKEND {

/// MAP-Elites (Mouret and Clune, 2015) over plain vectors, by ask and tell. Children come from Iso+LineDD (Vassiliades
/// and Mouret, 2018), which never leaves the device, or from emitters. Nothing changes until it is told.
class MapElites {
public:
    MapElites(Stream& stream, const MapElitesOptions& options, const VectorSpace& space, int population, u64 seed,
              bool maximize);

    /// Then the host takes part, so the device must be idle and its gate open at both calls.
    bool hasEmitters() const { return !m_emitters.isEmpty(); }

    /// Fills in vectors().
    void ask(i64 generation, const MapElitesOptions& options);

    /// Once results() are filled in.
    void tell(i64 generation, const MapElitesOptions& options);

    Span<float> vectors() const { return view(m_vectors); }
    Span<Evaluated> results() const { return view(m_results); }
    const GridArchive& archive() const { return m_archive; }

    void save(Archive& archive) const;
    void load(const Archive& archive);

private:
    Retests retestsOf(i64 generation, const MapElitesOptions& options) const;
    std::vector<double> startOfEmitter(int emitter, i64 generation) const;

    Stream& m_stream;
    VectorSpace m_space;
    u64 m_seed;
    double m_sign;
    DeviceArray<float> m_centre;
    DeviceArray<float> m_spreads;
    DeviceArray<float> m_vectors;
    DeviceArray<Evaluated> m_results;
    GridArchive m_archive;
    Emitters m_emitters;
};

}
}
