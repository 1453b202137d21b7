#include "gpu/core/faults.h"

#include "gpu/core/text.h"

#include <array>
#include <atomic>
#include <cstdlib>

namespace evoscope {
namespace {

i64 faultInEnvironment(std::string_view kind)
{
    const char* const setting = std::getenv("EVOSCOPE_FAULT");
    const std::vector<std::string> parts = split(setting ? setting : "", ':');
    return parts.size() == 2 && parts[0] == kind ? parseInteger(parts[1]).value_or(0) : 0;
}

std::atomic<i64>& countdownTo(Fault fault)
{
    static std::array<std::atomic<i64>, 2> countdowns{faultInEnvironment("allocation"), faultInEnvironment("kernel")};
    return countdowns[int(fault)];
}

}

i64 injectFault(Fault fault, i64 nth)
{
    return countdownTo(fault).exchange(nth);
}

bool isFaultDue(Fault fault)
{
    std::atomic<i64>& left = countdownTo(fault);
    return left > 0 && left.fetch_sub(1) == 1;
}

}
