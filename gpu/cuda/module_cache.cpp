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

ModuleCache::ModuleCache(int architecture)
    : m_architecture(architecture),
      m_store(KernelStore::usualFolder(), architecture),
      m_background([this](const std::string& text) { return imageIfItCompiles(text); })
{
}

std::shared_ptr<Module> ModuleCache::moduleFor(const RuntimeSource& source)
{
    if (const auto* found = m_modules.find(source))
        return *found;
    if (!source.usersKernel.empty())
        return keep(source, std::make_shared<Module>(compileForCard(source, m_architecture)));
    const std::optional<std::string> stored = m_store.find(source.text);
    return keep(source, std::make_shared<Module>(
                            CompiledCode{stored ? *stored : compileAndStore(source.text), ""}));
}

std::shared_ptr<Module> ModuleCache::moduleIfAvailable(const std::string& text,
                                                       Compilations* awaited)
{
    if (const auto* found = m_modules.find({text}))
        return *found;
    std::optional<std::string> image = m_store.find(text);
    if (!image)
        image = awaited ? m_background.take(text, *awaited) : imageIfItCompiles(text);
    if (!image)
        return nullptr;
    return keep({text},
                image->empty() ? nullptr : std::make_shared<Module>(CompiledCode{*image, ""}));
}

std::string ModuleCache::compileAndStore(const std::string& text) const
{
    std::string image = compileForCard({text}, m_architecture).image;
    m_store.keep(text, image);
    return image;
}

std::string ModuleCache::imageIfItCompiles(const std::string& text) const
{
    try {
        return compileAndStore(text);
    } catch (const std::exception&) {
        return {}; // slicewise doctor says what is wrong with NVRTC.
    }
}

std::shared_ptr<Module> ModuleCache::keep(const RuntimeSource& source,
                                          std::shared_ptr<Module> module)
{
    constexpr std::size_t mostModules = 64;
    m_modules.trimTo(mostModules - 1);
    return m_modules.put(source, std::move(module));
}

} // namespace slicewise::cuda
