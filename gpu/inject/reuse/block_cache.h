#pragma once

#include <cuda.h>

#include <cstdint>
#include <list>
#include <mutex>
#include <optional>
#include <unordered_map>

namespace slicewise::watch {

struct Block {
    // One block can stand in for another only if these are the same.
    struct Kind {
        CUcontext context = nullptr;
        bool isPinned = false;
        unsigned flags = 0;       // Of pinned memory, or the element size of a pitched block.
        std::size_t rowBytes = 0; // Of a pitched block.

        bool operator==(const Kind&) const = default;
    };

    Kind kind;
    std::size_t bytes = 0;
    std::size_t pitch = 0;
    std::uint64_t address = 0;
};

// The blocks that the program holds, and those that it believes it has freed.
class BlockCache {
public:
    // A freed block that fits and is not much too large. The program then holds it.
    std::optional<Block> reuse(const Block::Kind& kind, std::size_t bytes);
    void hold(const Block& block);
    // The block, if the program holds one there that may be kept. It then no longer does.
    std::optional<Block> takeBack(std::uint64_t address);
    bool isKept(std::uint64_t address);

    // Both return the blocks that must now really be freed.
    std::list<Block> keep(const Block& block, std::size_t mostBytes);
    std::list<Block> dropAll();

    // Forgets the blocks that the program holds in a context that ends, or in all if it is null.
    void forget(CUcontext context);

    std::uint64_t timesReused();

private:
    std::mutex m_mutex;
    std::unordered_map<std::uint64_t, Block> m_held;
    std::list<Block> m_kept; // The newest first.
    std::uint64_t m_timesReused = 0;
};

} // namespace slicewise::watch
