#pragma once

// A user's `struct Rules` may replace a body's observation and its reward. NVRTC reads this header too.
//
//     struct Rules {
//         static constexpr const char* inputs = "height,knee";                 // These two go together.
//         EVO_SHARED void observe(const BodyState& body, float* inputs) const;
//         EVO_SHARED Step reward(const BodyState& body, Step usual);
//         EVO_SHARED void reset(Start& start);
//     };

#include "gpu/bodies/body_state.h"
#include "gpu/tasks/task.h"

#ifndef __CUDACC__
#include <new>
#endif

namespace evoscope {

template <class Own>
concept Resets = requires(Own own, Start start) { own.reset(start); };
template <class Own>
concept Observes = requires(Own own, BodyState body, float* inputs) { own.observe(body, inputs); };
template <class Own>
concept Rewards = requires(Own own, BodyState body) { own.reward(body, Step()).reward; };

#ifndef __CUDACC__

/// The rules with their type erased, as a shared library hands them over.
struct OwnRulesModule {
    int stateBytes;
    const char* inputs = "";
    void (*reset)(void* own, Start& start);
    void (*observe)(void* own, const BodyState& body, float* inputs) = nullptr;
    Step (*reward)(void* own, const BodyState& body, Step usual) = nullptr;
};

template <class Own>
constexpr OwnRulesModule ownRulesOf()
{
    static_assert(
        Observes<Own> || !requires { &Own::observe; },
        "observe must be void observe(const BodyState& body, float* inputs)");
    static_assert(
        Rewards<Own> || !requires { &Own::reward; }, "reward must be Step reward(const BodyState& body, Step usual)");
    static_assert(Resets<Own> || !requires { &Own::reset; }, "reset must be void reset(Start& start)");
    static_assert(Observes<Own> || Rewards<Own>, "it needs observe(), reward() or both");
    static_assert(Observes<Own> == requires { Own::inputs; }, "inputs and observe() go together");
    OwnRulesModule module{.stateBytes = sizeof(Own), .reset = [](void* state, [[maybe_unused]] Start& start) {
                              [[maybe_unused]] Own* own = new (state) Own{};
                              if constexpr (Resets<Own>)
                                  own->reset(start);
                          }};
    if constexpr (requires { Own::inputs; })
        module.inputs = Own::inputs;
    if constexpr (Observes<Own>)
        module.observe = [](void* own, const BodyState& body, float* inputs) {
            static_cast<Own*>(own)->observe(body, inputs);
        };
    if constexpr (Rewards<Own>)
        module.reward = [](void* own, const BodyState& body, Step usual) -> Step {
            return static_cast<Own*>(own)->reward(body, usual);
        };
    return module;
}

#endif

}
