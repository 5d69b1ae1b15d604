"""Runs with the memory pool, as CuPy does by default."""

import cupy

from common import Run

frame = cupy.sqrt(cupy.linspace(0, 1, 1 << 24, dtype=cupy.float32))
run = Run(1000)
for _ in range(run.iterations):
    frame = cupy.sqrt(frame)
    cupy.cuda.Device().synchronize()
run.finish(float(frame[1].get()))
