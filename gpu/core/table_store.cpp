#include "gpu/core/table_store.h"

namespace slicewise {

void TableStore::rewind()
{
    m_block = m_offset = m_usedBytes = 0;
}

std::size_t TableStore::bytesLeft() const
{
    return m_blocks.empty() ? 0 : m_blocks[m_block].bytes() - m_offset;
}

const std::byte* TableStore::uploadBytes(std::span<const std::byte> bytes)
{
    constexpr std::size_t alignment = 256;
    constexpr std::size_t leastBlockBytes = 2 << 20;
    const std::size_t room = roundUp(std::max<std::size_t>(bytes.size(), 1), alignment);
    while (room > bytesLeft()) {
        if (m_block + 1 >= m_blocks.size()) {
            if (!m_memory)
                m_memory = m_device.memory(MemoryKind::Tables);
            Buffer block(*m_memory, m_queue, m_device.capabilities().place, Lifetime::Long);
            block.reserveBytes(std::max(room, leastBlockBytes));
            m_blocks.push_back(std::move(block));
        }
        m_block = std::min(m_block + 1, m_blocks.size() - 1);
        m_offset = 0;
    }
    std::byte* const table = m_blocks[m_block].data() + m_offset;
    m_queue.writeTable(bytes, table);
    m_offset += room;
    m_usedBytes += room;
    return table;
}

} // namespace slicewise
