#include "gpu/engine/staged_input.h"

#include <cstring>

namespace slicewise {
namespace {

void copyOnHost(const Batch& from, const Batch& to)
{
    for (int i = 0; i < from.count; ++i) {
        for (int y = 0; y < from.shape().height; ++y)
            std::memcpy(to[i].row(y), from[i].row(y), from.shape().rowBytes());
    }
}

// The slices' own runs, and then each array that comes with them.
std::vector<Batch> batchesOf(const Slices& slices)
{
    std::vector<Batch> batches = slices.runs();
    const Extras& extras = slices.extras();
    for (int i = 0; i < extras.arrayCount; ++i)
        batches.push_back(extras.arrays[i].first.data ? extras.array(i, slices.count())
                                                      : Batch{{}, 0});
    return batches;
}

} // namespace

StagedInput::StagedInput(Device& device, Strategy strategy)
    : m_device(device), m_strategy(std::move(strategy))
{
}

Slices StagedInput::stage(const Slices& slices)
{
    if (slices.place() == m_device.capabilities().place)
        return slices;
    if (!m_buffer) {
        m_isResident = m_strategy.input == Residence::Device
                       || (m_strategy.input == Residence::DeviceIfItFits
                           && fitsOnDevice(m_device, slices, m_strategy.layout));
        if (!m_isResident && !m_strategy.pinned)
            return slices;
        m_queue = m_device.queue();
        m_memory = m_device.memory(m_isResident ? MemoryKind::Plain : MemoryKind::Pinned);
        m_buffer.emplace(*m_memory, *m_queue, m_isResident ? Place::Device : Place::Host,
                         Lifetime::Long);
    }
    reserve(slices);
    const Batch* staged = m_runs.data();
    for (const Batch& run : batchesOf(slices)) {
        if (m_isResident && run.count > 0)
            m_queue->copy(run, *staged);
        else
            copyOnHost(run, *staged);
        ++staged;
    }
    if (m_isResident)
        m_queue->wait();
    Extras extras = slices.extras();
    const std::size_t runs = m_runs.size() - extras.arrayCount;
    extras.arrays = m_runs.data() + runs;
    extras.firstPlane = 0;
    return Slices(std::span(m_runs).first(runs)).with(extras);
}

// Half of what is free stays for the loop's own buffers.
bool fitsOnDevice(Device& device, const Slices& slices, Layout layout)
{
    const auto memory = device.memory(MemoryKind::Plain);
    std::size_t bytes = 0;
    for (const Batch& run : batchesOf(slices))
        bytes += memory->bytesFor(run.shape(), layout) * run.count;
    return bytes <= device.freeBytes() / 2;
}

// The runs follow each other in one buffer.
void StagedInput::reserve(const Slices& slices)
{
    constexpr std::size_t alignment = 256;
    m_runs = batchesOf(slices);
    std::vector<std::size_t> offsets;
    std::size_t bytes = 0;
    for (Batch& run : m_runs) {
        const Shape shape = run.shape();
        const std::size_t pitch =
            m_memory->pitchFor(shape.rowBytes(), m_isResident ? m_strategy.layout : Layout::Packed);
        run = {{nullptr, shape, pitch, m_isResident ? Place::Device : Place::Host},
               run.count,
               pitch * shape.height};
        bytes = offsets.emplace_back(roundUp(bytes, alignment)) + run.stride * run.count;
    }
    std::byte* const start = m_buffer->reserveBytes(bytes);
    for (std::size_t i = 0; i < m_runs.size(); ++i)
        m_runs[i].first.data = m_runs[i].count > 0 ? start + offsets[i] : nullptr;
}

} // namespace slicewise
