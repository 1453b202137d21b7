#pragma once

#include "gpu/bodies/locomotion.h"
#include "gpu/bodies/model.h"

#include <functional>
#include <memory>

namespace evoscope {

struct OwnRulesModule;

/// Moves a few bodies side by side, on the calling thread: our stepper, or MuJoCo.
class Physics {
public:
    virtual ~Physics() = default;

    virtual int laneCount() const = 0;
    virtual Strided state(int lane) = 0;

    /// Takes in a state that has been reset, and fills in its measures.
    virtual void begin(int lane) = 0;

    /// Carries out every lane's action.
    virtual void advance() = 0;
};

/// What is measured of a body after each action.
struct Measuring {
    /// Gymnasium reads the last two from MuJoCo after a step, when they are still those of its last evaluation.
    enum class Tracked { Torso, LaggingTorso, LaggingCentreOfMass };
    enum class Extras { None, ContactForces, Humanoid };

    int torso = 1;
    bodies::Triple up{0, 0, 1}; ///< In the torso's frame.
    Tracked tracked = Tracked::Torso;
    float largestContactForce = 1; ///< Each part of a link's is clipped to this, before it is squared.
    Extras extras = Extras::None;
};

/// A model, and a task for it.
struct Body {
    bodies::Model model;
    Locomotion rules;
    Measuring measuring;
    int stepsPerAction = 1;
    std::vector<float> constants; ///< See Locomotion.
    std::vector<int> feet;        ///< The links whose contacts are counted. There are none outside MAP-Elites.
    const OwnRulesModule* ownRules = nullptr;

    /// Runs work that may call the user's rules, and turns their crash into a TaskFailure.
    std::function<void(const std::function<void()>&)> guard = [](const auto& work) { work(); };
};

using PhysicsFactory = std::function<std::unique_ptr<Physics>()>;

}
