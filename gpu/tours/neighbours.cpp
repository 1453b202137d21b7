#include "gpu/tours/neighbours.h"

#include <algorithm>
#include <nanoflann.hpp>
#include <numeric>

namespace evoscope {
namespace {

/// Finds the cities that may be among a city's cheapest: those nearest in a straight line, or else all.
class Candidates {
public:
    Candidates(const CostModel<View>& model, int wanted) : m_distances(model.distances), m_found(m_distances.cities)
    {
        const Metric metric = m_distances.metric;
        std::iota(m_found.begin(), m_found.end(), 0);
        if (model.sign < 0 || metric == Metric::Matrix)
            return;
        const bool isStraight = metric <= Metric::Att || metric == Metric::Geo || metric == Metric::GreatCircle;
        m_found.resize(std::min((isStraight ? 1 : 2) * wanted + 1, m_distances.cities));
        m_squares.resize(m_found.size());
        m_tree.emplace(3, *this, nanoflann::KDTreeSingleIndexAdaptorParams(16));
    }

    const std::vector<u32>& near(int city)
    {
        if (m_tree && city < m_distances.cities) {
            const std::array place{kdtree_get_pt(city, 0), kdtree_get_pt(city, 1), kdtree_get_pt(city, 2)};
            m_tree->knnSearch(place.data(), m_found.size(), m_found.data(), m_squares.data());
        }
        return m_found;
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
    std::vector<u32> m_found;
    std::vector<double> m_squares;
    std::optional<Tree> m_tree;
};

}

void listNeighbours(CostModel<Host>& model, int breadth)
{
    const CostModel<View> costs = view(model);
    model.breadth = std::min(breadth, model.stops - 1);
    Candidates candidates(costs, model.breadth);

    std::vector<std::pair<Cost, int>> options;
    for (int node = 0; node < model.nodes; ++node) {
        const int stop = node % model.stops;
        const int otherSide = model.isSplit() && node == stop ? model.stops : 0;
        const Partners tied = model.ties.empty() ? Partners() : model.ties[node];
        const auto offer = [&](int other) {
            if (other != node && other != tied.first && other != tied.second)
                options.emplace_back(costOf(costs, node, other), other);
        };

        options.clear();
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
        for (const auto& [cost, other] : options) {
            model.neighbourCosts.push_back(cost);
            model.neighbours.push_back(other);
        }
    }
}

}
