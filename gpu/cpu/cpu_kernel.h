#pragma once

#include "gpu/core/device.h"

namespace slicewise::cpu {

class CpuKernel : public Kernel {
public:
    virtual void run(const Batch& in, const Batch& out, std::byte* scratch) = 0;
};

// Fuses grey and resize, or smoothing, or a stencil; then edges; then a reduction or a conversion.
std::unique_ptr<CpuKernel> prepareChain(Stages stages, LostValues* lost);

std::unique_ptr<CpuKernel> prepareThinResize(const Stage& resize);

std::unique_ptr<CpuKernel> prepareAnalysis(const AnalysisStep& step);

} // namespace slicewise::cpu
