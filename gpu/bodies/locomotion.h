#pragma once

// NVRTC reads this header too.

#include "gpu/bodies/body_state.h"
#include "gpu/search/noise.h"
#include "gpu/tasks/task.h"

namespace evoscope {

/// How a body's episodes start, and what it sees and earns. Gymnasium's tasks and the default one differ only in these
/// numbers. `constants` are the positions to start from, and then each action's lowest value and its range.
struct Locomotion {
    static constexpr float unlimited = 1e30f;
    static constexpr float fastestSound = 1e4f; ///< Beyond this speed, a simulation has blown up.

    BodyLayout layout;
    int steps = 1000;
    float actionSeconds = 0;

    float startNoise = 0.01f;
    int hasNormalSpeeds = 0; ///< At the start. Otherwise they are uniform, like the positions.
    float massSpread = 0;
    float frictionSpread = 0;
    float strengthSpread = 0;

    int hiddenX = -1; ///< The positions that are left out of the observation.
    int hiddenY = -1;
    float fastestSeen = unlimited;

    float forwardX = 1; ///< The reward for each metre a second.
    float forwardY = 0;
    float controlCost = 0;
    float contactCost = 0;
    float mostContactCost = unlimited;
    float healthyReward = 0;
    float healthyRewardInTraining = 0;

    float lowestHeight = -unlimited;
    float highestHeight = unlimited;
    float leastUpright = -unlimited;
    float largestValue = unlimited; ///< Of a velocity, and of a position after the first two.

    EVO_SHARED constexpr int inputCount() const
    {
        return layout.positions - (hiddenX >= 0) - (hiddenY >= 0) + layout.velocities + layout.extras;
    }

    EVO_SHARED void reset(Strided values, const float* constants, Start& start) const
    {
        for (int index = 0; index < layout.size(); ++index)
            values[index] = 0;
        for (int index = 0; index < layout.positions; ++index)
            values[BodyLayout::FirstPosition + index] = constants[index] + start.uniform(-startNoise, startNoise);
        for (int index = 0; index < layout.velocities; ++index)
            values[layout.firstVelocity() + index] =
                startNoise * (hasNormalSpeeds ? noiseAt(start.state, 1 << 30, index) : start.uniform(-1, 1));
        for (int index = layout.firstMass(); index < layout.firstExtra(); ++index) {
            const float spread = index < layout.firstFriction()   ? massSpread
                                 : index < layout.firstStrength() ? frictionSpread
                                                                  : strengthSpread;
            values[index] = 1 + start.uniform(-spread, spread);
        }
    }

    EVO_SHARED void observe(const BodyState& body, float* inputs) const
    {
        for (int index = 0; index < layout.positions; ++index) {
            if (index != hiddenX && index != hiddenY)
                *inputs++ = body.position(index);
        }
        for (int index = 0; index < layout.velocities; ++index)
            *inputs++ = clip(body.velocity(index), -fastestSeen, fastestSeen);
        for (int index = 0; index < layout.extras; ++index)
            *inputs++ = body.values[layout.firstExtra() + index];
    }

    /// Returns how far the body has come so far, for reward().
    EVO_SHARED float act(const BodyState& body, const float* constants, const float* outputs) const
    {
        const float* ranges = constants + layout.positions;
        for (int motor = 0; motor < layout.motors; ++motor)
            body.values[layout.firstAction() + motor] = ranges[2 * motor] + ranges[2 * motor + 1] * outputs[motor];
        return progress(body);
    }

    /// A body that has blown up earns a NaN, which ranks last.
    EVO_SHARED Step reward(const BodyState& body, float progressBefore, bool isTest) const
    {
        bool isSound = true;
        bool isHealthy = body.height() > lowestHeight && body.height() < highestHeight && body.upright() > leastUpright;
        for (int index = 0; index < layout.velocities; ++index) {
            isSound &= fabsf(body.velocity(index)) < fastestSound;
            isHealthy &= fabsf(body.velocity(index)) < largestValue;
        }
        if (!isSound)
            return {bitCast<float>(0x7fc00000), true};
        for (int index = 2; index < layout.positions; ++index)
            isHealthy &= fabsf(body.position(index)) < largestValue;

        float effort = 0;
        for (int motor = 0; motor < layout.motors; ++motor)
            effort += body.action(motor) * body.action(motor);
        const float costs =
            controlCost * effort + lesser(contactCost * body.values[BodyLayout::ContactForces], mostContactCost);
        const float bonus = !isHealthy ? 0 : isTest ? healthyReward : healthyRewardInTraining;
        return {(progress(body) - progressBefore) / actionSeconds + bonus - costs, !isHealthy};
    }

    /// The share of the time for which each foot was on the ground or, if none is watched, where the torso is.
    EVO_SHARED void describe(const BodyState& body, float* descriptors) const
    {
        descriptors[0] = body.x();
        descriptors[1] = body.y();
        for (int foot = 1; foot < layout.counts; ++foot)
            descriptors[foot - 1] = body.values[layout.firstCount() + foot] / body.values[layout.firstCount()];
    }

    EVO_SHARED static bool hasBlownUp(Step step) { return !(fabsf(step.reward) < unlimited); }

private:
    EVO_SHARED float progress(const BodyState& body) const { return forwardX * body.x() + forwardY * body.y(); }
};

}
