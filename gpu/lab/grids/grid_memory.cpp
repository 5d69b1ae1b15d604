#include "gpu/lab/grids/grid_memory.h"

#include "gpu/core/error.h"
#include "gpu/lab/units.h"

#include <numeric>

namespace slicewise {

void requireRoomForGrids(const Device& device, std::size_t grids, std::size_t bytes)
{
    // The system would grant host memory that it does not have.
    if (bytes > device.freeBytes() / 2) {
        throw OutOfMemory("The arrays of all " + countText(grids, "grid") + " take at least "
                          + bytesText(bytes)
                          + ", which is over half of the free memory. Take fewer with --slices.");
    }
}

GridMemory::GridMemory(Device& device, MemoryResource& memory, Queue& queue,
                       const Strategy& strategy, std::span<const Program* const> programs)
    : m_slab(memory, queue, device.capabilities().place, Lifetime::Long)
{
    const Capabilities& capabilities = device.capabilities();
    const bool isBrief = strategy.allocation != Allocation::Once;
    std::size_t total = 0;
    for (const Program* program : programs) {
        const auto grid = static_cast<int>(m_grids.size());
        std::vector<Piece>& pieces = m_grids.emplace_back();
        const auto addPiece = [&](const Plane& plane, std::size_t bytes) {
            const bool goes = isBrief && !pieces.empty();
            pieces.push_back(
                {plane,
                 bytes,
                 goes,
                 {memory, queue, plane.place, goes ? Lifetime::Brief : Lifetime::Long}});
            total += bytes;
        };
        const auto addArray = [&](const Shape& shape) {
            const std::size_t pitch =
                roundUp(shape.rowBytes(),
                        strategy.layout == Layout::Pitched ? capabilities.pitchAlignment : 1);
            m_arrays.push_back(
                {grid, static_cast<int>(pieces.size()), shape.height, shape.rowBytes(), pitch});
            addPiece({nullptr, shape, pitch, capabilities.place}, m_arrays.back().bytes());
        };
        addArray(program->plan.input());
        for (const Program::Launch& launch : program->forSlice().launches) {
            if (!launch.folds)
                addArray(launch.out);
        }
        addPiece({}, program->forSlice().scratchBytesPerPlane());
    }
    requireRoomForGrids(device, programs.size(), total);
    if (strategy.arrays == Arrays::InOneSlab) {
        placeInSlab();
        return;
    }
    for (std::vector<Piece>& pieces : m_grids) {
        for (Piece& piece : pieces)
            piece.plane.data = piece.buffer.reserveBytes(piece.isBrief ? 0 : piece.bytes);
    }
}

// Each array starts on the largest power of two that its rows start on, so only packing misaligns.
void GridMemory::placeInSlab()
{
    constexpr std::size_t widest = 512;
    std::vector<std::size_t> offsets;
    std::size_t bytes = 0;
    for (const std::vector<Piece>& pieces : m_grids) {
        for (const Piece& piece : pieces) {
            const std::size_t alignment =
                piece.bytes == 0 ? 1 : std::gcd(piece.plane.pitch, widest);
            bytes = offsets.emplace_back(roundUp(bytes, alignment)) + piece.bytes;
        }
    }
    std::byte* const start = m_slab.reserveBytes(bytes);
    const std::size_t* offset = offsets.data();
    for (std::vector<Piece>& pieces : m_grids) {
        for (Piece& piece : pieces)
            piece.plane.data = start + *offset++;
    }
}

void GridMemory::allocate(int grid)
{
    for (Piece& piece : m_grids[grid]) {
        if (piece.isBrief)
            piece.plane.data = piece.buffer.reserveBytes(piece.bytes);
    }
}

void GridMemory::release(int grid)
{
    for (Piece& piece : m_grids[grid]) {
        if (piece.isBrief)
            piece.buffer.release();
    }
}

} // namespace slicewise
