#include "gpu/bodies/tracing/stepper.h"

#include "gpu/bodies/feet.h"
#include "gpu/bodies/tracing/constraints.h"

#include <fmt/format.h>

namespace evoscope::bodies {
namespace {

Exprs loadAll(Trace& trace, int first, int count)
{
    Exprs values;
    for (int index = first; index < first + count; ++index)
        values.push_back(trace.load({index}));
    return values;
}

void storeAll(Trace& trace, int first, const Exprs& values)
{
    for (const Expr& value : values)
        trace.store(first++, value);
}

Exprs plusTimes(Exprs sums, const Exprs& terms, const Expr& factor)
{
    for (std::size_t index = 0; index < sums.size(); ++index)
        sums[index] += terms[index] * factor;
    return sums;
}

Exprs selectAll(const Expr& condition, Exprs ifTrue, const Exprs& ifFalse)
{
    for (std::size_t index = 0; index < ifTrue.size(); ++index)
        ifTrue[index] = select(condition, ifTrue[index], ifFalse[index]);
    return ifTrue;
}

void storeMeasures(Trace& trace, const Body& body, const Pose& torso, bool storesPlace)
{
    if (storesPlace)
        storeAll(trace, BodyLayout::X, {torso.place()[0], torso.place()[1]});
    storeAll(trace, BodyLayout::Height, {torso.place()[2], (torso.rotation * Vec3(body.measuring.up))[2]});
}

/// A trace of its own, for the whole model in each lane. It costs a hundredth of an action.
std::string footfallCode(const Body& body)
{
    if (body.feet.empty())
        return {};
    const BodyLayout& layout = body.rules.layout;
    Trace trace;
    const Kinematics kinematics(body.model, loadAll(trace, BodyLayout::FirstPosition, layout.positions));
    Exprs counts = loadAll(trace, layout.firstCount(), layout.counts);
    counts[0] += 1;
    for (std::size_t foot = 0; foot < body.feet.size(); ++foot)
        counts[1 + foot] +=
            select(isLess(clearanceOf(body.model, kinematics, body.feet[foot]), touchingClearance), 1, 0);
    storeAll(trace, layout.firstCount(), counts);
    return trace.code();
}

class ActionTracer {
public:
    ActionTracer(const Body& body, int lanes)
        : m_body(body), m_model(splitIntoLanes(body.model, body.measuring.torso, lanes)), m_layout(body.rules.layout)
    {
    }

    int laneCount() const { return m_model.laneCount(); }

    std::string code()
    {
        m_trace.repeat(m_body.stepsPerAction, [&](const Expr& step) {
            const Expr isLast = isLess(m_body.stepsPerAction - 1.5, step);
            m_model.integrator == Integrator::RungeKutta ? stepRungeKutta(isLast) : stepEuler(isLast);
        });
        storeParts(BodyLayout::FirstPosition, &LaneParts::positions, m_positions);
        storeParts(m_layout.firstVelocity(), &LaneParts::dofs, m_velocities);
        storeParts(m_layout.firstAcceleration(), &LaneParts::dofs, m_accelerations);
        storeMeasures(m_trace, m_body, torsoIn(Kinematics(m_model, valuesOf(m_positions))),
                      m_body.measuring.tracked == Measuring::Tracked::Torso);
        return m_trace.code();
    }

private:
    using PartList = std::vector<int> LaneParts::*;

    /// The state has a value for each such part of the whole model, from `first` on. Each lane takes its own.
    Exprs loadParts(int first, PartList list)
    {
        Exprs values;
        for (std::size_t part = 0; part < (m_model.lanes[0].*list).size(); ++part) {
            std::vector<int> indices;
            indices.reserve(m_model.lanes.size());
            for (const LaneParts& lane : m_model.lanes)
                indices.push_back(first + (lane.*list)[part]);
            values.push_back(m_trace.load(indices));
        }
        return values;
    }

    void storeParts(int first, PartList list, const Variables& variables)
    {
        const auto indexOf = [&](int lane, int part) { return first + (m_model.lanes[lane].*list)[part]; };
        for (int part = 0; const Expr& value : valuesOf(variables)) {
            const int owners = indexOf(0, part) == indexOf(m_model.laneCount() - 1, part) ? 1 : m_model.laneCount();
            for (int lane = 0; lane < owners; ++lane)
                m_trace.store(indexOf(lane, part), fromLane(value, lane, owners));
            ++part;
        }
    }

    Exprs factorsAt(int first, int count, PartList list)
    {
        return count > 0 ? loadParts(first, list) : Exprs((m_model.lanes[0].*list).size(), 1);
    }

    Pose torsoIn(const Kinematics& kinematics) const
    {
        const std::vector<int>& links = m_model.lanes[0].links;
        return kinematics.links[std::ranges::find(links, m_body.measuring.torso) - links.begin()];
    }

    /// Leaves its result in m_accelerations, where it is the next one's guess.
    Dynamics accelerate(const Exprs& positions, const Exprs& velocities, const Expr& isLast)
    {
        const Kinematics kinematics(m_model, positions);
        Dynamics dynamics(m_model, kinematics, positions, velocities, m_controls, m_factors);
        const Constraints constraints(m_trace, m_model, kinematics, positions, velocities, m_factors.friction);
        constraints.solve(dynamics, m_accelerations);

        if (const Vec3 place = torsoIn(kinematics).place(); m_body.measuring.tracked != Measuring::Tracked::Torso)
            storeAll(m_trace, BodyLayout::X, {place[0], place[1]});
        m_trace.when(m_body.rules.contactCost != 0 ? isLast : 0, [&] {
            const std::vector<Spatial> forces = constraints.contactForces(dynamics, valuesOf(m_accelerations));
            const double largest = m_body.measuring.largestContactForce;
            Expr squares;
            for (int link = 1; link < std::ssize(forces); ++link) {
                const double share = link < m_model.trunkLinks ? 1.0 / m_model.laneCount() : 1;
                for (const Vec3& part : {forces[link].angular, forces[link].linear}) {
                    for (const Expr& value : part)
                        squares += minimum(value * value, largest * largest) * share;
                }
            }
            m_trace.store(BodyLayout::ContactForces, sumOfLanes(squares, m_model.laneCount()));
        });
        return dynamics;
    }

    void stepEuler(const Expr& isLast)
    {
        using enum Integrator;
        const Exprs positions = valuesOf(m_positions);
        Exprs velocities = valuesOf(m_velocities);
        Dynamics dynamics = accelerate(positions, velocities, isLast);

        // Damping acts at the velocity that the step ends with.
        const Exprs accelerations = valuesOf(m_accelerations);
        Exprs excess;
        for (std::size_t dof = 0; dof < accelerations.size(); ++dof) {
            const Expr damping =
                m_model.timestep * ((m_model.integrator == SemiImplicitEuler ? 0 : m_model.dofs[dof].damping) +
                                    (m_model.integrator == ImplicitFast ? dynamics.motorDamping[dof] : 0));
            dynamics.mass[dof][dof] += damping;
            excess.push_back(damping * accelerations[dof]);
        }
        const Exprs braking = solve(dynamics.mass, excess, m_model.trunkDofs, m_model.laneCount());
        velocities = plusTimes(velocities, plusTimes(accelerations, braking, -1), m_model.timestep);
        assign(m_positions, integratePositions(m_model, positions, velocities, m_model.timestep));
        assign(m_velocities, velocities);
    }

    /// The four stages are a loop, so that the dynamics are compiled once.
    void stepRungeKutta(const Expr& isLast)
    {
        const Exprs firstPositions = valuesOf(m_positions);
        const Exprs firstVelocities = valuesOf(m_velocities);
        const Variables displacements = variablesOf(m_trace, Exprs(m_model.dofs.size()));
        const Variables meanVelocities = variablesOf(m_trace, Exprs(m_model.dofs.size()));
        const Variables meanAccelerations = variablesOf(m_trace, Exprs(m_model.dofs.size()));
        m_trace.repeat(4, [&](const Expr& stage) {
            const Expr isFourth = isLess(2.5, stage);
            accelerate(valuesOf(m_positions), valuesOf(m_velocities), both(isLast, isFourth));
            const Exprs velocities = ratesOfDisplacement(m_model, valuesOf(displacements), valuesOf(m_velocities));
            const Exprs accelerations = valuesOf(m_accelerations);

            const Expr weight = select(either(isLess(stage, 0.5), isFourth), 1.0 / 6, 1.0 / 3);
            assign(meanVelocities, plusTimes(valuesOf(meanVelocities), velocities, weight));
            assign(meanAccelerations, plusTimes(valuesOf(meanAccelerations), accelerations, weight));
            const Expr seconds = select(isLess(stage, 1.5), m_model.timestep / 2, m_model.timestep);
            assign(displacements, plusTimes(Exprs(m_model.dofs.size()), velocities, seconds));
            assign(m_positions, integratePositions(m_model, firstPositions,
                                                   selectAll(isFourth, valuesOf(meanVelocities), velocities), seconds));
            assign(m_velocities, plusTimes(firstVelocities,
                                           selectAll(isFourth, valuesOf(meanAccelerations), accelerations), seconds));
        });
    }

    const Body& m_body;
    const TracedModel m_model;
    const BodyLayout& m_layout;
    Trace m_trace;
    const Variables m_positions = variablesOf(m_trace, loadParts(BodyLayout::FirstPosition, &LaneParts::positions));
    const Variables m_velocities = variablesOf(m_trace, loadParts(m_layout.firstVelocity(), &LaneParts::dofs));
    const Variables m_accelerations = variablesOf(m_trace, loadParts(m_layout.firstAcceleration(), &LaneParts::dofs));
    const Exprs m_controls = loadParts(m_layout.firstAction(), &LaneParts::motors);
    const Factors m_factors{factorsAt(m_layout.firstMass(), m_layout.masses, &LaneParts::links),
                            m_layout.frictions > 0 ? m_trace.load({m_layout.firstFriction()}) : 1,
                            factorsAt(m_layout.firstStrength(), m_layout.strengths, &LaneParts::motors)};
};

}

int lanesFor(const Body& body)
try {
    ActionTracer tracer(body, Expr::mostLanes);
    tracer.code();
    return tracer.laneCount();
} catch (const LanesDisagree&) {
    return 1;
}

std::string stepperSource(const Body& body, int lanes)
{
    Trace measuring;
    const Kinematics start(body.model, loadAll(measuring, BodyLayout::FirstPosition, body.rules.layout.positions));
    storeMeasures(measuring, body, start.links[body.measuring.torso], true);
    return fmt::format("namespace evoscope::lanes {{\nstruct Stepper {{\n"
                       "EVO_DEVICE static void measure(Real* state)\n{{\n{}}}\n"
                       "EVO_DEVICE static void countFootfalls(Real* state)\n{{\n{}}}\n"
                       "EVO_DEVICE static void advance(Real* state)\n{{\n{}countFootfalls(state);\n}}\n}};\n}}\n",
                       measuring.code(), footfallCode(body), ActionTracer(body, lanes).code());
}

}
