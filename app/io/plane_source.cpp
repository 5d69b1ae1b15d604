#include "app/io/plane_source.h"

#include "app/io/convert.h"
#include "app/io/parallel.h"
#include "gpu/core/host_machine.h"
#include "gpu/core/memory_need.h"

#include <algorithm>

namespace slicewise {

void PlaneSource::readBox(int index, const PixelBox& box, const Plane& destination) const
{
    if (box.width == shape(index).width && box.height == shape(index).height)
        return read(index, destination);
    requireMemoryForPlane(shape(index));
    const HostStack whole(shape(index), 1);
    read(index, whole[0]);
    copyPlane(cropped(whole[0], box), destination);
}

void requireMemoryForPlane(const Shape& shape, int copies)
{
    requireFreeHostMemory(static_cast<double>(shape.bytes()) * copies,
                          [&] { return "Opening planes of " + describe(shape); });
}

int countAlike(const PlaneSource& source, int first, std::size_t mostBytes)
{
    const Shape shape = source.shape(first);
    const auto most = static_cast<int>(
        std::clamp<std::size_t>(mostBytes / shape.bytes(), 1, source.info().planes - first));
    int count = source.info().isRagged ? 1 : most;
    while (count < most && source.shape(first + count) == shape)
        ++count;
    return count;
}

HostStack readPlanesAlike(const PlaneSource& source, int first, std::size_t mostBytes)
{
    HostStack stack(source.shape(first), countAlike(source, first, mostBytes));
    const auto read = [&](int i) { source.read(first + i, stack[i]); };
    if (stack.count() > 1 && readersFor(source) > 1) {
        inParallel(stack.count(), read);
    } else {
        for (int i = 0; i < stack.count(); ++i)
            read(i);
    }
    return stack;
}

std::size_t largestPlaneBytes(const PlaneSource& source)
{
    std::size_t largest = source.info().shape.bytes();
    for (int i = 1; source.info().isRagged && i < source.info().planes; ++i)
        largest = std::max(largest, source.shape(i).bytes());
    return largest;
}

std::uint64_t stackBytes(const PlaneSource& source)
{
    const StackInfo& info = source.info();
    if (!info.isRagged)
        return info.shape.bytes() * info.planes;
    std::uint64_t total = 0;
    for (int i = 0; i < info.planes; ++i)
        total += source.shape(i).bytes();
    return total;
}

// A decoder may need a few copies of its plane.
int readersFor(const PlaneSource& source)
{
    constexpr int mostReaders = 16;
    const int most = source.info().isSerial ? 1 : std::min(usableCores(), mostReaders);
    return static_cast<int>(
        std::clamp<std::size_t>(availableMemory() / 16 / largestPlaneBytes(source), 1, most));
}

} // namespace slicewise
