#include "gpu/core/staged_input.h"

#include <cstring>

namespace slicewise {

StagedInput::StagedInput(Device& device, Strategy strategy)
    : m_device(device), m_strategy(std::move(strategy))
{
}

Batch StagedInput::stage(const Batch& slices)
{
    if (slices.first.place == m_device.capabilities().place)
        return slices;
    if (!m_buffer) {
        m_isResident = m_strategy.input == Residence::Device
                       || (m_strategy.input == Residence::DeviceIfItFits && fitsOnDevice(slices));
        if (!m_isResident && !m_strategy.pinned)
            return slices;
        m_queue = m_device.queue();
        m_memory = m_device.memory(m_isResident ? MemoryKind::Plain : MemoryKind::Pinned);
        m_buffer.emplace(*m_memory, *m_queue, m_isResident ? Place::Device : Place::Host,
                         Lifetime::Long);
    }
    const Batch staged = m_buffer->reserve(slices.shape(), slices.count,
                                           m_isResident ? m_strategy.layout : Layout::Packed);
    if (m_isResident) {
        m_queue->copy(slices, staged);
        m_queue->wait();
        return staged;
    }
    for (int i = 0; i < slices.count; ++i) {
        for (int y = 0; y < slices.shape().height; ++y)
            std::memcpy(staged[i].row(y), slices[i].row(y), slices.shape().rowBytes());
    }
    return staged;
}

// Half of what is free stays for the loop's own buffers.
bool StagedInput::fitsOnDevice(const Batch& slices) const
{
    const std::size_t pitch =
        m_device.memory(MemoryKind::Plain)->pitchFor(slices.shape().rowBytes(), m_strategy.layout);
    return pitch * slices.shape().height * slices.count <= m_device.freeBytes() / 2;
}

} // namespace slicewise
