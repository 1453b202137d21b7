#include "gpu/tours/tour_evolution.h"

#include "gpu/core/cpu/cpu_stream.h"
#include "gpu/core/histogram.h"
#include "gpu/core/random.h"

namespace evoscope::inline EVO_BACKEND {
namespace {

/// Goes to the nearest free neighbour, overlooking one in eight at random, or else to the next free node of the
/// shuffle.
EVO_DEVICE void wander(const Warp& team, const CostModel<View>& model, const Tour& tour, const Shuffle& shuffle,
                       u64 key)
{
    for (const int node : team.share(tour.size))
        tour.position[node] = -1;
    int unvisited = 0;
    for (int index = 0, node = 0; index < tour.size; ++index) {
        team.sync();
        const int* const neighbours = &model.neighbours[i64(node) * model.breadth];
        int nearest = model.breadth;
        for (const int k : team.share(index > 0 ? model.breadth : 0)) {
            if (tour.position[neighbours[k]] < 0 && scramble(key + 64 * u64(index) + k) % 8 != 0) {
                nearest = k;
                break;
            }
        }
        nearest = team.min(nearest);
        while (nearest == model.breadth && tour.position[shuffle[unvisited]] >= 0)
            ++unvisited;
        node = nearest < model.breadth ? neighbours[nearest] : shuffle[unvisited];
        team.sync();
        if (team.leads())
            tour.place(node, index);
    }
}

EVO_DEVICE void scatter(const Warp& team, int offset, int first, const CostModel<View>& model, const Tours<View>& tours,
                        const Agenda<View>& agenda, Span<int> warmStart, u64 seed, i64 generation,
                        FirstTours firstTours)
{
    const int index = first + offset;
    const Tour tour = tours[index];
    Random random(seed, generation, index, Purpose::Birth);
    const u64 key = random.wideBits();
    const Shuffle shuffle(tour.size, random);
    if (const bool isWarm = index == 0 && warmStart.size > 0; isWarm || firstTours == FirstTours::Random) {
        for (const int i : team.share(tour.size))
            tour.place(isWarm ? warmStart[i] : shuffle[i], i);
    } else {
        wander(team, model, tour, shuffle, key);
    }
    team.sync();
    honourTies(team, model, tour, agenda.rings.row(index, tour.size).data);
    startAgenda(team, agenda, index, tour, [](int) { return true; });
}

EVO_DEVICE void measureTour(const Warp& team, int index, const CostModel<View>& model, const Tours<View>& tours)
{
    const Cost cost = costOf(team, model, tours[index]);
    if (team.leads())
        tours.costs[index] = cost;
}

EVO_DEVICE void enterRanking(int index, const Tours<View>& tours, const Standings<View>& standings)
{
    standings.ranking[index] = index;
    standings.costs[index] = tours.costs[index];
}

EVO_DEVICE void sampleTour(const Block& team, int index, const Tours<View>& tours, Span<int> ranking, Span<int> samples)
{
    const int rank = sampledRank(index, int(samples.size / tours.nodes), int(ranking.size));
    copyTogether(team, tours.orders.row(ranking[rank], tours.nodes), samples.row(index, tours.nodes).data);
}

struct ScoreAtRank {
    CostModel<View> model;
    Span<Cost> costs;

    EVO_DEVICE double operator()(int rank) const { return model.score(costs[rank]); }
};

int hostThreadsFor(const DeviceInfo& device)
{
    return device.isGpu() ? describeCpu().processors : device.processors;
}

bool holdsTies(const CostModel<View>& model, const Tour& tour)
{
    for (int node = 0; node < model.ties.size; ++node) {
        for (const int partner : {model.ties[node].first, model.ties[node].second}) {
            if (partner >= 0 && !tour.joins(node, partner))
                return false;
        }
        if (model.isSplit() && (node < model.stops) == (tour.beside(node, 1) < model.stops))
            return false;
    }
    return true;
}

}

double TourEvolution::bytesNeeded(const TourProblem& problem, int population, int breadth)
{
    const double nodes = nodeCount(problem);
    return lineageBytes(population) + population * (13 * nodes + 64) + nodes * (12 * breadth + 48) +
           8.0 * double(problem.distances.matrix.size());
}

double TourEvolution::checkpointBytes(const TourProblem& problem, int population)
{
    return 9.0 * population * nodeCount(problem);
}

TourEvolution::TourEvolution(std::shared_ptr<const TourProblem> problem, CommonOptions options, int breadth,
                             FirstTours firstTours, std::unique_ptr<Stream> stream)
    : Evolution(std::move(stream), problem->maximize), m_problem(std::move(problem)), m_options(options),
      m_firstTours(firstTours),
      m_model(upload(makeCostModel(*m_problem, breadth, hostThreadsFor(queue().device())), queue())),
      m_tours(makeTours(queue(), options.population, m_model.nodes)),
      m_standings{{queue(), options.population}, {queue(), options.population}, {queue(), m_model.nodes}, {queue(), 1}},
      m_search(queue(), options.population, m_model.nodes)
{
    keepAncestry(makeLineage(queue(), options.population));
    scatterTours(1);
}

void TourEvolution::scatterTours(i64 generation)
{
    const bool isWarm = generation == 1 && !m_problem->warmStart.empty();
    const auto warmStart = upload(isWarm ? cycleOf(*m_problem, m_problem->warmStart) : std::vector<int>(), queue());
    const DeviceInfo& device = queue().device();
    const i64 affordable = i64(device.processors) * std::max(1, (device.isGpu() ? 5'000'000 : 100'000) / m_tours.nodes);
    const int count = int(std::min<i64>(affordable, m_options.population - m_scattered));
    forEachWarp<scatter>(queue(), {count}, m_scattered, model(), tours(), m_search.agenda(), view(warmStart),
                         u64(m_options.seed), generation, m_firstTours);
    m_scattered += count;
}

Tours<View> TourEvolution::firstTours(int count) const
{
    Tours<View> some = tours();
    some.costs.size = count;
    some.orders.size = some.positions.size = i64(count) * some.nodes;
    return some;
}

bool TourEvolution::initialise(i64 generation, Reach reach)
{
    if (!isInitialising())
        scatterTours(generation);
    if (!m_search.improve(model(), firstTours(m_scattered), reach))
        return false;
    if (m_scattered < m_options.population) {
        scatterTours(generation);
        return false;
    }
    m_scattered = 0;
    measureTours();
    return true;
}

void TourEvolution::measureTours()
{
    forEachWarp<measureTour>(queue(), {tourCount()}, model(), tours());
}

void TourEvolution::rankTours()
{
    forEach<enterRanking>(queue(), tourCount(), tours(), standings());
    sortByKeyAsync(queue(), standings().costs.slice(0, tourCount()), standings().ranking);
}

void TourEvolution::fillSnapshot(Snapshot& snapshot, int mostMembers)
{
    const int nodes = m_tours.nodes;
    const int samples = std::min({tourCount(), mostMembers, std::max(16'000 / nodes, nodes > 20'000 ? 2 : 6)});
    const DeviceArray<int> sampled(queue(), i64(samples) * nodes);
    if (snapshot.generation == 0) {
        measureTours();
        rankTours();
    }
    forEachBlock<sampleTour>(queue(), {samples}, tours(), standings().ranking.slice(0, tourCount()), view(sampled));
    const std::vector<int> cycles = download(sampled, queue());
    TourSnapshot details{.disputedEdges = disputedEdges()};
    for (int sample = 0; sample < samples; ++sample) {
        const std::vector<int> route = routeOf(*m_problem, view(cycles).row(sample, nodes));
        appendRow(details.otherRoutes, route);
        snapshot.members.push_back({m_problem->length(route), sampledRank(sample, samples, tourCount())});
    }

    const std::vector<int> champion = snapshot.generation == 0 ? cycles : download(m_standings.champion, queue());
    details.route = routeOf(*m_problem, view(champion).row(0, nodes));
    snapshot.best = m_problem->length(details.route); // The search's whole costs may be rounded.
    snapshot.histogram = histogramOf(queue(), tourCount(), ScoreAtRank{model(), standings().costs});
    snapshot.details = std::move(details);
}

void TourEvolution::save(Archive& archive)
{
    store(archive, "orders", download(firstTours(tourCount()).orders, queue()));
    store(archive, "champion", download(m_standings.champion, queue()));
    store(archive, "records", download(m_standings.records, queue()));
    store(archive, "is_founding", int(isInitialising()));
    if (isInitialising()) {
        store(archive, "scattered", m_scattered);
        m_search.save(archive, m_scattered);
    }
}

void TourEvolution::load(const Archive& archive)
{
    m_scattered = 0;
    if (loaded<int>(archive, "is_founding") != 0) {
        m_scattered = archive.contains("scattered") ? loaded<int>(archive, "scattered") : m_options.population;
        requireSound(m_scattered > 0 && m_scattered <= m_options.population, "scattered");
        m_search.load(archive, m_scattered);
    }

    const int nodes = m_tours.nodes;
    Tours<Host> stored{nodes, loaded<std::vector<int>>(archive, "orders"), std::vector<int>(i64(tourCount()) * nodes)};
    requireSound(stored.orders.size() == stored.positions.size(), "orders");
    const auto ties = download(m_model.ties, queue());
    const CostModel<View> constraints{.stops = m_model.stops, .nodes = nodes, .ties = view(ties)};
    for (int index = 0; index < tourCount(); ++index) {
        const Tour tour = view(stored)[index];
        requireSound(isPermutation({tour.order, nodes}, nodes), "orders");
        for (int i = 0; i < nodes; ++i)
            tour.place(tour.order[i], i);
        requireSound(holdsTies(constraints, tour), "orders");
    }
    queue().uploadAsync(m_tours.orders.data(), stored.orders.data(), i64(stored.orders.size() * sizeof(int)));
    queue().uploadAsync(m_tours.positions.data(), stored.positions.data(), i64(stored.orders.size() * sizeof(int)));

    const auto champion = loaded<std::vector<int>>(archive, "champion");
    if (progress().generation > 0) {
        requireSound(isPermutation(view(champion), nodes), "champion");
        m_standings.champion = upload(champion, queue());
    }
    m_standings.records = upload(std::vector{loaded<Records>(archive, "records")}, queue());

    measureTours();
    rankTours();
}

}
