#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

// What MuJoCo has compiled of an MJCF file, as far as the stepper and the pictures need it. The words are MuJoCo's,
// except that its bodies are links here, because a body is the whole robot.
namespace evoscope::bodies {

using Triple = std::array<double, 3>;
using Orientation = std::array<double, 4>; ///< A quaternion, with the real part first.

struct Interval {
    double low, high;
};

/// How a limit or a contact gives way.
struct Softness {
    double margin;
    double stiffness, damping;          ///< Of the reference acceleration.
    double nearImpedance, farImpedance; ///< At the margin, and `width` beyond it.
    double width, midpoint;             ///< Of the curve between those two.
    int power;
    double inverseMass; ///< In the model's default pose.
};

struct Joint {
    enum class Kind { Free, Ball, Slide, Hinge };

    std::string name;
    Kind kind;
    int position; ///< Its first place among the positions,
    int dof;      ///< and among the velocities.
    Triple anchor, axis;
    double stiffness, springPosition;
    std::optional<Interval> range;
    Softness limit;
    std::optional<Interval> forceRange; ///< Of all its motors together.

    int dofCount() const { return kind == Kind::Free ? 6 : kind == Kind::Ball ? 3 : 1; }
};

struct Dof {
    int link;
    int parent; ///< The next towards the world; negative for none.
    double armature, damping;
};

struct Link {
    std::string name;
    int parent;
    int root;    ///< Its ancestor that hangs from the world.
    int lastDof; ///< Of those that move it; negative if none does.
    Triple position;
    Orientation orientation;
    std::vector<Joint> joints;
    double mass;
    Triple centre;
    Orientation principalAxes;
    Triple inertia;
};

struct Geom {
    enum class Shape { Plane, Sphere, Capsule, Ellipsoid, Cylinder, Box };

    Shape shape;
    int link;
    Triple size;
    Triple position;
    Orientation orientation;
    std::array<float, 4> colour; ///< It is not drawn if the fourth is 0.
    bool collides;
    double margin;
};

/// Two geoms that can touch. The first has the earlier shape.
struct Pair {
    int first, second;
    double friction; ///< 0 for none.
    Softness softness;
};

/// Its force is gain * control + bias[0] + bias[1] * length + bias[2] * speed.
struct Motor {
    std::string name;
    std::optional<Interval> controlRange;
    int position, dof;
    double gear, gain;
    Triple bias;
    std::optional<Interval> forceRange;
};

struct Keyframe {
    std::string name;
    std::vector<double> positions;
};

struct Model {
    enum class Integrator { SemiImplicitEuler, DampedEuler, ImplicitFast, RungeKutta };

    std::string name;
    double timestep;
    Integrator integrator;
    Triple gravity, wind;
    double density, viscosity;
    double impedanceRatio;
    std::vector<double> defaultPositions;
    std::vector<Keyframe> keyframes;
    std::vector<Link> links; ///< The world is the first, and each comes after its parent.
    std::vector<Dof> dofs;
    std::vector<Geom> geoms;
    std::vector<Motor> motors;
    std::vector<Pair> pairs;

    /// Null if there is no plane.
    const Geom* ground() const
    {
        for (const Geom& geom : geoms) {
            if (geom.shape == Geom::Shape::Plane)
                return &geom;
        }
        return nullptr;
    }
};

}
