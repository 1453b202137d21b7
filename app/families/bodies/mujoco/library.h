#pragma once

#include <memory>
#include <mujoco/mujoco.h>

/// MuJoCo is looked up, not linked, so that only bodies wait for it to load.
#define EVO_MUJOCO(function)                                                                                           \
    ([] {                                                                                                              \
        static auto* const found = reinterpret_cast<decltype(&(function))>(evoscope::mujocoSymbol(#function));         \
        return found;                                                                                                  \
    }())

namespace evoscope {

/// MuJoCo's errors then become TaskFailures, and its warnings are not printed.
void* mujocoSymbol(const char* name);

struct MujocoDeleter {
    void operator()(mjModel* model) const { EVO_MUJOCO(mj_deleteModel)(model); }
    void operator()(mjData* data) const { EVO_MUJOCO(mj_deleteData)(data); }
    void operator()(mjSpec* spec) const { EVO_MUJOCO(mj_deleteSpec)(spec); }
};

template <class T>
using MujocoPointer = std::unique_ptr<T, MujocoDeleter>;

}
