#pragma once

#include "gpu/core/extras.h"
#include "gpu/core/stage.h"
#include "gpu/recipe/kernel_file.h"

namespace slicewise {

struct UsersKernelOp {
    static constexpr const char* name = "kernel";
    static constexpr KernelMaker* cpuKernel = nullptr;
    static KernelMaker cudaKernel;

    // What one argument of the signature gets.
    struct Bound {
        KernelArgument argument;
        PixelType type;
        double value = 0;
        ArrayOperand array = {};
    };

    std::string fileName;
    std::shared_ptr<const KernelSource> source;
    PixelType stepInput; // The type that the kernel calls In.
    std::vector<Bound> arguments = {};
    bool readsSlice = true; // Otherwise every slice has the index 0.
    bool areArraysTransposed = false;
};

} // namespace slicewise
