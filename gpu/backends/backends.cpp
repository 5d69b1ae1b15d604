#include "gpu/backends/backends.h"

#include "gpu/core/error.h"
#include "gpu/cpu/cpu_device.h"

#ifdef SLICEWISE_HAS_CUDA
#include "gpu/cuda/cuda_device.h"
#include "gpu/cuda/diagnosis.h"
#endif

namespace slicewise {

#ifdef SLICEWISE_HAS_CUDA

static std::unique_ptr<Device> openCuda()
{
    return cuda::openDevice();
}

std::vector<Finding> diagnoseCuda()
{
    return cuda::diagnose();
}

#else

constexpr const char* noCuda = "This build has no CUDA. Install the CUDA toolkit from "
                               "developer.nvidia.com/cuda-downloads and build again.";

static std::unique_ptr<Device> openCuda()
{
    throw DeviceUnavailable(noCuda);
}

std::vector<Finding> diagnoseCuda()
{
    return {{"driver", Outcome::Skipped, "This build has no CUDA."},
            {"runtime", Outcome::Failed, noCuda},
            {"architecture", Outcome::Skipped, "This build has no CUDA."}};
}

#endif

OpenedDevice openDevice(Backend choice)
{
    if (choice == Backend::Cpu)
        return {cpu::openDevice(), {}};
    try {
        return {openCuda(), {}};
    } catch (const DeviceError& error) {
        if (choice == Backend::Cuda)
            throw;
        return {cpu::openDevice(), error.what()};
    }
}

} // namespace slicewise
