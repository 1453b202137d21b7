#include "gpu/bodies/tracing/limbs.h"

#include <algorithm>
#include <map>

namespace evoscope::bodies {
namespace {

constexpr int inTrunk = -1;

/// Lays the lanes' models over one another. All but their `Number`s must be the same.
class LaneMerger {
public:
    bool isAlike = true;

    void add(ModelOf<Expr>& to, const Model& from, int lane)
    {
        m_lane = lane;
        merge(to, from);
    }

private:
    template <class Number>
    static auto fieldsOf(const IntervalOf<Number>&, auto& it)
    {
        return std::tie(it.low, it.high);
    }

    template <class Number>
    static auto fieldsOf(const SoftnessOf<Number>&, auto& it)
    {
        return std::tie(it.margin, it.stiffness, it.damping, it.nearImpedance, it.farImpedance, it.width, it.midpoint,
                        it.power, it.inverseMass);
    }

    static auto fieldsOf(const Joint&, auto& it)
    {
        return std::tie(it.kind, it.position, it.dof, it.anchor, it.axis, it.stiffness, it.springPosition, it.range,
                        it.limit, it.forceRange);
    }

    static auto fieldsOf(const Link&, auto& it)
    {
        return std::tie(it.parent, it.root, it.lastDof, it.position, it.orientation, it.joints, it.mass, it.centre,
                        it.principalAxes, it.inertia);
    }

    static auto fieldsOf(const Dof&, auto& it) { return std::tie(it.link, it.parent, it.armature, it.damping); }
    static auto fieldsOf(const Pair&, auto& it) { return std::tie(it.first, it.second, it.friction, it.softness); }

    static auto fieldsOf(const Geom&, auto& it)
    {
        return std::tie(it.shape, it.link, it.size, it.position, it.orientation);
    }

    static auto fieldsOf(const Motor&, auto& it)
    {
        return std::tie(it.position, it.dof, it.gear, it.gain, it.bias, it.forceRange);
    }

    static auto fieldsOf(const Model&, auto& it)
    {
        return std::tie(it.timestep, it.integrator, it.gravity, it.wind, it.density, it.viscosity, it.impedanceRatio,
                        it.defaultPositions, it.links, it.dofs, it.geoms, it.motors, it.pairs);
    }

    template <class To, class From>
    void merge(To& to, const From& from)
    {
        if constexpr (std::is_same_v<To, From>) {
            isAlike &= m_lane == 0 || to == from;
            to = from;
        } else if constexpr (std::is_same_v<To, Expr>) {
            to = to.withLane(m_lane, from);
        } else if constexpr (requires { from.has_value(); }) {
            if (m_lane == 0 && from)
                to.emplace();
            isAlike &= to.has_value() == from.has_value();
            if (to && from)
                merge(*to, *from);
        } else if constexpr (requires { from.size(); }) {
            if constexpr (requires { to.resize(0); })
                to.resize(m_lane == 0 ? from.size() : to.size());
            isAlike &= to.size() == from.size();
            for (std::size_t index = 0; isAlike && index < from.size(); ++index)
                merge(to[index], from[index]);
        } else {
            std::apply(
                [&](auto&... ours) {
                    std::apply([&](const auto&... theirs) { (merge(ours, theirs), ...); }, fieldsOf(from, from));
                },
                fieldsOf(from, to));
        }
    }

    int m_lane = 0;
};

/// The lane of each link. The limbs are the siblings of equal size that have the most degrees of freedom together.
std::vector<int> lanesOfLinks(const Model& model, int torso, int mostLanes)
{
    const auto count = int(model.links.size());
    std::vector<int> links(count, 1), dofs(count);
    for (const Dof& dof : model.dofs)
        ++dofs[dof.link];
    for (int link = count - 1; link > 0; --link) {
        links[model.links[link].parent] += links[link];
        dofs[model.links[link].parent] += dofs[link];
    }
    for (int link = torso; link > 0; link = model.links[link].parent)
        dofs[link] = 0;

    std::map<std::array<int, 3>, std::vector<int>> siblings;
    std::vector<int> limbs;
    for (int link = 1; link < count; ++link) {
        std::vector<int>& alike = siblings[{model.links[link].parent, links[link], dofs[link]}];
        alike.push_back(link);
        if (alike.size() % 2 == 0 && model.links[link].parent > 0 &&
            dofs[link] * alike.size() > (limbs.empty() ? 0 : dofs[limbs.front()] * limbs.size()))
            limbs = alike;
    }
    const int lanes = std::min(limbs.size() % 4 == 0 ? 4 : 2, mostLanes);
    std::vector<int> laneOf(count, inTrunk);
    for (int link = 1, limb = 0; lanes > 1 && link < count; ++link)
        laneOf[link] = std::ranges::count(limbs, link) > 0 ? limb++ % lanes : laneOf[model.links[link].parent];
    return laneOf;
}

/// The trunk and one lane's limbs, as a model of their own.
class LaneModel : public Model {
public:
    LaneParts parts;

    LaneModel(const Model& whole, const std::vector<int>& laneOf, int lane, int lanes)
        : Model(whole), m_whole(whole), m_laneOf(laneOf), m_lanes(lanes)
    {
        defaultPositions.clear();
        links.clear();
        dofs.clear();
        geoms.clear();
        for (const int wanted : {inTrunk, lane}) {
            for (int link = 0; link < std::ssize(laneOf); ++link) {
                if (laneOf[link] == wanted)
                    addLink(link);
            }
        }
        motors.clear();
        for (const int dof : parts.dofs) {
            for (int motor = 0; motor < std::ssize(whole.motors); ++motor) {
                if (whole.motors[motor].dof == dof)
                    addMotor(motor);
            }
        }
        pairs.clear();
        for (const Pair& pair : whole.pairs)
            addPair(pair);
    }

private:
    /// Negative if it is not there.
    static int placeIn(const std::vector<int>& list, int value)
    {
        const auto found = std::ranges::find(list, value);
        return found == list.end() ? -1 : int(found - list.begin());
    }

    static void scale(std::optional<Interval>& range, double factor)
    {
        if (range)
            range = {range->low * factor, range->high * factor};
    }

    double shareOf(int link) const { return m_laneOf[link] == inTrunk ? 1.0 / m_lanes : 1; }

    void addLink(int index)
    {
        parts.links.push_back(index);
        Link& link = links.emplace_back(m_whole.links[index]);
        const double share = shareOf(index);
        link.mass *= share;
        for (double& moment : link.inertia)
            moment *= share;
        for (Joint& joint : link.joints) {
            for (int position = joint.position; position < joint.position + joint.positionCount(); ++position) {
                parts.positions.push_back(position);
                defaultPositions.push_back(m_whole.defaultPositions[position]);
            }
            for (int dof = joint.dof; dof < joint.dof + joint.dofCount(); ++dof) {
                const Dof& old = m_whole.dofs[dof];
                parts.dofs.push_back(dof);
                dofs.push_back({int(links.size()) - 1, placeIn(parts.dofs, old.parent), old.armature * share,
                                old.damping * share});
            }
            joint.position = placeIn(parts.positions, joint.position);
            joint.dof = placeIn(parts.dofs, joint.dof);
            joint.stiffness *= share;
            joint.limit.inverseMass /= share;
            scale(joint.forceRange, share);
        }
        link.parent = placeIn(parts.links, link.parent);
        link.root = placeIn(parts.links, link.root);
        link.lastDof = placeIn(parts.dofs, link.lastDof);
    }

    void addMotor(int index)
    {
        parts.motors.push_back(index);
        Motor& motor = motors.emplace_back(m_whole.motors[index]);
        const double share = shareOf(m_whole.dofs[motor.dof].link);
        motor.position = placeIn(parts.positions, motor.position);
        motor.dof = placeIn(parts.dofs, motor.dof);
        motor.gain *= share;
        for (double& term : motor.bias)
            term *= share;
        scale(motor.forceRange, share);
    }

    void addPair(Pair pair)
    {
        Geom first = m_whole.geoms[pair.first];
        Geom second = m_whole.geoms[pair.second];
        pair.softness.inverseMass /= std::max(shareOf(first.link), shareOf(second.link));
        first.link = placeIn(parts.links, first.link);
        second.link = placeIn(parts.links, second.link);
        if (first.link < 0 || second.link < 0)
            return;
        pair.first = int(geoms.size());
        pair.second = pair.first + 1;
        geoms.insert(geoms.end(), {first, second});
        pairs.push_back(pair);
    }

    const Model& m_whole;
    const std::vector<int>& m_laneOf;
    int m_lanes;
};

}

TracedModel splitIntoLanes(const Model& model, int torso, int mostLanes)
{
    const std::vector<int> laneOf = lanesOfLinks(model, torso, mostLanes);
    const int lanes = std::max(std::ranges::max(laneOf) + 1, 1);
    TracedModel traced{};
    LaneMerger merger;
    for (int lane = 0; lane < lanes; ++lane) {
        const LaneModel own(model, laneOf, lane, lanes);
        merger.add(traced, own, lane);
        traced.lanes.push_back(own.parts);
    }
    traced.trunkLinks = int(std::ranges::count(laneOf, inTrunk));
    traced.trunkDofs = int(std::ranges::count(model.dofs, inTrunk, [&](const Dof& dof) { return laneOf[dof.link]; }));

    const auto joinsLimbs = [&](const Pair& pair) {
        const int first = laneOf[model.geoms[pair.first].link];
        const int second = laneOf[model.geoms[pair.second].link];
        return first != second && first != inTrunk && second != inTrunk;
    };
    const bool isInFluid = model.density > 0 || model.viscosity > 0; // Drag does not shrink with the trunk's share.
    if (lanes > 1 && (!merger.isAlike || isInFluid || std::ranges::any_of(model.pairs, joinsLimbs)))
        return splitIntoLanes(model, torso, lanes / 2);
    return traced;
}

}
