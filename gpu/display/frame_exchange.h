#pragma once

#include "gpu/display/frame.h"

#include <memory>
#include <mutex>

struct __GLsync; // NOLINT(bugprone-reserved-identifier, readability-identifier-naming): OpenGL's.

namespace slicewise {

// Passes frames from the worker to a widget through three slots: one on screen, one ready and one
// being written. Neither side waits for the other. Each needs its own GL context to be current.
class FrameExchange {
public:
    static constexpr int slotCount = 3;

    // For the worker: a slot that the GPU has finished drawing from.
    int acquire();
    void publish(int slot, const Frame& frame);
    void clear();

    // For the widget: the newest frame, whose texture stays untouched until the next call.
    std::optional<Frame> takeNewest();
    void markDrawn();

    // For anyone, without a context.
    std::optional<Frame> peek() const;

private:
    struct FenceDeleter {
        void operator()(__GLsync* fence) const;
    };
    using Fence = std::unique_ptr<__GLsync, FenceDeleter>;

    mutable std::mutex m_mutex;
    std::array<Fence, slotCount> m_fences;
    std::optional<Frame> m_newest;
    int m_newestSlot = -1;
    int m_shownSlot = -1;
};

} // namespace slicewise
