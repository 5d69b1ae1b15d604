#include "gpu/backends/backends.h"

#include "gpu/core/error.h"
#include "gpu/cpu/cpu_device.h"

#ifdef SLICEWISE_HAS_CUDA
#include "gpu/cuda/cuda_device.h"
#include "gpu/cuda/diagnosis.h"
#endif

namespace slicewise {

#ifdef SLICEWISE_HAS_CUDA

static std::unique_ptr<Device> openCuda(int card)
{
    return cuda::openDevice(card);
}

std::string whyNoCuda()
{
    return cuda::whyNoCard();
}

std::vector<Finding> diagnoseCuda(int card)
{
    return cuda::diagnose(card);
}

Finding diagnoseCompiler()
{
    return cuda::diagnoseCompiler();
}

#else

constexpr const char* noCuda = "This build has no CUDA. Install the CUDA toolkit from "
                               "developer.nvidia.com/cuda-downloads and build again.";

static std::unique_ptr<Device> openCuda(int /*card*/)
{
    throw DeviceUnavailable(noCuda);
}

std::string whyNoCuda()
{
    return noCuda;
}

std::vector<Finding> diagnoseCuda(int /*card*/)
{
    return {{"driver", Outcome::Skipped, "This build has no CUDA."},
            {"runtime", Outcome::Failed, noCuda},
            {"architecture", Outcome::Skipped, "This build has no CUDA."}};
}

Finding diagnoseCompiler()
{
    return {"nvrtc", Outcome::Skipped, "This build has no CUDA."};
}

#endif

OpenedDevice openDevice(DeviceChoice choice)
{
    if (choice.backend == Backend::Cpu)
        return {cpu::openDevice(), {}};
    try {
        return {openCuda(choice.card), {}};
    } catch (const DeviceError& error) {
        if (choice.backend == Backend::Cuda)
            throw;
        return {cpu::openDevice(), error.what()};
    }
}

} // namespace slicewise
