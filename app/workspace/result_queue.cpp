#include "app/workspace/result_queue.h"

namespace slicewise {

ResultQueue::ResultQueue(Device& device, WriterThread& writing)
    : m_writing(writing),
      m_downloads(device.queue()),
      m_deviceMemory(device.memory(MemoryKind::Plain)),
      m_hostMemory(device.memory(MemoryKind::Pinned))
{
    for (std::size_t i = 0; i < slotCount; ++i) {
        m_slots.push_back({{*m_deviceMemory, *m_downloads, Place::Device, Lifetime::Long},
                           {*m_hostMemory, *m_downloads, Place::Host, Lifetime::Long},
                           device.event(EventUse::Ordering),
                           {}});
    }
}

void ResultQueue::take(const Batch& results, Queue& queue)
{
    while (!waitForRoom(std::chrono::seconds(1))) { }
    Slot& slot = m_slots[m_taken++ % slotCount];
    slot.planes = slot.onHost.reserve(results.shape(), results.count, Layout::Packed);
    if (results.first.place == Place::Host) {
        queue.copy(results, slot.planes);
        queue.mark(*slot.ready);
        return passOnDownTo(0);
    }
    const Batch kept = slot.onDevice.reserve(results.shape(), results.count, Layout::Packed);
    queue.copy(results, kept);
    queue.mark(*slot.ready);
    m_downloads->after(*slot.ready);
    m_downloads->copy(kept, slot.planes);
    m_downloads->mark(*slot.ready);
    passOnDownTo(1);
}

bool ResultQueue::waitForRoom(std::chrono::milliseconds patience)
{
    return m_writing.waitUntilLeft(slotCount - 1 - (m_taken - m_passed), patience);
}

void ResultQueue::passOnDownTo(std::size_t pending)
{
    for (; m_passed + pending < m_taken; ++m_passed) {
        const Slot& slot = m_slots[m_passed % slotCount];
        slot.ready->wait();
        m_writing.add(slot.planes);
    }
}

} // namespace slicewise
