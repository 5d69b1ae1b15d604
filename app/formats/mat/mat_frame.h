#pragma once

#include "app/io/stack_info.h"

namespace slicewise {

// A MAT file, but for the pixels of its variable "stack", which go between the two parts. matio
// can write a variable only from memory, and a stack may not fit there.
struct MatFrame {
    std::string head;
    std::string tail;
};

// Version 5 holds a variable of up to 2 GiB, and SciPy reads it. Version 7.3 holds any.
MatFrame matFrameV5(const StackInfo& stack);
MatFrame matFrameV73(const StackInfo& stack);

// What those two functions run in a helper process, since HDF5 may abort when it cannot write.
std::string makeMatFrame(const std::string& request);

} // namespace slicewise
