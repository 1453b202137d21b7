#include "gpu/search/map_elites.h"

#include "gpu/core/launch.h"
#include "gpu/core/random.h"
#include "gpu/search/noise.h"

namespace evoscope::inline EVO_BACKEND {
namespace {

struct IsoLine {
    u64 seed;
    u64 noiseKey;
    float sigma;
    float lineSigma;
    bool isBounded;
    Span<float> centre;
    Span<float> spreads;

    /// Of a child without parents. The first is the centre itself, so that a warm start is never lost.
    EVO_DEVICE float founder(const Random& random, int row, int index) const
    {
        if (centre.size == 0)
            return random.part(index).uniform();
        const float spread = row == 0 ? 0 : greater(spreads.size > 0 ? spreads[index] : 0, sigma);
        return centre[index] + spread * noiseAt(noiseKey, row, index);
    }
};

EVO_DEVICE void varyElites(const Warp& team, int row, const IsoLine& variation, EliteVectors elites, Retests retests,
                           Span<float> children)
{
    const Span<float> child = children.row(row, elites.dimensions);
    const auto count = int(elites.state->elites);
    if (const int again = retests.eliteOf(row, count); again >= 0)
        return copyTogether(team, elites[again], child.data);

    Random random(variation.seed, retests.generation, row, Purpose::Breeding);
    const Span<float> parent = elites[random.below(count)];
    const Span<float> other = elites[random.below(count)];
    const float along = variation.lineSigma * random.normal();
    for (const int index : team.share(elites.dimensions)) {
        const float value = count == 0 ? variation.founder(random, row, index)
                                       : parent[index] + along * (other[index] - parent[index]) +
                                             variation.sigma * noiseAt(variation.noiseKey, row, index);
        child[index] = variation.isBounded ? clip(value, 0.0f, 1.0f) : value;
    }
}

}

MapElites::MapElites(Stream& stream, const MapElitesOptions& options, const VectorSpace& space, int population,
                     u64 seed, bool maximize)
    : m_stream(stream), m_space(space), m_seed(seed), m_sign(maximize ? 1 : -1), m_centre(upload(space.centre, stream)),
      m_spreads(upload(space.spreads, stream)), m_vectors(stream, i64(population) * space.dimensions),
      m_results(stream, population),
      m_archive(stream, options.grid, space.dimensions, population, maximize, options.floorScore),
      m_emitters(options, population, space.dimensions, space.isBounded)
{
}

Retests MapElites::retestsOf(i64 generation, const MapElitesOptions& options) const
{
    return {int(m_results.size()), options.retestCount(int(m_results.size())), generation};
}

/// At a random elite or, while there is none, where the search begins.
std::vector<double> MapElites::startOfEmitter(int emitter, i64 generation) const
{
    const u64 bits = drawOnHost(m_seed, generation, emitter, Purpose::Birth);
    const i64 elites = m_archive.state().elites;
    const std::vector<float> known =
        elites > 0 ? download(m_archive.vectors()[int(bits % elites)], m_stream) : m_space.centre;
    std::vector<double> start(known.begin(), known.end());
    while (std::ssize(start) < m_space.dimensions)
        start.push_back(0.1 + 0.8 * uniformFrom(scramble(bits + start.size())));
    return start;
}

void MapElites::ask(i64 generation, const MapElitesOptions& options)
{
    const u64 noiseKey = drawOnHost(m_seed, generation, 0, Purpose::Noise);
    const IsoLine variation{m_seed,         noiseKey,       options.sigma, options.lineSigma, m_space.isBounded,
                            view(m_centre), view(m_spreads)};
    forEachWarp<varyElites>(m_stream, {m_results.size()}, variation, m_archive.vectors(),
                            retestsOf(generation, options), vectors());
    if (!hasEmitters())
        return;
    const std::vector<float> samples =
        m_emitters.ask(noiseKey, [&](int emitter) { return startOfEmitter(emitter, generation); }, options);
    m_stream.uploadAsync(m_vectors.data(), samples.data(), bytesOf(samples));
}

void MapElites::tell(i64 generation, const MapElitesOptions& options)
{
    m_archive.add(vectors(), results(), retestsOf(generation, options), options.stall);
    if (!hasEmitters())
        return;
    const double floor = m_archive.state().floor;
    std::vector<double> qualities;
    std::vector<int> cells;
    for (const Evaluated& result : download(m_results, m_stream)) {
        qualities.push_back(m_sign * (result.score - floor));
        const bool hasCell = options.grid.admits(result) && std::isfinite(qualities.back());
        cells.push_back(hasCell ? options.grid.cellOf(result.measures.descriptors) : -1);
    }
    m_emitters.tell(qualities, cells, options);
}

void MapElites::save(Archive& archive) const
{
    m_archive.save(archive);
    m_emitters.save(archive);
}

void MapElites::load(const Archive& archive)
{
    m_archive.load(archive);
    m_emitters.load(archive);
}

}
