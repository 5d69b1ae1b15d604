"""Recipes as lists of steps, each with the same work in PyTorch: everyday ones, and random ones."""

import math
import random
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from workloads import LAPLACIAN, PREWITT, Stencil


@dataclass(frozen=True)
class Step:
    """in_torch takes planes of the shape (count, 1, height, width), and the module torch."""

    text: str
    in_torch: Callable[[Any, Any], Any]


@dataclass(frozen=True)
class Recipe:
    name: str
    dtype: str
    planes: int
    width: int
    height: int
    steps: tuple[Step, ...]

    @property
    def input(self) -> str:
        return f"sample:noise:{self.width}x{self.height}x{self.planes}:{self.dtype}"

    @property
    def text(self) -> str:
        return " | ".join(step.text for step in self.steps)

    @property
    def recipe(self) -> str:
        return f"--steps '{self.text}'"

    def describe(self) -> str:
        text = self.text.replace("|", "\\|")
        return f"{self.name} `{text}`: {self.dtype}, {self.planes} x {self.width} x {self.height}"


def real(planes):
    return planes if planes.is_floating_point() else planes.float()


def stored(values, dtype, torch):
    if dtype.is_floating_point:
        return values.to(dtype)
    return values.round().clamp(torch.iinfo(dtype).min, torch.iinfo(dtype).max).to(dtype)


def neighbours(planes, radius, torch, **border):
    """A function that gives the planes shifted by (dy, dx)."""
    padded = torch.nn.functional.pad(planes, (radius,) * 4, **(border or {"mode": "replicate"}))
    height, width = planes.shape[-2:]
    return lambda dy, dx: padded.narrow(-2, radius + dy, height).narrow(-1, radius + dx, width)


def smooth(sigma: float) -> Step:
    radius = math.ceil(2 * sigma)
    taps = [math.exp(-((k / sigma) ** 2) / 2) for k in range(-radius, radius + 1)]
    weights = [tap / sum(taps) for tap in taps]

    def in_torch(planes, torch):
        sides = planes.shape
        planes = torch.nn.functional.pad(real(planes), (radius,) * 4, mode="replicate")
        for axis in (-2, -1):
            planes = sum(w * planes.narrow(axis, k, sides[axis]) for k, w in enumerate(weights))
        return planes

    return Step(f"smooth({sigma})", in_torch)


def edges(mode: str, threshold: float | None = None) -> Step:
    def in_torch(planes, torch):
        at = neighbours(real(planes), 1, torch)
        gx = at(-1, 1) - at(-1, -1) + 2 * (at(0, 1) - at(0, -1)) + at(1, 1) - at(1, -1)
        gy = at(1, -1) - at(-1, -1) + 2 * (at(1, 0) - at(-1, 0)) + at(1, 1) - at(-1, 1)
        squared = gx * gx + gy * gy
        if mode == "magnitude":
            return squared.sqrt()
        limit = threshold**2 if threshold else 4 * squared.mean((-2, -1), keepdim=True)
        is_edge = squared > limit
        if mode == "thin":
            other = neighbours(squared, 1, torch, mode="constant")
            across = (gx.abs() >= gy.abs()) & (other(0, -1) <= squared) & (squared > other(0, 1))
            down = (gy.abs() >= gx.abs()) & (other(-1, 0) <= squared) & (squared > other(1, 0))
            is_edge = is_edge & (across | down)
        return is_edge.to(torch.uint8) * 255

    return Step(f"edges({mode}, {threshold})" if threshold else f"edges({mode})", in_torch)


def resize(to: float | tuple[int, int], method: str = "bicubic") -> Step:
    """PyTorch has no Lanczos filter, and gets its cubic one, which has fewer taps."""

    def in_torch(planes, torch):
        size = to[::-1] if isinstance(to, tuple) else [math.ceil(n * to) for n in planes.shape[-2:]]
        mode = "bicubic" if method.startswith("lanczos") else method
        shrinks = size[0] < planes.shape[-2] and mode != "nearest"
        resized = torch.nn.functional.interpolate(real(planes), size, mode=mode, antialias=shrinks)
        return stored(resized, planes.dtype, torch)

    target = f"size={to[0]}x{to[1]}" if isinstance(to, tuple) else to
    return Step(f"resize({target}, method={method})", in_torch)


def stencil(given: Stencil) -> Step:
    return Step(
        f'stencil("{given.text}")',
        lambda planes, torch: given.formula(neighbours(real(planes), 1, torch), torch.sqrt),
    )


def median(size: int) -> Step:
    def in_torch(planes, torch):
        at = neighbours(real(planes), size // 2, torch)
        offsets = range(-(size // 2), size // 2 + 1)
        window = torch.stack([at(dy, dx) for dy in offsets for dx in offsets])
        return window.median(0).values.to(planes.dtype)

    return Step(f"median({size})", in_torch)


def rotate(degrees: float) -> Step:
    def in_torch(planes, torch):
        cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        count, _, height, width = planes.shape
        turn = planes.new_tensor(
            [[[cos, -sin * height / width, 0], [sin * width / height, cos, 0]]], dtype=torch.float32
        )
        functional = torch.nn.functional
        grid = functional.affine_grid(turn, [1, count, height, width], align_corners=False)
        turned = functional.grid_sample(real(planes).transpose(0, 1), grid, align_corners=False)
        return stored(turned.transpose(0, 1), planes.dtype, torch)

    return Step(f"rotate({degrees})", in_torch)


def crop(x: int, y: int, width: int, height: int) -> Step:
    return Step(
        f"crop({x}, {y}, {width}, {height})",
        lambda planes, _: planes[..., y : y + height, x : x + width].contiguous(),
    )


def flip(axis: str) -> Step:
    return Step(f"flip({axis})", lambda planes, _: planes.flip(-1 if axis == "x" else -2))


def threshold(level: float) -> Step:
    return Step(f"threshold({level})", lambda planes, torch: (real(planes) > level).byte() * 255)


def convert(dtype: str) -> Step:
    return Step(
        f"convert({dtype})",
        lambda planes, torch: stored(real(planes), getattr(torch, dtype), torch),
    )


def reduce(how: str) -> Step:
    def in_torch(planes, torch):
        if how == "max":
            return real(planes).amax(0, keepdim=True).to(planes.dtype)
        total = torch.float32 if planes.dtype == torch.float32 else torch.float64
        return planes.to(total).sum(0, keepdim=True)

    return Step(f"reduce({how})", in_torch)


def on_camera_data(name: str, *steps: Step) -> Recipe:
    return Recipe(name, "uint16", 256, 2048, 2048, steps)


def summed(name: str, dtype: str, step: Step) -> Recipe:
    return Recipe(name, dtype, 1000, 100, 100, (resize((1024, 1024)), step, reduce("sum")))


SQUARE = Stencil("square", "I(0,0)^2", lambda at, _: at(0, 0) ** 2)

EVERYDAY = (
    on_camera_data("E1", edges("threshold")),
    on_camera_data("E2", edges("thin")),
    on_camera_data("E3", smooth(2), edges("magnitude")),
    on_camera_data("E4", smooth(2), edges("thin")),
    on_camera_data("E5", resize(2), edges("thin")),
    on_camera_data("E6", resize(0.5), smooth(1), edges("threshold")),
    on_camera_data("E7", smooth(8), convert("uint16")),
    on_camera_data("E8", reduce("max")),
    on_camera_data("E9", resize(2, "lanczos3")),
    summed("E10", "float32", stencil(SQUARE)),
    summed("E11", "float64", edges("magnitude")),
)


def any_recipe(name: str, chance: random.Random) -> Recipe:
    """Two to four different steps, on so many planes that the largest stack has 2^28 pixels."""
    pick = chance.choice
    dtype = pick(["uint8", "uint16", "uint16", "int16", "float32"])
    sides = pick([(1024, 1024), (2048, 2048), (1920, 1080), (1501, 1203), (2560, 2160)])
    width, height = sides
    largest = width * height
    kinds = ["smooth", "edges", "resize", "stencil", "median", "rotate", "crop", "flip"]
    kinds = chance.sample([*kinds, "threshold", "convert", "reduce"], chance.randint(2, 4))
    steps = []
    for kind in sorted(kinds, key="reduce".__eq__):
        scale = pick([0.5, 0.75, 1.5, 2])
        level = pick([None, 60])
        box = (chance.randrange(100), chance.randrange(100), width * 3 // 4, height * 3 // 4)
        choices = {
            "smooth": smooth(pick([0.5, 1, 1.5, 2, 3])),
            "edges": pick([edges("magnitude"), edges(pick(["threshold", "thin"]), level)]),
            "resize": resize(scale, pick(["nearest", "bilinear", "bicubic", "bicubic"])),
            "stencil": stencil(pick([LAPLACIAN, PREWITT, SQUARE])),
            "median": median(pick([3, 3, 5])),
            "rotate": rotate(pick([10, 30, 45])),
            "crop": crop(*box),
            "flip": flip(pick("xy")),
            "threshold": threshold(pick([0.5, 100])),
            "convert": convert(pick(["uint8", "uint16", "float32"])),
            "reduce": reduce(pick(["max", "sum"])),
        }
        steps.append(choices[kind])
        if kind == "crop":
            width, height = box[2:]
        if kind == "resize":
            width, height = math.ceil(width * scale), math.ceil(height * scale)
        largest = max(largest, width * height)
    return Recipe(name, dtype, 2**28 // largest, *sides, tuple(steps))


def random_recipes(seed: int, count: int = 30) -> list[Recipe]:
    chance = random.Random(seed)
    return [any_recipe(f"R{number + 1}", chance) for number in range(count)]
