#include "gpu/cuda/callers_card.h"

#include "gpu/cuda/check.h"

namespace slicewise::cuda {

int switchCard(int card) noexcept
{
    int before = card;
    discard(cudaGetDevice(&before));
    discard(cudaSetDevice(card)); // Whatever is wrong, the next call says so.
    return before;
}

bool liesIn(Place place, const void* data, int card)
{
    cudaPointerAttributes where{};
    check(cudaPointerGetAttributes(&where, data), "ask where a buffer is");
    if (where.type == cudaMemoryTypeDevice)
        return place == Place::Device && where.device == card;
    return place == Place::Host || where.devicePointer == data;
}

} // namespace slicewise::cuda
