#include "app/families/bodies/mujoco/library.h"

#include "app/io/files.h"
#include "gpu/core/errors.h"

#include <dlfcn.h>

namespace evoscope {
namespace {

/// MuJoCo's own handler would write a file and end the program. Warnings are read from where MuJoCo counts them.
void handleMujocoMessage(const mjLogMessage* message)
{
    if (message->level == mjLOG_ERROR)
        throw TaskFailure(std::string("MuJoCo failed: ") + message->subject);
}

void* loadMujoco()
{
    const Path path = findCompanion("mujoco/" EVOSCOPE_MUJOCO_LIBRARY);
    void* const library = path.empty() ? nullptr : dlopen(path.c_str(), RTLD_NOW);
    if (!library)
        throw std::runtime_error(std::string("MuJoCo cannot be loaded. ") +
                                 (path.empty() ? "The folder mujoco is missing from beside the program." : dlerror()));
    reinterpret_cast<decltype(&mju_setLogHandler)>(dlsym(library, "mju_setLogHandler"))(handleMujocoMessage);
    reinterpret_cast<decltype(&mj_loadAllPluginLibraries)>(dlsym(library, "mj_loadAllPluginLibraries"))(
        (path.parent_path() / "plugin").c_str(), nullptr);
    return library;
}

}

void* mujocoSymbol(const char* name)
{
    static void* const library = loadMujoco();
    return dlsym(library, name);
}

}
