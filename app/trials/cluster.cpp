#include "app/trials/cluster.h"

#include <algorithm>
#include <dlfcn.h>
#include <filesystem>
#include <memory>

namespace evoscope {
namespace {

bool isStartedByMpi()
{
    const std::initializer_list<const char*> signs{"OMPI_COMM_WORLD_SIZE", "PMIX_RANK", "PMI_SIZE"};
    return std::ranges::any_of(signs, [](const char* name) { return std::getenv(name) != nullptr; });
}

std::unique_ptr<Cluster> joinCluster()
{
    const std::filesystem::path home = std::filesystem::read_symlink("/proc/self/exe").parent_path();
    for (const char* place : {"evoscope_mpi.so", "../lib/evoscope/evoscope_mpi.so"}) {
        if (!exists(home / place))
            continue;
        void* const plugIn = dlopen((home / place).c_str(), RTLD_NOW | RTLD_GLOBAL); // MPI's own plug-ins need that.
        if (!plugIn)
            throw std::runtime_error(std::string("MPI cannot be loaded. ") + dlerror());
        return std::unique_ptr<Cluster>(reinterpret_cast<Cluster* (*)()>(dlsym(plugIn, "evoscopeJoinCluster"))());
    }
    throw std::runtime_error("This Evoscope was built without MPI. Install libopenmpi-dev, and build again.");
}

}

Cluster* cluster()
{
    static const std::unique_ptr<Cluster> joined = isStartedByMpi() ? joinCluster() : nullptr;
    return joined && joined->size > 1 ? joined.get() : nullptr;
}

}
