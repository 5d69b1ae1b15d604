#pragma once

#include "gpu/core/host_stack.h"

#include <string>
#include <vector>

namespace slicewise {

// Plane c + C * (z + Z * t).
struct Axes {
    int c = 1;
    int z = 1;
    int t = 1;
};

struct StackInfo {
    std::string format;
    Shape shape; // Of the first plane.
    int planes = 0;
    Axes axes = {1, planes, 1};
    std::vector<std::string> warnings = {}; // What was left out or guessed.
};

class PlaneSource {
public:
    virtual ~PlaneSource() = default;
    virtual const StackInfo& info() const = 0;
    virtual Shape shape(int /*index*/) const { return info().shape; }
    // Any thread may call this. The destination is on the host. Throws InputError.
    virtual void read(int index, const Plane& destination) const = 0;
};

using SourcePointer = std::shared_ptr<const PlaneSource>;

// Planes begin to end - 1.
struct SliceRange {
    std::optional<int> begin;
    std::optional<int> end;
};

// input is a file, recognised by its content, or a sample. Throws InputError, or UsageError for a
// sample that does not exist or a range outside the stack.
SourcePointer openSource(const std::string& input, const SliceRange& slices = {});

// The planes of one channel, counted from 0.
SourcePointer channelOf(const SourcePointer& source, int channel);

// As many planes from the start as fit in mostBytes, and at least one.
HostStack readFirstPlanes(const PlaneSource& source, std::size_t mostBytes);

} // namespace slicewise
