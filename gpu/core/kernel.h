#pragma once

#include "gpu/core/arithmetic.h"
#include "gpu/core/plane.h"

#include <functional>
#include <memory>
#include <vector>

namespace slicewise {

namespace cuda {
class ModuleCache;
}

class Trial;

// A stage, ready to launch. Kernels never wait, and need not outlive their launches.
class Kernel {
public:
    virtual ~Kernel() = default;
    virtual std::size_t scratchBytesPerPlane() const { return 0; }
    // The most that it would need, had it been prepared for a smaller input and the same output.
    virtual std::size_t mostScratchBytesPerPlane() const { return scratchBytesPerPlane(); }
    // Whether its stages might take several kernels for smaller planes.
    virtual bool mayComeApart() const { return false; }

    // About how much host memory a launch takes for itself.
    virtual std::size_t workspaceBytes() const { return 0; }
    // Null, unless the user has written this kernel and it has not yet run on such planes.
    virtual Trial* pendingTrial() { return nullptr; }

    // How many bytes a launch reads and writes.
    virtual std::size_t bytesOf(const Batch& in, const Batch& out) const
    {
        return in.shape().bytes() * in.count + out.shape().bytes() * out.count;
    }
};

using KernelPointer = std::unique_ptr<Kernel>;

class TableStore;

enum class Kernels {
    Fastest,
    Precompiled, // The fastest of those that are not generated from the parts of steps.
    General,     // The same code whatever the size and pitch. Only these can go into a table.
};

// The compilations that are under way in the background. Each tells whether it has ended, and is
// called off if nobody holds it any more.
using Compilations = std::vector<std::function<bool()>>;

struct Preparation {
    TableStore* tables = nullptr; // A recipe's filters need one, and live no longer than it.
    Kernels kernels = Kernels::Fastest;
    LostValues* lost = nullptr; // If given, conversions add to it. It lies where kernels run.
    cuda::ModuleCache* modules = nullptr; // A CUDA device sets it, for kernels that it compiles.
    // If given, a generated kernel that is not yet compiled is declined, and noted here.
    Compilations* awaited = nullptr;
};

} // namespace slicewise
