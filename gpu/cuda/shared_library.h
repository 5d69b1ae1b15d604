#pragma once

#include "gpu/core/error.h"

#include <dlfcn.h>

#include <string>
#include <vector>

namespace slicewise::cuda {

// A library that is opened only when it is needed, so that the program starts without it. It is
// never closed: CUDA's libraries keep threads and state of their own.
class SharedLibrary {
public:
    // The first that opens. Throws DeviceUnavailable with the sentence, followed by the cause.
    SharedLibrary(const std::vector<std::string>& candidates, const std::string& whyNeeded)
    {
        std::string cause;
        for (const std::string& candidate : candidates) {
            m_handle = dlopen(candidate.c_str(), RTLD_NOW | RTLD_LOCAL);
            if (m_handle)
                return;
            cause = cause.empty() ? dlerror() : cause;
        }
        throw DeviceUnavailable(whyNeeded + " (" + cause + ")");
    }

    template <class Function>
    Function* find(const char* name) const
    {
        void* const address = dlsym(m_handle, name);
        if (!address)
            throw DeviceUnavailable(std::string("A CUDA library is too old: ") + dlerror());
        return reinterpret_cast<Function*>(address);
    }

private:
    void* m_handle = nullptr;
};

// Declares a member that points to the function of that name in the member called library.
// NOLINTNEXTLINE(bugprone-macro-parentheses): it is a declaration.
#define SLICEWISE_IMPORT(name) decltype(::name)* name = library.find<decltype(::name)>(#name)

} // namespace slicewise::cuda
