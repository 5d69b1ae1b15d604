#pragma once

#include "gpu/inject/records.h"

#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
#include <span>
#include <vector>

namespace slicewise::watch {

// The path of the socket through which a process hands its ring to slicewise.
inline constexpr const char* channelVariable = "SLICEWISE_WATCH_CHANNEL";

// If it is set, the preloaded library reuses freed blocks. Otherwise it only times the program.
inline constexpr const char* reuseVariable = "SLICEWISE_WATCH_REUSE";

struct RecordHeader {
    RecordType type;
    std::uint32_t bytes; // That follow.
};

// Records on their way from one process to slicewise, in memory that both have mapped and that
// starts as zeros. The writer never waits, and what it has written outlives it.
class Ring {
public:
    static constexpr std::size_t capacity = 16 << 20;

    // For one thread at a time. A record that finds no room is counted as lost.
    bool put(RecordType type, std::span<const std::byte> body)
    {
        const RecordHeader header{type, static_cast<std::uint32_t>(body.size())};
        const std::uint64_t start = m_written.load(std::memory_order_relaxed);
        const std::uint64_t end = start + sizeof(header) + body.size();
        if (end - m_read.load(std::memory_order_acquire) > capacity) {
            countLost(1);
            return false;
        }
        copyIn(start, std::as_bytes(std::span(&header, 1)));
        copyIn(start + sizeof(header), body);
        m_written.store(end, std::memory_order_release);
        return true;
    }

    // Replaces the contents of records with all that has been written since the last time.
    void take(std::vector<std::byte>& records)
    {
        const std::uint64_t start = m_read.load(std::memory_order_relaxed);
        const std::uint64_t end = m_written.load(std::memory_order_acquire);
        // A program with a stray pointer can have written anything here.
        const std::size_t bytes = end - start <= capacity ? end - start : 0;
        const std::span rest = std::span(m_bytes).subspan(start % capacity);
        const std::size_t first = std::min(bytes, rest.size());
        records.assign(rest.begin(), rest.begin() + first);
        records.insert(records.end(), m_bytes.begin(), m_bytes.begin() + (bytes - first));
        m_read.store(end, std::memory_order_release);
    }

    void countLost(std::uint64_t records) { m_lost += records; }
    std::uint64_t lost() const { return m_lost; }

private:
    void copyIn(std::uint64_t position, std::span<const std::byte> bytes)
    {
        const std::size_t first = std::min(bytes.size(), capacity - position % capacity);
        std::ranges::copy(bytes.first(first), m_bytes.begin() + position % capacity);
        std::ranges::copy(bytes.subspan(first), m_bytes.begin());
    }

    alignas(64) std::atomic<std::uint64_t> m_written;
    alignas(64) std::atomic<std::uint64_t> m_read;
    alignas(64) std::atomic<std::uint64_t> m_lost;
    alignas(64) std::array<std::byte, capacity> m_bytes;
};

// A limit on the size of files holds for a ring's memory too, and kills a process that passes it.
inline bool mayMakeRing()
{
    rlimit limit{};
    return getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur >= sizeof(Ring);
}

} // namespace slicewise::watch
