// Fly a lander down to a pad among hills, which are new in each episode. Lengths are in metres.

struct Lander {
    static constexpr const char* summary = "Land softly on a pad among hills";
    static constexpr const char* inputs = "offset,height,drift,climb,tilt,spin";
    static constexpr const char* outputs = "engine,turn";
    static constexpr const char* algorithm = "cmaes";
    static constexpr const char* settings = "hidden=6 population=48";
    static constexpr int steps = 400;
    static constexpr int episodes = 8;
    static constexpr int testEpisodes = 200;
    static constexpr float solved = 90; // Only a soft landing near the middle of the pad earns this much.
    static constexpr double stepsPerSecond = 30;

    // For map-elites, which keeps the best lander for each way of flying.
    static constexpr const char* descriptors = "seconds=0:19, mean throttle=0:1";

    static constexpr float tick = 0.05f, gravity = 1.6f;
    static constexpr float padRadius = 2.5f, legHeight = 1.1f, legSpread = 1.1f;

    float x, y, drift, climb, tilt, spin, engine, turn, fuel;
    float pad, hills;
    int time, timeAtRest;

    EVO_SHARED void reset(Start& start)
    {
        pad = start.uniform(-7, 7);
        hills = start.uniform(0, 100);
        x = start.uniform(-11, 11);
        y = 15;
        drift = start.uniform(-1.5f, 1.5f);
        tilt = start.uniform(-0.5f, 0.5f);
    }

    EVO_SHARED void observe(float* seen) const
    {
        seen[0] = x - pad;
        seen[1] = y - legHeight;
        seen[2] = drift;
        seen[3] = climb;
        seen[4] = tilt;
        seen[5] = spin;
    }

    EVO_SHARED Step step(const float* action)
    {
        if (timeAtRest > 0) // The replay lingers while the flags go up.
            return {0, ++timeAtRest > 30};
        fuel += engine = action[0];
        turn = 2 * action[1] - 1;
        spin += tick * (4 * turn - spin);
        drift += tick * 4 * engine * sinf(tilt);
        climb += tick * (4 * engine * cosf(tilt) - gravity);
        tilt += tick * spin;
        x += tick * drift;
        y += tick * climb;

        const bool isDown = y - legHeight <= groundAt(x);
        if (!isDown && ++time < steps - 30 && fabsf(x) < 20 && y < 22 && fabsf(tilt) < pi / 2)
            return {-0.02f * engine, false};
        // A flight that fails still scores by how near it came, which shows evolution the way.
        const float miss = fabsf(x - pad), speed = hypotf(drift, climb);
        const float faults = 3 * miss + 3 * fabsf(y - legHeight) + 6 * speed + 20 * fabsf(tilt);
        if (!isDown || miss > padRadius - legSpread || speed > 1 || fabsf(tilt) > 0.15f)
            return {(isDown ? 50 : 30) - faults, true};
        y = legHeight, tilt = engine = turn = 0, timeAtRest = 1;
        return {100 - faults, false};
    }

    EVO_SHARED void describe(float* flight) const
    {
        flight[0] = tick * time;
        flight[1] = fuel / (time + 1);
    }

    EVO_SHARED float groundAt(float at) const
    {
        const float rise = clip((fabsf(at - pad) - padRadius - 0.8f) / 9, 0.0f, 1.0f);
        return rise * (2.6f + 1.4f * sinf(0.45f * at + hills) + 0.6f * sinf(1.2f * at + 2 * hills));
    }

    EVO_SHARED void draw(Drawing& drawing) const
    {
        drawing.show(-17, -1.8f, 17, 17.5f);
        Start sky{.state = 7};
        for (int star = 0; star < 36; ++star) {
            const float across = sky.uniform(-16.5f, 16.5f), up = sky.uniform(5.5f, 17);
            drawing.disc(across, up, sky.uniform(0.04f, 0.1f), Ink::Scenery);
        }
        for (float at = -16.8f; at < 16.7f; at += 0.4f)
            drawing.line(at + 0.2f, -1.3f, at + 0.2f, groundAt(at + 0.2f) - 0.25f, 0.5f, Ink::Scenery);
        for (float at = -16.8f; at < 16.7f; at += 0.4f)
            drawing.line(at, groundAt(at) - 0.08f, at + 0.4f, groundAt(at + 0.4f) - 0.08f, 0.16f, Ink::Text);
        drawing.line(pad - padRadius, -0.15f, pad + padRadius, -0.15f, 0.3f, Ink::Third);

        const float sine = sinf(tilt), cosine = cosf(tilt);
        const auto part = [&](float x1, float y1, float x2, float y2, float width, Ink ink) {
            drawing.line(x + x1 * cosine + y1 * sine, y + y1 * cosine - x1 * sine, x + x2 * cosine + y2 * sine,
                         y + y2 * cosine - x2 * sine, width, ink);
        };
        const float flame = engine * (2.6f + 0.4f * sinf(2.3f * time));
        for (float taper = 0.25f; taper <= 1 && engine > 0.05f; taper += 0.25f)
            part(0, -0.6f, 0, -0.6f - taper * flame, 0.65f - 0.55f * taper, Ink::Second);
        for (float side = -1; side <= 1; side += 2) {
            const float pole = pad + side * padRadius, flag = 0.6f + lesser(timeAtRest, 20) * 0.06f;
            drawing.line(pole, 0, pole, 2.1f, 0.08f, Ink::Text);
            for (float taper = 0.25f; taper <= 1; taper += 0.25f)
                drawing.rod(pole + side * 0.25f, flag, side * pi / 2, 0.7f * taper, 0.55f - 0.45f * taper, Ink::Third);
            if (side * turn < -0.1f)
                part(side * 0.8f, 0.6f, side * (0.8f + fabsf(turn)), 0.6f, 0.14f, Ink::Second);
            part(side * 0.5f, -0.2f, side * 0.95f, -0.45f, 0.11f, Ink::Text);
            part(side * 0.95f, -0.45f, side * legSpread, 0.06f - legHeight, 0.11f, Ink::Text);
            part(side * 0.9f, 0.06f - legHeight, side * 1.3f, 0.06f - legHeight, 0.12f, Ink::Text);
        }
        part(0, 0.4f, 0, 0.5f, 1.35f, Ink::First);
        part(-0.6f, -0.2f, 0.6f, -0.2f, 0.5f, Ink::First);
        part(-0.15f, 0.6f, 0.15f, 0.6f, 0.4f, Ink::Scenery);
    }
};
