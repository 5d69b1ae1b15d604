#pragma once

#include "app/io/stack_info.h"
#include "gpu/core/host_stack.h"

namespace slicewise {

inline PixelBox wholeBoxOf(const Shape& shape)
{
    return {0, 0, shape.width, shape.height};
}

inline Shape shapeOf(const PixelBox& box, const Shape& plane)
{
    return {box.width, box.height, plane.samples, plane.type};
}

class PlaneSource {
public:
    virtual ~PlaneSource() = default;

    const StackInfo& info() const { return m_info; }
    StackInfo& info() { return m_info; }
    virtual Shape shape(int /*index*/) const { return m_info.shape; }
    virtual Position position(int index) const { return m_info.axes.positionOf(index); }
    // How many planes it is the mean of.
    virtual int weight(int /*index*/) const { return 1; }
    // All its planes, if they lie on the card that the window computes on.
    virtual std::optional<Batch> onDevice() const { return std::nullopt; }
    // Any thread may call this. The destination is on the host. Throws InputError.
    virtual void read(int index, const Plane& destination) const = 0;
    // The same for a box, which has the destination's size and lies within the plane. Unless the
    // source is tiled, this reads the whole plane.
    virtual void readBox(int index, const PixelBox& box, const Plane& destination) const;

private:
    StackInfo m_info;
};

using SourcePointer = std::shared_ptr<const PlaneSource>;
using NewSource = std::shared_ptr<PlaneSource>; // Whoever opens it may still add to its info.

// A source for which a whole plane is just the largest box.
class BoxSource : public PlaneSource {
public:
    void read(int index, const Plane& destination) const final
    {
        readBox(index, wholeBoxOf(destination.shape), destination);
    }
    void readBox(int index, const PixelBox& box, const Plane& destination) const override = 0;
};

// Throws OutOfMemory unless so many such planes fit on the host.
void requireMemoryForPlane(const Shape& shape, int copies = 1);

// How many planes from this one on have its shape and fit in mostBytes together. At least one.
int countAlike(const PlaneSource& source, int first, std::size_t mostBytes);

// The planes that countAlike() finds, read in parallel.
HostStack readPlanesAlike(const PlaneSource& source, int first, std::size_t mostBytes);

std::size_t largestPlaneBytes(const PlaneSource& source);
std::uint64_t stackBytes(const PlaneSource& source);

// How many threads should read it at once.
int readersFor(const PlaneSource& source);

} // namespace slicewise
