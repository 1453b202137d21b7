#pragma once

#include "gpu/tasks/task.h"

namespace evoscope {

/// Gymnasium's CartPole-v1.
struct CartPole {
    static constexpr const char* summary = "Balance a pole on a cart";
    static constexpr const char* inputs = "position,velocity,angle,spin";
    static constexpr const char* outputs = "push";
    static constexpr int steps = 500;
    static constexpr int episodes = 4;
    static constexpr float solved = 475;

    float position, velocity, angle, spin;

    EVO_SHARED void reset(Start& start)
    {
        position = start.uniform(-0.05f, 0.05f);
        velocity = start.uniform(-0.05f, 0.05f);
        angle = start.uniform(-0.05f, 0.05f);
        spin = start.uniform(-0.05f, 0.05f);
    }

    EVO_SHARED void observe(float* seen) const
    {
        seen[0] = position;
        seen[1] = velocity;
        seen[2] = angle;
        seen[3] = spin;
    }

    EVO_SHARED Step step(const float* action)
    {
        constexpr float tick = 0.02f;
        const float sine = sinf(angle);
        const float cosine = cosf(angle);
        const float push = ((action[0] > 0.5f ? 10.0f : -10.0f) + 0.05f * spin * spin * sine) / 1.1f;
        const float turn = (9.8f * sine - push * cosine) / (0.5f * (4.0f / 3 - cosine * cosine / 11));
        position += tick * velocity;
        velocity += tick * (push - 0.05f * turn * cosine / 1.1f);
        angle += tick * spin;
        spin += tick * turn;
        return {1, fabsf(position) > 2.4f || fabsf(angle) > pi / 15};
    }

    EVO_SHARED void draw(Drawing& drawing) const
    {
        drawing.show(-2.6f, -0.45f, 2.6f, 1.25f);
        drawing.line(-2.4f, -0.24f, 2.4f, -0.24f, 0.03f, Ink::Scenery);
        drawing.line(position - 0.2f, -0.1f, position + 0.2f, -0.1f, 0.24f, Ink::First);
        drawing.rod(position, 0, angle, 1, 0.07f, Ink::Second);
        drawing.disc(position, 0, 0.04f, Ink::Text);
    }
};

}
