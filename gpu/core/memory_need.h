#pragma once

#include "gpu/core/device.h"

namespace slicewise {

// Bytes that some work has yet to allocate. They are added up before it starts, because the system
// grants memory that it does not have, and kills the program when it is used.
struct MemoryNeed {
    double onDevice = 0; // Where kernels run. Doubles, since an absurd request would overflow.
    double onHost = 0;

    MemoryNeed& operator+=(const MemoryNeed& more)
    {
        onDevice += more.onDevice;
        onHost += more.onHost;
        return *this;
    }
};

// These throw OutOfMemory, with a sentence that starts with the work and gives both figures.
void requireFreeMemory(const Device& device, const MemoryNeed& need,
                       const std::function<std::string()>& work);
void requireFreeHostMemory(double bytes, const std::function<std::string()>& work);

// "Turning a plane of 256 x 256 uint16 into one of 512 x 512 float32"
std::string describeWork(const Shape& input, const Shape& output);

} // namespace slicewise
