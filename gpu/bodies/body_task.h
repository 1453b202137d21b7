#pragma once

// A body as a task, for the kernels that play whole episodes on a GPU. NVRTC reads this header.

#include "gpu/bodies/locomotion.h"
#include "gpu/bodies/own_rules.h"

namespace evoscope {

/// `Given` has the `inputs` and `outputs`, the `rules()`, and the `constants()` that go with those.
template <class Given, class Stepper, class Own>
struct BodyTask {
    static constexpr const char* inputs = Given::inputs;
    static constexpr const char* outputs = Given::outputs;
    static constexpr const char* descriptors = ""; ///< The host knows their names.
    static constexpr int steps = Given::rules().steps;

    float values[Given::rules().layout.size()];
    bool isTest;
    Own own;

    EVO_DEVICE BodyState state() { return {Given::rules().layout, {values, 1}}; }

    EVO_DEVICE void reset(Start& start)
    {
        isTest = start.isTest;
        Given::rules().reset(state().values, Given::constants(), start);
        Stepper::measure(values);
        if constexpr (Resets<Own>)
            own.reset(start);
    }

    EVO_DEVICE void observe(float* seen)
    {
        if constexpr (Observes<Own>)
            own.observe(state(), seen);
        else
            Given::rules().observe(state(), seen);
    }

    EVO_DEVICE void describe(float* found) { Given::rules().describe(state(), found); }

    EVO_DEVICE Step step(const float* action)
    {
        const float progress = Given::rules().act(state(), Given::constants(), action);
        Stepper::advance(values);
        const Step usual = Given::rules().reward(state(), progress, isTest);
        if constexpr (Rewards<Own>)
            return Locomotion::hasBlownUp(usual) ? usual : own.reward(state(), usual);
        else
            return usual;
    }
};

}
