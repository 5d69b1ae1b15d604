#include "app/formats/arrays/copy_slab.h"

namespace slicewise {
namespace {

struct CopiedAxis {
    std::uint64_t length = 1;
    std::uint64_t from = 0;
    std::uint64_t to = 0;
};

void copyAxes(std::span<const CopiedAxis> axes, const std::byte* from, std::byte* to,
              std::size_t valueBytes)
{
    const CopiedAxis& outer = axes.front();
    const CopiedAxis& inner = axes.back();
    const bool hasRuns = inner.from == 1 && inner.to == 1;
    if (axes.size() == 1 && hasRuns) {
        std::memcpy(to, from, inner.length * valueBytes);
    } else if (axes.size() == 2 && !hasRuns) {
        reorder(from, {outer.from, inner.from, 0}, to, {outer.to, inner.to, 0},
                {static_cast<int>(inner.length), static_cast<int>(outer.length)}, valueBytes);
    } else {
        for (std::uint64_t i = 0; i < outer.length; ++i) {
            copyAxes(axes.subspan(1), from + i * outer.from * valueBytes,
                     to + i * outer.to * valueBytes, valueBytes);
        }
    }
}

} // namespace

void copySlab(const std::byte* from, const Extents& fromStrides, std::byte* to,
              const Extents& toStrides, const Extents& lengths, std::size_t valueBytes)
{
    std::vector<CopiedAxis> axes(2); // There are always two, even if they have one value.
    for (std::size_t i = 0; i < lengths.size(); ++i) {
        const CopiedAxis next{lengths[i], fromStrides[i], toStrides[i]};
        CopiedAxis& last = axes.back();
        const bool continuesLast = last.from == next.from * next.length
                                   && last.to == next.to * next.length
                                   && last.length * next.length <= maxSide;
        if (next.length > 1 && continuesLast)
            last = {last.length * next.length, next.from, next.to};
        else if (next.length > 1)
            axes.push_back(next);
    }
    copyAxes(axes, from, to, valueBytes);
}

} // namespace slicewise
