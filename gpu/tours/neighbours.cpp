#include "gpu/tours/neighbours.h"

#include "gpu/core/activity.h"

#include <algorithm>
#include <nanoflann.hpp>
#include <numeric>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

namespace evoscope {
namespace {

/// Finds the cities that may be among a city's cheapest: those nearest in a straight line, or else all.
class Candidates {
public:
    Candidates(const CostModel<View>& model, int wanted) : m_distances(model.distances), m_count(m_distances.cities)
    {
        const Metric metric = m_distances.metric;
        if (model.sign < 0 || metric == Metric::Matrix)
            return;
        const bool isCrooked = metric == Metric::Manhattan || metric == Metric::Maximum || metric == Metric::Xray1 ||
                               metric == Metric::Xray2;
        m_count = std::min((isCrooked ? 2 : 1) * wanted + 1, m_count);
        m_tree.emplace(3, *this, nanoflann::KDTreeSingleIndexAdaptorParams(16));
    }

    std::vector<u32> near(int city) const
    {
        std::vector<u32> found(m_count);
        if (!m_tree) {
            std::iota(found.begin(), found.end(), 0);
            return found;
        }
        city = std::min(city, m_distances.cities - 1); // The free stop of an open path has no place of its own.
        const std::array place{kdtree_get_pt(city, 0), kdtree_get_pt(city, 1), kdtree_get_pt(city, 2)};
        std::vector<double> squares(m_count);
        m_tree->knnSearch(place.data(), m_count, found.data(), squares.data());
        return found;
    }

    // NOLINTBEGIN(readability-identifier-naming): nanoflann's interface
    std::size_t kdtree_get_point_count() const { return m_distances.cities; }
    static bool kdtree_get_bbox(auto&) { return false; }

    double kdtree_get_pt(i64 city, std::size_t axis) const
    {
        if (axis == 2)
            return m_distances.heights.size > 0 ? m_distances.heights[city] : 0;
        return axis == 0 ? m_distances.points[city].x : m_distances.points[city].y;
    }
    // NOLINTEND(readability-identifier-naming)

private:
    using Tree = nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<double, Candidates>, Candidates, 3>;

    Distances<View> m_distances;
    int m_count;
    std::optional<Tree> m_tree;
};

void listNeighboursOf(int node, const CostModel<View>& model, const Candidates& candidates)
{
    const int stop = node % model.stops;
    const int otherSide = model.isSplit() && node == stop ? model.stops : 0;
    const Partners tied = model.ties.size == 0 ? Partners() : model.ties[node];
    std::vector<std::pair<Cost, int>> options;
    const auto offer = [&](int other) {
        if (other != node && other != tied.first && other != tied.second)
            options.emplace_back(costOf(model, node, other), other);
    };
    for (const u32 city : candidates.near(stop))
        offer(int(city) + otherSide);
    if (model.stops > model.distances.cities)
        offer(model.distances.cities + otherSide);
    for (const int partner : {tied.first, tied.second}) {
        if (partner >= 0)
            options.emplace_back(model.barrier, partner); // It is in every tour already, so it only pads the list.
    }

    // Equal costs are ordered differently for each node, or a few nodes would be everyone's neighbours.
    const auto key = [&](const auto& option) { return std::pair(option.first, u32(option.second - node)); };
    std::ranges::nth_element(options, options.begin() + model.breadth, {}, key);
    options.resize(model.breadth);
    std::ranges::sort(options, {}, key);
    for (i64 entry = i64(node) * model.breadth; const auto& [cost, other] : options) {
        model.neighbourCosts[entry] = cost;
        model.neighbours[entry++] = other;
    }
}

}

void listNeighbours(CostModel<Host>& model, int breadth, int threads)
{
    model.breadth = std::min(breadth, model.stops - 1);
    model.neighbours.resize(i64(model.nodes) * model.breadth);
    model.neighbourCosts.resize(model.neighbours.size());
    const CostModel<View> lists = view(model);
    const Candidates candidates(lists, model.breadth);

    constexpr int nodesAtOnce = 512;
    tbb::task_arena arena(threads);
    for (int first = 0; first < model.nodes; first += nodesAtOnce) {
        throwIfCancelled();
        arena.execute([&] {
            tbb::parallel_for(first, std::min(first + nodesAtOnce, model.nodes),
                              [&](int node) { listNeighboursOf(node, lists, candidates); });
        });
    }
}

}
