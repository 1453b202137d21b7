#include "gpu/functions/function_evolution.h"

#include "gpu/core/gather.h"
#include "gpu/core/histogram.h"

#include <algorithm>

namespace evoscope::inline EVO_BACKEND {
namespace {

constexpr i64 firstInfeasibleCost = i64(1) << 62;
constexpr i64 worstCost = 0x7fff'ffff'ffff'ffff;

/// Ascending integers for ascending numbers. It drops a bit, which leaves room for the infeasible ones above.
EVO_SHARED i64 orderedBits(double number)
{
    const auto bits = bitCast<i64>(number + 0.0);
    return (bits < 0 ? bits ^ worstCost : bits) >> 1;
}

EVO_SHARED i64 costOfValue(FunctionValue rated, bool maximize)
{
    if (!(fabs(rated.value) < INFINITY) || !(rated.violation < INFINITY))
        return worstCost;
    return rated.violation > 0 ? firstInfeasibleCost + orderedBits(rated.violation)
                               : orderedBits(maximize ? -rated.value : rated.value);
}

/// Neighbouring costs are numbers that differ by one or two parts in 2^52.
EVO_SHARED bool isClearlyBelow(i64 cost, i64 other, float tolerance)
{
    return cost<other&& double(u64(other) - u64(cost))> double(tolerance) * 0x1p51;
}

/// NaN unless it is feasible.
EVO_SHARED double scoreOfValue(FunctionValue rated)
{
    return rated.violation == 0 && fabs(rated.value) < INFINITY ? rated.value : NAN;
}

struct ValueAtRank {
    Span<FunctionValue> values;
    Span<int> ranking;

    EVO_SHARED double operator()(int rank) const { return scoreOfValue(values[ranking[rank]]); }
};

EVO_DEVICE void ratePoint(i64 index, const RatedPoints<View>& points, bool maximize)
{
    points.costs[index] = costOfValue(points.values[index], maximize);
}

EVO_DEVICE void reportPoint(i64 index, const Points& points, Span<Evaluated> results)
{
    const auto [value, violation] = points.values[index];
    Evaluated result{value, NAN, points.measures[index]};
    result.measures.violation = violation > 0 ? float(clip(violation, 1e-37, 1e38)) : float(violation);
    results[index] = result;
}

EVO_DEVICE void acceptValue(i64 index, const RatedPoints<View>& members, const RatedPoints<View>& trials, bool isNew)
{
    if (isNew || trials.costs[index] <= members.costs[index])
        members.values[index] = trials.values[index];
}

EVO_DEVICE void acceptCell(i64 cell, const RatedPoints<View>& members, const RatedPoints<View>& trials)
{
    members.coordinates[cell] = trials.coordinates[cell];
    if (cell < members.values.size) {
        members.values[cell] = trials.values[cell];
        members.costs[cell] = trials.costs[cell];
    }
}

EVO_DEVICE void enterPoint(int index, Span<i64> costs, Span<i64> rankedCosts, Span<int> ranking)
{
    rankedCosts[index] = costs[index];
    ranking[index] = index;
}

struct PointTally {
    RatedPoints<View> members;
    Span<int> ranking;
    Span<i64> rankedCosts;
    Span<double> champion;
    FunctionRecords* records;
    double mark;
};

/// Keeps the search's records, and says whether it has stalled.
EVO_DEVICE bool hasStalled(FunctionRecords& records, Span<i64> costs, const GenerationContext& context,
                           const GenerationEnd& end)
{
    constexpr int generationsWhenFlat = 10;
    const auto beats = [&](i64 cost, i64& record) {
        if (context.isFirst || isClearlyBelow(cost, record, end.stall.tolerance)) {
            record = cost;
            context.noteImprovement();
        }
    };
    beats(costs[0], records.bestCost);
    if (!end.isElitist)
        beats(costs[costs.size / 2], records.medianCost);
    const bool isFlat = !isClearlyBelow(costs[0], costs[costs.size - 1], end.stall.tolerance);
    return end.isSpent ||
           context.stalledFor() >= (isFlat ? lesser(generationsWhenFlat, end.stall.patience) : end.stall.patience);
}

EVO_DEVICE double meanOfFeasible(const Block& team, Span<FunctionValue> values)
{
    double sum = 0;
    int count = 0;
    for (const int index : team.share(int(values.size))) {
        const double score = scoreOfValue(values[index]);
        sum += score == score ? score : 0;
        count += score == score;
    }
    sum = team.sum(sum);
    return sum / team.sum(count);
}

EVO_DEVICE void concludeSearch(const Block& team, int, const PointTally& tally, const GenerationContext& context,
                               const GenerationEnd& end)
{
    FunctionRecords records = *tally.records;
    const int top = tally.ranking[0];
    if (context.generation == 1 || tally.rankedCosts[0] < records.championCost) {
        records.champion = tally.members.values[top];
        records.championCost = tally.rankedCosts[0];
        for (const int index : team.share(int(tally.champion.size)))
            tally.champion[index] = foldIntoUnit(tally.members.coordinates[top * tally.champion.size + index]);
    }
    const double mean = meanOfFeasible(team, tally.members.values);
    team.sync();
    if (!team.leads())
        return;

    const int population = int(tally.ranking.size);
    Statistics statistics = quantilesOf(population, ValueAtRank{tally.members.values, tally.ranking});
    statistics.mean = mean;
    statistics.diversity = end.stepSize;
    statistics.*populationColumn = population;
    statistics.*restartsColumn = double(records.restarts);
    statistics.*violationColumn = records.champion.violation;

    PopulationStatus status = PopulationStatus::Evolving;
    if (hasStalled(records, tally.rankedCosts, context, end))
        status = records.restarts++ < end.stall.restarts ? PopulationStatus::Restarting : PopulationStatus::Converged;
    *tally.records = records;
    const double best = context.progress->best = scoreOfValue(records.champion);
    context.progress->solved = context.maximize ? best >= tally.mark : best <= tally.mark;
    context.record(statistics, population, status);
}

EVO_DEVICE void sampleCoordinate(i64 cell, const RatedPoints<View>& points, Span<int> ranking, Span<double> samples,
                                 Span<FunctionValue> values)
{
    const i64 dimensions = samples.size / values.size;
    const int point = ranking[sampledRank(int(cell / dimensions), int(values.size), int(ranking.size))];
    samples[cell] = foldIntoUnit(points.coordinates[point * dimensions + cell % dimensions]);
    if (cell % dimensions == 0)
        values[cell / dimensions] = points.values[point];
}

RatedPoints<Device> allocatePoints(Stream& stream, i64 count, i64 dimensions)
{
    return {{stream, count * dimensions}, {stream, count}, {stream, count}};
}

}

double FunctionEvolution::bytesNeeded(const Function& function, int largestPopulation)
{
    const double dimensions = function.dimensions();
    return largestPopulation * (16 * dimensions + 128) + 8 * dimensions * dimensions;
}

FunctionEvolution::FunctionEvolution(const Problem& problem, int largestPopulation, std::unique_ptr<Stream> stream,
                                     int fixedMembers)
    : Evolution(std::move(stream), problem.objective.maximizes), m_function(problem.share<Function>()),
      m_evaluator(m_function->makeEvaluator(queue())), m_bounds(upload(m_function->bounds(), queue())),
      m_trials(allocatePoints(queue(), largestPopulation, dimensions())),
      m_members(allocatePoints(queue(), largestPopulation, dimensions())), m_ranking(queue(), largestPopulation),
      m_rankedCosts(queue(), largestPopulation), m_champion(queue(), dimensions()), m_records(queue(), 1),
      m_fixedMembers(fixedMembers)
{
}

RatedPoints<View> FunctionEvolution::firstOf(const RatedPoints<Device>& points, int count) const
{
    const RatedPoints<View> all = view(points);
    return {all.coordinates.slice(0, i64(count) * dimensions()), all.values.slice(0, count), all.costs.slice(0, count)};
}

i64 FunctionEvolution::restarts()
{
    return download(m_records, queue()).front().restarts;
}

bool FunctionEvolution::evaluate(int count, const GenerationContext& context, Span<Evaluated> results)
{
    if (results.size > 0 && m_measures.size() < count)
        m_measures = {queue(), count};
    const RatedPoints<View> rated = trials(count);
    const Points points{view(m_bounds), rated.coordinates, rated.values, view(m_measures)};
    if (!m_evaluator->evaluate(points, context.slice.attempt))
        return false;
    forEach<ratePoint>(queue(), count, rated, maximizes());
    forEach<reportPoint>(queue(), points.measures.size, points, results);
    return true;
}

void FunctionEvolution::accept(Span<int> chosen)
{
    m_size = int(chosen.size);
    const RatedPoints<View> from = view(m_trials);
    const RatedPoints<View> to = members();
    forEach<gatherCell<double>>(queue(), to.coordinates.size, from.coordinates, chosen, to.coordinates);
    forEach<gatherCell<FunctionValue>>(queue(), m_size, from.values, chosen, to.values);
    forEach<gatherCell<i64>>(queue(), m_size, from.costs, chosen, to.costs);
}

void FunctionEvolution::acceptAll(int count)
{
    m_size = count;
    forEach<acceptCell>(queue(), members().coordinates.size, members(), trials(count));
}

void FunctionEvolution::acceptValues(int count, bool isNew)
{
    m_size = count;
    forEach<acceptValue>(queue(), count, members(), trials(count), isNew);
}

void FunctionEvolution::rank()
{
    forEach<enterPoint>(queue(), m_size, members().costs, rankedCosts(), ranking());
    sortByKeyAsync(queue(), rankedCosts(), ranking()); // Behind a closed gate, they are in order already.
}

void FunctionEvolution::conclude(const GenerationContext& context, const GenerationEnd& end)
{
    const PointTally tally{members(),        ranking(),        rankedCosts(),
                           view(m_champion), m_records.data(), m_function->mark.value_or(NAN)};
    forEachBlock<concludeSearch>(queue(), {}, tally, context, end);
}

Histogram FunctionEvolution::histogram()
{
    return histogramOf(queue(), m_size, ValueAtRank{members().values, ranking()});
}

void FunctionEvolution::describeMembers(Snapshot& snapshot, FunctionSnapshot& details, int mostMembers)
{
    const int shown = std::min({m_size, mostMembers, 16'000 / dimensions()});
    const DeviceArray<FunctionValue> values(queue(), shown);
    const DeviceArray<double> samples(queue(), i64(shown) * dimensions());
    forEach<sampleCoordinate>(queue(), samples.size(), members(), ranking(), view(samples), view(values));
    details.members = download(samples, queue());
    details.memberValues = download(values, queue());
    for (int place = 0; place < shown; ++place)
        snapshot.members.push_back({scoreOfValue(details.memberValues[place]), sampledRank(place, shown, m_size)});
    snapshot.histogram = histogram();
}

void FunctionEvolution::fillSnapshot(Snapshot& snapshot, int mostMembers)
{
    if (snapshot.generation == 0)
        return;
    FunctionSnapshot details{download(m_champion, queue()), download(m_records, queue()).front().champion,
                             std::vector<double>(m_function->constraints.size(), NAN)};
    if (!details.excesses.empty() && m_function->measure) {
        std::ranges::fill(details.excesses, 0);
        m_function->measure(m_function->valuesAt(details.champion).data(), details.excesses.data(), nullptr);
    }
    describeMembers(snapshot, details, mostMembers);
    describeDistribution(details);
    snapshot.details = std::move(details);
}

void FunctionEvolution::save(Archive& archive)
{
    store(archive, "members", download(members().coordinates, queue()));
    store(archive, "values", download(members().values, queue()));
    store(archive, "champion", download(m_champion, queue()));
    store(archive, "records", download(m_records, queue()));
}

void FunctionEvolution::load(const Archive& archive)
{
    const auto coordinates = loaded<std::vector<double>>(archive, "members");
    const auto values = loaded<std::vector<FunctionValue>>(archive, "values");
    requireSound(i64(values.size()) <= m_ranking.size() && coordinates.size() == values.size() * dimensions() &&
                     values.empty() == (progress().generation == 0) &&
                     (values.empty() || m_fixedMembers == 0 || std::ssize(values) == m_fixedMembers),
                 "members");
    m_champion = uploadLike(m_champion, archive, "champion", queue());
    m_records = uploadLike(m_records, archive, "records", queue());
    requireSound(restarts() >= 0 && restarts() <= progress().generation, "records");
    m_size = int(values.size());
    if (m_size == 0)
        return;
    queue().uploadAsync(m_members.coordinates.data(), coordinates.data(), bytesOf(coordinates));
    queue().uploadAsync(m_members.values.data(), values.data(), bytesOf(values));
    forEach<ratePoint>(queue(), m_size, members(), maximizes());
    rank();
}

}
