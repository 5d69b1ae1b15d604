#include "gpu/display/frame_exchange.h"

#include "gpu/display/gl.h"

namespace slicewise {

void FrameExchange::FenceDeleter::operator()(GLsync fence) const
{
    glDeleteSync(fence);
}

int FrameExchange::acquire()
{
    int slot = 0;
    Fence drawn;
    {
        const std::scoped_lock lock(m_mutex);
        while (slot == m_newestSlot || slot == m_shownSlot)
            ++slot;
        drawn = std::move(m_fences[slot]);
    }
    constexpr GLuint64 oneSecond = 1'000'000'000;
    if (drawn)
        glClientWaitSync(drawn.get(), 0, oneSecond);
    return slot;
}

void FrameExchange::publish(int slot, const Frame& frame)
{
    const std::scoped_lock lock(m_mutex);
    m_newest = frame;
    m_newestSlot = slot;
}

void FrameExchange::clear()
{
    const std::scoped_lock lock(m_mutex);
    m_newest.reset();
    m_newestSlot = m_shownSlot = -1;
    m_fences = {};
}

std::optional<Frame> FrameExchange::takeNewest()
{
    const std::scoped_lock lock(m_mutex);
    m_shownSlot = m_newestSlot;
    return m_newest;
}

void FrameExchange::markDrawn()
{
    Fence fence(glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0));
    glFlush(); // Another context can wait only for a fence that has been sent.
    const std::scoped_lock lock(m_mutex);
    if (m_shownSlot >= 0)
        m_fences[m_shownSlot] = std::move(fence);
}

std::optional<Frame> FrameExchange::peek() const
{
    const std::scoped_lock lock(m_mutex);
    return m_newest;
}

} // namespace slicewise
