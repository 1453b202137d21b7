#include "app/families/bodies/mujoco/model_import.h"

#include "gpu/core/text.h"

#include <algorithm>

namespace evoscope {
namespace {

template <std::size_t count, class T>
std::array<T, count> rowAt(const T* rows, int index)
{
    std::array<T, count> row{};
    std::copy_n(rows + count * index, count, row.begin());
    return row;
}

std::optional<bodies::Interval> intervalIf(bool isLimited, const mjtNum* ranges, int index)
{
    return isLimited ? std::optional(bodies::Interval{ranges[2 * index], ranges[2 * index + 1]}) : std::nullopt;
}

std::string nameIn(const mjModel& m, mjtObj kind, int index)
{
    const char* name = EVO_MUJOCO(mj_id2name)(&m, kind, index);
    return name ? name : "";
}

std::string nameOr(const mjModel& m, mjtObj kind, int index, const std::string& noun)
{
    const std::string name = nameIn(m, kind, index);
    return name.empty() ? noun + ' ' + std::to_string(index) : name;
}

bool isDisabled(const mjModel& m, mjtDisableBit flag)
{
    return (m.opt.disableflags & flag) != 0;
}

bodies::Joint importJoint(const mjModel& m, int index, std::string& obstacle)
{
    bodies::Joint joint{.name = nameOr(m, mjOBJ_JOINT, index, "joint"),
                        .kind = bodies::Joint::Kind(m.jnt_type[index]),
                        .position = m.jnt_qposadr[index],
                        .dof = m.jnt_dofadr[index],
                        .anchor = rowAt<3>(m.jnt_pos, index),
                        .axis = rowAt<3>(m.jnt_axis, index),
                        .stiffness = m.jnt_stiffness[index],
                        .springPosition = m.qpos_spring[m.jnt_qposadr[index]],
                        .range = intervalIf(m.jnt_limited[index] && !isDisabled(m, mjDSBL_LIMIT), m.jnt_range, index),
                        .forceRange = intervalIf(m.jnt_actfrclimited[index], m.jnt_actfrcrange, index)};
    if (joint.range)
        joint.limit = softnessOf(m, m.jnt_solref + mjNREF * index, m.jnt_solimp + mjNIMP * index, m.jnt_margin[index],
                                 m.dof_invweight0[joint.dof], obstacle);
    return joint;
}

bodies::Link importLink(const mjModel& m, int index, std::string& obstacle)
{
    const int mover = m.body_weldid[index];
    bodies::Link link{.name = nameOr(m, mjOBJ_BODY, index, "body"),
                      .parent = m.body_parentid[index],
                      .root = m.body_rootid[index],
                      .lastDof = m.body_dofnum[mover] > 0 ? m.body_dofadr[mover] + m.body_dofnum[mover] - 1 : -1,
                      .position = rowAt<3>(m.body_pos, index),
                      .orientation = rowAt<4>(m.body_quat, index),
                      .mass = m.body_mass[index],
                      .centre = rowAt<3>(m.body_ipos, index),
                      .principalAxes = rowAt<4>(m.body_iquat, index),
                      .inertia = rowAt<3>(m.body_inertia, index)};
    if (nameIn(m, mjOBJ_BODY, index).empty() && m.body_geomnum[index] > 0 &&
        !nameIn(m, mjOBJ_GEOM, m.body_geomadr[index]).empty())
        link.name = nameIn(m, mjOBJ_GEOM, m.body_geomadr[index]);
    for (int joint = 0; joint < m.body_jntnum[index]; ++joint)
        link.joints.push_back(importJoint(m, m.body_jntadr[index] + joint, obstacle));
    return link;
}

/// A mesh, or any other shape that we cannot draw, becomes the box around it.
bodies::Geom importGeom(const mjModel& m, int index)
{
    using enum bodies::Geom::Shape;
    const std::map<int, bodies::Geom::Shape> shapes{{mjGEOM_PLANE, Plane},
                                                    {mjGEOM_SPHERE, Sphere},
                                                    {mjGEOM_CAPSULE, Capsule},
                                                    {mjGEOM_ELLIPSOID, Ellipsoid},
                                                    {mjGEOM_CYLINDER, Cylinder}};
    const int type = m.geom_type[index];
    const int material = m.geom_matid[index];
    bodies::Geom geom{
        .shape = shapes.contains(type) ? shapes.at(type) : Box,
        .link = m.geom_bodyid[index],
        .size = shapes.contains(type) ? rowAt<3>(m.geom_size, index) : rowAt<3>(m.geom_aabb, 2 * index + 1),
        .position = rowAt<3>(m.geom_pos, index),
        .orientation = rowAt<4>(m.geom_quat, index),
        .colour = rowAt<4>(m.geom_rgba, index),
        .collides = !isDisabled(m, mjDSBL_CONTACT) && (m.geom_contype[index] != 0 || m.geom_conaffinity[index] != 0),
        .margin = m.geom_margin[index]};
    for (int pair = 0; pair < m.npair; ++pair)
        geom.collides |= m.pair_geom1[pair] == index || m.pair_geom2[pair] == index;
    if (material >= 0 && geom.colour == std::array{0.5f, 0.5f, 0.5f, 1.0f})
        geom.colour = rowAt<4>(m.mat_rgba, material);
    if (m.geom_group[index] > 2 || type == mjGEOM_HFIELD) // MuJoCo's viewer hides those groups too.
        geom.colour[3] = 0;
    if (!shapes.contains(type)) {
        bodies::Triple shift{};
        EVO_MUJOCO(mju_rotVecQuat)(shift.data(), m.geom_aabb + 6 * index, geom.orientation.data());
        std::ranges::transform(geom.position, shift, geom.position.begin(), std::plus());
    }
    return geom;
}

/// One for each of the actuator's controls.
void importMotors(const mjModel& m, int index, std::vector<bodies::Motor>& motors)
{
    const int joint = m.actuator_trntype[index] == mjTRN_JOINT ? m.actuator_trnid[2 * index] : -1;
    const std::string name = joint < 0 || !nameIn(m, mjOBJ_ACTUATOR, index).empty()
                                 ? nameOr(m, mjOBJ_ACTUATOR, index, "motor")
                                 : nameOr(m, mjOBJ_JOINT, joint, "joint");
    for (int part = 0; part < m.actuator_ctrlnum[index]; ++part) {
        const int control = m.actuator_ctrladr[index] + part;
        motors.push_back({.name = m.actuator_ctrlnum[index] == 1 ? name : name + ' ' + std::to_string(part),
                          .controlRange = intervalIf(m.actuator_ctrllimited[control], m.actuator_ctrlrange, control),
                          .position = joint < 0 ? -1 : m.jnt_qposadr[joint],
                          .dof = joint < 0 ? -1 : m.jnt_dofadr[joint],
                          .gear = m.actuator_gear[6 * m.actuator_outadr[index]],
                          .gain = m.actuator_gainprm[mjNGAIN * index],
                          .bias = m.actuator_biastype[index] == mjBIAS_AFFINE
                                      ? rowAt<3>(m.actuator_biasprm + mjNBIAS * index, 0)
                                      : bodies::Triple{},
                          .forceRange = intervalIf(m.actuator_forcelimited[index], m.actuator_forcerange, index)});
    }
}

bodies::Integrator integratorOf(const mjModel& m)
{
    using enum bodies::Integrator;
    if (m.opt.integrator == mjINT_EULER)
        return isDisabled(m, mjDSBL_EULERDAMP) ? SemiImplicitEuler : DampedEuler;
    return m.opt.integrator == mjINT_RK4 ? RungeKutta : ImplicitFast;
}

}

std::string labelOf(const mjModel& m, mjtObj kind, int index)
{
    const std::string name = nameIn(m, kind, index);
    return name.empty() ? "number " + std::to_string(index) : inQuotes(name);
}

bodies::Softness softnessOf(const mjModel& m, const mjtNum* reference, const mjtNum* impedance, double margin,
                            double inverseMass, std::string& obstacle)
{
    const auto share = [](double value) { return std::clamp(value, mjMINIMP, mjMAXIMP); };
    const double far = share(impedance[1]);
    const double seconds = std::max(reference[0], isDisabled(m, mjDSBL_REFSAFE) ? 0 : 2 * m.opt.timestep);
    const bool isDirect = reference[0] <= 0;
    const double power = std::max(impedance[4], 1.0);
    if (power != std::round(power) || power > 8)
        obstacle = "a solimp whose power is not a whole number up to 8";
    if (isDirect != (reference[1] <= 0))
        obstacle = "a solref whose two numbers differ in sign";
    return {.margin = margin,
            .stiffness = isDirect ? -reference[0] / (far * far) : std::pow(far * seconds * reference[1], -2),
            .damping = isDirect ? -reference[1] / far : 2 / (far * seconds),
            .nearImpedance = share(impedance[0]),
            .farImpedance = far,
            .width = impedance[2],
            .midpoint = share(impedance[3]),
            .power = int(std::min(power, 8.0)),
            .inverseMass = std::max(inverseMass, mjMINVAL)};
}

MujocoModel importModel(const mjModel& m)
{
    MujocoModel read{{.name = m.names,
                      .timestep = m.opt.timestep,
                      .integrator = integratorOf(m),
                      .gravity = isDisabled(m, mjDSBL_GRAVITY) ? bodies::Triple{} : rowAt<3>(m.opt.gravity, 0),
                      .wind = rowAt<3>(m.opt.wind, 0),
                      .density = m.opt.density,
                      .viscosity = m.opt.viscosity,
                      .impedanceRatio = std::max(m.opt.impratio, mjMINVAL),
                      .defaultPositions = {m.qpos0, m.qpos0 + m.nq}},
                     findObstacle(m)};
    bodies::Model& model = read.model;
    for (int key = 0; key < m.nkey; ++key)
        model.keyframes.push_back(
            {nameOr(m, mjOBJ_KEY, key, "key"), {m.key_qpos + key * m.nq, m.key_qpos + (key + 1) * m.nq}});
    for (int link = 0; link < m.nbody; ++link)
        model.links.push_back(importLink(m, link, read.obstacle));
    for (int dof = 0; dof < m.nv; ++dof)
        model.dofs.push_back({m.dof_bodyid[dof], m.dof_parentid[dof], m.dof_armature[dof], m.dof_damping[dof]});
    for (int geom = 0; geom < m.ngeom; ++geom)
        model.geoms.push_back(importGeom(m, geom));
    for (int actuator = 0; actuator < m.nactuator; ++actuator)
        importMotors(m, actuator, model.motors);
    if (read.obstacle.empty() && !isDisabled(m, mjDSBL_CONTACT))
        model.pairs = pairsOf(m, model.geoms, read.obstacle);
    if (m.opt.solver != mjSOL_NEWTON || m.opt.iterations < 10)
        read.difference = "The model's options let MuJoCo stop before it has solved the contacts, and our stepper "
                          "always solves them. "
                          "To follow those options, set physics=mujoco.";
    return read;
}

}
