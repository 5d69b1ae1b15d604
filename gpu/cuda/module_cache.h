#pragma once

#include "gpu/core/lru.h"
#include "gpu/cuda/launcher.h"

#include <memory>
#include <string>

struct CUmod_st;

namespace slicewise::cuda {

// Compiled code on the current GPU.
class Module {
public:
    explicit Module(const std::string& image);

    // For startWithDriver().
    const void* kernel(const char* name) const;

private:
    struct Unloader {
        void operator()(CUmod_st* module) const;
    };

    std::unique_ptr<CUmod_st, Unloader> m_module;
};

void startWithDriver(const void* kernel, const LaunchShape& shape, void** arguments,
                     cudaStream_t stream);

// Compiles each source once, and keeps those that were used last.
class ModuleCache {
public:
    explicit ModuleCache(int architecture) : m_architecture(architecture) { }

    std::shared_ptr<const Module> moduleFor(const std::string& source);

private:
    int m_architecture;
    Lru<std::string, std::shared_ptr<const Module>> m_modules; // By their source.
};

} // namespace slicewise::cuda
