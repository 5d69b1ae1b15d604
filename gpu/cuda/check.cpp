#include "gpu/cuda/check.h"

#include "gpu/core/error.h"

#include <string>

namespace slicewise::cuda {

void fail(cudaError_t status, const char* attempt)
{
    discard(status);
    const auto what = std::string("Could not ") + attempt + ": " + cudaGetErrorString(status);
    switch (status) {
    case cudaErrorMemoryAllocation:
        throw OutOfMemory(what + ". Lower the output size or race fewer strategies.");
    case cudaErrorNoDevice:
    case cudaErrorInsufficientDriver:
    case cudaErrorSystemDriverMismatch:
    case cudaErrorDevicesUnavailable:
        throw DeviceUnavailable(what + ". Check the NVIDIA driver or use the CPU back end.");
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorUnsupportedPtxVersion:
        throw DeviceUnavailable(what + ". Delete the build folder and build on this machine.");
    case cudaErrorIllegalAddress:
    case cudaErrorLaunchTimeout:
    case cudaErrorAssert:
    case cudaErrorHardwareStackError:
    case cudaErrorIllegalInstruction:
    case cudaErrorMisalignedAddress:
    case cudaErrorInvalidAddressSpace:
    case cudaErrorInvalidPc:
    case cudaErrorLaunchFailure:
    case cudaErrorECCUncorrectable:
        throw DeviceLost(what + ". The GPU cannot be used again until the program is restarted.");
    default:
        throw DeviceError(what + ". Restart slicewise, and report this message if it comes back.");
    }
}

} // namespace slicewise::cuda
