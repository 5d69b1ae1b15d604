#include "app/io/mapped_planes.h"

#include "app/io/convert.h"

#include <algorithm>
#include <cmath>

namespace slicewise {
namespace {

class MappedPlanes final : public PlaneSource {
public:
    MappedPlanes(SourcePointer inner, const Shape& first, PlaneMap map)
        : m_inner(std::move(inner)), m_map(std::move(map))
    {
        info() = m_inner->info();
        info().shape = first;
    }

    Shape shape(int index) const override
    {
        const Shape own = info().isRagged ? m_inner->shape(index) : info().shape;
        return {own.width, own.height, info().shape.samples, info().shape.type};
    }
    Position position(int index) const override { return m_inner->position(index); }
    int weight(int index) const override { return m_inner->weight(index); }

    void read(int index, const Plane& destination) const override
    {
        mapBox(index, wholeBoxOf(m_inner->shape(index)), destination);
    }
    void readBox(int index, const PixelBox& box, const Plane& destination) const override
    {
        info().isTiled ? mapBox(index, box, destination)
                       : PlaneSource::readBox(index, box, destination);
    }

private:
    void mapBox(int index, const PixelBox& box, const Plane& destination) const
    {
        const HostStack stored(shapeOf(box, m_inner->shape(index)), 1);
        m_inner->readBox(index, box, stored[0]);
        m_map(stored[0], destination, index);
    }

    SourcePointer m_inner;
    PlaneMap m_map;
};

} // namespace

NewSource mapPlanes(SourcePointer source, const Shape& shape, PlaneMap map)
{
    return std::make_shared<MappedPlanes>(std::move(source), shape, std::move(map));
}

NewSource mapValues(SourcePointer source, PixelType type, std::function<double(double)> function)
{
    Shape shape = source->info().shape;
    shape.type = type;
    return mapPlanes(std::move(source), shape,
                     [function = std::move(function)](const Plane& from, const Plane& to, int) {
                         convertPlane(from, to, [&](std::span<double> row) {
                             std::ranges::transform(row, row.begin(), std::cref(function));
                         });
                     });
}

SourcePointer withNoDataAsNan(SourcePointer source)
{
    const std::optional<double> stated = source->info().noData;
    if (!stated || std::isnan(*stated))
        return source;
    const PixelType stored = source->info().shape.type;
    // Files state the value as text, with more or fewer digits than a float32 has.
    constexpr double largest = std::numeric_limits<float>::max();
    const double noData = stored == PixelType::Float32 && std::isfinite(*stated)
                              ? static_cast<float>(std::clamp(*stated, -largest, largest))
                              : *stated;
    NewSource masked = mapValues(std::move(source), commonType(stored, PixelType::Float32),
                                 [noData](double value) { return value == noData ? NAN : value; });
    masked->info().noData = NAN;
    return masked;
}

} // namespace slicewise
