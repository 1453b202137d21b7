// Drive a lap of a track that is new in each episode, seeing only five distances to its edges. Lengths are in metres.

struct Car {
    static constexpr const char* summary = "Drive a fast, clean lap by range sensors";
    static constexpr const char* inputs = "left,half left,ahead,half right,right,speed";
    static constexpr const char* outputs = "steer,throttle";
    static constexpr const char* algorithm = "cmaes";
    static constexpr const char* settings = "hidden=4 population=24";
    static constexpr int steps = 500;
    static constexpr int episodes = 6;
    static constexpr float solved = 118; // A clean lap earns 100, and 2 for each second under 25.
    static constexpr double stepsPerSecond = 30;

    // For map-elites, which keeps the best driver for each style. Lane is the mean distance left of the middle.
    static constexpr const char* descriptors = "speed=3:25, lane=-3.5:3.5";

    static constexpr int gates = 72, rays = 5;
    static constexpr float tick = 0.05f, halfWidth = 5.5f, range = 28, clearance = 2, grip = 22;

    struct Point {
        float x, y;

        EVO_SHARED Point operator-(Point other) const { return {x - other.x, y - other.y}; }
        EVO_SHARED Point moved(Point way, float length) const { return {x + length * way.x, y + length * way.y}; }
        EVO_SHARED float cross(Point other) const { return x * other.y - y * other.x; }
    };

    Point edges[2][gates]; // Left and right. A gate joins a point of each.
    Point position;
    float heading, speed, steer, ranges[rays], sumOfSpeeds, sumOfLanes;
    int passed, time;

    EVO_SHARED static Point towards(float angle) { return {cosf(angle), sinf(angle)}; }
    EVO_SHARED Point edge(int side, int gate) const { return edges[side][(gate + gates) % gates]; }
    EVO_SHARED Point beam(int ray) const { return towards(heading + 0.55f * (rays / 2 - ray)); }

    EVO_SHARED void reset(Start& start)
    {
        const float lobes = start.uniform(0, 2 * pi), bends = start.uniform(0, 2 * pi);
        const float way = start.uniform(-1, 1) < 0 ? -1 : 1;
        const auto centre = [&](float gate) {
            const float angle = way * 2 * pi * gate / gates - pi / 2;
            const float radius = 1 + 0.2f * sinf(3 * angle + lobes) + 0.055f * sinf(5 * angle + bends);
            return Point{58 * radius * cosf(angle), 38 * radius * sinf(angle)};
        };
        for (int gate = gates - 1; gate >= 0; --gate) { // Backwards, to leave the car at the first.
            const Point along = centre(gate + 0.5f) - centre(gate - 0.5f);
            position = centre(gate);
            heading = atan2f(along.y, along.x);
            edges[0][gate] = position.moved(towards(heading + pi / 2), halfWidth);
            edges[1][gate] = position.moved(towards(heading - pi / 2), halfWidth);
        }
        sense();
    }

    EVO_SHARED void observe(float* seen) const
    {
        for (int ray = 0; ray < rays; ++ray)
            seen[ray] = ranges[ray];
        seen[rays] = speed;
    }

    EVO_SHARED Step step(const float* action)
    {
        steer += 0.5f * (1 - 2 * action[0] - steer);
        speed = clip(speed + tick * 14 * (2 * action[1] - 1), 3.0f, 35.0f);
        heading += tick * steer * lesser(speed / 4, grip / speed); // The tyres limit how tightly a fast car turns.
        position = position.moved(towards(heading), tick * speed);
        ++time;
        sense();

        const int before = passed;
        while (leftOf(edge(0, passed + 1), edge(1, passed + 1)) > 0 && passed < before + 2)
            ++passed;
        sumOfSpeeds += speed;
        sumOfLanes += leftOf(edge(1, passed), edge(1, passed + 1)) - halfWidth;
        const float progress = 100.0f / gates * (passed - before);
        if (-leftOf(edge(0, passed), edge(0, passed + 1)) < clearance ||
            leftOf(edge(1, passed), edge(1, passed + 1)) < clearance)
            return {progress, true};
        return passed < gates ? Step{progress, false} : Step{progress + 2 * tick * (steps - time), true};
    }

    EVO_SHARED void describe(float* style) const
    {
        style[0] = sumOfSpeeds / time;
        style[1] = sumOfLanes / time;
    }

    // How far the car is to the left of a line.
    EVO_SHARED float leftOf(Point from, Point to) const
    {
        const Point along = to - from;
        return along.cross(position - from) / sqrtf(along.x * along.x + along.y * along.y);
    }

    EVO_SHARED void sense()
    {
        for (int ray = 0; ray < rays; ++ray) {
            const Point way = beam(ray);
            ranges[ray] = range;
            for (int side = 0; side < 2; ++side) {
                Point from = edge(side, passed - 1) - position;
                for (int gate = passed; gate < passed + 10; ++gate) { // The rest is out of range.
                    const Point to = edge(side, gate) - position;
                    if (way.cross(from) * way.cross(to) < 0) {
                        const float distance = from.cross(to) / way.cross(to - from);
                        ranges[ray] = distance > 0 ? lesser(ranges[ray], distance) : ranges[ray];
                    }
                    from = to;
                }
            }
        }
    }

    EVO_SHARED void draw(Drawing& drawing) const
    {
        drawing.show(-80, -54, 80, 54);
        const auto line = [&](Point a, Point b, float width, Ink ink) { drawing.line(a.x, a.y, b.x, b.y, width, ink); };
        const auto across = [&](int gate, float part) {
            return edge(0, gate).moved(edge(1, gate) - edge(0, gate), part);
        };
        for (int gate = 0; gate < gates; ++gate)
            line(across(gate, 0.5f), across(gate + 1, 0.5f), 2 * halfWidth, Ink::Scenery);
        for (int gate = 0; gate < gates; ++gate) {
            for (int side = 0; side < 2; ++side) // The edges light up behind the car.
                line(edge(side, gate), edge(side, gate + 1), 0.7f, gate < passed ? Ink::Third : Ink::Text);
        }
        for (int dot = 1; dot < 7; ++dot)
            line(across(0, dot / 7.0f), across(0, dot / 7.0f), 0.8f, Ink::Text);
        for (int ray = 0; ray < rays; ++ray) {
            const Point hit = position.moved(beam(ray), ranges[ray]);
            line(position, hit, 0.2f, Ink::Second);
            line(hit, hit, ranges[ray] < range ? 1.2f : 0.2f, Ink::Second);
        }
        const Point ahead = towards(heading), left = towards(heading + pi / 2);
        for (int wheel = 0; wheel < 4; ++wheel) {
            const Point hub = position.moved(ahead, wheel < 2 ? 1.8f : -1.8f).moved(left, wheel % 2 ? 1.5f : -1.5f);
            const Point roll = towards(heading + (wheel < 2 ? 0.5f * steer : 0));
            line(hub.moved(roll, -0.45f), hub.moved(roll, 0.45f), 0.9f, Ink::Text);
        }
        line(position.moved(ahead, -1.9f), position.moved(ahead, 2.3f), 2.7f, Ink::First);
        line(position.moved(ahead, -0.5f), position.moved(ahead, 0.5f), 1.4f, Ink::Scenery);
    }
};
