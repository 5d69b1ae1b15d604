#pragma once

#include "gpu/core/device.h"
#include "gpu/core/error.h"

#include <cstdlib>

namespace slicewise {

// Ordinary host memory.
class HeapMemory : public MemoryResource {
public:
    std::size_t pitchFor(std::size_t rowBytes, Layout layout) const override
    {
        constexpr std::size_t cacheLine = 64;
        return layout == Layout::Pitched ? paddedPitch(rowBytes, cacheLine) : rowBytes;
    }

    Block allocate(std::size_t bytes, Lifetime /*lifetime*/, Queue& /*queue*/) override
    {
        return checked(std::malloc(bytes), bytes);
    }

    void deallocate(const Block& block, Queue& /*queue*/) noexcept override
    {
        std::free(block.data);
    }

protected:
    static Block checked(void* data, std::size_t bytes)
    {
        if (!data) {
            throw OutOfMemory("Could not allocate " + std::to_string(bytes / 1000000)
                              + " MB of memory. Lower the output size or race fewer strategies.");
        }
        return {static_cast<std::byte*>(data), bytes};
    }
};

} // namespace slicewise
