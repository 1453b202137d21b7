#include "gpu/core/cpu/machine.h"

#include "gpu/core/text.h"

#include <fstream>
#include <malloc.h>
#include <sys/resource.h>

namespace evoscope {
namespace {

constexpr i64 noLimit = i64(1) << 62;

/// The value on the first line of a /proc file that starts with `key`.
std::string systemFact(const std::filesystem::path& path, std::string_view key)
{
    std::ifstream file(path);
    for (std::string line; std::getline(file, line);) {
        if (line.starts_with(key))
            return std::string(trimmed(std::string_view(line).substr(line.find(':') + 1)));
    }
    return {};
}

i64 systemBytes(const std::filesystem::path& path, std::string_view key, i64 otherwise)
{
    const std::string value = systemFact(path, key);
    const auto kibibytes = parseInteger(value.substr(0, value.find(' ')));
    return kibibytes ? *kibibytes * 1024 : otherwise;
}

/// Of the process's own group and all above it, as a container or a batch system sets them, in version 2 or 1.
i64 controlGroupLimit(const std::filesystem::path& root)
{
    i64 tightest = noLimit;
    std::ifstream groups(root / "proc/self/cgroup");
    for (std::string line; std::getline(groups, line);) {
        const std::vector<std::string> fields = split(line, ':');
        if (fields.size() != 3 || (!fields[1].empty() && fields[1] != "memory"))
            continue;
        std::filesystem::path folder = root / "sys/fs/cgroup" / fields[1];
        for (const std::string& part : split(fields[2], '/')) {
            folder /= part;
            if (i64 limit = 0;
                std::ifstream(folder / (fields[1].empty() ? "memory.max" : "memory.limit_in_bytes")) >> limit)
                tightest = std::min(tightest, limit);
        }
    }
    return tightest;
}

}

std::string processorName()
{
    const std::string model = systemFact("/proc/cpuinfo", "model name");
    return model.empty() ? "CPU" : model;
}

i64 memoryToSpare(const std::filesystem::path& root)
{
    const auto used = [&](const char* key) { return systemBytes(root / "proc/self/status", key, 0); };
    i64 bytes =
        std::min(systemBytes(root / "proc/meminfo", "MemAvailable", noLimit), controlGroupLimit(root) - used("VmRSS"));
    if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
        // This limit counts addresses, and a thread that is yet to start reserves many for its stack and its heap.
        malloc_trim(0); // What was freed may still hold its addresses.
        const i64 unused = i64(limit.rlim_cur) - used("VmSize");
        bytes = std::min(bytes, unused - std::min<i64>(unused / 2, 160 << 20));
    }
    return bytes;
}

}
