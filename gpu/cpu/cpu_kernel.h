#pragma once

#include "gpu/core/extras.h"
#include "gpu/core/stage.h"
#include "gpu/cpu/threads.h"

#include <atomic>

namespace slicewise::cpu {

class CpuKernel : public Kernel {
public:
    virtual void run(const Batch& in, const Batch& out, std::byte* scratch,
                     const Extras& extras) = 0;
};

// The kernel that calls work(in, out), or work(in, out, extras).
template <class Work>
KernelPointer kernelFrom(Work work)
{
    struct Plain final : CpuKernel {
        explicit Plain(Work given) : own(std::move(given)) { }
        void run(const Batch& in, const Batch& out, std::byte* /*scratch*/,
                 const Extras& extras) override
        {
            if constexpr (std::is_invocable_v<Work, Batch, Batch, Extras>)
                own(in, out, extras);
            else
                own(in, out);
        }
        Work own;
    };
    return std::make_unique<Plain>(std::move(work));
}

// The kernel that calls make(inputPlane, outputPlane, y) for each row of its output, on all
// threads.
template <class Make>
KernelPointer kernelForRows(Make make)
{
    return kernelFrom([make](const Batch& in, const Batch& out) {
        const int height = out.shape().height;
        forEachTask(long(height) * in.count, [&](long row, int /*thread*/) {
            const auto plane = static_cast<int>(row / height);
            make(in[plane], out[plane], static_cast<int>(row % height));
        });
    });
}

// Adds one thread's count to that of a whole launch.
inline void addLost(LostValues& total, const LostValues& own)
{
    if (own.clipped + own.nans == 0)
        return;
    std::atomic_ref(total.clipped) += own.clipped;
    std::atomic_ref(total.nans) += own.nans;
}

} // namespace slicewise::cpu
