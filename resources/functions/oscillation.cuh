// Fits a damped oscillation to measurements:  evoscope resources/functions/oscillation.cuh
//
// The measurements were generated from the same model with amplitude 3, decay 0.4, frequency 1.3, phase 0.7 and
// offset 0.5, and noise with a deviation of 0.05 was added. Many wrong frequencies fit almost equally badly, which is
// what defeats a method that follows the slope.

struct Oscillation {
    static constexpr const char* variables =
        "frequency=0.1:4:log, decay=0.01:5:log, amplitude=0:10, phase=-3.1416:3.1416, offset=-2:2";

    // Optional. A constraint holds while its excess is 0 or less.
    static constexpr const char* constraints = "underdamped";

    EVO_SHARED void constrain(const double* x, double* excess) const { excess[0] = x[1] - 2 * pi * x[0]; }

    /// The root of the mean square of the errors.
    EVO_SHARED double value(const double* x) const
    {
        const double frequency = x[0], decay = x[1], amplitude = x[2], phase = x[3], offset = x[4];
        constexpr int count = 48;
        constexpr double secondsBetween = 0.1;
        constexpr double measured[count] = {
            2.736,  0.598,  -1.380, -2.275, -1.241, 0.563,  2.387,  2.757,  1.833, 0.064,  -1.187, -1.381,
            -0.417, 1.073,  1.994,  2.008,  1.104,  -0.156, -0.913, -0.614, 0.179, 1.174,  1.732,  1.435,
            0.615,  -0.228, -0.458, -0.235, 0.517,  1.225,  1.502,  1.036,  0.357, -0.029, -0.328, 0.091,
            0.716,  1.216,  1.075,  0.642,  0.305,  -0.069, -0.023, 0.362,  0.764, 0.996,  0.878,  0.646};

        double squares = 0;
        for (int index = 0; index < count; ++index) {
            const double time = index * secondsBetween;
            const double error =
                offset + amplitude * exp(-decay * time) * cos(2 * pi * frequency * time + phase) - measured[index];
            squares += error * error;
        }
        return sqrt(squares / count);
    }
};
