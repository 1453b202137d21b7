#include "gpu/bodies/tracing/stepper.h"

#include "gpu/bodies/tracing/constraints.h"

#include <fmt/format.h>

namespace evoscope::bodies {
namespace {

Exprs loadAll(Trace& trace, int first, int count)
{
    Exprs values;
    for (int index = first; index < first + count; ++index)
        values.push_back(trace.load(index));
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

void storeMeasures(Trace& trace, const Body& body, const Exprs& positions, bool storesPlace)
{
    const Pose torso = Kinematics(body.model, positions).links[body.measuring.torso];
    if (storesPlace)
        storeAll(trace, BodyLayout::X, {torso.place()[0], torso.place()[1]});
    storeAll(trace, BodyLayout::Height, {torso.place()[2], (torso.rotation * Vec3(body.measuring.up))[2]});
}

class ActionTracer {
public:
    explicit ActionTracer(const Body& body) : m_body(body), m_model(body.model), m_layout(body.rules.layout) {}

    std::string code()
    {
        m_trace.repeat(m_body.stepsPerAction, [&](const Expr& step) {
            const Expr isLast = isLess(m_body.stepsPerAction - 1.5, step);
            m_model.integrator == Model::Integrator::RungeKutta ? stepRungeKutta(isLast) : stepEuler(isLast);
        });
        storeAll(m_trace, BodyLayout::FirstPosition, valuesOf(m_positions));
        storeAll(m_trace, m_layout.firstVelocity(), valuesOf(m_velocities));
        storeAll(m_trace, m_layout.firstAcceleration(), valuesOf(m_accelerations));
        storeMeasures(m_trace, m_body, valuesOf(m_positions), m_body.measuring.tracked == Measuring::Tracked::Torso);
        return m_trace.code();
    }

private:
    Exprs factorsAt(int first, int count, std::size_t wanted)
    {
        return count > 0 ? loadAll(m_trace, first, count) : Exprs(wanted, 1);
    }

    /// Leaves its result in m_accelerations, where it is the next one's guess.
    Dynamics accelerate(const Exprs& positions, const Exprs& velocities, const Expr& isLast)
    {
        const Factors factors{factorsAt(m_layout.firstMass(), m_layout.masses, m_model.links.size()),
                              factorsAt(m_layout.firstFriction(), m_layout.frictions, 1)[0],
                              factorsAt(m_layout.firstStrength(), m_layout.strengths, m_model.motors.size())};
        const Kinematics kinematics(m_model, positions);
        Dynamics dynamics(m_model, kinematics, positions, velocities,
                          loadAll(m_trace, m_layout.firstAction(), m_layout.motors), factors);
        const Constraints constraints(m_trace, m_model, kinematics, positions, velocities, factors.friction);
        constraints.solve(dynamics, m_accelerations);

        if (const Vec3 place = kinematics.links[m_body.measuring.torso].place();
            m_body.measuring.tracked != Measuring::Tracked::Torso)
            storeAll(m_trace, BodyLayout::X, {place[0], place[1]});
        m_trace.when(m_body.rules.contactCost != 0 ? isLast : 0, [&] {
            const std::vector<Spatial> forces = constraints.contactForces(dynamics, valuesOf(m_accelerations));
            const double largest = m_body.measuring.largestContactForce;
            Expr squares;
            for (std::size_t link = 1; link < forces.size(); ++link) {
                for (const Vec3& part : {forces[link].angular, forces[link].linear}) {
                    for (const Expr& value : part)
                        squares += minimum(value * value, largest * largest);
                }
            }
            m_trace.store(BodyLayout::ContactForces, squares);
        });
        return dynamics;
    }

    void stepEuler(const Expr& isLast)
    {
        using enum Model::Integrator;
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
        velocities =
            plusTimes(velocities, plusTimes(accelerations, solve(dynamics.mass, excess), -1), m_model.timestep);
        assign(m_positions, integratePositions(m_model, positions, velocities, m_model.timestep));
        assign(m_velocities, velocities);
    }

    /// The four stages are a loop, so that the dynamics are compiled once.
    void stepRungeKutta(const Expr& isLast)
    {
        const Exprs firstPositions = valuesOf(m_positions);
        const Exprs firstVelocities = valuesOf(m_velocities);
        const Variables displacements = variablesOf(m_trace, Exprs(m_layout.velocities));
        const Variables meanVelocities = variablesOf(m_trace, Exprs(m_layout.velocities));
        const Variables meanAccelerations = variablesOf(m_trace, Exprs(m_layout.velocities));
        m_trace.repeat(4, [&](const Expr& stage) {
            const Expr isFourth = isLess(2.5, stage);
            accelerate(valuesOf(m_positions), valuesOf(m_velocities), both(isLast, isFourth));
            const Exprs velocities = ratesOfDisplacement(m_model, valuesOf(displacements), valuesOf(m_velocities));
            const Exprs accelerations = valuesOf(m_accelerations);

            const Expr weight = select(either(isLess(stage, 0.5), isFourth), 1.0 / 6, 1.0 / 3);
            assign(meanVelocities, plusTimes(valuesOf(meanVelocities), velocities, weight));
            assign(meanAccelerations, plusTimes(valuesOf(meanAccelerations), accelerations, weight));
            const Expr seconds = select(isLess(stage, 1.5), m_model.timestep / 2, m_model.timestep);
            assign(displacements, plusTimes(Exprs(m_layout.velocities), velocities, seconds));
            assign(m_positions, integratePositions(m_model, firstPositions,
                                                   selectAll(isFourth, valuesOf(meanVelocities), velocities), seconds));
            assign(m_velocities, plusTimes(firstVelocities,
                                           selectAll(isFourth, valuesOf(meanAccelerations), accelerations), seconds));
        });
    }

    const Body& m_body;
    const Model& m_model;
    const BodyLayout& m_layout;
    Trace m_trace;
    const Variables m_positions = variablesOf(m_trace, loadAll(m_trace, BodyLayout::FirstPosition, m_layout.positions));
    const Variables m_velocities =
        variablesOf(m_trace, loadAll(m_trace, m_layout.firstVelocity(), m_layout.velocities));
    const Variables m_accelerations =
        variablesOf(m_trace, loadAll(m_trace, m_layout.firstAcceleration(), m_layout.velocities));
};

}

std::string stepperSource(const Body& body)
{
    Trace measuring;
    storeMeasures(measuring, body, loadAll(measuring, BodyLayout::FirstPosition, body.rules.layout.positions), true);
    return fmt::format("namespace evoscope::lanes {{\nstruct Stepper {{\n"
                       "EVO_DEVICE static void measure(Real* state)\n{{\n{}}}\n"
                       "EVO_DEVICE static void advance(Real* state)\n{{\n{}}}\n}};\n}}\n",
                       measuring.code(), ActionTracer(body).code());
}

}
