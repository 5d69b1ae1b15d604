"""Times median, rotate and interp2 beside CuPy and PyTorch, on the same tensors on the GPU.

own_steps.py LIBSLICEWISE
"""

import ctypes
import math
import sys
from collections.abc import Callable
from typing import Any

import cupy
import torch
from cupyx.scipy import ndimage
from torch.nn import functional

from peers import median_milliseconds
from table import figure, print_table

PLANES, SIDE = 256, 2048
library = ctypes.CDLL(sys.argv[1])
library.slicewise_last_error.restype = ctypes.c_char_p


class Planes(ctypes.Structure):
    _fields_ = [
        ("data", ctypes.c_void_p),
        ("pitch", ctypes.c_size_t),
        ("stride", ctypes.c_size_t),
    ] + [
        (name, ctypes.c_int32) for name in ("width", "height", "samples", "count", "type", "place")
    ]


def planes_of(tensor: Any) -> Any:
    float32, on_device = 6, 1
    return ctypes.byref(
        Planes(
            tensor.data_ptr(), 0, 0, SIDE, SIDE, 1, tensor.numel() // SIDE**2, float32, on_device
        )
    )


def check(status: int) -> None:
    if status != 0:
        raise RuntimeError(library.slicewise_last_error().decode())


def timed(action: Callable[[], object]) -> float:
    return median_milliseconds(lambda: (action(), torch.cuda.synchronize()))


def time_ours(steps: str, stack: Any, result: Any, **arrays: Any) -> float:
    pipeline = ctypes.c_void_p()
    check(
        library.slicewise_create(
            f"--backend cuda --steps '{steps}'".encode(), ctypes.byref(pipeline)
        )
    )
    for name, array in arrays.items():
        check(library.slicewise_set_array(pipeline, name.encode(), planes_of(array)))
    result.fill_(math.nan)
    milliseconds = timed(
        lambda: check(library.slicewise_run(pipeline, planes_of(stack), planes_of(result), 1, None))
    )
    library.slicewise_destroy(pipeline)
    return milliseconds


def main() -> None:
    stack = torch.rand(PLANES, SIDE, SIDE, device="cuda")
    result = torch.empty_like(stack)
    theirs = torch.empty_like(stack)
    given, made = cupy.from_dlpack(stack), cupy.from_dlpack(theirs)
    floor = timed(lambda: result.copy_(stack))
    rows = []

    # The peers place their samples in float32, so those that interpolate are a little less exact.
    def add_row(title: str, ours: float, peer: str, peers_time: float, bound: float) -> None:
        middle = slice(SIDE // 4, -SIDE // 4)
        if not (result - theirs)[:, middle, middle].abs().max() <= bound:
            raise RuntimeError(f"{title} differs from {peer}.")
        rows.append([title, figure(ours), f"{floor / ours:.0%}", peer, figure(peers_time)])

    for name, size in (("N1", 3), ("N2", 5)):
        ours = time_ours(f"median({size})", stack, result)
        cupys = timed(
            lambda size=size: ndimage.median_filter(
                given, (1, size, size), output=made, mode="nearest"
            )
        )
        add_row(f"{name} `median({size})`", ours, "CuPy", cupys, 0)
    ours = time_ours("rotate(30)", stack, result)
    cupys = timed(
        lambda: ndimage.rotate(
            given, 30, (2, 1), reshape=False, output=made, order=1, mode="grid-constant"
        )
    )
    add_row("N3 `rotate(30)`", ours, "CuPy", cupys, 2e-3)

    # A wave of a few pixels. PyTorch takes the planes as a batch or as channels, whichever wins.
    y, x = torch.meshgrid(
        *[torch.arange(SIDE, device="cuda", dtype=torch.float32)] * 2, indexing="ij"
    )
    xq, yq = x + 1 + 5 * torch.sin(y / 40), y + 1 + 5 * torch.cos(x / 60)
    grid = (torch.stack([xq, yq], -1)[None] - 1) * (2 / (SIDE - 1)) - 1
    ours = time_ours("interp2(xq, yq)", stack, result, xq=xq, yq=yq)
    torchs = min(
        timed(lambda: functional.grid_sample(stack[None], grid, align_corners=True)),
        timed(
            lambda: functional.grid_sample(
                stack[:, None], grid.expand(PLANES, -1, -1, -1), align_corners=True
            )
        ),
    )
    theirs.copy_(functional.grid_sample(stack[None], grid, align_corners=True)[0])
    add_row("`interp2`, linear", ours, "PyTorch's `grid_sample`", torchs, 2e-3)

    print(f"{torch.cuda.get_device_name()}, where a copy takes {figure(floor)} ms:\n")
    print_table(["Step", "ms", "Of copy rate", "Peer", "Peer's ms"], rows)


if __name__ == "__main__":
    main()
