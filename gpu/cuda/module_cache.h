#pragma once

#include "gpu/core/lru.h"
#include "gpu/cuda/background_compiler.h"
#include "gpu/cuda/compiler.h"
#include "gpu/cuda/kernel_store.h"
#include "gpu/cuda/launcher.h"

#include <memory>
#include <set>
#include <string>

struct CUmod_st;

namespace slicewise::cuda {

// Compiled code on the current GPU.
class Module {
public:
    explicit Module(const CompiledCode& code);

    // For startWithDriver().
    const void* kernel(const char* name) const;
    const void* usersKernel() const { return kernel(m_usersKernel.c_str()); }

    // The shapes, as text, on which the user's kernel has passed its trial.
    std::set<std::string> triedOn;

private:
    struct Unloader {
        void operator()(CUmod_st* module) const;
    };

    std::unique_ptr<CUmod_st, Unloader> m_module;
    std::string m_usersKernel;
};

void startWithDriver(const void* kernel, const LaunchShape& shape, void** arguments,
                     cudaStream_t stream);

// Compiles each source once, and keeps those that were used last. Generated code is kept on disk
// too.
class ModuleCache {
public:
    explicit ModuleCache(int architecture);

    std::shared_ptr<Module> moduleFor(const RuntimeSource& source);

    // For generated code that other kernels can stand in for. Null if it cannot be compiled here,
    // or if it is being compiled in the background, as it is whenever awaited is given.
    std::shared_ptr<Module> moduleIfAvailable(const std::string& text, Compilations* awaited);

private:
    std::string compileAndStore(const std::string& text) const;
    std::string imageIfItCompiles(const std::string& text) const;
    std::shared_ptr<Module> keep(const RuntimeSource& source, std::shared_ptr<Module> module);

    int m_architecture;
    KernelStore m_store;
    Lru<RuntimeSource, std::shared_ptr<Module>> m_modules; // Null for those that are not available.
    BackgroundCompiler m_background;
};

} // namespace slicewise::cuda
