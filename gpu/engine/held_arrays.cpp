#include "gpu/engine/held_arrays.h"

namespace slicewise {

HeldArrays::HeldArrays(Device& device, MemoryResource& memory, Queue& queue, Layout layout)
    : m_place(device.capabilities().place), m_memory(memory), m_queue(queue), m_layout(layout)
{
}

void HeldArrays::prepare(const Plan& plan)
{
    for (std::size_t i = 0; i < plan.arrays.size(); ++i) {
        if (i == m_entries.size())
            m_entries.push_back({{m_memory, m_queue, m_place, Lifetime::Long}});
        const auto& array = plan.arrays[i];
        Entry& entry = m_entries[i];
        if (!array || array == entry.source)
            continue;
        entry.source.reset();
        if (needsUpload(*array)) {
            entry.uploaded = entry.buffer.reserve(array->shape, 1, m_layout);
            m_queue.copy({*array->only}, entry.uploaded);
            m_queue.wait();
        }
        entry.source = array;
    }
}

std::size_t HeldArrays::bytes() const
{
    std::size_t held = 0;
    for (const Entry& entry : m_entries)
        held += entry.buffer.bytes();
    return held;
}

std::size_t HeldArrays::bytesFor(const Plan& plan) const
{
    std::size_t needed = 0;
    for (const auto& array : plan.arrays)
        needed += array && needsUpload(*array) ? m_memory.bytesFor(array->shape, m_layout) : 0;
    return needed;
}

bool HeldArrays::needsUpload(const ArrayPlanes& array) const
{
    return array.only && array.only->place != m_place;
}

Batch HeldArrays::heldAt(int index) const
{
    const ArrayPlanes& array = *m_entries[index].source;
    return {needsUpload(array) ? m_entries[index].uploaded.first : *array.only, 1, 0};
}

std::vector<int> arraysUploadedBy(const Plan& plan)
{
    std::vector<int> indices;
    for (int i = 0; i < std::ssize(plan.arrays); ++i) {
        if (plan.arrays[i] && plan.arrays[i]->isStreamed() && !plan.arrays[i]->isResident)
            indices.push_back(i);
    }
    return indices;
}

} // namespace slicewise
