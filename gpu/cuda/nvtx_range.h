#pragma once

#include <nvtx3/nvToolsExt.h>

namespace slicewise::cuda {

// Names a phase for Nsight Systems. Without a profiler it costs a few nanoseconds.
class NvtxRange {
public:
    explicit NvtxRange(const char* phase) { nvtxRangePushA(phase); }
    ~NvtxRange() { nvtxRangePop(); }
    NvtxRange(const NvtxRange&) = delete;
    NvtxRange& operator=(const NvtxRange&) = delete;
};

} // namespace slicewise::cuda
