#pragma once

#include "gpu/tours/eax/e_set.h"
#include "gpu/tours/eax/jointed_tour.h"

namespace evoscope::inline EVO_BACKEND {

/// In the first stage a child may be just as long as its parent. On a lattice most are, and only a series of such
/// changes brings two flaws together, where they cancel.
EVO_DEVICE inline Cost leastGain(bool isSecondStage)
{
    return isSecondStage ? 1 : 0;
}

/// The crossover: A with some of B's edges in place of its own, and the sub-tours that result joined again.
template <class Team>
class Child : public JointedTour<Team> {
    using Base = JointedTour<Team>;
    using Base::describe, Base::follow, Base::jointOf, Base::relink, Base::span;
    using Base::m_a, Base::m_count, Base::m_joints, Base::m_team;

public:
    EVO_SHARED static constexpr i64 scratchBytes(int capacity)
    {
        return Arena::bytesFor<Joint>(capacity + ESetSearch<Team>::patience) + Arena::bytesFor<u64>(2 * capacity) +
               Arena::bytesFor<int>(capacity);
    }

    /// It gives up if it needs more than `capacity` joints, or has to search a sub-tour of more than `reach` nodes.
    EVO_DEVICE Child(const Team& team, const CostModel<View>& model, const Tour& a, int capacity, int reach)
        : Base(team, a), m_model(model), m_capacity(capacity), m_reach(reach)
    {
        Arena scratch = team.scratch();
        m_joints = scratch.take<Joint>(capacity + ESetSearch<Team>::patience);
        m_keys = scratch.take<u64>(2 * capacity);
        m_sizes = scratch.take<int>(capacity);
    }

    /// Applies one cycle, or those that a search finds around it, and joins the sub-tours. Joining nearly always costs,
    /// so a child that already gains too little is left unfinished. False if it gave up.
    EVO_DEVICE bool build(const PairCycles& cycles, int child, bool isBlock, Random random)
    {
        m_team.sync();
        if (!(isBlock ? gatherBlock(cycles, cycles.centres[child], random) : gather(cycles, child)) || !makeJoints())
            return false;
        withCosts(m_model, [&](auto site, auto cost) {
            this->forEachChange([&](int a, int b, int change) { m_gain -= change * cost(site(a), site(b)); });
        });
        m_gain = m_team.sum(m_gain);
        m_team.sync();
        const Cost least = leastGain(isBlock);
        if (m_gain < least)
            return true;
        int subtours = m_team.broadcast(m_team.leads() ? labelSubtours() : 0);
        m_team.sync();
        for (const int labels = subtours; subtours > 1 && m_gain >= least; --subtours) {
            if (!mergeSmallest(labels))
                return false;
        }
        return true;
    }

    /// How much shorter than A it is. Below leastGain(), the child may be unfinished.
    EVO_DEVICE Cost gain() const { return m_gain; }

    /// How many of A's edges the E-set removed.
    EVO_DEVICE int cuts() const { return m_keyCount / 2; }

    /// For a child with room for a joint at every node.
    EVO_DEVICE void combine(Span<Joint> sibling)
    {
        auto* spare = reinterpret_cast<Joint*>(m_keys);
        Base::combine(sibling, spare);
        m_keys = reinterpret_cast<u64*>(spare);
    }

    /// Makes A the child.
    EVO_DEVICE void replaceParent() const { this->writeOverA(m_keys); }

private:
    /// A 2-opt move between sub-tours: a is joined to c, and their neighbours on the given sides to each other.
    struct Bridge {
        Cost cost = Cost(1) << 62;
        i64 code = 0; ///< a, c, the two sides, and whether a is joined to c's neighbour instead.
    };

    /// The part of a sub-tour from one joint up to the next.
    struct Run {
        int joint;
        int end; ///< How many nodes are searched in it and in the runs before it.
    };

    /// Notes, for each node of a cycle, which of its links is replaced and by what.
    EVO_DEVICE bool gather(const PairCycles& cycles, int cycle)
    {
        const int length = cycles.length(cycle);
        const int* const nodes = cycles.nodes + cycles.starts[cycle];
        if (m_keyCount + length > 2 * m_capacity)
            return false;
        for (const int i : m_team.share(length)) {
            const int acrossB = i % 2 ? (i + 1 < length ? i + 1 : 0) : (i > 0 ? i : length) - 1;
            const int side = nodes[i ^ 1] == m_a.wrap(nodes[i] + 1);
            m_keys[m_keyCount + i] = u64(2 * nodes[i] + side) << 32 | nodes[acrossB];
        }
        m_keyCount += length;
        return true;
    }

    EVO_DEVICE bool gatherBlock(const PairCycles& cycles, int centre, Random random)
    {
        static_assert(sizeof(CycleState) == sizeof(Joint));
        const int count = cycles.summary->cycles;
        if (count > m_capacity)
            return false;
        auto* const states = reinterpret_cast<CycleState*>(m_joints);
        ESetSearch<Team>(m_team, cycles, states).run(centre, random);
        const int members = compact(
            m_team, count, [&](int cycle) { return states[cycle].isMember; },
            [&](int cycle, int place) { m_sizes[place] = cycle; });
        for (int member = 0; member < members; ++member) {
            if (!gather(cycles, m_sizes[member]))
                return false;
        }
        return true;
    }

    EVO_DEVICE bool makeJoints()
    {
        sortTogether(m_team, m_keys, m_keyCount);
        const auto nodeOf = [&](int key) { return int(m_keys[key] >> 33); };
        const auto make = [&](int key, int place) {
            const int node = nodeOf(key);
            const bool isBack = (m_keys[key] >> 32 & 1) == 0;
            const int last = key + 1 < m_keyCount && nodeOf(key + 1) == node ? key + 1 : key;
            if (place < m_capacity)
                m_joints[place] = {node,
                                   {isBack ? int(u32(m_keys[key])) : m_a.wrap(node - 1),
                                    isBack && last == key ? m_a.wrap(node + 1) : int(u32(m_keys[last]))},
                                   -1};
        };
        m_count =
            compact(m_team, m_keyCount, [&](int key) { return key == 0 || nodeOf(key) != nodeOf(key - 1); }, make);
        return m_count <= m_capacity;
    }

    EVO_DEVICE int labelSubtours() const
    {
        int labels = 0;
        for (int start = 0; start < m_count; ++start) {
            if (m_joints[start].label < 0) {
                m_sizes[labels] = follow(start, [&](int joint, int, bool) { m_joints[joint].label = labels; });
                ++labels;
            }
        }
        return labels;
    }

    EVO_DEVICE bool mergeSmallest(int labels)
    {
        i64 smallest = i64(m_a.size) << 32;
        for (const int label : m_team.share(labels)) {
            if (m_sizes[label] > 0)
                smallest = lesser(smallest, i64(m_sizes[label]) << 32 | label);
        }
        smallest = m_team.min(smallest);
        const int label = int(u32(smallest));
        const int size = int(smallest >> 32);
        if (size > m_reach || (m_count + 4 > m_capacity && m_capacity < m_a.size))
            return false;

        constexpr int nearest = 10;
        const int stride = size > 32 ? 2 : 1; // Every other node still touches every edge.
        const int runs = listRuns(label, stride);
        Bridge bridge;
        const auto isFound = [&] { return bridge.cost < m_model.barrier / 2; };
        for (int first = 0, end = nearest; !isFound() && first < m_model.breadth; first = end, end = m_model.breadth)
            bridge =
                cheapest(nearBridges(label, this->runs()[runs - 1].end, stride, first, lesser(end, m_model.breadth)));
        if (!isFound())
            bridge = cheapest(bridgesAtJoints(label, runs));
        m_gain -= bridge.cost;
        cross(bridge, label);
        return true;
    }

    EVO_DEVICE Run* runs() const { return reinterpret_cast<Run*>(m_keys); }

    /// Of a run's nodes: both ends, and every `stride`th between them.
    EVO_DEVICE static int searchedOf(int length, int stride) { return stride == 1 ? length : length / 2 + 1; }

    EVO_DEVICE int listRuns(int label, int stride) const
    {
        int count = 0;
        int nodes = 0;
        for (int first = 0; first < m_count; first += m_team.size()) {
            const int joint = first + m_team.rank();
            const int length = joint < m_count && m_joints[joint].label == label ? searchedOf(span(joint), stride) : 0;
            const Scan place = m_team.count(length > 0);
            const Scan covered = m_team.scan(length);
            if (length > 0)
                runs()[count + place.before] = {joint, nodes + covered.before + length};
            count += place.total;
            nodes += covered.total;
        }
        m_team.sync();
        return count;
    }

    EVO_DEVICE void price(const Joint& a, const Joint& c, Bridge& best) const
    {
        withCosts(m_model, [&](auto site, auto cost) {
            const auto at = [&](int node) { return site(m_a.order[node]); };
            const auto here = at(a.node);
            const auto there = at(c.node);
            const decltype(here) b[2] = {at(a.links[0]), at(a.links[1])};
            const decltype(here) d[2] = {at(c.links[0]), at(c.links[1])};
            const Cost between = cost(here, there);
            const Cost atA[2] = {cost(here, b[0]), cost(here, b[1])};
            const Cost toC[2] = {cost(b[0], there), cost(b[1], there)};
            const Cost atC[2] = {cost(there, d[0]), cost(there, d[1])};
            const Cost toD[2] = {cost(here, d[0]), cost(here, d[1])};
            EVO_UNROLL
            for (int sides = 0; sides < 4; ++sides) {
                const Cost straight = between + cost(b[sides / 2], d[sides % 2]);
                const Cost crossed = toC[sides / 2] + toD[sides % 2];
                const Bridge bridge{lesser(straight, crossed) - atA[sides / 2] - atC[sides % 2],
                                    i64(a.node) << 32 | c.node << 3 | sides << 1 | (crossed < straight)};
                if (bridge.cost < best.cost || (bridge.cost == best.cost && bridge.code < best.code))
                    best = bridge;
            }
        });
    }

    EVO_DEVICE Cost longerEdgeOf(const Joint& a) const
    {
        Cost longer = 0;
        withCosts(m_model, [&](auto site, auto cost) {
            const auto at = [&](int node) { return site(m_a.order[node]); };
            longer = greater(cost(at(a.node), at(a.links[0])), cost(at(a.node), at(a.links[1])));
        });
        return longer;
    }

    /// This lane's best, from the sub-tour's `searched` nodes to their neighbours from `first` to before `end`.
    EVO_DEVICE Bridge nearBridges(int label, int searched, int stride, int first, int end) const
    {
        // The lanes split a small sub-tour by neighbours as well as by nodes.
        const int parts = m_team.size() > 1 && searched < 4 * m_team.size() ? greater(end - first, 1) : 1;
        Bridge best;
        const Run* run = runs();
        for (const int item : m_team.share(searched * parts)) {
            while (run->end <= item / parts)
                ++run;
            const int start = m_joints[run->joint].node;
            const int length = span(run->joint);
            const int place = searchedOf(length, stride) - run->end + item / parts;
            const int node = m_a.wrap(start + lesser(place * stride, length - 1));
            const i64 list = i64(m_a.order[node]) * m_model.breadth;
            const auto neighbour = [&](int k) { return m_a.position[m_model.neighbours[list + k]]; };

            // Most neighbours are on the same run. A first pass without branches finds those that are not.
            u64 elsewhere = 0;
            EVO_UNROLL_BY(5)
            for (int k = first + item % parts; k < end; k += parts) {
                const int apart = neighbour(k) - start;
                elsewhere |= u64(u32(apart) >= u32(length)) * u64(apart + m_a.size >= length) << k;
            }
            if (elsewhere == 0)
                continue;

            // Each of a bridge's two new edges replaces an old one, and may use up half of what the child gains.
            const Joint a = describe(node, run->joint);
            const Cost dearest = longerEdgeOf(a) + m_gain / 2;
            for (; elsewhere != 0; elsewhere &= elsewhere - 1) {
                const int k = lowestBit(elsewhere);
                if (m_model.neighbourCosts[list + k] > dearest)
                    break;
                if (const int joint = jointOf(neighbour(k)); m_joints[joint].label != label)
                    price(a, describe(neighbour(k), joint), best);
            }
        }
        return best;
    }

    /// For a sub-tour that is a whole cluster: its joints were cut from joints outside, so those are within reach.
    EVO_DEVICE Bridge bridgesAtJoints(int label, int runCount) const
    {
        Bridge best;
        for (const int joint : m_team.share(m_count)) {
            const Joint c = m_joints[joint];
            for (int run = 0; c.label != label && run < runCount; ++run)
                price(m_joints[runs()[run].joint], c, best);
        }
        return best;
    }

    EVO_DEVICE Bridge cheapest(Bridge own) const
    {
        const Cost least = m_team.min(own.cost);
        return {least, m_team.min(own.cost == least ? own.code : i64(1) << 62)};
    }

    EVO_DEVICE void cross(Bridge bridge, int label)
    {
        const int aNode = int(bridge.code >> 32);
        const int cNode = int(u32(bridge.code) >> 3);
        const Joint a = describe(aNode, jointOf(aNode));
        const Joint outside = describe(cNode, jointOf(cNode));
        const int b = bridge.code & 4 ? a.links[1] : a.links[0];
        int c = cNode;
        int d = bridge.code & 2 ? outside.links[1] : outside.links[0];
        if (bridge.code & 1)
            exchange(c, d);
        relink(aNode, b, c);
        relink(b, aNode, d);
        relink(c, d, aNode);
        relink(d, c, b);

        for (const int joint : m_team.share(m_count)) {
            if (m_joints[joint].label == label)
                m_joints[joint].label = outside.label;
        }
        if (m_team.leads()) {
            m_sizes[outside.label] += m_sizes[label];
            m_sizes[label] = 0;
        }
        m_team.sync();
    }

    const CostModel<View>& m_model;
    int m_capacity;
    int m_reach;
    u64* m_keys;  ///< The E-set's changes; later, room for runs and placings.
    int* m_sizes; ///< Of each sub-tour; 0 once it is merged.
    int m_keyCount = 0;
    Cost m_gain = 0;
};

}
