#include "app/families/bodies/mujoco/mujoco_physics.h"

#include "gpu/bodies/feet.h"
#include "gpu/core/errors.h"

#include <algorithm>

namespace evoscope {
namespace {

/// MuJoCo keeps the state in double precision, and the rules see a copy.
class MujocoPhysics final : public Physics {
public:
    MujocoPhysics(std::shared_ptr<const mjModel> model, std::shared_ptr<const Body> body)
        : m_nominal(std::move(model)), m_body(std::move(body)), m_layout(m_body->rules.layout), m_state(m_layout.size())
    {
    }

    int laneCount() const override { return 1; }
    Strided state(int) override { return {m_state.data(), 1}; }

    void begin(int) override
    {
        if (!m_data)
            m_data.reset(EVO_MUJOCO(mj_makeData)(m_nominal.get()));
        if (m_layout.firstExtra() > m_layout.firstMass())
            vary();
        EVO_MUJOCO(mj_resetData)(model(), m_data.get());
        std::copy_n(&m_state[BodyLayout::FirstPosition], m_layout.positions, m_data->qpos);
        std::copy_n(&m_state[m_layout.firstVelocity()], m_layout.velocities, m_data->qvel);
        EVO_MUJOCO(mj_forward)(model(), m_data.get());
        measure();
    }

    void advance() override
    {
        std::copy_n(&m_state[m_layout.firstAction()], m_layout.motors, m_data->ctrl);
        for (int step = 0; step < m_body->stepsPerAction; ++step)
            EVO_MUJOCO(mj_step)(model(), m_data.get());
        if (m_body->rules.contactCost != 0 || m_layout.extras > 0)
            EVO_MUJOCO(mj_rnePostConstraint)(model(), m_data.get());
        std::copy_n(m_data->qpos, m_layout.positions, &m_state[BodyLayout::FirstPosition]);
        std::copy_n(m_data->qvel, m_layout.velocities, &m_state[m_layout.firstVelocity()]);
        measure();
        countFootfalls();

        const auto hasWarned = [&](mjtWarning kind) { return m_data->warning[kind].number > 0; };
        if (hasWarned(mjWARN_CONTACTFULL) || hasWarned(mjWARN_CNSTRFULL))
            throw TaskFailure("MuJoCo has no room for all the model's contacts. Raise memory in its <size> element.");
        // MuJoCo puts a body that has blown up back at its start.
        if (std::ranges::any_of(std::array{mjWARN_BADQPOS, mjWARN_BADQVEL, mjWARN_BADQACC, mjWARN_BADCTRL}, hasWarned))
            m_state[m_layout.firstVelocity()] = NAN;
    }

private:
    const mjModel* model() const { return m_varied ? m_varied.get() : m_nominal.get(); }

    /// As in our stepper, contacts and limits stay as soft as they are in the nominal model.
    void vary()
    {
        m_varied.reset(EVO_MUJOCO(mj_copyModel)(m_varied.release(), m_nominal.get()));
        mjModel& m = *m_varied;
        const auto scale = [](mjtNum* values, mjtSize count, float factor) {
            std::for_each_n(values, count, [&](mjtNum& value) { value *= factor; });
        };
        for (int link = 0; link < m_layout.masses; ++link) {
            scale(m.body_mass + link, 1, m_state[m_layout.firstMass() + link]);
            scale(m.body_inertia + 3 * link, 3, m_state[m_layout.firstMass() + link]);
        }
        if (m_layout.frictions > 0) {
            scale(m.geom_friction, 3 * m.ngeom, m_state[m_layout.firstFriction()]);
            scale(m.pair_friction, 5 * m.npair, m_state[m_layout.firstFriction()]);
        }
        for (int actuator = 0; m_layout.strengths > 0 && actuator < m.nactuator; ++actuator) {
            const float strength = m_state[m_layout.firstStrength() + std::max(m.actuator_ctrladr[actuator], 0)];
            scale(m.actuator_gainprm + mjNGAIN * actuator, 3, strength);
            scale(m.actuator_biasprm + mjNBIAS * actuator, 3, strength);
            scale(m.actuator_forcerange + 2 * actuator, 2, strength);
        }
        if (m_layout.masses > 0) {
            EVO_MUJOCO(mj_setConst)(&m, m_data.get());
            std::copy_n(m_nominal->body_invweight0, 2 * m.nbody, m.body_invweight0);
            std::copy_n(m_nominal->dof_invweight0, m.nv, m.dof_invweight0);
        }
    }

    void countFootfalls()
    {
        if (m_body->feet.empty())
            return;
        const std::vector<double> clearances = bodies::clearancesOf(
            m_body->model, std::span(m_state).subspan(BodyLayout::FirstPosition, m_layout.positions));
        float* count = &m_state[m_layout.firstCount()];
        ++*count;
        for (const int foot : m_body->feet)
            *++count += float(clearances[foot] < bodies::touchingClearance);
    }

    void measureExtras()
    {
        const mjData& d = *m_data;
        const mjtSize links = model()->nbody;
        const double largest = m_body->measuring.largestContactForce;
        float* next = m_state.data() + m_layout.firstExtra();
        if (m_body->measuring.extras == Measuring::Extras::Humanoid) {
            next = std::copy(d.cinert + 10, d.cinert + 10 * links, next);
            next = std::copy(d.cvel + 6, d.cvel + 6 * links, next);
            next = std::copy(d.qfrc_actuator + 6, d.qfrc_actuator + m_layout.velocities, next);
        }
        double squares = 0;
        for (mjtSize part = 6; part < 6 * links; ++part) {
            const double force = std::clamp(d.cfrc_ext[part], -largest, largest);
            squares += force * force;
            if (m_layout.extras > 0)
                *next++ = float(force);
        }
        m_state[BodyLayout::ContactForces] = float(squares);
    }

    void measure()
    {
        using enum Measuring::Tracked;
        const Measuring& measuring = m_body->measuring;
        const mjtNum* torso = m_data->xpos + 3 * measuring.torso;
        measureExtras();
        std::copy_n(measuring.tracked == LaggingCentreOfMass ? m_data->subtree_com : torso, 2, &m_state[BodyLayout::X]);
        EVO_MUJOCO(mj_kinematics)(model(), m_data.get());
        if (measuring.tracked == Torso)
            std::copy_n(torso, 2, &m_state[BodyLayout::X]);
        m_state[BodyLayout::Height] = float(torso[2]);
        m_state[BodyLayout::Upright] =
            float(EVO_MUJOCO(mju_dot3)(m_data->xmat + 9 * measuring.torso + 6, measuring.up.data()));
    }

    std::shared_ptr<const mjModel> m_nominal;
    std::shared_ptr<const Body> m_body;
    BodyLayout m_layout;
    std::vector<float> m_state;
    MujocoPointer<mjModel> m_varied;
    MujocoPointer<mjData> m_data;
};

}

std::unique_ptr<Physics> makeMujocoPhysics(std::shared_ptr<const mjModel> model, std::shared_ptr<const Body> body)
{
    return std::make_unique<MujocoPhysics>(std::move(model), std::move(body));
}

}
