#include "gpu/cuda/compiler.h"

#include "gpu/cuda/shared_library.h"

#include <cuda_runtime_api.h>
#include <nvrtc.h>

#include <array>
#include <atomic>
#include <memory>

namespace slicewise::cuda {
namespace {

std::atomic<long> compilations = 0;

SharedLibrary openNvrtc()
{
    const std::string name = "libnvrtc.so." + std::to_string(CUDART_VERSION / 1000);
    const char* const chosen = std::getenv("SLICEWISE_NVRTC");
    return {chosen ? std::vector<std::string>{chosen}
                   : std::vector{name, SLICEWISE_CUDA_LIBRARIES "/" + name,
                                 "/usr/local/cuda/lib64/" + name},
            "A stencil on the GPU needs NVRTC, and " + name
                + " could not be loaded. Install it from the CUDA toolkit, name its file in "
                  "SLICEWISE_NVRTC, or use --backend cpu."};
}

struct Nvrtc {
    SharedLibrary library = openNvrtc();
    SLICEWISE_IMPORT(nvrtcCompileProgram);
    SLICEWISE_IMPORT(nvrtcCreateProgram);
    SLICEWISE_IMPORT(nvrtcDestroyProgram);
    SLICEWISE_IMPORT(nvrtcGetCUBIN);
    SLICEWISE_IMPORT(nvrtcGetCUBINSize);
    SLICEWISE_IMPORT(nvrtcGetErrorString);
    SLICEWISE_IMPORT(nvrtcGetNumSupportedArchs);
    SLICEWISE_IMPORT(nvrtcGetProgramLog);
    SLICEWISE_IMPORT(nvrtcGetProgramLogSize);
    SLICEWISE_IMPORT(nvrtcGetPTX);
    SLICEWISE_IMPORT(nvrtcGetPTXSize);
    SLICEWISE_IMPORT(nvrtcGetSupportedArchs);
    SLICEWISE_IMPORT(nvrtcVersion);
};

const Nvrtc& nvrtc()
{
    static const Nvrtc functions;
    return functions;
}

void checkNvrtc(nvrtcResult status, const std::string& log = {})
{
    if (status != NVRTC_SUCCESS) {
        throw DeviceError(std::string("NVRTC could not compile the stencil: ")
                          + nvrtc().nvrtcGetErrorString(status)
                          + ". Check that the CUDA toolkit is whole, or use --backend cpu. " + log);
    }
}

struct ProgramDestroyer {
    void operator()(nvrtcProgram program) const { nvrtc().nvrtcDestroyProgram(&program); }
};

std::string fetch(nvrtcProgram program, nvrtcResult (*getSize)(nvrtcProgram, std::size_t*),
                  nvrtcResult (*get)(nvrtcProgram, char*))
{
    std::size_t size = 0;
    checkNvrtc(getSize(program, &size));
    std::string bytes(size, '\0');
    checkNvrtc(get(program, bytes.data()));
    return bytes;
}

int newestKnownUpTo(int architecture)
{
    int count = 0;
    checkNvrtc(nvrtc().nvrtcGetNumSupportedArchs(&count));
    std::vector<int> known(count);
    checkNvrtc(nvrtc().nvrtcGetSupportedArchs(known.data()));
    std::erase_if(known, [=](int any) { return any > architecture; });
    return known.empty() ? architecture : known.back();
}

} // namespace

std::string compilerVersion()
{
    int major = 0;
    int minor = 0;
    checkNvrtc(nvrtc().nvrtcVersion(&major, &minor));
    return std::to_string(major) + "." + std::to_string(minor);
}

std::string compileForCard(const std::string& source, int architecture)
{
    const Nvrtc& api = nvrtc();
    nvrtcProgram program = nullptr;
    checkNvrtc(api.nvrtcCreateProgram(&program, source.c_str(), "stencil.cu", 0, nullptr, nullptr));
    const std::unique_ptr<std::remove_pointer_t<nvrtcProgram>, ProgramDestroyer> owner(program);

    // A driver refuses PTX from a newer toolkit, so that is only the last resort.
    const int known = newestKnownUpTo(architecture);
    const std::string target =
        (known == architecture ? "-arch=sm_" : "-arch=compute_") + std::to_string(known);
    const std::array options{target.c_str(), "--std=c++17", "--fmad=false", "-default-device",
                             "-w"};
    ++compilations;
    if (const nvrtcResult status = api.nvrtcCompileProgram(program, options.size(), options.data());
        status != NVRTC_SUCCESS) {
        const std::string log = fetch(program, api.nvrtcGetProgramLogSize, api.nvrtcGetProgramLog);
        checkNvrtc(status, log.substr(0, std::min<std::size_t>(log.find('\0'), 400)));
    }
    return known == architecture ? fetch(program, api.nvrtcGetCUBINSize, api.nvrtcGetCUBIN)
                                 : fetch(program, api.nvrtcGetPTXSize, api.nvrtcGetPTX);
}

long compilationCount()
{
    return compilations;
}

} // namespace slicewise::cuda
