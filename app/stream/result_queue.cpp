#include "app/stream/result_queue.h"

namespace slicewise {
namespace {

// Two slots are enough to overlap. More even out the writer's pace, which small results need.
int slotCountFor(std::size_t resultBytes)
{
    constexpr std::size_t largeResult = 128 << 20;
    return resultBytes > largeResult ? 2 : 4;
}

} // namespace

ResultQueue::ResultQueue(Device& device, WriterThread& writing, std::size_t resultBytes)
    : m_writing(writing),
      m_downloads(device.queue()),
      m_deviceMemory(device.memory(MemoryKind::Plain)),
      m_hostMemory(device.memory(MemoryKind::Pinned))
{
    for (int i = 0; i < slotCountFor(resultBytes); ++i) {
        m_slots.push_back({{*m_deviceMemory, *m_downloads, Place::Device, Lifetime::Long},
                           {*m_hostMemory, *m_downloads, Place::Host, Lifetime::Long},
                           device.event(EventUse::Ordering),
                           {}});
    }
}

MemoryNeed ResultQueue::memoryFor(const Device& device, std::size_t resultBytes,
                                  std::int64_t results)
{
    const double bytes =
        static_cast<double>(resultBytes)
        * static_cast<double>(std::min<std::int64_t>(slotCountFor(resultBytes), results));
    return {device.capabilities().place == Place::Device ? bytes : 0, bytes};
}

void ResultQueue::take(const Batch& results, Queue& queue)
{
    while (!waitForRoom(std::chrono::seconds(1))) { }
    Slot& slot = m_slots[m_taken++ % m_slots.size()];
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
    return m_writing.waitUntilLeft(m_slots.size() - 1 - (m_taken - m_passed), patience);
}

void ResultQueue::passOnDownTo(std::size_t pending)
{
    for (; m_passed + pending < m_taken; ++m_passed) {
        const Slot& slot = m_slots[m_passed % m_slots.size()];
        slot.ready->wait();
        m_writing.add(slot.planes);
    }
}

} // namespace slicewise
