"""Times slicewise and its peers in one run, and prints the tables of docs/performance.md."""

import argparse
import itertools
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path

import peers
from recipes import EVERYDAY, Recipe, random_recipes
from workloads import MAIN, ON_THE_CPU, VARIATIONS, W6, Workload


@dataclass(frozen=True)
class Timing:
    milliseconds: float
    bytes_moved: int
    device: str

    @property
    def gigabytes_per_second(self) -> float:
        return self.bytes_moved / self.milliseconds / 1e6


def request(work: Workload | Recipe, strategy: str = "fastest") -> str:
    return f"{work.input} {strategy} {work.recipe}"


def time_ours(program: str, backend: str, requests: Sequence[str]) -> dict[str, Timing]:
    ordered = sorted(set(requests))  # The program keeps an input for the next request.
    answers = subprocess.check_output([program, backend], input="\n".join(ordered), text=True)
    rows = (line.split("\t") for line in answers.splitlines())
    return {
        asked: Timing(float(row[0]), int(row[1]), row[2])
        for asked, row in zip(ordered, rows, strict=True)
    }


def figure(value: float | None) -> str:
    return "" if value is None else f"{value:#.3g}".rstrip(".") if value < 1000 else f"{value:,.0f}"


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    for row in itertools.chain((header, ["---"] * len(header)), rows):
        print(f"| {' | '.join(row)} |", flush=True)
    print(flush=True)


def time_gpu_peers() -> dict[str, dict[str, float | None]]:
    """By workload, then by peer. A peer that is missing or has no such operation gives None."""
    has_torch = find_spec("torch") is not None
    with tempfile.TemporaryDirectory() as folder:
        npp = peers.build_npp(Path(folder)) if shutil.which("nvcc") else None
        for name, found in (("NPP", npp is not None), ("PyTorch", has_torch)):
            if not found:
                print(f"{name} is not installed, so it is left out.", file=sys.stderr)
        return {
            work.name: {
                "NPP": peers.time_npp(npp, work) if npp else None,
                "torch.compile": peers.time_torch(work, compiled=True) if has_torch else None,
                "PyTorch": peers.time_torch(work, compiled=False) if has_torch else None,
            }
            for work in MAIN
        }


def with_planes(work: Workload, factor: float) -> Workload:
    return replace(work, planes=round(work.planes * factor))


def report_gpu(program: str) -> None:
    factors = (0.1, 0.5, 1, 4)
    unfused = request(W6, "preallocated")
    requests = ["copy", unfused, *(request(varied) for varied, _ in VARIATIONS)]
    requests += [request(with_planes(work, factor)) for work in MAIN for factor in factors]
    ours = time_ours(program, "cuda", requests)
    theirs = time_gpu_peers()
    copy_rate = ours["copy"].gigabytes_per_second

    def main_row(title: str, work: Workload, timing: Timing) -> list[str]:
        floor = None if work.sums else timing.bytes_moved / copy_rate / 1e6
        best = min(filter(None, theirs[work.name].values()), default=None)
        return [
            title,
            figure(timing.milliseconds),
            *map(figure, theirs[work.name].values()),
            figure(floor),
            f"{floor / timing.milliseconds:.0%}" if floor else "",
            f"{best / timing.milliseconds:.2f}x" if best else "",
        ]

    def varied_row(varied: Workload, usual: Workload) -> list[str]:
        timing, base = ours[request(varied)], ours[request(usual)]
        pixels = [(work.out_side or work.side) ** 2 for work in (varied, usual)]
        return [
            varied.describe(),
            figure(timing.milliseconds),
            f"{timing.gigabytes_per_second / copy_rate:.0%}",
            f"{timing.gigabytes_per_second / base.gigabytes_per_second:.0%}",
            f"{pixels[0] / timing.milliseconds / (pixels[1] / base.milliseconds):.0%}",
        ]

    def per_plane(work: Workload) -> str:
        return figure(1000 * ours[request(work)].milliseconds / work.planes)

    print(f"{ours['copy'].device}, copying at {copy_rate:,.0f} GB/s. Milliseconds a pass:\n")
    print_table(
        ["Workload", "slicewise", *theirs[W6.name], "Floor", "Of copy rate", "Against best peer"],
        [main_row(work.describe(), work, ours[request(work)]) for work in MAIN]
        + [main_row("W6 unfused, one slice at a time", W6, ours[unfused])],
    )
    print_table(
        ["Variation", "ms", "Of copy rate", "Bytes a second kept", "Pixels a second kept"],
        [varied_row(*pair) for pair in VARIATIONS],
    )
    print_table(
        ["Microseconds a plane", *(f"{factor}x the planes" for factor in factors)],
        [[work.name, *(per_plane(with_planes(work, f)) for f in factors)] for work in MAIN],
    )


def report_recipes(program: str, seed: int) -> None:
    """The peer runs the everyday recipes that fit in its memory, and the slowest random ones."""
    drawn = random_recipes(seed)
    ours = time_ours(program, "cuda", ["copy", *map(request, (*EVERYDAY, *drawn))])
    has_torch = find_spec("torch") is not None

    def share(recipe: Recipe) -> float:
        return ours[request(recipe)].gigabytes_per_second / ours["copy"].gigabytes_per_second

    def row(recipe: Recipe, has_peer: bool) -> list[str]:
        milliseconds = ours[request(recipe)].milliseconds
        theirs = peers.time_compiled_recipe(recipe) if has_peer and has_torch else None
        return [recipe.describe(), figure(milliseconds), f"{share(recipe):.0%}", figure(theirs)]

    header = ["Recipe", "slicewise", "Of copy rate", "torch.compile"]
    print(f"{ours['copy'].device}. Milliseconds a pass:\n")
    too_large = ("E5", "E9", "E10", "E11")
    print_table(header, (row(recipe, recipe.name not in too_large) for recipe in EVERYDAY))
    drawn.sort(key=share)
    middle = statistics.median(map(share, drawn))
    print(
        f"The {len(drawn)} recipes of seed {seed} have a median of {middle:.0%} of the copy rate:\n"
    )
    print_table(header, (row(recipe, place < 5) for place, recipe in enumerate(drawn)))


def report_cpu(program: str) -> None:
    has_opencv = find_spec("cv2") is not None
    if not has_opencv:
        print("OpenCV is not installed, so it is left out.", file=sys.stderr)
    works = [ON_THE_CPU, *(replace(r, planes=32) for r in EVERYDAY if r.name in peers.IN_OPENCV)]
    allowed = sorted(os.sched_getaffinity(0))
    rows = []
    for work in works:
        for threads in sorted({1, min(4, len(allowed)), len(allowed)}):
            os.sched_setaffinity(0, allowed[:threads])  # oneTBB starts a thread for each.
            ours = time_ours(program, "cpu", [request(work)])[request(work)]
            opencv = peers.time_opencv(work, threads) if has_opencv else None
            ratio = f"{opencv / ours.milliseconds:.2f}x" if opencv else ""
            title = work.describe() if threads == 1 else ""
            rows.append([title, str(threads), figure(ours.milliseconds), figure(opencv), ratio])
    print(f"{ours.device}. Milliseconds a pass:\n")
    print_table(["Workload", "Threads", "slicewise", "OpenCV", "Against OpenCV"], rows)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the path of bench_kernels")
    parser.add_argument("--backend", choices=["cuda", "cpu"], help="only this one")
    parser.add_argument("--seed", type=int, default=1, help="of the random recipes")
    arguments = parser.parse_args()

    status = 0
    reports = (
        ("cuda", report_gpu),
        ("cuda", lambda program: report_recipes(program, arguments.seed)),
        ("cpu", report_cpu),
    )
    for backend, report in reports:
        try:
            if arguments.backend in (None, backend):
                report(arguments.program)
        except subprocess.CalledProcessError:  # The program has said why.
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
