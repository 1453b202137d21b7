#pragma once

#include "gpu/tasks/task.h"

namespace evoscope {

/// Gymnasium's Acrobot-v1.
struct Acrobot {
    static constexpr const char* summary = "Swing a two-link arm above the bar, with a motor only at its elbow";
    static constexpr const char* inputs = "cos shoulder,sin shoulder,cos elbow,sin elbow,shoulder spin,elbow spin";
    static constexpr const char* outputs = "left,coast,right";
    static constexpr int steps = 500;
    static constexpr int stepsPerSecond = 15;
    static constexpr int episodes = 4;
    static constexpr float solved = -100;

    float state[4]; ///< The two angles, then their speeds.

    EVO_SHARED void reset(Start& start)
    {
        for (float& value : state)
            value = start.uniform(-0.1f, 0.1f);
    }

    EVO_SHARED void observe(float* seen) const
    {
        for (int link = 0; link < 2; ++link) {
            seen[2 * link] = cosf(state[link]);
            seen[2 * link + 1] = sinf(state[link]);
            seen[4 + link] = state[2 + link];
        }
    }

    EVO_SHARED Step step(const float* action)
    {
        const auto torque = float(largestOf(action, 3) - 1);
        rungeKutta(state, 0.2f, [torque](const float* now, float* slope) {
            const float sine = sinf(now[1]);
            const float d1 = 3.5f + cosf(now[1]);
            const float d2 = 1.25f + 0.5f * cosf(now[1]);
            const float p2 = 4.9f * sinf(now[0] + now[1]);
            const float p1 = -(0.5f * now[3] + now[2]) * now[3] * sine + 14.7f * sinf(now[0]) + p2;
            slope[0] = now[2];
            slope[1] = now[3];
            slope[3] = (torque + p1 * d2 / d1 - 0.5f * now[2] * now[2] * sine - p2) / (1.25f - d2 * d2 / d1);
            slope[2] = -(d2 * slope[3] + p1) / d1;
        });
        state[0] = wrapAngle(state[0]);
        state[1] = wrapAngle(state[1]);
        state[2] = clip(state[2], -4 * pi, 4 * pi);
        state[3] = clip(state[3], -9 * pi, 9 * pi);
        const bool isUp = -cosf(state[0]) - cosf(state[0] + state[1]) > 1;
        return {isUp ? 0.0f : -1.0f, isUp};
    }

    EVO_SHARED void draw(Drawing& drawing) const
    {
        const float x = sinf(state[0]);
        const float y = -cosf(state[0]);
        drawing.show(-2.2f, -2.2f, 2.2f, 2.2f);
        drawing.line(-2, 1, 2, 1, 0.03f, Ink::Scenery);
        drawing.line(0, 0, x, y, 0.18f, Ink::First);
        drawing.rod(x, y, pi - state[0] - state[1], 1, 0.18f, Ink::Second);
        drawing.disc(0, 0, 0.06f, Ink::Text);
        drawing.disc(x, y, 0.06f, Ink::Text);
    }
};

}
