// Through the driver, since the runtime loads modules only from CUDA 12.8 on.

#include "gpu/cuda/module_cache.h"

#include "gpu/cuda/check.h"
#include "gpu/cuda/compiler.h"
#include "gpu/cuda/shared_library.h"

#include <cuda.h>

#include <algorithm>

namespace slicewise::cuda {
namespace {

struct Driver {
    SharedLibrary library{{"libcuda.so.1"}, "The NVIDIA driver's library could not be loaded."};
    SLICEWISE_IMPORT(cuLaunchKernel);
    SLICEWISE_IMPORT(cuModuleGetFunction);
    SLICEWISE_IMPORT(cuModuleLoadData);
    SLICEWISE_IMPORT(cuModuleUnload);
};

const Driver& driver()
{
    static const Driver functions;
    return functions;
}

// The runtime numbers its errors as the driver does.
void checkDriverCall(CUresult status, const char* attempt)
{
    check(static_cast<cudaError_t>(status), attempt);
}

} // namespace

void Module::Unloader::operator()(CUmod_st* module) const
{
    discard(cudaDeviceSynchronize()); // Its kernels may still be running.
    discard(static_cast<cudaError_t>(driver().cuModuleUnload(module)));
}

Module::Module(const CompiledCode& code) : m_usersKernel(code.usersKernel)
{
    CUmodule module = nullptr;
    checkDriverCall(driver().cuModuleLoadData(&module, code.image.c_str()),
                    "load a compiled kernel");
    m_module.reset(module);
}

const void* Module::kernel(const char* name) const
{
    CUfunction function = nullptr;
    checkDriverCall(driver().cuModuleGetFunction(&function, m_module.get(), name),
                    "find a compiled kernel");
    return function;
}

void startWithDriver(const void* kernel, const LaunchShape& shape, void** arguments,
                     cudaStream_t stream)
{
    const auto& [grid, block, sharedBytes] = shape;
    checkDriverCall(driver().cuLaunchKernel(static_cast<CUfunction>(const_cast<void*>(kernel)),
                                            grid.x, grid.y, grid.z, block.x, block.y, block.z,
                                            sharedBytes, stream, arguments, nullptr),
                    "start a compiled kernel");
}

std::shared_ptr<Module> ModuleCache::moduleFor(const RuntimeSource& source)
{
    constexpr std::size_t mostModules = 64;
    if (const auto* found = m_modules.find(source))
        return *found;
    m_modules.trimTo(mostModules - 1);
    return m_modules.put(source, std::make_shared<Module>(compileForCard(source, m_architecture)));
}

} // namespace slicewise::cuda
