#include "gpu/inject/reuse/block_cache.h"

#include <algorithm>
#include <utility>

namespace slicewise::watch {

std::optional<Block> BlockCache::reuse(const Block::Kind& kind, std::size_t bytes)
{
    const std::scoped_lock lock(m_mutex);
    auto best = m_kept.end();
    for (auto block = m_kept.begin(); block != m_kept.end(); ++block) {
        if (block->kind == kind && block->bytes >= bytes && block->bytes / 2 <= bytes
            && (best == m_kept.end() || block->bytes < best->bytes))
            best = block;
    }
    if (best == m_kept.end() || bytes == 0)
        return std::nullopt;
    const Block found = m_held[best->address] = *best;
    m_kept.erase(best);
    ++m_timesReused;
    return found;
}

void BlockCache::hold(const Block& block)
{
    const std::scoped_lock lock(m_mutex);
    m_held[block.address] = block;
}

std::optional<Block> BlockCache::takeBack(std::uint64_t address)
{
    const std::scoped_lock lock(m_mutex);
    const auto held = m_held.extract(address);
    return held ? std::optional(held.mapped()) : std::nullopt;
}

bool BlockCache::isKept(std::uint64_t address)
{
    const std::scoped_lock lock(m_mutex);
    return std::ranges::count(m_kept, address, &Block::address) > 0;
}

std::list<Block> BlockCache::keep(const Block& block, std::size_t mostBytes)
{
    constexpr std::size_t mostBlocks = 256;
    if (block.bytes > mostBytes)
        return {block};
    const std::scoped_lock lock(m_mutex);
    m_kept.push_front(block);
    std::size_t bytes = 0;
    std::size_t count = 0;
    const auto firstTooMany = std::ranges::find_if(m_kept, [&](const Block& each) {
        bytes += each.bytes;
        return bytes > mostBytes || ++count > mostBlocks;
    });
    std::list<Block> dropped;
    dropped.splice(dropped.end(), m_kept, firstTooMany, m_kept.end());
    return dropped;
}

std::list<Block> BlockCache::dropAll()
{
    const std::scoped_lock lock(m_mutex);
    return std::exchange(m_kept, {});
}

void BlockCache::forget(CUcontext context)
{
    const std::scoped_lock lock(m_mutex);
    std::erase_if(
        m_held, [&](const auto& held) { return !context || held.second.kind.context == context; });
}

std::uint64_t BlockCache::timesReused()
{
    const std::scoped_lock lock(m_mutex);
    return m_timesReused;
}

} // namespace slicewise::watch
