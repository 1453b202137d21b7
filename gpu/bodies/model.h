#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

// What MuJoCo has compiled of an MJCF file, as far as the stepper and the pictures need it. The words are MuJoCo's,
// except that its bodies are links here, because a body is the whole robot. A `Number` is a double, except to the
// tracer, for which it may differ from limb to limb.
namespace evoscope::bodies {

using Triple = std::array<double, 3>;
using Orientation = std::array<double, 4>; ///< A quaternion, with the real part first.

enum class JointKind { Free, Ball, Slide, Hinge };
enum class GeomShape { Plane, Sphere, Capsule, Ellipsoid, Cylinder, Box };
enum class Integrator { SemiImplicitEuler, DampedEuler, ImplicitFast, RungeKutta };

template <class Number>
struct IntervalOf {
    Number low, high;
};

/// How a limit or a contact gives way.
template <class Number>
struct SoftnessOf {
    double margin;
    double stiffness, damping;          ///< Of the reference acceleration.
    double nearImpedance, farImpedance; ///< At the margin, and `width` beyond it.
    double width, midpoint;             ///< Of the curve between those two.
    int power;
    Number inverseMass; ///< In the model's default pose.
};

template <class Number>
struct JointOf {
    using Kind = JointKind;

    std::string name;
    Kind kind;
    int position; ///< Its first place among the positions,
    int dof;      ///< and among the velocities.
    std::array<Number, 3> anchor, axis;
    Number stiffness, springPosition;
    std::optional<IntervalOf<Number>> range;
    SoftnessOf<Number> limit;
    std::optional<IntervalOf<Number>> forceRange; ///< Of all its motors together.

    int dofCount() const { return kind == Kind::Free ? 6 : kind == Kind::Ball ? 3 : 1; }
    int positionCount() const { return dofCount() + (dofCount() > 1); }
};

template <class Number>
struct DofOf {
    int link;
    int parent; ///< The next towards the world; negative for none.
    Number armature, damping;
};

template <class Number>
struct LinkOf {
    std::string name;
    int parent;
    int root;    ///< Its ancestor that hangs from the world.
    int lastDof; ///< Of those that move it; negative if none does.
    std::array<Number, 3> position;
    std::array<Number, 4> orientation;
    std::vector<JointOf<Number>> joints;
    Number mass;
    std::array<Number, 3> centre;
    std::array<Number, 4> principalAxes;
    std::array<Number, 3> inertia;
};

template <class Number>
struct GeomOf {
    using Shape = GeomShape;

    Shape shape;
    int link;
    std::array<Number, 3> size;
    std::array<Number, 3> position;
    std::array<Number, 4> orientation;
    std::array<float, 4> colour; ///< It is not drawn if the fourth is 0.
    bool collides;
    double margin;
};

/// Two geoms that can touch. The first has the earlier shape.
template <class Number>
struct PairOf {
    int first, second;
    double friction; ///< 0 for none.
    SoftnessOf<Number> softness;
};

/// Its force is gain * control + bias[0] + bias[1] * length + bias[2] * speed.
template <class Number>
struct MotorOf {
    std::string name;
    std::optional<IntervalOf<double>> controlRange;
    int position, dof;
    Number gear, gain;
    std::array<Number, 3> bias;
    std::optional<IntervalOf<Number>> forceRange;
};

struct Keyframe {
    std::string name;
    std::vector<double> positions;
};

template <class Number>
struct ModelOf {
    std::string name;
    double timestep;
    Integrator integrator;
    Triple gravity, wind;
    double density, viscosity;
    double impedanceRatio;
    std::vector<Number> defaultPositions;
    std::vector<Keyframe> keyframes;
    std::vector<LinkOf<Number>> links; ///< The world is the first, and each comes after its parent.
    std::vector<DofOf<Number>> dofs;
    std::vector<GeomOf<Number>> geoms;
    std::vector<MotorOf<Number>> motors;
    std::vector<PairOf<Number>> pairs;

    /// Null if there is no plane.
    const GeomOf<Number>* ground() const
    {
        for (const GeomOf<Number>& geom : geoms) {
            if (geom.shape == GeomShape::Plane)
                return &geom;
        }
        return nullptr;
    }
};

using Interval = IntervalOf<double>;
using Softness = SoftnessOf<double>;
using Joint = JointOf<double>;
using Dof = DofOf<double>;
using Link = LinkOf<double>;
using Geom = GeomOf<double>;
using Pair = PairOf<double>;
using Motor = MotorOf<double>;
using Model = ModelOf<double>;

}
