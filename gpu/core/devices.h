#pragma once

#include "gpu/core/faults.h"
#include "gpu/core/self_check.h"

#include <memory>

namespace evoscope {

/// The CPU, then each GPU. Where there is no GPU, one entry stands for them, and its obstacle says why.
std::vector<DeviceInfo> listDevices();

struct DeviceRequest {
    std::string name = "auto"; ///< auto, cpu, cuda or cuda:N.
    int threads = 0;           ///< For the CPU; 0 is all.
};

struct OpenedDevice {
    std::unique_ptr<Stream> stream;
    std::string whyNotGpu; ///< Set when `auto` fell back to the CPU.
};

/// Checks a device the first time that it is opened, and refuses one that disagrees with the host.
OpenedDevice openDevice(const DeviceRequest& request);

std::vector<Check> checkDevice(const DeviceInfo& device, int size);

/// Throws a DeviceError that names the checks that failed.
void requirePassed(const DeviceInfo& device, const std::vector<Check>& checks);

}
