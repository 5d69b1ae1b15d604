#pragma once

#include "gpu/inject/channel.h"
#include "gpu/inject/observer/api_table.h"

#include <unordered_map>

namespace slicewise::watch {

// Numbers the places from which the program calls CUDA, and describes each to slicewise once.
class Sites {
public:
    explicit Sites(Channel& channel) : m_channel(channel) { }

    // The site of the call that this thread is making. The kernel's name may be null.
    std::uint32_t current(const Api& api, const char* kernelName);

private:
    Channel& m_channel;
    std::mutex m_mutex;
    std::unordered_map<std::uint64_t, std::uint32_t> m_byHash;
};

} // namespace slicewise::watch
