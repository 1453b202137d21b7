#pragma once

// A function that a .cu file defines exists once for each back end. These let other code reach the right one.

// NOLINTBEGIN(bugprone-macro-parentheses)
#define EVO_ON_EACH_BACKEND(...)                                                                                       \
    inline namespace on_cpu {                                                                                          \
    __VA_ARGS__;                                                                                                       \
    }                                                                                                                  \
    inline namespace on_gpu {                                                                                          \
    __VA_ARGS__;                                                                                                       \
    }

#ifdef EVOSCOPE_HAS_CUDA
#define EVO_FOR_DEVICE(device, function) ((device).isGpu() ? on_gpu::function : on_cpu::function)
#else
#define EVO_FOR_DEVICE(device, function) (static_cast<void>(device), on_cpu::function)
#endif
// NOLINTEND(bugprone-macro-parentheses)
