#include "gpu/search/grid_archive.h"

#include "gpu/core/gather.h"
#include "gpu/core/histogram.h"

#include <algorithm>

namespace evoscope::inline EVO_BACKEND {
namespace {

// The places of rows that take over from no elite.
constexpr int rejected = -1;
constexpr int inNewCell = -2;

struct Admission {
    ArchiveGrid grid;
    double sign; ///< Times a score, higher is better.
    ArchiveState* state;
    Span<Elite> elites;
    Span<int> holders;
    Span<u64> claims;
    Span<Evaluated> results;
    Span<int> cells;
    Span<int> places;
    Span<double> gains;

    /// What a score adds to the QD score.
    EVO_SHARED double worthOf(double score, double floor) const { return greater(sign * (score - floor), 0.0); }

    /// Among scores that agree in single precision, the earlier row wins.
    EVO_SHARED u64 claimOf(int row) const
    {
        return u64(~descendingKey(float(clip(sign * results[row].score, -3e38, 3e38)))) << 32 | ~u32(row);
    }
};

/// An elite's score becomes the mean of all its plays, so luck wears off. A play that fails counts as the floor.
EVO_DEVICE double retestElite(const Admission& admission, Elite& elite, const Evaluated& result)
{
    const double floor = admission.state->floor;
    const double before = admission.worthOf(elite.score, floor);
    const double failure = before > 0 ? floor : elite.score;
    const auto plays = double(++elite.plays);
    elite.score += ((admission.grid.admits(result) ? result.score : failure) - elite.score) / plays;
    elite.freshScore += (result.freshScore - elite.freshScore) / plays;
    return admission.worthOf(elite.score, floor) - before;
}

EVO_DEVICE void claimCell(int row, const Admission& admission, Retests retests)
{
    const Evaluated& result = admission.results[row];
    const int elite = retests.eliteOf(row, admission.state->elites);
    const bool competes = elite < 0 && admission.grid.admits(result);
    admission.gains[row] = elite < 0 ? 0 : retestElite(admission, admission.elites[elite], result);
    const int cell = admission.cells[row] = competes ? admission.grid.cellOf(result.measures.descriptors) : -1;
    if (competes)
        raiseTo(admission.claims[cell], admission.claimOf(row));
}

EVO_DEVICE void challengeElite(int row, const Admission& admission)
{
    int& place = admission.places[row] = rejected;
    const int cell = admission.cells[row];
    if (cell < 0 || admission.claims[cell] != admission.claimOf(row))
        return;
    const int elite = admission.holders[cell] - 1;
    const double score = admission.results[row].score;
    if (elite < 0) {
        place = inNewCell;
    } else if (const double held = admission.elites[elite].score; admission.sign * score > admission.sign * held) {
        place = elite;
        admission.gains[row] =
            admission.worthOf(score, admission.state->floor) - admission.worthOf(held, admission.state->floor);
    }
}

/// NaN while no child has a score.
EVO_DEVICE double chooseFloor(const WideBlock& team, const Admission& admission)
{
    double lowest = INFINITY;
    double highest = -INFINITY;
    for (const int row : team.share(int(admission.results.size))) {
        if (admission.cells[row] >= 0) {
            lowest = lesser(lowest, -admission.sign * admission.results[row].score);
            highest = greater(highest, -admission.sign * admission.results[row].score);
        }
    }
    lowest = team.min(lowest);
    highest = -team.min(-highest);
    return lowest <= highest ? -admission.sign * roundedBeyond(lowest, highest) + 0.0 : NAN;
}

/// One team, because the elites of new cells are numbered in the order of their rows.
EVO_DEVICE void numberElites(const WideBlock& team, int, const Admission& admission, i64 generation, VarietyStall stall)
{
    ArchiveState state = *admission.state;
    const i64 before = state.elites;
    if (state.floor != state.floor)
        state.floor = chooseFloor(team, admission);
    const int rows = int(admission.results.size);
    double gain = 0;
    for (const int row : team.share(rows))
        gain += admission.gains[row];
    state.elites += compact(
        team, rows, [&](int row) { return admission.places[row] == inNewCell; },
        [&](int row, int number) {
            admission.places[row] = int(before) + number;
            gain += admission.worthOf(admission.results[row].score, state.floor);
        });
    gain = team.sum(gain);
    if (!team.leads())
        return;
    state.progress.extent = double(state.elites) / admission.grid.size();
    stall.update(state.progress, state.progress.indicator + gain, generation, state.elites > before);
    *admission.state = state;
}

EVO_DEVICE void admitChild(const Warp& team, int row, const Admission& admission, Span<float> children,
                           EliteVectors kept)
{
    const int cell = admission.cells[row];
    const int place = admission.places[row];
    if (team.leads() && cell >= 0)
        admission.claims[cell] = 0;
    if (place < 0)
        return;
    copyTogether(team, children.row(row, kept.dimensions), kept[place].data);
    if (!team.leads())
        return;
    const Evaluated& result = admission.results[row];
    Elite elite{result.score, result.freshScore, 1, {}};
    memcpy(elite.descriptors, result.measures.descriptors, sizeof(elite.descriptors));
    admission.elites[place] = elite;
    admission.holders[cell] = place + 1;
}

EVO_DEVICE void enterElite(int elite, Span<Elite> elites, double sign, Span<i64> keys, Span<int> ranking)
{
    const auto bits = bitCast<i64>(0.0 - sign * elites[elite].score);
    keys[elite] = bits < 0 ? bits ^ 0x7fff'ffff'ffff'ffff : bits;
    ranking[elite] = elite;
}

struct EliteAtRank {
    Span<Elite> elites;
    Span<int> ranking;

    EVO_SHARED double operator()(int rank) const { return elites[ranking[rank]].score; }
};

/// A group of cells is left with the count of elites, less the rank of its best.
EVO_DEVICE void representGroup(int rank, EliteAtRank ranked, const ArchiveGrid& grid, int stride, Span<int> groups)
{
    raiseTo(groups[grid.cellOf(ranked.elites[ranked.ranking[rank]].descriptors, stride)],
            int(ranked.ranking.size) - rank);
}

}

GridArchive::GridArchive(Stream& stream, const ArchiveGrid& grid, int dimensions, int rows, bool maximize, double floor)
    : m_stream(stream), m_grid(grid), m_dimensions(dimensions), m_sign(maximize ? 1 : -1),
      m_state(upload(std::vector<ArchiveState>{{.floor = floor}}, stream)), m_elites(stream, grid.size()),
      m_vectors(stream, i64(grid.size()) * dimensions), m_holders(stream, grid.size()), m_claims(stream, grid.size()),
      m_cells(stream, rows), m_places(stream, rows), m_gains(stream, rows)
{
}

void GridArchive::add(Span<float> vectors, Span<Evaluated> results, Retests retests, VarietyStall stall)
{
    const Admission admission{m_grid,         m_sign,  m_state.data(), view(m_elites), view(m_holders),
                              view(m_claims), results, view(m_cells),  view(m_places), view(m_gains)};
    forEach<claimCell>(m_stream, results.size, admission, retests);
    forEach<challengeElite>(m_stream, results.size, admission);
    forEachWideBlock<numberElites>(m_stream, {}, admission, retests.generation, stall);
    forEachWarp<admitChild>(m_stream, {results.size}, admission, vectors, this->vectors());
}

std::vector<float> GridArchive::describe(Snapshot& snapshot, i64 most, bool hasFreshScores) const
{
    const ArchiveState now = state();
    const auto count = int(now.elites);
    Variety& variety = snapshot.variety;
    variety = {.count = count,
               .indicator = now.progress.indicator,
               .reference = {now.floor},
               .cells = {m_grid.cells, m_grid.cells + m_grid.axes}};
    if (count == 0)
        return {};
    while (std::min(count, m_grid.size(variety.stride)) > most)
        ++variety.stride;

    const DeviceArray<i64> keys(m_stream, count);
    const DeviceArray<int> ranking(m_stream, count);
    const DeviceArray<int> groups(m_stream, m_grid.size(variety.stride));
    const EliteAtRank ranked{view(m_elites), view(ranking)};
    forEach<enterElite>(m_stream, count, view(m_elites), m_sign, view(keys), view(ranking));
    sortByKeyAsync(m_stream, view(keys), view(ranking));
    forEach<representGroup>(m_stream, count, ranked, m_grid, variety.stride, view(groups));
    snapshot.histogram = histogramOf(m_stream, count, ranked);

    std::vector<int> ranks = download(groups, m_stream);
    std::erase(ranks, 0);
    for (int& rank : ranks)
        rank = count - rank;
    std::ranges::sort(ranks);
    const std::vector<int> chosen = downloadRows(m_stream, view(ranking), 1, ranks);
    for (const Elite& elite : downloadRows(m_stream, view(m_elites), 1, chosen)) {
        snapshot.members.push_back({elite.score, ranks[snapshot.members.size()]});
        variety.measures.insert(variety.measures.end(), elite.descriptors, elite.descriptors + m_grid.axes);
        if (hasFreshScores)
            variety.freshScores.push_back(float(elite.freshScore));
    }
    return downloadRows(m_stream, view(m_vectors), m_dimensions, chosen);
}

void GridArchive::save(Archive& archive) const
{
    const ArchiveState now = state();
    store(archive, "archive.state", now);
    store(archive, "archive.elites", download(view(m_elites).slice(0, now.elites), m_stream));
    store(archive, "archive.vectors", download(view(m_vectors).slice(0, now.elites * m_dimensions), m_stream));
}

void GridArchive::load(const Archive& archive)
{
    const auto stored = loaded<ArchiveState>(archive, "archive.state");
    const auto elites = loaded<std::vector<Elite>>(archive, "archive.elites");
    const auto vectors = loaded<std::vector<float>>(archive, "archive.vectors");
    requireSound(stored.elites == std::ssize(elites) && vectors.size() == elites.size() * m_dimensions &&
                     stored.progress.isSound(),
                 "the archive");
    std::vector<int> holders(m_grid.size());
    for (int number = 0; const Elite& elite : elites) {
        requireSound(m_grid.canPlace(elite.descriptors) && elite.plays > 0 && elite.plays < i64(1) << 60 &&
                         std::exchange(holders[m_grid.cellOf(elite.descriptors)], ++number) == 0,
                     "an elite");
    }
    m_holders = upload(holders, m_stream);
    m_stream.uploadAsync(m_state.data(), &stored, sizeof(stored));
    m_stream.uploadAsync(m_elites.data(), elites.data(), bytesOf(elites));
    m_stream.uploadAsync(m_vectors.data(), vectors.data(), bytesOf(vectors));
}

}
