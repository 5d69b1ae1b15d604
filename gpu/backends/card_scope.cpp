#include "gpu/backends/card_scope.h"

#ifdef SLICEWISE_HAS_CUDA
#include "gpu/cuda/callers_card.h"
#endif

namespace slicewise {

#ifdef SLICEWISE_HAS_CUDA

CardScope::CardScope(const DeviceChoice& choice) noexcept
{
    if (choice.backend == Backend::Cpu)
        return;
    if (const int before = cuda::switchCard(choice.card); before != choice.card)
        m_before = before;
}

CardScope::~CardScope()
{
    if (m_before)
        cuda::switchCard(*m_before);
}

bool liesIn(Place place, const void* data, int card)
{
    return cuda::liesIn(place, data, card);
}

#else

CardScope::CardScope(const DeviceChoice& /*choice*/) noexcept { }
CardScope::~CardScope() = default;

bool liesIn(Place place, const void* /*data*/, int /*card*/)
{
    return place == Place::Host;
}

#endif

} // namespace slicewise
