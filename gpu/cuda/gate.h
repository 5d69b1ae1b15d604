#pragma once

#include "gpu/cuda/handles.h"

namespace slicewise::cuda {

// Keeps a stream's work from starting until the host has put all of it there.
class Gate {
public:
    Gate();

    // It opens by itself after a millisecond, in case the host is waiting for that very stream.
    void close(cudaStream_t stream);
    void open();

private:
    Handle<void*, cudaFreeHost> m_opened; // Counts openings, in memory that the GPU can read.
    unsigned m_closings = 0;
};

// Fails if this build has no code that the card can run.
cudaError_t loadOneKernel();

} // namespace slicewise::cuda
