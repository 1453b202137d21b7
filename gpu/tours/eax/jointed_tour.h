#pragma once

#include "gpu/tours/tours.h"

namespace evoscope::inline EVO_BACKEND {

/// A node at which a child may differ from parent A. From one joint to the next, in A's order, the child has A's path.
struct alignas(16) Joint {
    int node;
    int links[2];
    int label; ///< Of its sub-tour, and of the path that follows it.
};

/// One or more sub-tours as a sorted list of joints: its size follows the number of edges that differ from A's, not the
/// number of cities. As in cycles.h, nodes are named by their position in A.
template <class Team>
class JointedTour {
public:
    EVO_DEVICE Span<Joint> joints() const { return {m_joints, m_count}; }

    /// Becomes the child whose joints were kept.
    EVO_DEVICE void adopt(Span<Joint> kept)
    {
        copyTogether(m_team, kept, m_joints);
        m_count = int(kept.size);
        m_team.sync();
    }

    /// Calls `visit(city, city, change)` on some lane for each edge that it has lost (-1) or gained (+1).
    EVO_DEVICE void forEachChange(auto visit) const
    {
        for (const int slot : m_team.share(3 * m_count)) {
            const Joint joint = m_joints[slot / 3];
            const int after = m_a.wrap(joint.node + 1);
            const int other = slot % 3 == 0 ? after : slot % 3 == 1 ? joint.links[0] : joint.links[1];
            const bool isChanged = slot % 3 == 0
                                       ? joint.links[0] != after && joint.links[1] != after
                                       : other > joint.node && other != after && other != m_a.wrap(joint.node - 1);
            if (isChanged)
                visit(m_a.order[joint.node], m_a.order[other], slot % 3 == 0 ? -1 : 1);
        }
    }

protected:
    EVO_DEVICE JointedTour(const Team& team, const Tour& a) : m_team(team), m_a(a) {}

    /// Takes on the changes of another child of A as well, unless the two share a joint or would together split the
    /// tour. `spare` has room for the joints of both, and is given their old room in exchange.
    EVO_DEVICE void combine(Span<Joint> other, Joint*& spare)
    {
        const Span<Joint> own = joints();
        const auto placeIn = [](Span<Joint> joints, int node) {
            return firstWhere(int(joints.size), [&](int joint) { return joints[joint].node >= node; });
        };
        int shared = 0;
        for (const int joint : m_team.share(int(other.size)))
            shared += own[jointOf(other[joint].node)].node == other[joint].node;
        if (m_team.sum(shared) > 0)
            return;

        for (const int joint : m_team.share(int(own.size)))
            spare[joint + placeIn(other, own[joint].node)] = own[joint];
        for (const int joint : m_team.share(int(other.size)))
            spare[joint + placeIn(own, other[joint].node)] = other[joint];
        m_team.sync();
        exchange(m_joints, spare);
        m_count += int(other.size);
        if (m_team.broadcast(m_team.leads() ? follow(0, [](int, int, bool) {}) : 0) < m_a.size) {
            exchange(m_joints, spare);
            m_count = int(own.size);
        }
        m_team.sync();
    }

    /// Makes A this tour. `room` has a word for each joint.
    EVO_DEVICE void writeOverA(u64* room) const
    {
        struct Placing {
            int first; ///< The new position of a joint.
            int step;  ///< Whether the path after it runs forwards or backwards.
        };
        auto* const placings = reinterpret_cast<Placing*>(room);
        m_team.sync();
        if (m_team.leads())
            follow(0, [&](int joint, int travelled, bool isBackwards) {
                placings[joint] = {travelled, isBackwards ? -1 : 1};
            });
        m_team.sync();
        int joint = 0;
        for (const int i : m_team.share(m_a.size)) {
            const int node = m_joints[0].node + i;
            while (joint + 1 < m_count && m_joints[joint + 1].node <= node)
                ++joint;
            m_a.position[m_a.at(node)] =
                m_a.wrap(placings[joint].first + (node - m_joints[joint].node) * placings[joint].step);
        }
        m_team.sync();
        for (const int city : m_team.share(m_a.size))
            m_a.order[m_a.position[city]] = city;
    }

    /// The nodes from a joint up to the next.
    EVO_DEVICE int span(int joint) const
    {
        return (joint + 1 < m_count ? m_joints[joint + 1].node : m_joints[0].node + m_a.size) - m_joints[joint].node;
    }

    /// The joint at or before a node.
    EVO_DEVICE int jointOf(int node) const
    {
        const int after = firstWhere(m_count, [&](int joint) { return m_joints[joint].node > node; });
        return (after > 0 ? after : m_count) - 1;
    }

    EVO_DEVICE Joint describe(int node, int joint) const
    {
        const Joint nearest = m_joints[joint];
        return nearest.node == node ? nearest : Joint{node, {m_a.wrap(node - 1), m_a.wrap(node + 1)}, nearest.label};
    }

    /// One lane goes round the sub-tour of a joint, and returns its size. `visit` gets each joint, the nodes passed
    /// before it, and whether it was reached from the path that follows it.
    EVO_DEVICE int follow(int start, auto visit) const
    {
        int travelled = 0;
        int from = m_joints[start].links[0];
        int joint = start;
        do {
            const Joint here = m_joints[joint];
            const int after = m_a.wrap(here.node + 1);
            const int before = m_a.wrap(here.node - 1);
            const int next = here.links[0] == from ? here.links[1] : here.links[0];
            visit(joint, travelled, from == after);
            if (next == after) {
                travelled += span(joint);
                joint = joint + 1 < m_count ? joint + 1 : 0;
                from = m_a.wrap(m_joints[joint].node - 1);
            } else if (next == before) {
                joint = (joint > 0 ? joint : m_count) - 1;
                travelled += span(joint);
                from = m_a.wrap(m_joints[joint].node + 1);
            } else {
                ++travelled;
                joint = jointOf(next);
                from = here.node;
            }
        } while (joint != start);
        return travelled;
    }

    /// Makes `node` a joint if it is none, and replaces its link to `from`.
    EVO_DEVICE void relink(int node, int from, int to)
    {
        int place = jointOf(node);
        Joint joint = describe(node, place);
        if (m_joints[place].node != node) {
            place = m_joints[place].node > node ? 0 : place + 1;
            for (int end = m_count++; end > place; end -= m_team.size()) {
                const int source = end - 1 - m_team.rank();
                const Joint moved = m_joints[greater(source, place)];
                m_team.sync();
                if (source >= place)
                    m_joints[source + 1] = moved;
            }
        }
        m_team.sync();
        if (m_team.leads())
            m_joints[place] = {
                node,
                {joint.links[0] == from ? to : joint.links[0], joint.links[0] == from ? joint.links[1] : to},
                joint.label};
        m_team.sync();
    }

    const Team& m_team;
    Tour m_a;
    Joint* m_joints = nullptr;
    int m_count = 0;
};

}
