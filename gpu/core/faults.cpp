#include "gpu/core/faults.h"

#include "gpu/core/errors.h"
#include "gpu/core/text.h"

#include <array>
#include <atomic>
#include <cstdlib>

namespace evoscope {
namespace {

std::atomic<bool> gpuIsLost = false;

i64 faultInEnvironment(std::string_view kind)
{
    const char* const setting = std::getenv("EVOSCOPE_FAULT");
    const std::vector<std::string> parts = split(setting ? setting : "", ':');
    return parts.size() == 2 && parts[0] == kind ? parseInteger(parts[1]).value_or(0) : 0;
}

std::atomic<i64>& countdownTo(Fault fault)
{
    static std::array<std::atomic<i64>, 3> countdowns{faultInEnvironment("allocation"), faultInEnvironment("kernel"),
                                                      faultInEnvironment("lost")};
    return countdowns[int(fault)];
}

}

void loseGpu(const std::string& cause)
{
    gpuIsLost = true;
    throw DeviceLost(cause + " Only a new process can use the GPU again.");
}

bool isGpuLost()
{
    return gpuIsLost;
}

i64 injectFault(Fault fault, i64 nth)
{
    return countdownTo(fault).exchange(nth);
}

bool isFaultDue(Fault fault)
{
    std::atomic<i64>& left = countdownTo(fault);
    if (fault == Fault::Lost && left == 1)
        return true; // It lasts, so that the CPU can stand in for a GPU on computers that have none.
    return left > 0 && left.fetch_sub(1) == 1;
}

}
