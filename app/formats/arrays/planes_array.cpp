#include "app/formats/arrays/array_source.h"

#include <algorithm>

namespace slicewise {
namespace {

class PlanesStore final : public ArrayStore {
public:
    PlanesStore(SourcePointer planes, const Extents& lengths)
        : m_planes(std::move(planes)), m_strides(stridesOf(lengths, false))
    {
    }

    void read(const Slab& slab, std::byte* to) const override
    {
        const Shape& shape = m_planes->info().shape;
        const std::size_t bytes = sizeOf(shape.type);
        const HostStack plane(shape, 1);
        int held = -1;
        Extents at(m_strides.size());
        for (bool more = true; more; to += bytes) {
            std::uint64_t value = 0;
            for (std::size_t axis = 0; axis < at.size(); ++axis)
                value += (slab.start[axis] + at[axis]) * m_strides[axis];
            if (const auto index = static_cast<int>(value / shape.elements()); index != held)
                m_planes->read(held = index, plane[0]);
            std::copy_n(plane[0].data + value % shape.elements() * bytes, bytes, to);
            more = false;
            for (std::size_t axis = at.size(); !more && axis-- > 0;) {
                at[axis] = (at[axis] + 1) % slab.lengths[axis];
                more = at[axis] > 0;
            }
        }
    }

private:
    SourcePointer m_planes;
    Extents m_strides;
};

} // namespace

NewSource openPlanesAsArray(const FilePointer& file, SourcePointer planes, const ArrayAxes& axes)
{
    StackInfo info = planes->info();
    const ArrayLayout layout{
        .axes = axes, .type = storedTypeOf(info.shape.type), .chunk = axes.lengths};
    NewSource source =
        openArray("", file, layout, std::make_unique<PlanesStore>(std::move(planes), axes.lengths));
    const StackInfo& array = source->info();
    std::tie(info.shape, info.planes, info.axes, info.isSerial) =
        std::tie(array.shape, array.planes, array.axes, array.isSerial);
    source->info() = info;
    return source;
}

} // namespace slicewise
