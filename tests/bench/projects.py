"""Builds the project of every strategy on a GPU, and sets its digest and time beside its lane's.

projects.py SLICEWISE [CMAKE OPTION...]
"""

import json
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

EXAMPLE = Path(__file__).parents[2] / "resources" / "step.cu"
OWN_LOOP = (
    'resize(size=1024x1024) | stencil("W(0,0)*cos(I(0,0)*k)", k=1)'
    f' | kernel("{EXAMPLE}") | reduce(sum)'
)
RACES = {
    "own loop": (
        [
            "sample:noise:100x100x200:float32",
            "--steps",
            OWN_LOOP,
            "--array",
            "W=sample:noise:1024x1024x1:float32",
        ],
        "all",
    ),
    "ragged": (["sample:ragged", "--scale", "2", "--edges", "magnitude"], "grids"),
}


def run(*words: object) -> str:
    result = subprocess.run([str(word) for word in words], capture_output=True, text=True)
    if result.returncode != 0:
        raise RuntimeError(f"{words} failed:\n{result.stdout[-2000:]}{result.stderr[-2000:]}")
    return result.stdout


def build(work: list[str], strategy: str, folder: Path) -> Path:
    run(sys.argv[1], "code", *work, "--strategy", strategy, "-o", folder)
    run("cmake", "-S", folder, "-B", folder / "build", *sys.argv[2:])
    run("cmake", "--build", folder / "build", "--parallel", 2)
    return folder / "build" / "recipe"


def main() -> int:
    failures = 0
    print(
        "| Work | Strategy | Digest | Lane, ms | Project, ms | Difference |\n" + "| --- " * 6 + "|"
    )
    for title, (work, strategies) in RACES.items():
        lanes = json.loads(
            run(
                sys.argv[1], "compare", *work, "--strategies", strategies, "--seconds", 12, "--json"
            )
        )
        work = [*work, "--slices", f"0:{lanes['slices']}"]
        with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor() as pool:
            names = [lane["name"] for lane in lanes["strategies"]]
            builds = [pool.submit(build, work, name, Path(folder, name)) for name in names]
            programs = [each.result() for each in builds]  # Nothing is timed while a compiler runs.
            for lane, program in zip(lanes["strategies"], programs, strict=True):
                printed = run(program)
                is_same = f"digest: {lane['digest']}\n" in printed
                theirs, ours = (
                    lane["wall_ms"]["median"],
                    float(re.findall(r"pass: (\S+)", printed)[0]),
                )
                failures += not is_same
                digest = "same" if is_same else "DIFFERS"
                times = f"{theirs:.3g} | {ours:.3g} | {ours / theirs - 1:+.0%}"
                print(f"| {title} | {lane['name']} | {digest} | {times} |", flush=True)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
