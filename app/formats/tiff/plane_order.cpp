#include "app/formats/tiff/plane_order.h"

namespace slicewise {
namespace {

template <class Triple>
auto& along(char letter, Triple& triple)
{
    return letter == 'C' ? triple.c : letter == 'Z' ? triple.z : triple.t;
}

} // namespace

std::int64_t PlaneOrder::numberOf(Position at) const
{
    std::int64_t number = 0;
    std::int64_t stride = 1;
    for (const char letter : m_letters) {
        number += stride * along(letter, at);
        stride *= along(letter, m_axes);
    }
    return number;
}

int PlaneOrder::planeOf(std::int64_t number) const
{
    Position at;
    for (const char letter : m_letters) {
        along(letter, at) = static_cast<int>(number % along(letter, m_axes));
        number /= along(letter, m_axes);
    }
    return m_axes.planeAt(at);
}

} // namespace slicewise
