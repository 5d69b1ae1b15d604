#pragma once

#include "gpu/core/lru.h"
#include "gpu/cuda/compiler.h"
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

// Compiles each source once, and keeps those that were used last.
class ModuleCache {
public:
    explicit ModuleCache(int architecture) : m_architecture(architecture) { }

    std::shared_ptr<Module> moduleFor(const RuntimeSource& source);

private:
    int m_architecture;
    Lru<RuntimeSource, std::shared_ptr<Module>> m_modules;
};

} // namespace slicewise::cuda
