#include "app/worker/display_path.h"

#include "gpu/core/error.h"

#ifdef SLICEWISE_HAS_CUDA
#include "gpu/display/interop/interop_writer.h"
#endif

namespace slicewise {

DisplayPath chooseDisplayPath([[maybe_unused]] Device& device,
                              [[maybe_unused]] const std::string& renderer)
{
#ifdef SLICEWISE_HAS_CUDA
    if (device.capabilities().place == Place::Device) {
        try {
            checkRoundTrip(device, cuda::makeInteropWriter);
            return {cuda::makeInteropWriter, true, {}, "CUDA writes OpenGL's textures in place."};
        } catch (const DeviceError& error) {
            return {makeHostWriter, false, "CUDA cannot share textures with " + renderer,
                    error.what() + (" OpenGL runs on " + renderer)
                        + ", and it must run on the same NVIDIA GPU as CUDA. On a laptop with two "
                          "GPUs, try __NV_PRIME_RENDER_OFFLOAD=1 __GLX_VENDOR_LIBRARY_NAME=nvidia. "
                          "WSL2 and most remote desktops cannot share."};
        }
    }
#endif
    return {makeHostWriter, false, "the CPU back end computes there",
            "The CPU back end computes in host memory, so each picture is uploaded to OpenGL."};
}

} // namespace slicewise
