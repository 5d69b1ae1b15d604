#include "app/io/readers/plane_order.h"

#include <algorithm>

namespace slicewise {
namespace {

template <class Triple>
auto& along(char letter, Triple& triple)
{
    return letter == 'C' ? triple.c : letter == 'Z' ? triple.z : triple.t;
}

class ReorderedPlanes final : public PlaneSource {
public:
    ReorderedPlanes(SourcePointer inner, PlaneOrder order)
        : m_inner(std::move(inner)), m_order(std::move(order))
    {
        info() = m_inner->info();
        info().axes = m_order.axes();
    }

    Shape shape(int index) const override { return m_inner->shape(numberOf(index)); }
    void read(int index, const Plane& destination) const override
    {
        m_inner->read(numberOf(index), destination);
    }

private:
    int numberOf(int index) const { return static_cast<int>(m_order.numberOf(position(index))); }

    SourcePointer m_inner;
    PlaneOrder m_order;
};

} // namespace

bool PlaneOrder::isOurs() const
{
    return std::ranges::is_sorted(m_letters, {},
                                  [](char letter) { return std::string_view("CZT").find(letter); });
}

bool PlaneOrder::namesEachAxisOnce() const
{
    return std::ranges::all_of(
        m_letters, [this](char letter) { return std::ranges::count(m_letters, letter) == 1; });
}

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

NewSource inOurOrder(SourcePointer source, const PlaneOrder& order)
{
    return std::make_shared<ReorderedPlanes>(std::move(source), order);
}

} // namespace slicewise
