#pragma once

#include "gpu/cuda/handles.h"

#include <vector>

namespace slicewise::cuda {

// Constant data for kernels, uploaded once during set-up.
class DeviceTables {
public:
    template <class T>
    const T* upload(const std::vector<T>& values)
    {
        constexpr std::size_t alignment = 256;
        const std::size_t bytes = values.size() * sizeof(T);
        if (m_used + bytes > m_capacity) {
            m_blocks.push_back(allocateDeviceMemory(wholeBlocks(bytes)));
            m_capacity = wholeBlocks(bytes);
            m_used = 0;
        }
        void* table = static_cast<std::byte*>(m_blocks.back().get()) + m_used;
        m_used += roundUp(bytes, alignment);
        check(cudaMemcpy(table, values.data(), bytes, cudaMemcpyHostToDevice), "upload a filter");
        // The copy may return once it is staged, and our streams do not wait for the default one.
        check(cudaStreamSynchronize(nullptr), "upload a filter");
        return static_cast<const T*>(table);
    }

private:
    std::vector<MemoryHandle> m_blocks;
    std::size_t m_capacity = 0;
    std::size_t m_used = 0;
};

} // namespace slicewise::cuda
