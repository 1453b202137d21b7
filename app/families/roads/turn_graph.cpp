#include "app/families/roads/turn_graph.h"

#include "app/families/roads/road_rules.h"

#include <boost/graph/dijkstra_shortest_paths_no_color_map.hpp>
#include <boost/graph/strong_components.hpp>
#include <map>
#include <numeric>
#include <set>
#include <span>

namespace evoscope {
namespace {

struct ArcFacts {
    float metres;
    float bearings[2]; ///< On leaving, and on arriving.
};

/// How far into a turn rule a vehicle has come.
struct RuleState {
    std::map<int, int> onward; ///< By the next arc.
    std::set<int> forbidden;
    std::set<int> only;

    bool allows(int arc) const { return !forbidden.contains(arc) && (only.empty() || only.contains(arc)); }
};

class TurnGraphBuilder {
public:
    TurnGraphBuilder(const RoadNetwork& network, const std::vector<int>& stops, TravelMode mode, bool minimisesTime)
        : m_network(network), m_stops(stops), m_mode(mode), m_minimisesTime(minimisesTime),
          m_degrees(network.nodes.size()), m_firstExits(network.nodes.size() + 1)
    {
        for (int stop = 0; stop < std::ssize(stops); ++stop)
            m_stopsAt.emplace(stops[stop], stop);
        cutIntoArcs();
        for (int rule = 0; rule < std::ssize(network.rules); ++rule)
            addRule(network.rules[rule], rowOf(network.ruleWays, rule));
    }

    void build(TurnGraph& graph)
    {
        const auto count = u32(m_stops.size());
        for (u32 stop = 0; stop < count; ++stop) {
            for (const int arc : exitsOf(m_stops[stop]))
                link(stop, 2 * count + arc, costOf(arc, 0, false));
            linkToStops(stop, m_stops[stop]);
        }
        for (int state = 0; state < std::ssize(m_arcOfState); ++state) {
            linkToStops(2 * count + state, endOf(m_arcOfState[state]));
            linkTurns(state);
        }
        for (const int arc : m_arcOfState)
            graph.arcs.push_back(m_arcs[arc]);
        graph.links = LinkGraph(boost::edges_are_sorted, m_ends.begin(), m_ends.end(), m_costs.begin(),
                                2 * count + graph.arcs.size(), m_ends.size());
    }

private:
    int startOf(int arc) const { return m_network.paths.values[m_arcs[arc].from]; }
    int endOf(int arc) const { return m_network.paths.values[m_arcs[arc].to]; }
    const Road& roadOfArc(int arc) const { return m_network.roads[m_arcs[arc].road]; }
    bool isWayBack(int arc, int next) const
    {
        return m_arcs[arc].from == m_arcs[next].to && m_arcs[arc].to == m_arcs[next].from;
    }
    std::span<const int> exitsOf(int node) const
    {
        return std::span(m_exits).first(m_firstExits[node + 1]).subspan(m_firstExits[node]);
    }

    void cutIntoArcs()
    {
        const std::vector<int>& steps = m_network.paths.values;
        for (int road = 0; road < std::ssize(m_network.roads); ++road) {
            for (i64 step = m_network.firstStepOf(road) + 1; step < m_network.paths.ends[road]; ++step) {
                ++m_degrees[steps[step - 1]];
                ++m_degrees[steps[step]];
            }
        }
        for (int road = 0; road < std::ssize(m_network.roads); ++road) {
            const int last = int(m_network.paths.ends[road]) - 1;
            for (int from = int(m_network.firstStepOf(road)), to = from + 1; to <= last; ++to) {
                const int node = steps[to];
                if (to == last || m_degrees[node] > 2 || m_network.nodes[node].delay > 0 || m_stopsAt.contains(node))
                    addArcs(road, std::exchange(from, to), to);
            }
        }
        m_arcOfState.resize(m_arcs.size());
        std::iota(m_arcOfState.begin(), m_arcOfState.end(), 0);
        m_exits = m_arcOfState;
        std::ranges::stable_sort(m_exits, {}, [&](int arc) { return startOf(arc); });
        std::partial_sum(m_firstExits.begin(), m_firstExits.end(), m_firstExits.begin());
    }

    void addArcs(int road, int from, int to)
    {
        const LocalPlane plane(m_network.placeAt(from));
        const auto along = [&](int step) {
            const Point start = plane(m_network.placeAt(step));
            const Point end = plane(m_network.placeAt(step + 1));
            return Point{end.x - start.x, end.y - start.y};
        };
        const auto bearing = [&](int step) { return float(std::atan2(along(step).y, along(step).x)); };
        double metres = 0;
        for (int step = from; step < to; ++step)
            metres += metresBetween(m_network.placeAt(step), m_network.placeAt(step + 1));
        const float first = bearing(from);
        const float last = to == from + 1 ? first : bearing(to - 1);
        constexpr float back = std::numbers::pi_v<float>;
        for (const int side : {0, 1}) {
            if (m_network.roads[road].speeds[side] == 0)
                continue;
            m_arcs.push_back(side == 0 ? RoadArc{road, from, to} : RoadArc{road, to, from});
            m_facts.push_back({float(metres), {side == 0 ? first : last + back, side == 0 ? last : first + back}});
            ++m_firstExits[startOf(int(m_arcs.size()) - 1) + 1];
        }
    }

    /// Every way of going from the last arc of `chain` along the rule's ways from `next` on.
    // NOLINTNEXTLINE(misc-no-recursion): a chain is short.
    void followRule(const TurnRule& rule, const std::vector<i64>& ways, std::size_t next, std::vector<int>& chain,
                    int& stepsLeft)
    {
        for (const int arc : exitsOf(endOf(chain.back()))) {
            const i64 way = roadOfArc(arc).way;
            const bool goesOn = next > 1 && way == ways[next - 1] && !isWayBack(chain.back(), arc);
            // A rule from a way onto the same way is about turning back.
            const bool turnsOff =
                way == ways[next] && (way != ways[next - 1] || isWayBack(chain.back(), arc) || rule.isOnly != 0);
            if (!(goesOn || turnsOff) || --stepsLeft < 0)
                continue;
            chain.push_back(arc);
            if (turnsOff && next + 1 == ways.size())
                enterChain(chain, rule.isOnly != 0);
            else
                followRule(rule, ways, next + std::size_t(turnsOff), chain, stepsLeft);
            chain.pop_back();
        }
    }

    void addRule(const TurnRule& rule, const std::vector<i64>& ways)
    {
        if (m_arcsByWay.empty()) {
            m_arcsByWay = m_exits;
            std::ranges::sort(m_arcsByWay, {}, [&](int arc) { return std::pair(roadOfArc(arc).way, arc); });
        }
        for (const int arc :
             std::ranges::equal_range(m_arcsByWay, ways.front(), {}, [&](int each) { return roadOfArc(each).way; })) {
            std::vector chain{arc};
            if (int stepsLeft = 200; rule.via < 0 || endOf(arc) == rule.via)
                followRule(rule, ways, 1, chain, stepsLeft);
        }
    }

    void enterChain(const std::vector<int>& chain, bool isOnly)
    {
        int state = chain.front();
        for (std::size_t index = 1; index < chain.size(); ++index) {
            RuleState& rules = m_rules[state];
            if (isOnly)
                rules.only.insert(chain[index]);
            if (index + 1 == chain.size()) {
                if (!isOnly)
                    rules.forbidden.insert(chain[index]);
                return;
            }
            const auto [onward, isNew] = rules.onward.emplace(chain[index], int(m_arcOfState.size()));
            if (isNew)
                m_arcOfState.push_back(chain[index]);
            state = onward->second;
        }
    }

    /// The state after turning onto `next`; empty if a rule forbids that.
    std::optional<int> stateAfter(int state, int next) const
    {
        int after = next;
        for (const int each : {m_arcOfState[state], state}) {
            const auto rules = m_rules.find(each);
            if (rules == m_rules.end())
                continue;
            if (!rules->second.allows(next))
                return std::nullopt;
            after = rules->second.onward.contains(next) ? rules->second.onward.at(next) : after;
        }
        return after;
    }

    TurnCost costOf(int arc, double delay, bool entersPrivate) const
    {
        const Road& road = roadOfArc(arc);
        const float metres = m_facts[arc].metres;
        const double seconds = 3.6 * metres / road.speeds[m_arcs[arc].from < m_arcs[arc].to ? 0 : 1];
        const double weight = m_minimisesTime ? delay + seconds * road.reluctance : metres;
        return {float(weight + (entersPrivate ? 1e5 : 0)), float(delay + seconds), metres};
    }

    /// A car turns round only where it can do nothing else.
    void linkTurns(int state)
    {
        const int arc = m_arcOfState[state];
        const int node = endOf(arc);
        const float delay = m_network.nodes[node].delay;
        const auto offset = u32(2 * m_stops.size());
        const std::size_t before = m_ends.size();
        for (const bool turnsRound : {false, true}) {
            if (turnsRound ? m_ends.size() > before && m_mode == TravelMode::Car : std::isinf(delay))
                continue;
            for (const int next : exitsOf(node)) {
                const std::optional<int> after =
                    isWayBack(arc, next) == turnsRound ? stateAfter(state, next) : std::nullopt;
                if (!after)
                    continue;
                const double angle = std::abs(
                    std::remainder(m_facts[next].bearings[0] - m_facts[arc].bearings[1], 2 * std::numbers::pi));
                const double lost = turnsRound ? 3 * turnSeconds(angle, m_mode)
                                               : delay + (m_degrees[node] > 2 ? turnSeconds(angle, m_mode) : 0);
                link(offset + state, offset + *after,
                     costOf(next, lost, roadOfArc(next).isPrivate > roadOfArc(arc).isPrivate));
            }
        }
    }

    void linkToStops(u32 from, int node)
    {
        for (auto [stop, end] = m_stopsAt.equal_range(node); stop != end; ++stop)
            link(from, u32(m_stops.size() + stop->second), {});
    }

    void link(u32 from, u32 to, TurnCost cost)
    {
        m_ends.emplace_back(from, to);
        m_costs.push_back(cost);
    }

    const RoadNetwork& m_network;
    const std::vector<int>& m_stops;
    TravelMode m_mode;
    bool m_minimisesTime;
    std::multimap<int, int> m_stopsAt; ///< By node.
    std::vector<int> m_degrees;
    std::vector<RoadArc> m_arcs;
    std::vector<ArcFacts> m_facts;
    std::vector<int> m_exits; ///< The arcs, by the node that they leave.
    std::vector<int> m_firstExits;
    std::vector<int> m_arcsByWay;
    std::vector<int> m_arcOfState; ///< The first states are the arcs themselves.
    std::map<int, RuleState> m_rules;
    std::vector<std::pair<u32, u32>> m_ends;
    std::vector<TurnCost> m_costs;
};

struct AllSettled {};

/// The library's way to end a search early is to throw.
struct SearchVisitor : boost::default_dijkstra_visitor {
    std::vector<u32>* links;
    u32 first, count, left;

    void edge_relaxed(LinkGraph::edge_descriptor link,
                      const LinkGraph& graph) const // NOLINT(readability-identifier-naming)
    {
        (*links)[target(link, graph)] = link.idx;
    }

    void examine_vertex(u32 vertex, const LinkGraph&) // NOLINT(readability-identifier-naming)
    {
        if (vertex - first < count && --left == 0)
            throw AllSettled();
    }
};

}

TurnGraph::TurnGraph(const RoadNetwork& network, const std::vector<int>& stops, TravelMode mode, bool minimisesTime)
{
    TurnGraphBuilder(network, stops, mode, minimisesTime).build(*this);
}

ShortestPaths::ShortestPaths(const LinkGraph& graph, u32 source, u32 first, u32 count)
    : weights(num_vertices(graph)), links(weights.size()), previous(weights.size())
{
    try {
        boost::dijkstra_shortest_paths_no_color_map(graph, source, previous.data(), weights.data(),
                                                    get(&TurnCost::weight, graph), get(boost::vertex_index, graph),
                                                    std::less(), std::plus(), std::numeric_limits<double>::max(), 0.0,
                                                    SearchVisitor{{}, &links, first, count, count});
    } catch (const AllSettled&) { // NOLINT(bugprone-empty-catch)
    }
}

std::vector<bool> connectedSteps(const RoadNetwork& network, TravelMode mode)
{
    const TurnGraph graph(network, {}, mode, true);
    std::vector<u32> components(graph.arcs.size());
    std::vector<i64> sizes(boost::strong_components(
        graph.links, boost::make_iterator_property_map(components.begin(), get(boost::vertex_index, graph.links))));
    for (const u32 component : components)
        ++sizes[component];
    const auto largest = u32(std::ranges::max_element(sizes) - sizes.begin());
    std::vector<bool> isConnected(network.paths.values.size());
    for (std::size_t vertex = 0; vertex < components.size(); ++vertex) {
        const auto [road, from, to] = graph.arcs[vertex];
        if (components[vertex] == largest && network.roads[road].isFerry == 0)
            std::fill(isConnected.begin() + std::min(from, to), isConnected.begin() + std::max(from, to), true);
    }
    return isConnected;
}

}
