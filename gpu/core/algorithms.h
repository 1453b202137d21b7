#pragma once

#include "gpu/core/devices.h"
#include "gpu/core/family.h"

namespace evoscope {

/// `auto` is the CPU for a problem that only it can run.
DeviceRequest deviceFor(const Problem& problem, DeviceRequest request);

/// The problem's default if `name` is empty. Throws an InputError if it is unknown or does not suit the problem.
const Algorithm& chooseAlgorithm(const std::string& name, const Problem& problem);

enum class Checkpoints : bool { None, Wanted };

/// Throws an InputError, naming the largest population that would fit, if the device lacks the memory, or the host
/// lacks that for checkpoints.
std::unique_ptr<Evolution> createEvolution(const std::string& algorithm, const Problem& problem, const Settings& given,
                                           std::unique_ptr<Stream> stream, Checkpoints checkpoints = Checkpoints::None);

}
