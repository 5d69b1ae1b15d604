"""The same workloads in other libraries. Each function gives milliseconds for one pass."""

import math
import statistics
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from recipes import Recipe
from workloads import THRESHOLD, Workload


def median_milliseconds(action: Callable[[], object]) -> float:
    samples = []
    for _ in range(13):
        start = time.perf_counter()
        action()
        samples.append(1000 * (time.perf_counter() - start))
    return statistics.median(samples[2:])


def build_npp(folder: Path) -> Path | None:
    """None where the CUDA toolkit comes without NPP."""
    program = folder / "npp_peer"
    source = Path(__file__).with_name("npp_peer.cu")
    libraries = ["-lnppif", "-lnppig", "-lnppc"]
    built = subprocess.run(
        ["nvcc", "-O2", "-arch=native", str(source), "-o", str(program), *libraries], check=False
    )
    return program if built.returncode == 0 else None


def time_npp(program: Path, work: Workload) -> float | None:
    if work.shrinks or work.sums:  # NPP has no antialiased cubic filter, and no fused sum.
        return None
    if work.stencil or work.sigma:
        return None
    method = work.method if work.out_side else "none"
    edges = int(work.edges is not None)
    words = [program, work.dtype, work.planes, work.side, work.out_side or work.side, method, edges]
    return float(subprocess.check_output([str(word) for word in words]))


def time_torch(work: Workload, compiled: bool) -> float:
    import torch
    from torch.nn import functional

    def apply(planes: Any) -> Any:
        if work.out_side:
            planes = functional.interpolate(
                planes, (work.out_side, work.out_side), mode=work.method, antialias=work.shrinks
            )
        if work.sigma:
            radius = math.ceil(2 * work.sigma)
            taps = [math.exp(-((k / work.sigma) ** 2) / 2) for k in range(-radius, radius + 1)]
            planes = functional.pad(planes, (radius,) * 4, mode="replicate")
            for axis in (-2, -1):
                planes = sum(
                    tap / sum(taps) * planes.narrow(axis, k, work.side)
                    for k, tap in enumerate(taps)
                )
        if work.stencil:
            around = functional.pad(planes, (1, 1, 1, 1), mode="replicate")
            planes = work.stencil.formula(
                lambda dy, dx: around.narrow(-2, 1 + dy, work.side).narrow(-1, 1 + dx, work.side),
                torch.sqrt,
            )
        if work.edges:
            padded = functional.pad(planes.float(), (1, 1, 1, 1), mode="replicate")
            across = padded[..., 2:] - padded[..., :-2]
            down = padded[..., 2:, :] - padded[..., :-2, :]
            gx = across[..., :-2, :] + 2 * across[..., 1:-1, :] + across[..., 2:, :]
            gy = down[..., :-2] + 2 * down[..., 1:-1] + down[..., 2:]
            squared = gx * gx + gy * gy
            if work.edges == "threshold":
                return (squared > THRESHOLD**2).to(torch.uint8) * 255
            planes = squared.sqrt()
        return planes.sum(0) if work.sums else planes

    shape = (work.planes, 1, work.side, work.side)
    if work.dtype == "uint8":
        stack = torch.randint(256, shape, dtype=torch.uint8, device="cuda")
    else:
        stack = torch.rand(shape, device="cuda")
    torch.compiler.reset()
    function = torch.compile(apply, dynamic=False) if compiled else apply

    def one_pass() -> None:
        function(stack)
        torch.cuda.synchronize()

    milliseconds = median_milliseconds(one_pass)
    torch.cuda.empty_cache()
    return milliseconds


def time_compiled_recipe(recipe: Recipe) -> float:
    import torch

    def apply(planes: Any) -> Any:
        for step in recipe.steps:
            planes = step.in_torch(planes, torch)
        return planes

    dtype = getattr(torch, recipe.dtype)
    stack = torch.rand((recipe.planes, 1, recipe.height, recipe.width), device="cuda")
    stack = (stack if dtype.is_floating_point else stack * torch.iinfo(dtype).max).to(dtype)
    torch.compiler.reset()
    function = torch.compile(apply, dynamic=False)
    milliseconds = median_milliseconds(lambda: (function(stack), torch.cuda.synchronize()))
    torch.cuda.empty_cache()
    return milliseconds


def resize_and_edges(cv2: Any, plane: Any, scratch: Any) -> None:
    resized, gx, gy, result = scratch
    cv2.resize(plane, resized.shape[::-1], resized, interpolation=cv2.INTER_CUBIC)
    sobel_magnitude(cv2, resized, gx, gy, result)


def sobel_magnitude(cv2: Any, plane: Any, gx: Any, gy: Any, result: Any) -> None:
    cv2.Sobel(plane, cv2.CV_32F, 1, 0, gx, borderType=cv2.BORDER_REPLICATE)
    cv2.Sobel(plane, cv2.CV_32F, 0, 1, gy, borderType=cv2.BORDER_REPLICATE)
    cv2.magnitude(gx, gy, result)


def automatic_edges(cv2: Any, plane: Any, scratch: Any) -> None:
    marks, gx, gy, magnitude = scratch
    sobel_magnitude(cv2, plane, gx, gy, magnitude)
    level = 2 * cv2.norm(magnitude) / math.sqrt(plane.size)
    marks = marks.view("uint8").reshape(-1)[: plane.size].reshape(plane.shape)
    cv2.compare(magnitude, level, cv2.CMP_GT, marks)


def smooth_and_edges(cv2: Any, plane: Any, scratch: Any) -> None:
    smoothed, gx, gy, result = scratch
    taps = cv2.getGaussianKernel(9, 2, cv2.CV_32F)
    cv2.sepFilter2D(plane, cv2.CV_32F, taps, taps, smoothed, borderType=cv2.BORDER_REPLICATE)
    sobel_magnitude(cv2, smoothed, gx, gy, result)


IN_OPENCV = {"C1": resize_and_edges, "E1": automatic_edges, "E3": smooth_and_edges}


def time_opencv(work: Workload | Recipe, threads: int) -> float:
    """The better of OpenCV's own threads and of one plane to each thread.

    Like ours, its loop allocates nothing and uses its buffer for results again.
    """
    from concurrent.futures import ThreadPoolExecutor

    import cv2
    import numpy

    sides = (work.side, work.out_side) if isinstance(work, Workload) else (work.width, work.width)
    stack = numpy.random.default_rng(0).random((work.planes, sides[0], sides[0]), numpy.float32)
    stack = (stack * 65535 if work.dtype == "uint16" else stack).astype(work.dtype)
    scratch = numpy.empty((threads, 4, sides[1], sides[1]), numpy.float32)

    def apply(thread: int, step: int) -> None:
        for i in range(thread, work.planes, step):
            IN_OPENCV[work.name](cv2, stack[i], scratch[thread])

    cv2.setNumThreads(threads)
    within_planes = median_milliseconds(lambda: apply(0, 1))
    cv2.setNumThreads(1)
    with ThreadPoolExecutor(threads) as pool:
        across_planes = median_milliseconds(
            lambda: list(pool.map(apply, range(threads), [threads] * threads))
        )
    return min(within_planes, across_planes)
