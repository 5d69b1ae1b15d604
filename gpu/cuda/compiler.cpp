#include "gpu/cuda/compiler.h"

#include "gpu/core/words.h"
#include "gpu/cuda/device_headers.h"
#include "gpu/cuda/shared_library.h"

#include <cuda_runtime_api.h>
#include <nvrtc.h>

#include <array>
#include <atomic>
#include <cstring>
#include <memory>
#include <sstream>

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
            "A stencil or a kernel on the GPU needs NVRTC, and " + name
                + " could not be loaded. Install it from the CUDA toolkit, name its file in "
                  "SLICEWISE_NVRTC, or use --backend cpu."};
}

struct Nvrtc {
    SharedLibrary library = openNvrtc();
    SLICEWISE_IMPORT(nvrtcAddNameExpression);
    SLICEWISE_IMPORT(nvrtcCompileProgram);
    SLICEWISE_IMPORT(nvrtcCreateProgram);
    SLICEWISE_IMPORT(nvrtcDestroyProgram);
    SLICEWISE_IMPORT(nvrtcGetCUBIN);
    SLICEWISE_IMPORT(nvrtcGetCUBINSize);
    SLICEWISE_IMPORT(nvrtcGetErrorString);
    SLICEWISE_IMPORT(nvrtcGetLoweredName);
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
        throw DeviceError(std::string("NVRTC could not compile a kernel: ")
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

using ProgramHandle = std::unique_ptr<std::remove_pointer_t<nvrtcProgram>, ProgramDestroyer>;

ProgramHandle makeProgram(const RuntimeSource& source)
{
    std::vector<const char*> names{"slicewise_prelude.h"};
    std::vector<const char*> texts{source.prelude.c_str()};
    for (const auto& [name, text] : source.headers) {
        names.push_back(name.c_str());
        texts.push_back(text.c_str());
    }
    if (source.usersKernel.empty()) {
        for (const DeviceHeader& header : deviceHeaders()) {
            names.push_back(header.name);
            texts.push_back(header.text);
        }
        for (const char* name :
             {"cmath", "cstddef", "cstdint", "cstring", "limits", "type_traits"}) {
            names.push_back(name);
            texts.push_back("#include \"gpu/fusion/device/standard.cuh\"\n");
        }
    }
    nvrtcProgram program = nullptr;
    checkNvrtc(nvrtc().nvrtcCreateProgram(&program, source.text.c_str(), source.fileName.c_str(),
                                          static_cast<int>(names.size()), texts.data(),
                                          names.data()));
    return ProgramHandle(program);
}

// The first errors, each with its line and the mark under that.
std::string firstErrorsIn(std::string log)
{
    constexpr int mostLines = 12;
    constexpr std::size_t mostBytes = 900;
    std::string shown;
    int lines = 0;
    log.resize(std::strlen(log.c_str()));
    std::istringstream stream(log);
    for (std::string line;
         lines < mostLines && shown.size() < mostBytes && std::getline(stream, line);) {
        if (trimmed(line).empty())
            continue;
        shown += "\n" + line.substr(0, mostBytes);
        ++lines;
    }
    return shown;
}

} // namespace

std::string compilerVersion()
{
    int major = 0;
    int minor = 0;
    checkNvrtc(nvrtc().nvrtcVersion(&major, &minor));
    return std::to_string(major) + "." + std::to_string(minor);
}

CompiledCode compileForCard(const RuntimeSource& source, int architecture)
{
    const Nvrtc& api = nvrtc();
    const ProgramHandle owner = makeProgram(source);
    nvrtcProgram program = owner.get();
    const bool isUsers = !source.usersKernel.empty();
    if (isUsers)
        checkNvrtc(api.nvrtcAddNameExpression(program, source.usersKernel.c_str()));

    // A driver refuses PTX from a newer toolkit, so that is only the last resort.
    const int known = newestKnownUpTo(architecture);
    const std::string target =
        (known == architecture ? "-arch=sm_" : "-arch=compute_") + std::to_string(known);
    const std::array options{target.c_str(),
                             "--std=c++17",
                             "--fmad=false",
                             "-w",
                             "--no-source-include",
                             "--pre-include=slicewise_prelude.h",
                             "-I" SLICEWISE_CUDA_HEADERS,
                             isUsers ? "--generate-line-info" : "-default-device"};
    ++compilations;
    if (const nvrtcResult status = api.nvrtcCompileProgram(program, options.size(), options.data());
        status != NVRTC_SUCCESS) {
        const std::string errors =
            firstErrorsIn(fetch(program, api.nvrtcGetProgramLogSize, api.nvrtcGetProgramLog));
        if (isUsers && status == NVRTC_ERROR_COMPILATION)
            throw KernelError("The kernel in " + source.fileName + " does not compile." + errors);
        checkNvrtc(status, errors);
    }
    const char* lowered = "";
    if (isUsers)
        checkNvrtc(api.nvrtcGetLoweredName(program, source.usersKernel.c_str(), &lowered));
    return {known == architecture ? fetch(program, api.nvrtcGetCUBINSize, api.nvrtcGetCUBIN)
                                  : fetch(program, api.nvrtcGetPTXSize, api.nvrtcGetPTX),
            lowered};
}

long compilationCount()
{
    return compilations;
}

} // namespace slicewise::cuda
