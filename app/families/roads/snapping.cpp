#include "app/families/roads/snapping.h"

#include "app/families/roads/turn_graph.h"
#include "gpu/core/errors.h"

#include <Eigen/Core>
#include <map>
#include <nanoflann.hpp>

namespace evoscope {
namespace {

/// The step of `paths.values` after which it lies, and the share of the way to the next.
using RoadPoint = std::pair<i64, double>;

/// Finds the nearest step through points that are spread along all of them.
class StepFinder {
public:
    StepFinder(const RoadNetwork& network, const std::vector<bool>& isConnected, Point origin)
        : m_network(network), m_plane(origin)
    {
        std::vector<Point> samples;
        for (i64 step = 0; step < std::ssize(isConnected); ++step) {
            if (!isConnected[step])
                continue;
            const auto [from, along] = segmentAt(step);
            const int count = 1 + int(std::min(std::hypot(along.x, along.y) / (2 * sampleReach), 100.0));
            for (int sample = 0; sample < count; ++sample) {
                samples.push_back(
                    {from.x + along.x * (sample + 0.5) / count, from.y + along.y * (sample + 0.5) / count});
                m_steps.push_back(step);
            }
        }
        if (samples.empty())
            throw InputError("The extract has no road that can be both reached and left.");
        m_samples = Samples::Map(&samples.front().x, std::ssize(samples), 2);
        m_tree = std::make_unique<Tree>(2, std::cref(m_samples));
    }

    RoadPoint nearestTo(Point place) const
    {
        const Point target = m_plane(place);
        std::pair<double, RoadPoint> best(INFINITY, {});
        for (std::size_t count = 32;; count *= 8) {
            count = std::min(count, m_steps.size());
            std::vector<Eigen::Index> found(count);
            std::vector<double> squares(count);
            m_tree->query(&target.x, count, found.data(), squares.data());
            for (const Eigen::Index sample : found)
                best = std::min(best, nearestOn(m_steps[sample], target));
            if (count == m_steps.size() || count > 10'000 || std::sqrt(squares.back()) > best.first + sampleReach)
                return best.second;
        }
    }

private:
    using Samples = Eigen::Matrix<double, Eigen::Dynamic, 2, Eigen::RowMajor>;
    using Tree = nanoflann::KDTreeEigenMatrixAdaptor<Samples>;

    static constexpr double sampleReach = 60; ///< No point of a road is further from a sample, in metres.

    std::pair<Point, Point> segmentAt(i64 step) const
    {
        const Point from = m_plane(m_network.placeAt(step));
        const Point to = m_plane(m_network.placeAt(step + 1));
        return {from, {to.x - from.x, to.y - from.y}};
    }

    std::pair<double, RoadPoint> nearestOn(i64 step, Point target) const
    {
        const auto [from, along] = segmentAt(step);
        const double length = std::max(std::hypot(along.x, along.y), 1e-3);
        const double metres = ((target.x - from.x) * along.x + (target.y - from.y) * along.y) / length;
        const double share = std::clamp(metres / length, 0.0, 1.0);
        // Whole metres, and never the junction itself, so that each piece of the road keeps a direction.
        const double margin = std::min(0.5, length / 2);
        return {std::hypot(from.x + share * along.x - target.x, from.y + share * along.y - target.y),
                {step, std::clamp(std::round(metres), margin, length - margin) / length}};
    }

    const RoadNetwork& m_network;
    LocalPlane m_plane;
    std::vector<i64> m_steps; ///< Of each sample.
    Samples m_samples;
    std::unique_ptr<Tree> m_tree;
};

}

std::vector<int> snapToRoads(RoadNetwork& network, const std::vector<Point>& places, TravelMode mode)
{
    const StepFinder finder(network, connectedSteps(network, mode), network.placeAt(0));
    std::map<RoadPoint, int> added;
    std::vector<int> nodes;
    for (const Point place : places) {
        const auto [step, share] = finder.nearestTo(place);
        const auto [known, isNew] = added.emplace(RoadPoint(step, share), int(network.nodes.size()));
        const Point from = network.placeAt(step);
        const Point to = network.placeAt(step + 1);
        if (isNew)
            network.nodes.push_back(
                {Location::of({from.x + share * (to.x - from.x), from.y + share * (to.y - from.y)})});
        nodes.push_back(known->second);
    }

    Ragged<Host, int> paths;
    auto next = added.begin();
    for (i64 step = 0; const i64 end : network.paths.ends) {
        for (; step < end; ++step) {
            paths.values.push_back(network.paths.values[step]);
            for (; next != added.end() && next->first.first == step; ++next)
                paths.values.push_back(next->second);
        }
        paths.ends.push_back(std::ssize(paths.values));
    }
    network.paths = std::move(paths);
    return nodes;
}

}
