#pragma once

#include "app/tracing/object_file.h"

#include <functional>
#include <optional>
#include <span>

namespace slicewise::watch {

// A site as its process has described it.
struct CallStack {
    struct Frame {
        ObjectFile* file;
        std::uint64_t returnAddress;
    };

    std::uint32_t site = 0;
    std::string api;
    std::string kernel;
    std::vector<Frame> native; // Both from the inside out.
    std::vector<Place> python;
};

// Nothing if the record is damaged.
std::optional<CallStack> callStackIn(std::span<const std::byte> record,
                                     const std::function<ObjectFile*(const std::string&)>& open);

// Picks out the user's own frames. It reads debug information, which can take seconds.
Origin originOf(const CallStack& stack);

} // namespace slicewise::watch
