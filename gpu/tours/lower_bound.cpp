#include "gpu/tours/lower_bound.h"

#include "gpu/tours/cost_model.h"

#include <algorithm>
#include <numeric>
#include <queue>

namespace evoscope {
namespace {

constexpr Cost unreached = std::numeric_limits<Cost>::max();

/// A 1-tree spans all nodes but the last, which joins it by two edges. Every cycle is one, so the cheapest is a bound,
/// and stays one when each node's edges are made dearer by a penalty. The ascent seeks the best penalties.
class OneTrees {
public:
    explicit OneTrees(const TourProblem& problem)
        : m_model(makeCostModel(problem, 6)), m_costs(view(m_model)), m_last(m_model.nodes - 1),
          m_scale(Cost(std::clamp(0x1p32 / (problem.costBound() + 1), 1.0, 0x1p16))), m_links(m_last),
          m_penalties(m_model.nodes), m_drift(m_model.nodes), m_parents(m_last), m_cheapest(m_last)
    {
        for (int node = 0; node < m_last; ++node) {
            for (int rank = 0; rank < m_model.breadth; ++rank)
                link(node, m_model.neighbours[i64(node) * m_model.breadth + rank]);
        }
    }

    /// Over all edges, so this one is a bound. Its edges become candidates. Empty after a stop.
    std::optional<double> exactBound(const std::stop_token& stop)
    {
        std::ranges::fill(m_cheapest, unreached);
        std::vector<int> outside(m_last - 1);
        std::iota(outside.begin(), outside.end(), 1);
        for (int newest = 0; !outside.empty(); outside.pop_back()) {
            if (stop.stop_requested())
                return std::nullopt;
            int* nearest = outside.data();
            for (int& node : outside) {
                offer(newest, node, scaledCost(newest, node));
                if (m_cheapest[node] < m_cheapest[*nearest])
                    nearest = &node;
            }
            newest = std::exchange(*nearest, outside.back());
            link(newest, m_parents[newest]);
        }
        const Cost total = closeTree();
        return m_model.score(total / m_scale + (total % m_scale > 0)); // A cycle's cost is whole.
    }

    /// The mean edge of the latest tree, without ties.
    double typicalCost() const
    {
        double sum = 0;
        for (int node = 1; node < m_last; ++node) {
            if (const Cost cost = costOf(m_costs, node, m_parents[node]); cost != -m_model.barrier)
                sum += std::abs(double(cost));
        }
        return std::max(sum / m_last, 0.1) * double(m_scale);
    }

    /// The parts into which the latest tree falls without its edges dearer than `limit`.
    void addClusters(double limit)
    {
        std::vector<int>& roots = m_clusterings.emplace_back(m_last, -1);
        std::vector<int> trail;
        for (int node = 0; node < m_last; ++node) {
            int top = node;
            for (; roots[top] < 0 && top > 0 && double(scaledCost(top, m_parents[top])) <= limit; top = m_parents[top])
                trail.push_back(top);
            if (roots[top] < 0)
                roots[top] = top;
            for (; !trail.empty(); trail.pop_back())
                roots[trail.back()] = roots[top];
        }
    }

    bool isCycle() const { return std::ranges::count(m_degrees, 2) == m_model.nodes; }

    /// Makes nodes with too many edges dearer, and finds the new tree among the candidates.
    void ascend(double step)
    {
        const Cost limit = m_model.barrier * m_scale; // Keeps every sum within 64 bits.
        for (int node = 0; node < m_last; ++node)
            m_drift[node] = 0.6 * m_drift[node] + 0.4 * std::min(m_degrees[node] - 2, 4);
        // A remote cluster's penalties must move far and together, which they would never do one by one.
        for (const std::vector<int>& roots : m_clusterings) {
            std::vector<int> excess(m_last);
            for (int node = 0; node < m_last; ++node)
                excess[roots[node]] += m_degrees[node] - 2;
            for (int node = 0; node < m_last; ++node)
                m_drift[node] += 0.2 * std::clamp(excess[roots[node]], -2, 2);
        }
        for (int node = 0; node < m_last; ++node) {
            m_penalties[node] = std::clamp(m_penalties[node] + Cost(step * m_drift[node]), -limit, limit);
        }
        spanCandidates();
        closeTree();
    }

private:
    struct Link {
        int node;
        Cost cost;
    };

    Cost scaledCost(int a, int b) const { return m_scale * costOf(m_costs, a, b); }

    void link(int a, int b)
    {
        if (b == m_last || std::ranges::count(m_links[a], b, &Link::node) > 0)
            return;
        m_links[a].push_back({b, scaledCost(a, b)});
        m_links[b].push_back({a, scaledCost(a, b)});
    }

    bool offer(int parent, int node, Cost cost)
    {
        cost += m_penalties[parent] + m_penalties[node];
        if (cost >= m_cheapest[node])
            return false;
        m_cheapest[node] = cost;
        m_parents[node] = parent;
        return true;
    }

    void spanCandidates()
    {
        using Offer = std::pair<Cost, int>;
        std::priority_queue<Offer, std::vector<Offer>, std::greater<>> offers;
        std::vector<char> isInside(m_last);
        std::ranges::fill(m_cheapest, unreached);
        for (offers.emplace(0, 0); !offers.empty();) {
            const int newest = offers.top().second;
            offers.pop();
            if (std::exchange(isInside[newest], true))
                continue;
            for (const auto& [node, cost] : m_links[newest]) {
                if (!isInside[node] && offer(newest, node, cost))
                    offers.emplace(m_cheapest[node], node);
            }
        }
    }

    /// Joins the last node, counts the degrees, and returns the cost less what the penalties add to a cycle.
    Cost closeTree()
    {
        m_degrees.assign(m_model.nodes, 0);
        Link first{0, unreached};
        Link second = first;
        Cost total = 0;
        for (int node = 0; node < m_last; ++node) {
            total -= 2 * m_penalties[node];
            if (node > 0) {
                total += m_cheapest[node];
                ++m_degrees[node];
                ++m_degrees[m_parents[node]];
            }
            if (const Link edge{node, scaledCost(m_last, node) + m_penalties[node]}; edge.cost < second.cost)
                second = edge.cost < first.cost ? std::exchange(first, edge) : edge;
        }
        ++m_degrees[first.node];
        ++m_degrees[second.node];
        m_degrees[m_last] = 2;
        return total + first.cost + second.cost;
    }

    CostModel<Host> m_model;
    CostModel<View> m_costs;
    int m_last;
    Cost m_scale; ///< Lets penalties be finer than costs.
    std::vector<std::vector<Link>> m_links;
    std::vector<Cost> m_penalties;
    std::vector<double> m_drift;
    std::vector<int> m_parents;
    std::vector<Cost> m_cheapest;
    std::vector<int> m_degrees;
    std::vector<std::vector<int>> m_clusterings; ///< Each gives every node the root of its cluster.
};

}

bool hasLowerBound(const TourProblem& problem)
{
    return !problem.isAsymmetric && !problem.maximize && problem.size() <= mostCitiesForBound;
}

std::optional<double> lowerBound(const TourProblem& problem, const std::stop_token& stop,
                                 const std::function<void(double)>& onImproved)
{
    std::optional<double> best;
    // Rounding may have lengthened each leg by half a cost.
    const double slack = problem.exactLengths.empty() ? 0 : 0.5 * problem.legCount() / problem.costsPerUnit;
    const auto keep = [&](std::optional<double> bound) {
        if (!bound || (problem.forbiddenCost && 2 * *bound * problem.costsPerUnit > double(*problem.forbiddenCost)))
            return; // No route exists, and a penalty is no length.
        *bound -= slack;
        if (bound > best && onImproved)
            onImproved(*bound);
        best = std::max(best, bound);
    };
    if (!hasLowerBound(problem) || stop.stop_requested())
        return best;
    if (problem.size() <= 2) {
        keep(problem.length({0, problem.size() - 1}));
        return best;
    }

    const int steps = problem.size() <= 4'000 ? 1200 : 800;
    const int rounds = problem.size() <= 2'000 ? 40 : problem.size() <= 6'000 ? 16 : 8;
    const double decay = std::pow(5e-4, 1.0 / steps);
    OneTrees trees(problem);
    keep(trees.exactBound(stop));
    double step = trees.typicalCost();
    if (!best)
        return best;
    for (const double coarseness : {3, 8})
        trees.addClusters(coarseness * step);
    for (int round = 0; round < rounds && !stop.stop_requested() && !trees.isCycle(); ++round) {
        for (int taken = 0; taken < steps / rounds && !stop.stop_requested(); ++taken)
            trees.ascend(step *= decay);
        keep(trees.exactBound(stop));
    }
    return best;
}

}
