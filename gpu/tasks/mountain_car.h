#pragma once

#include "gpu/tasks/task.h"

namespace evoscope {

struct Valley {
    static constexpr const char* inputs = "position,velocity";
    static constexpr int stepsPerSecond = 30;

    float position, velocity;

    EVO_SHARED void reset(Start& start)
    {
        position = start.uniform(-0.6f, -0.4f);
        velocity = 0;
    }

    EVO_SHARED void observe(float* seen) const
    {
        seen[0] = position;
        seen[1] = velocity;
    }

    /// Returns whether the car has reached the goal.
    EVO_SHARED bool drive(float push, float goal)
    {
        velocity = clip(velocity + push - 0.0025f * cosf(3 * position), -0.07f, 0.07f);
        position = clip(position + velocity, -1.2f, 0.6f);
        if (position == -1.2f && velocity < 0)
            velocity = 0;
        return position >= goal && velocity >= 0;
    }

    EVO_SHARED void drawWith(Drawing& drawing, float goal) const
    {
        const auto height = [](float x) { return 0.3f * sinf(3 * x); };
        drawing.show(-1.25f, -0.36f, 0.65f, 0.48f);
        for (int piece = 0; piece < 45; ++piece) {
            const float x = -1.2f + 0.04f * float(piece);
            drawing.line(x, height(x), x + 0.04f, height(x + 0.04f), 0.012f, Ink::Scenery);
        }
        drawing.rod(goal, height(goal), 0, 0.15f, 0.01f, Ink::Text);
        drawing.rod(goal + 0.02f, height(goal) + 0.13f, pi / 2, 0.05f, 0.04f, Ink::Second);
        const float tilt = atanf(0.9f * cosf(3 * position));
        const float x = position - 0.04f * sinf(tilt);
        const float y = height(position) + 0.04f * cosf(tilt);
        drawing.rod(x - 0.04f * cosf(tilt), y - 0.04f * sinf(tilt), pi / 2 - tilt, 0.08f, 0.06f, Ink::First);
    }
};

/// Gymnasium's MountainCar-v0.
struct MountainCar : Valley {
    static constexpr const char* summary = "Rock a weak car out of a valley, as fast as possible";
    static constexpr const char* outputs = "left,coast,right";
    static constexpr int steps = 200;
    static constexpr int episodes = 8;
    static constexpr float solved = -110;

    EVO_SHARED Step step(const float* action) { return {-1, drive(0.001f * float(largestOf(action, 3) - 1), 0.5f)}; }
    EVO_SHARED void draw(Drawing& drawing) const { drawWith(drawing, 0.5f); }
};

/// Gymnasium's MountainCarContinuous-v0.
struct MountainCarContinuous : Valley {
    static constexpr const char* summary = "Rock a weak car out of a valley, with as little fuel as possible";
    static constexpr const char* outputs = "throttle";
    static constexpr int steps = 999;
    static constexpr int episodes = 2;
    static constexpr float solved = 90;

    EVO_SHARED Step step(const float* action)
    {
        const float throttle = 2 * action[0] - 1;
        const bool hasArrived = drive(0.0015f * clip(throttle, -1.0f, 1.0f), 0.45f);
        return {(hasArrived ? 100.0f : 0.0f) - 0.1f * throttle * throttle, hasArrived};
    }

    EVO_SHARED void draw(Drawing& drawing) const { drawWith(drawing, 0.45f); }
};

}
