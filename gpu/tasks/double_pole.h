#pragma once

#include "gpu/tasks/task.h"

namespace evoscope {

/// Two poles on one cart, after Wieland (1991).
struct TwoPoles {
    static constexpr const char* outputs = "push";
    static constexpr int steps = 100'000;
    static constexpr int cases = 1;

    float state[6]; ///< Position and velocity, then each pole's angle and spin.

    /// Returns whether the cart or a pole has gone too far.
    EVO_SHARED bool push(float action)
    {
        const float force = 20 * (clip(action, 0.0f, 1.0f) - 0.5f);
        for (int half = 0; half < 2; ++half)
            rungeKutta(state, 0.01f, [force](const float* now, float* slope) { accelerate(force, now, slope); });
        return !(fabsf(state[0]) <= 2.4f && fabsf(state[2]) <= pi / 5 && fabsf(state[4]) <= pi / 5);
    }

    EVO_SHARED static void accelerate(float force, const float* now, float* slope)
    {
        float mass = 1;
        float cosines[2];
        float pulls[2];
        EVO_UNROLL
        for (int pole = 0; pole < 2; ++pole) {
            const float m = pole == 0 ? 0.1f : 0.01f;
            const float l = pole == 0 ? 0.5f : 0.05f;
            const float spin = now[3 + 2 * pole];
            const float sine = sinf(now[2 + 2 * pole]);
            cosines[pole] = cosf(now[2 + 2 * pole]);
            pulls[pole] = 0.000002f / (m * l) * spin - 9.8f * sine;
            force += m * l * spin * spin * sine + 0.75f * m * pulls[pole] * cosines[pole];
            mass += m * (1 - 0.75f * cosines[pole] * cosines[pole]);
            slope[2 + 2 * pole] = spin;
        }
        slope[0] = now[1];
        slope[1] = force / mass;
        slope[3] = -0.75f / 0.5f * (slope[1] * cosines[0] + pulls[0]);
        slope[5] = -0.75f / 0.05f * (slope[1] * cosines[1] + pulls[1]);
    }

    EVO_SHARED void draw(Drawing& drawing) const
    {
        drawing.show(-2.6f, -0.4f, 2.6f, 1.3f);
        drawing.line(-2.4f, -0.2f, 2.4f, -0.2f, 0.03f, Ink::Scenery);
        drawing.line(state[0] - 0.22f, -0.09f, state[0] + 0.22f, -0.09f, 0.19f, Ink::First);
        drawing.rod(state[0] - 0.12f, 0, state[2], 1, 0.05f, Ink::Second);
        drawing.rod(state[0] + 0.12f, 0, state[4], 0.2f, 0.05f, Ink::Third); // Twice its length, to be seen.
    }
};

struct DoublePole : TwoPoles {
    static constexpr const char* summary = "Balance two poles on one cart for 100,000 steps";
    static constexpr const char* inputs = "position,velocity,long angle,long spin,short angle,short spin,bias";
    static constexpr float solved = steps;

    EVO_SHARED void reset(Start&) { state[2] = 0.07f; }

    EVO_SHARED void observe(float* seen) const
    {
        for (int part = 0; part < 3; ++part) {
            seen[2 * part] = state[2 * part] / (part == 0 ? 4.8f : 0.52f);
            seen[2 * part + 1] = state[2 * part + 1] / 2;
        }
        seen[6] = 0.5f;
    }

    EVO_SHARED Step step(const float* action)
    {
        const bool hasFallen = push(action[0]);
        return {hasFallen ? 0.0f : 1.0f, hasFallen};
    }
};

/// Without velocities, under Gruau's fitness. The tests are the usual episode, then 625 other starts, and last the
/// usual start for 100,000 steps; all but the first return 1 if they are survived.
struct DoublePoleBlind : TwoPoles {
    static constexpr const char* summary = "Balance two poles without seeing any speed, which needs memory";
    static constexpr const char* inputs = "position,long angle,short angle,bias";
    static constexpr int testEpisodes = 627;

    int episode, time;
    float wobbles[100]; ///< Of the latest steps.

    EVO_SHARED void reset(Start& start)
    {
        episode = start.isTest ? start.episode : 0;
        state[2] = 0.07f;
        if (episode == 0 || episode == testEpisodes - 1)
            return;
        const auto level = [&](int divisor) {
            const int step = (episode - 1) / divisor % 5 - 2;
            return float(step) * (step % 2 ? 0.5f : 0.45f);
        };
        state[0] = 2.16f * level(125);
        state[1] = 1.35f * level(25);
        state[2] = 0.06283152f * level(5);
        state[3] = 0.15009752f * level(1);
    }

    EVO_SHARED void observe(float* seen) const
    {
        seen[0] = state[0] / 4.8f;
        seen[1] = state[2] / 0.52f;
        seen[2] = state[4] / 0.52f;
        seen[3] = 0.5f;
    }

    EVO_SHARED Step step(const float* action)
    {
        const bool hasFallen = push(action[0]);
        if (!hasFallen)
            wobbles[time++ % 100] = fabsf(state[0]) + fabsf(state[1]) + fabsf(state[2]) + fabsf(state[3]);
        if (!hasFallen && time < (episode == testEpisodes - 1 ? steps : 1000))
            return {};
        if (episode > 0)
            return {hasFallen ? 0.0f : 1.0f, true};
        float wobble = 0;
        for (const float value : wobbles)
            wobble += value;
        return {0.1f * float(time) / 1000 + (time > 100 ? 0.9f * 0.75f / wobble : 0), true};
    }

    /// The last test is long, so it is played only by a network that has passed the others.
    EVO_SHARED static bool qualifies(Span<float> returns)
    {
        float survived = 0;
        for (const float value : returns.slice(1, 625))
            survived += value;
        return survived >= 200;
    }

    EVO_SHARED static Verdict judge(Span<float> returns) { return {returns[0], returns[testEpisodes - 1] > 0}; }
};

}
