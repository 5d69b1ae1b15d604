"""Times opening, copying and streaming large files, and prints the table of docs/formats.md.

It needs NumPy and tifffile, a display, and about 5 GB of disk.
"""

import argparse
import contextlib
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import tifffile

PEER = "import sys, numpy, tifffile; numpy.save(sys.argv[2], tifffile.imread(sys.argv[1]))"


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:,.0f} MB"


def run_once(command: Sequence[object]) -> Cost:
    """Peak memory is polled, because a child's own figure starts at its parent's."""
    start = time.perf_counter()
    peak = 0
    quiet = subprocess.DEVNULL
    with subprocess.Popen([str(word) for word in command], stdout=quiet, stderr=quiet) as child:
        while child.poll() is None:
            with contextlib.suppress(OSError):
                status = Path(f"/proc/{child.pid}/status").read_text(encoding="utf-8")
                if found := re.search(r"VmHWM:\s*(\d+)", status):
                    peak = int(found[1])
            time.sleep(0.005)
    if child.returncode != 0:
        sys.exit(f"This failed: {child.args!r}")
    return Cost(time.perf_counter() - start, peak * 1024 / 1e6)


def report(title: str, commands: dict[str, Sequence[object]], output: Path) -> None:
    """The commands take turns, three times."""
    costs: dict[str, list[Cost]] = {name: [] for name in commands}
    for _ in range(3):
        for name, command in commands.items():
            output.unlink(missing_ok=True)
            costs[name].append(run_once(command))
    for name, runs in costs.items():
        median = Cost(statistics.median(r.seconds for r in runs), max(r.megabytes for r in runs))
        print(f"| {title} | {name} | {median} |", flush=True)
        title = ""


def first_picture(program: list[str], folder: Path) -> None:
    shape = (2400, 2048, 2048)
    tifffile.imwrite(folder / "pages.tif", shape=shape, dtype="uint16", bigtiff=True)
    np.lib.format.open_memmap(folder / "array.npy", "w+", "uint16", shape)
    shot = folder / "window.png"
    inputs = {
        "BigTIFF": folder / "pages.tif",
        ".npy": folder / "array.npy",
        "A 64² plane, for the program's own share": "sample:noise:64x64x1:uint16",
    }
    options = ["--view", "explore", "--edges", "threshold", "--screenshot", shot]
    commands: dict[str, Sequence[object]] = {
        name: [*program, path, *options] for name, path in inputs.items()
    }
    report("Window on 20 GB (sparse): start, first picture, screenshot, exit", commands, shot)


def any_page(program: list[str], folder: Path, output: Path) -> None:
    path = folder / "many.tif"
    tifffile.imwrite(path, np.ones((70_000, 8, 8), "uint8"), metadata=None)
    copy = ["process", path, "-o", output, "--slices"]
    commands: dict[str, Sequence[object]] = {
        "The first": [program[0], *copy, ":1"],
        "The last": [program[0], *copy, "69999:"],
    }
    report("One of 70,000 pages to .npy", commands, output)


def copies(program: list[str], folder: Path, output: Path) -> None:
    planes = np.random.default_rng(1).poisson(300, (8, 2048, 2048)).astype("uint16")
    path = folder / "stack.tif"
    process = [program[0], "process", path, "-o", output, *program[1:]]
    for compression in ("zlib", None):
        tifffile.imwrite(path, np.tile(planes, (16, 1, 1)), compression=compression)
        commands: dict[str, Sequence[object]] = {
            "slicewise": process,
            f"tifffile {tifffile.__version__}": [sys.executable, "-c", PEER, path, output],
        }
        report(f"1.07 GB of {'deflate' if compression else 'plain'} TIFF to .npy", commands, output)


def streaming(program: list[str], folder: Path, output: Path) -> None:
    process = [program[0], "process", folder / "pages.tif", "-o", output, *program[1:]]
    commands: dict[str, Sequence[object]] = {
        f"{count} planes": [*process, "--edges", "threshold", "--slices", f":{count}"]
        for count in (50, 500)
    }
    report("Edges of 2048² uint16 to .npy", commands, output)


def file_to_file(program: list[str], folder: Path, output: Path) -> None:
    planes = np.random.default_rng(1).poisson(300, (4, 2048, 2048)).astype("uint16")
    path = folder / "camera.tif"
    pages = (planes[number % 4] for number in range(384))
    tifffile.imwrite(path, pages, shape=(384, 2048, 2048), dtype="uint16")
    process = [program[0], "process", "-o", output, *program[1:]]
    commands: dict[str, Sequence[object]] = {
        "The program's start, on one 8² plane": [
            *process,
            "sample:noise:8x8x1:uint16",
            "--edges",
            "threshold",
        ],
        "A plain read": ["dd", f"if={path}", "of=/dev/null", "bs=8M"],
        "`--reduce max`": [*process, path, "--reduce", "max"],
        "`cp`": ["cp", "--reflink=never", path, output],
        "`--edges magnitude --type same`": [
            *process,
            path,
            "--edges",
            "magnitude",
            "--type",
            "same",
        ],
    }
    report("3.2 GB of plain TIFF to TIFF", commands, output)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("--backend", default="auto")
    parser.add_argument(
        "--file-to-file", action="store_true", help="only the table of docs/performance.md"
    )
    arguments = parser.parse_args()
    program = [arguments.program, "--backend", arguments.backend]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if arguments.file_to_file:
            return file_to_file(program, folder, folder / "out.tif")
        first_picture(program, folder)
        for part in (any_page, copies, streaming):
            part(program, folder, folder / "out.npy")


if __name__ == "__main__":
    main()
