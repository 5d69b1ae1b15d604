#pragma once

#include "gpu/core/kernel.h"

#include <string>

namespace slicewise {

// The first index that a kernel on trial has used outside a plane. The kernel's header has the same
// fields.
struct StrayIndex {
    int hasHappened = 0;
    int argument = 0; // Of the kernel, from 0.
    int row = 0;
    int column = 0;
    int sample = 0;
    int width = 0;
    int height = 0;
    int line = 0; // In the user's file.
};

// The first run of a kernel that the user has written.
class Trial {
public:
    virtual ~Trial() = default;

    // It does the same work, and notes a StrayIndex in its scratch memory.
    virtual Kernel& checkedKernel() = 0;

    virtual std::string fileName() const = 0;
    virtual std::string argumentName(int argument) const = 0;

    // No kernel of this source needs a trial on such planes again.
    virtual void pass() = 0;
};

} // namespace slicewise
