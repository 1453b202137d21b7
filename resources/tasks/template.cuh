// A task for Evoscope: push a puck to a goal, and hold it there. Change it into your own.
// The same code runs on the GPU and the CPU, so use floats, fixed arrays and functions such as sinf and fabsf.

struct Puck {
    static constexpr const char* inputs = "distance,speed"; // A name for each.
    static constexpr const char* outputs = "push";
    static constexpr int steps = 200;    // The longest episode.
    static constexpr int episodes = 8;   // Fitness is the mean over this many starts.
    static constexpr float solved = 150; // The mean return at which the run stops.

    static constexpr const char* settings = "population=150"; // Defaults of your choice.

    float position, speed, goal; // The state begins at zero.

    void reset(Start& start)
    {
        position = start.uniform(-1, 1);
        goal = start.uniform(-1, 1);
    }

    void observe(float* seen) const
    {
        seen[0] = goal - position;
        seen[1] = speed;
    }

    // Each output lies between 0 and 1. Returns the reward, and whether the episode is over.
    Step step(const float* action)
    {
        speed += 0.02f * 4 * (2 * action[0] - 1);
        position += 0.02f * speed;
        return {1 / (1 + 20 * fabsf(goal - position)), fabsf(position) > 2};
    }

    // Optional: what the replay shows.
    void draw(Drawing& drawing) const
    {
        drawing.show(-2.1f, -0.6f, 2.1f, 0.6f);
        drawing.line(-2, -0.15f, 2, -0.15f, 0.03f, Ink::Scenery);
        drawing.line(goal, -0.15f, goal, 0.35f, 0.03f, Ink::Second);
        drawing.disc(position, 0, 0.13f, Ink::First);
    }
};
