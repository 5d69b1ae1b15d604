"""Passes PyTorch tensors to slicewise where they are, and times that loop beside plain PyTorch.

python3 torch_loop.py [PATH/TO/libslicewise.so]
"""

import ctypes
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

TYPES = ["u1", "i1", "u2", "i2", "u4", "i4", "f4", "f8"]  # By slicewise_type.


class Planes(ctypes.Structure):
    _fields_ = (
        ("data", ctypes.c_void_p),
        *((name, ctypes.c_size_t) for name in ("pitch", "stride")),
        *(
            (name, ctypes.c_int32)
            for name in ("width", "height", "samples", "count", "type", "place")
        ),
    )


def planes_of(array: Any) -> Planes:
    """Of a 2-D or 3-D array from PyTorch on a GPU, CuPy or NumPy. Nothing is copied."""
    on_device = hasattr(array, "__cuda_array_interface__")
    about = array.__cuda_array_interface__ if on_device else array.__array_interface__
    kind = about["typestr"].lstrip("<|")
    count, height, width = (1, *about["shape"])[-3:]
    stride, pitch, step = (0, *(about.get("strides") or (0, int(kind[-1]))))[-3:]
    if len(about["shape"]) > 3 or step != int(kind[-1]):
        raise ValueError("The array must have 2 or 3 dimensions, and no gaps within a row.")
    if about.get("strides") and (pitch == 0 < height - 1 or stride == 0 < count - 1):
        raise ValueError("The array must not repeat its rows or planes by broadcasting.")
    data = about["data"][0]
    return Planes(data, pitch, stride, width, height, 1, count, TYPES.index(kind), on_device)


class Pipeline:
    def __init__(self, library: str, options: str) -> None:
        self.handle = ctypes.c_void_p()
        self.library = ctypes.CDLL(library)
        self.library.slicewise_last_error.restype = ctypes.c_char_p
        self.check(self.library.slicewise_create(options.encode(), ctypes.byref(self.handle)))

    def __del__(self) -> None:
        if self.handle:
            self.library.slicewise_destroy(self.handle)

    def check(self, status: int) -> None:
        if status != 0:
            raise RuntimeError(self.library.slicewise_last_error().decode(errors="replace"))

    def accumulate(self, array: Any, stream: int = 0) -> None:
        planes = ctypes.byref(planes_of(array))
        self.check(self.library.slicewise_accumulate(self.handle, planes, ctypes.c_void_p(stream)))

    def finish_into(self, array: Any, stream: int = 0) -> None:
        planes = ctypes.byref(planes_of(array))
        self.check(self.library.slicewise_fetch(self.handle, planes, 1, ctypes.c_void_p(stream)))
        self.check(self.library.slicewise_reset(self.handle))


def main(library: str = "libslicewise.so.0") -> None:
    import torch
    from torch.nn import functional

    stack = torch.rand(1000, 100, 100, device="cuda")
    ours = torch.empty(1024, 1024, device="cuda")
    theirs = torch.empty_like(ours)
    stream = torch.cuda.current_stream().cuda_stream
    # Enlarged bilinearly, both libraries compute the same thing.
    options = "--size 1024x1024 --method bilinear --edges magnitude --reduce sum --backend cuda"
    pipeline = Pipeline(library, options)

    def in_slicewise(pieces: Any) -> None:
        for piece in pieces:
            pipeline.accumulate(piece, stream)
        pipeline.finish_into(ours, stream)

    def in_torch(pieces: Any) -> None:
        theirs.zero_()
        for piece in pieces:
            large = functional.interpolate(piece[:, None], (1024, 1024), mode="bilinear")
            padded = functional.pad(large, (1, 1, 1, 1), mode="replicate")[:, 0]
            across = padded[:, :, 2:] - padded[:, :, :-2]
            down = padded[:, 2:] - padded[:, :-2]
            gx = torch.add(across[:, :-2] + across[:, 2:], across[:, 1:-1], alpha=2)
            gy = torch.add(down[:, :, :-2] + down[:, :, 2:], down[:, :, 1:-1], alpha=2)
            magnitude = torch.hypot(gx, gy)
            theirs.add_(magnitude[0] if len(piece) == 1 else magnitude.sum(0))

    def milliseconds(loop: Callable[[Any], None], pieces: Any) -> float:
        samples = []
        for _ in range(12):
            torch.cuda.synchronize()
            start = time.perf_counter()
            loop(pieces)
            torch.cuda.synchronize()
            samples.append(1000 * (time.perf_counter() - start))
        return statistics.median(samples[1:])

    print(torch.cuda.get_device_name())
    for title, pieces in (("Slice by slice", stack.split(1)), ("All at once", [stack])):
        times = milliseconds(in_slicewise, pieces), milliseconds(in_torch, pieces)
        torch.testing.assert_close(ours, theirs, rtol=1e-4, atol=0)
        print(f"{title}: slicewise {times[0]:.3g} ms, PyTorch {times[1]:.3g} ms")


if __name__ == "__main__":
    main(*sys.argv[1:])
