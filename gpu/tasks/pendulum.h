#pragma once

#include "gpu/tasks/task.h"

namespace evoscope {

/// Gymnasium's Pendulum-v1.
struct Pendulum {
    static constexpr const char* summary = "Swing a pendulum up with a motor too weak to lift it";
    static constexpr const char* inputs = "cos angle,sin angle,spin";
    static constexpr const char* outputs = "torque";
    static constexpr int steps = 200;
    static constexpr int stepsPerSecond = 20;
    static constexpr int episodes = 8;
    static constexpr float solved = -200;

    float angle, spin;

    EVO_SHARED void reset(Start& start)
    {
        angle = start.uniform(-pi, pi);
        spin = start.uniform(-1, 1);
    }

    EVO_SHARED void observe(float* seen) const
    {
        seen[0] = cosf(angle);
        seen[1] = sinf(angle);
        seen[2] = spin;
    }

    EVO_SHARED Step step(const float* action)
    {
        const float torque = clip(4 * action[0] - 2, -2.0f, 2.0f);
        const float offset = wrapAngle(angle);
        const float cost = offset * offset + 0.1f * spin * spin + 0.001f * torque * torque;
        spin = clip(spin + 0.05f * (15 * sinf(angle) + 3 * torque), -8.0f, 8.0f);
        angle += 0.05f * spin;
        return {-cost};
    }

    EVO_SHARED void draw(Drawing& drawing) const
    {
        drawing.show(-1.2f, -1.2f, 1.2f, 1.2f);
        drawing.line(0, 0, 0, 1.15f, 0.01f, Ink::Scenery);
        drawing.rod(0, 0, -angle, 1, 0.12f, Ink::Second);
        drawing.disc(0, 0, 0.04f, Ink::Text);
    }
};

}
