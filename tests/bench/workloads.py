"""The workloads of the benchmark, and what each is expected to reach."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any


@dataclass(frozen=True)
class Stencil:
    """Of 3 x 3 pixels. The formula is the text again, for peers: it takes I and sqrt."""

    name: str
    text: str
    formula: Callable[[Callable[[int, int], Any], Callable[[Any], Any]], Any]


@dataclass(frozen=True)
class Workload:
    name: str
    dtype: str
    planes: int
    side: int
    out_side: int | None = None
    method: str = "bicubic"
    edges: str | None = None
    sums: bool = False
    stencil: Stencil | None = None
    sigma: float | None = None

    @property
    def input(self) -> str:
        return f"sample:noise:{self.side}x{self.side}x{self.planes}:{self.dtype}"

    @property
    def recipe(self) -> str:
        options = []
        if self.out_side:
            options.append(f"--size {self.out_side}x{self.out_side} --method {self.method}")
        if self.sigma:
            options.append(f"--smooth {self.sigma}")
        if self.stencil:
            options.append(f"--stencil '{self.stencil.text}'")
        if self.edges:
            options.append(f"--edges {self.edges}")
        if self.edges == "threshold":
            options.append(f"--threshold {THRESHOLD}")
        if self.sums:
            options.append("--reduce sum")
        return " ".join(options)

    @property
    def shrinks(self) -> bool:
        return (self.out_side or self.side) < self.side

    def describe(self) -> str:
        size = f"{self.planes} x {self.side}²" + (f" to {self.out_side}²" if self.out_side else "")
        steps = [self.method if self.out_side else None, self.edges, "sum" if self.sums else None]
        steps += [self.stencil.name if self.stencil else None]
        steps += [f"smoothing by {self.sigma}" if self.sigma else None]
        return f"{self.name} {', '.join(filter(None, steps))}: {self.dtype}, {size}"


THRESHOLD = 60

W1 = Workload("W1", "uint8", 64, 4096, edges="threshold")
W2 = Workload("W2", "float32", 64, 4096, edges="magnitude")
W3 = Workload("W3", "float32", 64, 2048, 4096, "bilinear")
W4 = Workload("W4", "float32", 64, 2048, 4096)
W5 = Workload("W5", "float32", 64, 4096, 1500)
W6 = Workload("W6", "float32", 64, 2048, 4096, edges="magnitude")
W7 = Workload("W7", "float32", 1000, 100, 1024, edges="magnitude", sums=True)
LAPLACIAN = Stencil(
    "Laplacian stencil",
    "I(-1,0) + I(1,0) + I(0,-1) + I(0,1) - 4*I(0,0)",
    lambda at, _: at(-1, 0) + at(1, 0) + at(0, -1) + at(0, 1) - 4 * at(0, 0),
)
PREWITT = Stencil(
    "Prewitt stencil",
    "sqrt((I(-1,1) - I(-1,-1) + I(0,1) - I(0,-1) + I(1,1) - I(1,-1))^2"
    " + (I(1,-1) - I(-1,-1) + I(1,0) - I(-1,0) + I(1,1) - I(-1,1))^2)",
    lambda at, sqrt: sqrt(
        (at(-1, 1) - at(-1, -1) + at(0, 1) - at(0, -1) + at(1, 1) - at(1, -1)) ** 2
        + (at(1, -1) - at(-1, -1) + at(1, 0) - at(-1, 0) + at(1, 1) - at(-1, 1)) ** 2
    ),
)
W8 = Workload("W8", "float32", 64, 4096, stencil=LAPLACIAN)
W9 = Workload("W9", "float32", 64, 4096, stencil=PREWITT)
W10 = Workload("W10", "float32", 64, 4096, sigma=2)
MAIN = (W1, W2, W3, W4, W5, W6, W7, W8, W9, W10)

# Each beside the workload that it varies.
VARIATIONS = (
    (replace(W2, side=4093), W2),
    (replace(W4, side=1999, out_side=3001), W4),
    (replace(W6, side=1999, out_side=3001), W6),
    (replace(W2, dtype="uint16"), W2),
    (replace(W6, dtype="uint16"), W6),
)

ON_THE_CPU = Workload("C1", "float32", 32, 1024, 2048, edges="magnitude")
