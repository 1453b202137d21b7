#include "app/experiments/jobs/cluster.h"

#include "app/io/files.h"
#include "gpu/core/text.h"

#include <algorithm>
#include <array>
#include <dlfcn.h>

#include <memory>

namespace evoscope {
namespace {

/// A variable that launchers set, and its value when they start only one process.
struct LauncherSign {
    const char* name;
    i64 whenAlone;
};

constexpr std::array launcherSigns = std::to_array<LauncherSign>(
    {{"OMPI_COMM_WORLD_SIZE", 1}, {"PMI_SIZE", 1}, {"MV2_COMM_WORLD_SIZE", 1}, {"PMIX_RANK", 0}});

bool isStartedByMpi()
{
    return std::ranges::any_of(launcherSigns,
                               [](const LauncherSign& sign) { return std::getenv(sign.name) != nullptr; });
}

/// Under the launcher of another MPI, each process is alone in its world, and would do all the work.
std::unique_ptr<Cluster> checkedAgainstLauncher(std::unique_ptr<Cluster> joined)
{
    for (const auto& [name, whenAlone] : launcherSigns) {
        const char* value = std::getenv(name);
        if (joined->size == 1 && value && parseInteger(value) > whenAlone)
            throw std::runtime_error(std::string("The launcher has started several processes (") + name + "=" + value +
                                     "), but MPI sees only this one. Use the mpirun of the MPI that Evoscope was "
                                     "built with, or build it again with the launcher's MPI.");
    }
    return joined;
}

std::unique_ptr<Cluster> joinCluster()
{
    const Path path = findCompanion("evoscope_mpi.so");
    if (path.empty())
        throw std::runtime_error("This Evoscope was built without MPI. Install libopenmpi-dev, and build again.");
    void* const plugIn = dlopen(path.c_str(), RTLD_NOW | RTLD_GLOBAL); // MPI's own plug-ins need that.
    if (!plugIn)
        throw std::runtime_error(std::string("MPI cannot be loaded. ") + dlerror());
    return std::unique_ptr<Cluster>(reinterpret_cast<Cluster* (*)()>(dlsym(plugIn, "evoscopeJoinCluster"))());
}

}

Cluster* cluster()
{
    static const std::unique_ptr<Cluster> joined = isStartedByMpi() ? checkedAgainstLauncher(joinCluster()) : nullptr;
    return joined && joined->size > 1 ? joined.get() : nullptr;
}

}
