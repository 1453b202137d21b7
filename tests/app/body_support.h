#pragma once

#include "app/families/bodies/body_options.h"
#include "app/families/bodies/compiled_body.h"
#include "app/families/bodies/mjcf.h"
#include "gpu/core/text.h"
#include "gpu/tasks/replay.h"
#include "tests/support.h"

#include <fmt/format.h>
#include <random>

#define REQUIRE_MUJOCO()                                                                                               \
    if (evoscope::findCompanion("mujoco").empty())                                                                     \
    QSKIP("This build has no MuJoCo.")

namespace evoscope {

/// One kilogram on a rail, which a control of 1 pushes with 4 N.
inline const std::string puckModel = R"(<mujoco>
<option timestep='0.01'/><worldbody>
<body name='puck' pos='0 0 1'>
<joint name='x' type='slide' axis='1 0 0'/><geom size='0.1' mass='1'/></body>
</worldbody><actuator><motor name='push' joint='x' gear='4' ctrlrange='-1 1'/></actuator></mujoco>)";

/// For the puck: go to a place, and stay there.
inline const std::string stopRules = R"(struct Rules {
    static constexpr const char* inputs = "to go,speed";
    float goal;
    EVO_SHARED void reset(Start& start) { goal = start.uniform(0.5f, 1); }
    EVO_SHARED void observe(const BodyState& body, float* inputs) const
    { inputs[0] = goal - body.x(); inputs[1] = body.velocity(0); }
    EVO_SHARED Step reward(const BodyState& body, Step) { return {-fabsf(goal - body.x())}; }
};)";

inline Path gymnasiumModel(const std::string& file)
{
    static const Path folder = runPython("app/gymnasium_judge.py", {"models"}).text("folder").toStdString();
    return folder / file;
}

/// One body, with our stepper and with MuJoCo.
struct BothPhysics {
    std::shared_ptr<const Body> body;
    std::string obstacle;
    std::unique_ptr<Physics> mujoco;

    explicit BothPhysics(const std::string& argument, const Settings& settings = {})
    {
        const Input input = readInput(argument);
        Declarations declare(settings);
        std::vector<std::string> warnings;
        std::string outline;
        Attachments attachments(input, Fetching::Allowed);
        const MujocoModel read = readMjcf({input, declare, warnings, outline, attachments});
        body = std::make_shared<const Body>(chooseBody(read.model, declare, warnings).body);
        obstacle = read.obstacle;
        mujoco = read.makePhysics(body);
    }
};

/// A tree of limbs over a floor, with a random choice of all that our stepper has.
class RandomModel {
public:
    explicit RandomModel(unsigned seed) : m_random(seed), m_seed(seed) {}

    std::string text()
    {
        constexpr std::array integrators{"Euler", "RK4", "implicitfast"};
        constexpr std::array roots{
            "<freejoint/>", "<joint type='slide' axis='1 0 0'/><joint type='slide' axis='0 0 1'/><joint axis='0 1 0'/>",
            "<joint type='slide' axis='1 1 0'/><joint type='slide' axis='0 0 1'/><joint type='ball' damping='0.1'/>",
            "<freejoint/>"};
        const bool isImplicit = m_seed % 3 == 2;
        const std::string limbs = limb(1) + limb(0) + limb(0);
        return fmt::format(
            "<mujoco><option timestep='0.004' integrator='{}' impratio='{}' fricmix='{}' {}/><worldbody>"
            "<geom name='floor' type='plane' size='0 0 1' euler='{} {} 0' conaffinity='3' margin='{}'/>"
            "<geom type='capsule' size='0.1' fromto='0.2 -1 0 0.3 1 0'/>"
            "<body pos='0 0 0.5'>{}<geom type='box' size='0.15 0.1 0.05' contype='2' conaffinity='0'/>{}</body>"
            "<body pos='-0.3 0.1 1'><freejoint/><geom size='0.08' {}/>{}</body>"
            "</worldbody><contact><pair geom1='floor' geom2='g0' friction='0.4 0.4' margin='0.01'/></contact>"
            "<actuator>{}</actuator></mujoco>",
            integrators[m_seed % 3], between(0.5, 3), m_seed % 2 ? "max" : "geometric",
            isImplicit || m_seed % 2 ? "" : "density='50' viscosity='0.2' wind='1 0.5 0'", between(-8, 8),
            between(-8, 8), between(0, 0.005), roots[m_seed % 4], limbs, surface(),
            isImplicit ? "<body><joint/><geom size='0.02' contype='0' conaffinity='0'/></body>" : "", m_motors);
    }

    /// The legs are built alike, and touch only the floor and a ball.
    std::string withLegs(int count)
    {
        const auto link = [&](const std::string& child) {
            const std::string name = fmt::format("j{}", m_joints++);
            m_motors +=
                fmt::format("<position joint='{}' kp='{}' kv='0.3' gear='{}' ctrlrange='-1 1' forcerange='-5 {}'/>",
                            name, between(5, 20), between(1, 2), between(3, 6));
            return fmt::format(
                "<body pos='{}' euler='{}'><joint name='{}' axis='{}' pos='{}' range='{} 40' stiffness='{}' "
                "damping='{}' armature='{}' actuatorfrcrange='-6 {}'/>"
                "<geom type='capsule' size='{} {}' pos='{}'/>{}</body>",
                vector(0.25), vector(180), name, vector(1), vector(0.03), between(-50, -20), between(0, 3),
                between(0.05, 0.5), between(0.02, 0.1), between(4, 8), between(0.04, 0.06), between(0.05, 0.15),
                vector(0.1), child);
        };
        std::string limbs = link("");
        for (int leg = 0; leg < count; ++leg)
            limbs += link(link(""));
        return fmt::format(
            "<mujoco><option timestep='0.004' integrator='{}'/><default><geom conaffinity='0'/></default>"
            "<worldbody><geom type='plane' size='0 0 1' conaffinity='1'/>"
            "<body pos='0 0 0.5'><freejoint/><geom size='0.15'/>{}</body>"
            "<body pos='0.1 0.1 1'><freejoint/><geom size='0.1' conaffinity='1'/></body>"
            "</worldbody><actuator>{}</actuator></mujoco>",
            m_seed % 3 == 0 ? "Euler" : "RK4", limbs, m_motors);
    }

private:
    double between(double low, double high) { return std::uniform_real_distribution(low, high)(m_random); }
    bool chance(double share) { return between(0, 1) < share; }

    std::string vector(double size)
    {
        const std::array parts{between(-size, size), between(-size, size), between(-size, size)};
        return fmt::format("{}", fmt::join(parts, " "));
    }

    std::string surface()
    {
        return fmt::format("friction='{}' condim='{}' priority='{}' solref='{}' solimp='{} 0.95 {} {} 2'",
                           between(0.3, 1.5), chance(0.7) ? 3 : 1, int(chance(0.3)),
                           chance(0.7) ? "0.025 0.8" : "-2000 -60", between(0.3, 0.9), between(0.001, 0.02),
                           between(0.2, 0.8));
    }

    std::string joint()
    {
        const std::string name = fmt::format("j{}", m_joints++);
        const bool slides = chance(0.2);
        m_motors +=
            chance(0.5)
                ? fmt::format("<motor joint='{}' gear='{}' ctrlrange='-1 0.8'/>", name, between(2, 10))
                : fmt::format("<position joint='{}' kp='{}' kv='0.5' gear='1.5' ctrlrange='-1 1' forcerange='-5 6'/>",
                              name, between(5, 20));
        return fmt::format("<joint name='{}' type='{}' axis='{}' pos='{}' range='{}' ref='{}' springref='0.02' "
                           "margin='0.01' stiffness='{}' damping='{}' armature='{}' actuatorfrcrange='-8 8'/>",
                           name, slides ? "slide" : "hinge", vector(1), vector(0.03), slides ? "-0.05 0.08" : "-40 60",
                           slides ? 0.01 : 5, between(0, 3), between(0.05, 0.5), between(0.02, 0.1));
    }

    std::string limb(int depth)
    {
        std::string text = fmt::format("<body pos='{}' euler='{}'>{}", vector(0.25), vector(180), joint());
        text += chance(0.25) ? joint() : "";
        text += fmt::format("<geom name='g{}' type='{}' size='{} {}' pos='{}' {}/>", m_geoms++,
                            chance(0.7) ? "capsule" : "sphere", between(0.04, 0.06), between(0.05, 0.15), vector(0.1),
                            surface());
        return text + (depth > 0 ? limb(depth - 1) : "") + "</body>";
    }

    std::mt19937 m_random;
    unsigned m_seed;
    int m_joints = 0;
    int m_geoms = 0;
    std::string m_motors;
};

}
