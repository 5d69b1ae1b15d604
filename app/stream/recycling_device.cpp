#include "app/stream/recycling_device.h"

#include "gpu/core/error.h"

#include <algorithm>
#include <set>

namespace slicewise {

class RecyclingDevice::Memory final : public MemoryResource {
public:
    Memory(RecyclingDevice& device, Store& store) : m_device(device), m_store(store) { }

    std::size_t pitchFor(std::size_t rowBytes, Layout layout) const override
    {
        return m_store.memory->pitchFor(rowBytes, layout);
    }

    Block allocate(std::size_t bytes, Lifetime lifetime, Queue& queue) override
    {
        const Block block = lifetime == Lifetime::Long ? takeSpare(bytes, queue)
                                                       : allocateAnew(bytes, lifetime, queue);
        if (lifetime == Lifetime::Long)
            m_lasting.insert(block.data);
        return block;
    }

    // A buffer that keeps growing would leave a trail of blocks, so only so many are kept.
    void deallocate(const Block& block, Queue& queue) noexcept override
    {
        if (m_lasting.erase(block.data) > 0 && m_store.retired.size() < m_store.retired.capacity())
            m_store.retired.push_back(block);
        else
            m_store.memory->deallocate(block, queue);
    }

    void touch(const Block& block) override { m_store.memory->touch(block); }

private:
    Block takeSpare(std::size_t bytes, Queue& queue)
    {
        std::vector<Block>& spare = m_store.spare;
        const auto fitting = std::ranges::lower_bound(spare, bytes, {}, &Block::bytes);
        if (fitting == spare.end())
            return allocateAnew(bytes, Lifetime::Long, queue);
        const Block block = *fitting;
        spare.erase(fitting);
        return block;
    }

    Block allocateAnew(std::size_t bytes, Lifetime lifetime, Queue& queue)
    {
        try {
            return m_store.memory->allocate(bytes, lifetime, queue);
        } catch (const OutOfMemory&) {
            m_device.freeAll();
            return m_store.memory->allocate(bytes, lifetime, queue);
        }
    }

    RecyclingDevice& m_device;
    Store& m_store;
    std::set<std::byte*> m_lasting;
};

void RecyclingDevice::recycle()
{
    for (auto& [kind, store] : m_stores) {
        release(store, store.spare);
        store.spare = store.retired;
        store.retired.clear();
        std::ranges::sort(store.spare, {}, &Block::bytes);
    }
}

void RecyclingDevice::freeAll()
{
    for (auto& [kind, store] : m_stores) {
        release(store, store.spare);
        release(store, store.retired);
    }
}

void RecyclingDevice::release(Store& store, std::vector<Block>& blocks)
{
    for (const Block& block : blocks)
        store.memory->deallocate(block, *m_queue);
    blocks.clear();
}

std::size_t RecyclingDevice::freeBytes() const
{
    std::size_t bytes = m_inner.freeBytes();
    if (const auto plain = m_stores.find(MemoryKind::Plain); plain != m_stores.end()) {
        for (const Block& block : plain->second.spare)
            bytes += block.bytes;
    }
    return bytes;
}

// A pool recycles by itself.
std::unique_ptr<MemoryResource> RecyclingDevice::memory(MemoryKind kind)
{
    constexpr std::size_t mostKept = 64;
    if (kind == MemoryKind::Pool || kind == MemoryKind::DefaultPool)
        return m_inner.memory(kind);
    if (!m_stores.contains(kind))
        m_stores.emplace(kind, Store{m_inner.memory(kind), {}, {}})
            .first->second.retired.reserve(mostKept);
    return std::make_unique<Memory>(*this, m_stores.at(kind));
}

} // namespace slicewise
