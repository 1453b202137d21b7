#include "gpu/search/pareto_selection.h"

#include "gpu/core/launch.h"
#include "gpu/core/primitives.h"
#include "gpu/core/text.h"
#include "gpu/search/hypervolume.h"

#include <algorithm>
#include <numeric>

namespace evoscope::inline EVO_BACKEND {
namespace {

EVO_DEVICE void enterCandidate(int index, Span<Evaluated> candidates, int objectives, Costs signs, Span<Costs> all)
{
    const VarietyMeasures& measures = candidates[index].measures;
    Costs costs{};
    bool isValid = measures.violation == 0 && fabs(candidates[index].score) < INFINITY;
    for (int objective = 0; objective < objectives; ++objective) {
        costs.values[objective] = signs.values[objective] * measures.objectives[objective];
        isValid &= fabsf(costs.values[objective]) < INFINITY;
    }
    all[index] = isValid ? costs : Costs{{INFINITY, INFINITY, INFINITY, INFINITY}};
}

/// One that has failed comes after all that are merely infeasible.
EVO_DEVICE void enterCrowding(int index, const Fronts& all, Span<Evaluated> candidates, Span<u32> keys,
                              Span<int> ranking)
{
    const float violation = candidates[index].measures.violation;
    keys[index] = descendingKey(all.costs[index].isValid() ? all.crowding[index] : violation > 0 ? -violation : NAN);
    ranking[index] = index;
}

EVO_DEVICE void enterRankedFront(int place, const Fronts& all, Span<u32> keys, Span<int> ranking)
{
    keys[place] = all.fronts[ranking[place]];
}

EVO_DEVICE void keepSurvivor(int place, const Fronts& all, Span<int> ranking, Span<Evaluated> candidates,
                             const Survivors<View>& survivors, Span<u8> isOnFront)
{
    const int index = ranking[place];
    const bool survives = place < survivors.candidates.size;
    isOnFront[index] = survives && all.fronts[index] == 0;
    if (!survives)
        return;
    survivors.candidates[place] = index;
    survivors.results[place] = candidates[index];
    survivors.fronts[place] = all.costs[index].isValid() ? all.fronts[index] : -1;
}

EVO_DEVICE void chooseReference(int objective, const Fronts& all, FrontState* state)
{
    float& reference = state->reference.values[objective];
    if (reference == reference)
        return;
    const auto costAt = [&](int place) { return all.costs[all.orderBy(objective)[place]].values[objective]; };
    if (const int valid = firstWhere(int(all.costs.size), [&](int place) { return costAt(place) == INFINITY; });
        valid > 0)
        reference = float(lesser(roundedBeyond(costAt(0), costAt(valid - 1)), 3e38));
}

EVO_DEVICE void listFront(const WideBlock& team, int objective, const Fronts& all, Span<u8> isOnFront,
                          const ListedFront& front, FrontState* state)
{
    const Span<int> order = all.orderBy(objective);
    const int size = compact(
        team, int(order.size), [&](int place) { return isOnFront[order[place]] != 0; },
        [&](int place, int listed) {
            Costs costs = all.costs[order[place]];
            for (int each = 0; each < VarietyMeasures::most; ++each)
                costs.values[each] = lesser(costs.values[each], state->reference.values[each]);
            front.by(objective)[listed] = costs;
        });
    if (team.leads() && objective == 0)
        state->size = size;
}

EVO_DEVICE void measurePart(int index, const ListedFront& front, Span<double> volumes)
{
    volumes[index] = Hypervolume::part(front, index);
}

/// Whether an end of the front has advanced by a share of the candidates' spread or, before any is feasible, the least
/// violation has fallen by that share.
EVO_DEVICE bool setsRecord(const Fronts& all, int objectives, const Survivors<View>& survivors, double tolerance)
{
    FrontState& state = survivors.state[0];
    if (state.size == 0) {
        const double violation = survivors.results[0].measures.violation;
        const bool hasFallen = violation > 0 && violation < state.leastViolation * (1 - tolerance);
        state.leastViolation = hasFallen ? violation : state.leastViolation;
        return hasFallen;
    }
    bool hasAdvanced = false;
    for (int objective = 0; objective < objectives; ++objective) {
        const auto costAt = [&](i64 place) { return all.costs[all.orderBy(objective)[place]].values[objective]; };
        float& ideal = state.ideal.values[objective];
        if (ideal - costAt(0) > tolerance * (costAt(state.size - 1) - costAt(0))) {
            ideal = costAt(0);
            hasAdvanced = true;
        }
    }
    return hasAdvanced;
}

EVO_DEVICE void sumVolumes(const WideBlock& team, int, Span<double> volumes, const Fronts& all, int objectives,
                           const Survivors<View>& survivors, i64 generation, VarietyStall stall)
{
    double volume = 0;
    for (const int index : team.share(int(volumes.size)))
        volume += volumes[index];
    volume = team.sum(volume);
    if (!team.leads())
        return;
    FrontState& state = survivors.state[0];
    state.progress.extent = double(state.size);
    stall.update(state.progress, volume, generation, setsRecord(all, objectives, survivors, stall.tolerance));
}

}

ParetoSelection::ParetoSelection(Stream& stream, const ParetoOptions& options, int mostCandidates, int survivors)
    : m_stream(stream), m_objectives(int(options.objectives.size())), m_sorter(stream, mostCandidates, m_objectives),
      m_candidates(stream, mostCandidates), m_costs(stream, mostCandidates), m_keys(stream, mostCandidates),
      m_ranking(stream, mostCandidates), m_isOnFront(stream, mostCandidates),
      m_front(stream, i64(survivors) * m_objectives),
      m_volumes(stream, Hypervolume::partCount(m_objectives, survivors)),
      m_survivors{{stream, survivors}, {stream, survivors}, {stream, survivors}}
{
    FrontState state{};
    for (int index = 0; const NamedObjective& objective : options.objectives) {
        m_signs.values[index] = objective.maximizes ? -1 : 1;
        state.reference.values[index] = m_signs.values[index] * float(objective.reference);
        ++index;
    }
    m_survivors.state = upload(std::vector{state}, stream);
}

void ParetoSelection::select(int count, i64 generation, VarietyStall stall)
{
    const Span<u32> keys = view(m_keys).slice(0, count);
    const Span<int> ranking = view(m_ranking).slice(0, count);
    forEach<enterCandidate>(m_stream, count, candidates(), m_objectives, m_signs, view(m_costs));
    const Fronts all = m_sorter.sort(view(m_costs).slice(0, count));
    forEach<enterCrowding>(m_stream, count, all, candidates(), keys, ranking);
    sortByKeyAsync(m_stream, keys, ranking);
    forEach<enterRankedFront>(m_stream, count, all, keys, ranking);
    sortByKeyAsync(m_stream, keys, ranking);
    forEach<keepSurvivor>(m_stream, count, all, ranking, candidates(), survivors(), view(m_isOnFront));

    FrontState* const state = m_survivors.state.data();
    const ListedFront front{m_objectives, &state->reference, &state->size, view(m_front)};
    forEach<chooseReference>(m_stream, m_objectives, all, state);
    forEachWideBlock<listFront>(m_stream, {m_objectives}, all, view(m_isOnFront), front, state);
    forEach<measurePart>(m_stream, m_volumes.size(), front, view(m_volumes));
    forEachWideBlock<sumVolumes>(m_stream, {}, view(m_volumes), all, m_objectives, survivors(), generation, stall);
}

std::vector<int> ParetoSelection::describe(Snapshot& snapshot, i64 most, bool maximize) const
{
    const Survivors<Host> all = download(m_survivors, m_stream);
    const FrontState& state = all.state.front();
    Variety& variety = snapshot.variety;
    variety = {.count = state.size, .indicator = state.progress.indicator};
    for (int objective = 0; objective < m_objectives; ++objective)
        variety.reference.push_back(asWritten(m_signs.values[objective] * state.reference.values[objective] + 0.0f));

    const auto scoreOf = [&](int place) { return all.fronts[place] < 0 ? NAN : all.results[place].score; };
    std::vector<int> places(clip(state.size, std::min(most, std::ssize(all.fronts)), std::ssize(all.fronts)));
    std::iota(places.begin(), places.end(), 0);
    std::ranges::stable_sort(
        places, {}, [&](int place) { return std::fmin(maximize ? -scoreOf(place) : scoreOf(place), INFINITY); });
    if (std::ssize(places) > most) {
        for (i64 kept = 0; kept < most; ++kept)
            places[kept] = places[kept * (std::ssize(places) - 1) / (most - 1)];
        places.resize(most);
    }
    for (const int place : places) {
        const float* objectives = all.results[place].measures.objectives;
        snapshot.members.push_back({scoreOf(place)});
        variety.measures.insert(variety.measures.end(), objectives, objectives + m_objectives);
        variety.fronts.push_back(all.fronts[place]);
    }
    return places;
}

void ParetoSelection::save(Archive& archive) const
{
    store(archive, "survivors", download(m_survivors, m_stream));
}

void ParetoSelection::load(const Archive& archive)
{
    m_survivors = uploadLike(m_survivors, archive, "survivors", m_stream);
    const auto stored = loaded<Survivors<Host>>(archive, "survivors");
    const auto isCandidate = [&](int index) { return index >= 0 && index < m_candidates.size(); };
    requireSound(std::ranges::all_of(stored.candidates, isCandidate) && stored.state.front().progress.isSound(),
                 "survivors");
}

}
