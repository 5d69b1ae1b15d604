"""Runs with the memory pool switched off."""

import cupy

from common import Run

cupy.cuda.set_allocator(None)
frame = cupy.sqrt(cupy.linspace(0, 1, 1 << 24, dtype=cupy.float32))
run = Run(1000)
for _ in range(run.iterations):
    frame = cupy.sqrt(frame)  # Finding: repeated-allocation
    cupy.cuda.Device().synchronize()
run.finish(float(frame[1].get()))
