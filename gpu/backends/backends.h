#pragma once

#include "gpu/core/device.h"
#include "gpu/core/finding.h"

#include <vector>

namespace slicewise {

enum class Backend { Auto, Cuda, Cpu };

inline constexpr Names<Backend, 3> backendNames{{{
    {Backend::Auto, "auto"},
    {Backend::Cuda, "cuda"},
    {Backend::Cpu, "cpu"},
}}};

struct OpenedDevice {
    std::unique_ptr<Device> device;
    std::string fallbackReason; // Why Auto chose the CPU. Otherwise empty.
};

// Cuda never falls back: it throws DeviceUnavailable.
OpenedDevice openDevice(Backend choice);

// The checks "driver", "runtime" and "architecture".
std::vector<Finding> diagnoseCuda();

} // namespace slicewise
