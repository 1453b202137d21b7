#include "app/families/bodies/mujoco/model_import.h"

#include <algorithm>

// Every part of an mjModel that bears on its motion is either imported, or is looked for here.
namespace evoscope {
namespace {

bool hasAny(const mjtNum* values, mjtSize count)
{
    return std::any_of(values, values + count, [](mjtNum value) { return value != 0; });
}

std::string obstacleInOptions(const mjModel& m)
{
    constexpr int followed =
        mjDSBL_LIMIT | mjDSBL_CONTACT | mjDSBL_GRAVITY | mjDSBL_FILTERPARENT | mjDSBL_REFSAFE | mjDSBL_EULERDAMP;
    constexpr int harmless = mjDSBL_EQUALITY | mjDSBL_FRICTIONLOSS | mjDSBL_CLAMPCTRL | mjDSBL_WARMSTART |
                             mjDSBL_SENSOR | mjDSBL_MIDPHASE | mjDSBL_AUTORESET | mjDSBL_NATIVECCD | mjDSBL_ISLAND |
                             mjDSBL_MULTICCD;
    const bool isImplicitFast = m.opt.integrator == mjINT_IMPLICITFAST;
    const bool hasFluid = m.opt.density > 0 || m.opt.viscosity > 0;
    if (m.opt.integrator != mjINT_EULER && m.opt.integrator != mjINT_RK4 && !isImplicitFast)
        return "an integrator other than Euler, RK4 and implicitfast";
    if (isImplicitFast && hasFluid)
        return "a fluid under the integrator implicitfast";
    for (int joint = 0; isImplicitFast && joint < m.njnt; ++joint) {
        if (m.jnt_type[joint] == mjJNT_FREE && m.tree_dofnum[m.dof_treeid[m.jnt_dofadr[joint]]] == 6)
            return "a loose object under the integrator implicitfast";
    }
    for (int geom = 0; hasFluid && geom < m.ngeom; ++geom) {
        if (m.geom_fluid[mjNFLUID * geom] != 0)
            return "the ellipsoid model of fluids";
    }
    if (m.opt.cone != mjCONE_PYRAMIDAL)
        return "elliptic friction cones";
    if (m.opt.noslip_iterations > 0)
        return "the noslip solver";
    if (m.opt.solmix != mjSOLMIX_AVERAGE)
        return "solmix=\"series\"";
    if (m.opt.disableactuator != 0)
        return "groups of actuators that are disabled";
    for (int flag = 0; flag < mjNDISABLE; ++flag) {
        if ((m.opt.disableflags & ~(followed | harmless) & 1 << flag) != 0)
            return std::string("the flag ") + static_cast<const char**>(mujocoSymbol("mjDISABLESTRING"))[flag] +
                   " disabled";
    }
    for (int flag = 0; flag < mjNENABLE; ++flag) {
        if ((m.opt.enableflags & ~(mjENBL_ENERGY | mjENBL_FWDINV | mjENBL_INVDISCRETE) & 1 << flag) != 0)
            return std::string("the flag ") + static_cast<const char**>(mujocoSymbol("mjENABLESTRING"))[flag] +
                   " enabled";
    }
    return {};
}

std::string obstacleInParts(const mjModel& m)
{
    constexpr int mostDofs = 40;
    const std::pair<bool, const char*> parts[]{
        {m.nflex > 0, "flexible bodies"},
        {m.ntendon > 0, "tendons"},
        {m.neq > 0, "equality constraints"},
        {m.nplugin > 0, "plugins"},
        {m.nmocap > 0, "mocap bodies"},
        {m.nplastic > 0, "springs that yield"},
        {m.flg_gravcomp, "gravity compensation"},
        {m.flg_surfacevel, "moving surfaces"},
        {m.flg_adhesion, "adhesion"},
        {hasAny(m.dof_frictionloss, m.nv), "friction in its joints (frictionloss)"},
        {hasAny(m.jnt_stiffnesspoly, m.njnt * mjNPOLY) || hasAny(m.dof_dampingpoly, m.nv * mjNPOLY),
         "springs or dampers that are not linear"},
        {hasAny(m.actuator_damping, m.nactuator) || hasAny(m.actuator_dampingpoly, m.nactuator * mjNPOLY) ||
             hasAny(m.actuator_armature, m.nactuator),
         "damping or armature in its actuators"},
        {hasAny(m.actuator_delay, m.nactuator), "actuators with a delay"},
        {m.nv > mostDofs, "more than 40 degrees of freedom"}};
    const auto* found = std::ranges::find(parts, true, &std::pair<bool, const char*>::first);
    return found == std::end(parts) ? "" : found->second;
}

bool hasOneDof(const mjModel& m, int joint)
{
    return m.jnt_type[joint] == mjJNT_HINGE || m.jnt_type[joint] == mjJNT_SLIDE;
}

}

std::string findObstacle(const mjModel& m)
{
    for (const std::string& found : {obstacleInParts(m), obstacleInOptions(m)}) {
        if (!found.empty())
            return found;
    }
    for (int joint = 0; joint < m.njnt; ++joint) {
        if (!hasOneDof(m, joint) && (m.jnt_limited[joint] || m.jnt_stiffness[joint] != 0))
            return "a limit or a spring on the ball or free joint " + labelOf(m, mjOBJ_JOINT, joint);
        if (m.jnt_limited[joint] && m.jnt_range[2 * joint + 1] - m.jnt_range[2 * joint] <= 2 * m.jnt_margin[joint])
            return "margins that overlap, in the joint " + labelOf(m, mjOBJ_JOINT, joint);
    }
    for (int actuator = 0; actuator < m.nactuator; ++actuator) {
        const std::string label = " (the actuator " + labelOf(m, mjOBJ_ACTUATOR, actuator) + ")";
        if (m.actuator_trntype[actuator] != mjTRN_JOINT || !hasOneDof(m, m.actuator_trnid[2 * actuator]))
            return "an actuator that does not drive a hinge or a slide" + label;
        if (m.actuator_dyntype[actuator] != mjDYN_NONE || m.actuator_gaintype[actuator] != mjGAIN_FIXED ||
            m.actuator_biastype[actuator] > mjBIAS_AFFINE || m.actuator_ctrlnum[actuator] != 1)
            return "an actuator that is neither a motor nor a plain servo" + label;
    }
    return {};
}

}
