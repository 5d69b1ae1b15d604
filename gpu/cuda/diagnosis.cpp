#include "gpu/cuda/diagnosis.h"

#include "gpu/core/error.h"
#include "gpu/cuda/check.h"
#include "gpu/cuda/compiler.h"
#include "gpu/cuda/gate.h"

namespace slicewise::cuda {
namespace {

std::string versionText(int version)
{
    return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

std::string checkDriver()
{
    const std::string needed = CUDART_VERSION >= 13000 ? "580" : "525";
    int version = 0;
    check(cudaDriverGetVersion(&version), "ask for the driver's version");
    if (version == 0) {
        throw DeviceUnavailable("No NVIDIA driver was found. If this machine has an NVIDIA card, "
                                "install driver "
                                + needed + " or later and restart.");
    }
    if (version / 1000 < CUDART_VERSION / 1000) {
        throw DeviceUnavailable("The NVIDIA driver supports CUDA " + versionText(version)
                                + ", and this build uses " + versionText(CUDART_VERSION)
                                + ". Install driver " + needed
                                + " or later, or build with an older toolkit.");
    }
    return "The NVIDIA driver supports CUDA " + versionText(version) + ".";
}

int countCards()
{
    int count = 0;
    const cudaError_t status = cudaGetDeviceCount(&count);
    if (status == cudaErrorNoDevice) {
        discard(status);
        throw DeviceUnavailable("CUDA sees no GPU. Check that nvidia-smi lists one and that "
                                "CUDA_VISIBLE_DEVICES does not hide it.");
    }
    check(status, "start the CUDA runtime");
    return count;
}

std::string checkRuntime()
{
    const int count = countCards();
    return "CUDA runtime " + versionText(CUDART_VERSION) + " sees " + std::to_string(count)
           + (count == 1 ? " GPU." : " GPUs.");
}

std::string checkArchitecture(int number)
{
    // Not a DeviceError, so that a mistyped number is never a reason to fall back to the CPU.
    if (const int count = countCards(); number >= count) {
        throw Error("There is no GPU " + std::to_string(number) + ": CUDA sees "
                    + std::to_string(count) + ", and --device counts from 0.");
    }
    check(cudaSetDevice(number), "start CUDA");
    cudaDeviceProp card{};
    check(cudaGetDeviceProperties(&card, number), "ask the GPU what it is");
    const int architecture = card.major * 10 + card.minor;
    const std::string name = card.name + (" is sm_" + std::to_string(architecture));
    if (architecture < 75) {
        throw DeviceUnavailable(name
                                + ", and slicewise needs sm_75 (Turing) or later. "
                                  "Use a newer card or the CPU back end.");
    }
    check(loadOneKernel(), "load this build's kernels on the GPU");
    return name + ", and this build has code for it.";
}

} // namespace

std::string whyNoCard()
{
    try {
        checkDriver();
        countCards();
    } catch (const DeviceError& error) {
        return error.what();
    }
    return {};
}

std::vector<Finding> diagnose(int number)
{
    std::vector<Finding> findings;
    const auto run = [&](const char* name, const auto& test) {
        if (!findings.empty() && findings.back().outcome != Outcome::Passed) {
            findings.push_back({name, Outcome::Skipped, "An earlier check failed."});
            return;
        }
        try {
            findings.push_back({name, Outcome::Passed, test()});
        } catch (const DeviceError& error) {
            findings.push_back({name, Outcome::Failed, error.what()});
        }
    };
    run("driver", checkDriver);
    run("runtime", checkRuntime);
    run("architecture", [number] { return checkArchitecture(number); });
    return findings;
}

Finding diagnoseCompiler()
{
    try {
        // It needs a second library, which it only looks for now.
        compileForCard({"__global__ void nothing() { }"}, 75);
        return {"nvrtc", Outcome::Passed,
                "NVRTC " + compilerVersion() + " compiled a kernel, so stencils and fusion work."};
    } catch (const DeviceError& error) {
        return {"nvrtc", Outcome::Failed, error.what()};
    }
}

} // namespace slicewise::cuda
