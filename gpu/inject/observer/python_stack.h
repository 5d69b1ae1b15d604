#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace slicewise::watch {

struct PythonFrame {
    const void* code;
    // With the code, since a code object's address is used again once it is freed.
    const void* file;
    std::intptr_t instruction;
};

struct PythonPlace {
    std::u32string file;
    std::u32string function;
    int line;
};

// Gives the calling thread's frames from the inside out. There are none unless the program is
// CPython 3.9 to 3.14.
std::span<PythonFrame> capturePythonStack(std::span<PythonFrame> room);

// The frame must still be on the calling thread's stack.
PythonPlace placeOf(const PythonFrame& frame);

} // namespace slicewise::watch
