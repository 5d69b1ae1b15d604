"""Runs the twins of docs/examples/watch on a GPU, and prints the table of docs/watch.md.

twins.py SLICEWISE FOLDER_OF_THE_BUILT_TWINS
"""

import argparse
import json
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from table import figure, print_table

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples" / "watch"


def milliseconds_of(command: list) -> float:
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    return float(re.findall(r"^time: (\S+) ms", result.stderr, re.MULTILINE)[0])


def watched(program: str, command: list, *options: str) -> tuple[float, dict]:
    with tempfile.TemporaryDirectory() as folder:
        saved = Path(folder, "watch.json")
        time = milliseconds_of([program, "watch", "--save", saved, *options, "--", *command])
        return time, json.loads(saved.read_text(encoding="utf-8"))


def marked_in(source: Path) -> tuple[str, int]:
    """The kind and the line of the finding that a slow twin is to get."""
    lines = enumerate(source.read_text(encoding="utf-8").splitlines(), 1)
    return next(
        (line.split("Finding: ")[1], number) for number, line in lines if "Finding: " in line
    )


def measure(slow: Path, arguments: argparse.Namespace) -> tuple[list[str], bool, float]:
    """A row of the table, whether the findings are right, and the slow twin's ratio of times."""
    sources = (slow, slow.with_name(slow.name.replace("_slow", "_fixed")))
    commands = [
        [sys.executable, "-B", each] if each.suffix == ".py" else [Path(arguments.built, each.stem)]
        for each in sources
    ]
    kind, line = marked_in(slow)
    bare, seen, predicted, is_right = ([], []), ([], []), [], True
    for _ in range(arguments.repeats):
        for twin, command in enumerate(commands):
            bare[twin].append(milliseconds_of(command))
            time, report = watched(arguments.program, command)
            seen[twin].append(time)
            found = [each for each in report["findings"] if each["kind"] == kind]
            places = [(Path(each["file"] or "").name, each["line"]) for each in found]
            is_right &= places == ([] if twin else [(slow.name, line)])
            predicted += [statistics.mean(each["saving_ms"].values()) for each in found]
    times = [statistics.median(each) for each in bare]
    ratios = [statistics.median(each) / time for each, time in zip(seen, times, strict=True)]
    difference = times[0] - times[1]
    tried = ""
    if kind in ("repeated-allocation", "repeated-pinning"):
        trial = watched(arguments.program, commands[0], "--try")[1]["tried"]
        is_right &= trial["same_output"]
        tried = (
            f"{trial['gain_ms']['median'] / difference - 1:+.0%}" if trial["blocks_reused"] else ""
        )
    prediction = f"{statistics.median(predicted) / difference - 1:+.0%}" if predicted else ""
    name = slow.stem.removesuffix("_slow")
    row = [f"`{name}`", kind if is_right else "WRONG", *map(figure, times), prediction, tried]
    return [*row, *(f"{ratio - 1:+.0%}" for ratio in ratios)], is_right, ratios[0]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("built")
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--only", default="*", help="a pattern for the twins' names")
    arguments = parser.parse_args()
    results = []

    def rows():
        for slow in sorted(EXAMPLES.glob(f"{arguments.only}_slow.*")):
            results.append(measure(slow, arguments))
            yield results[-1][0]

    header = ["Twins", "Finding", "Slow, ms", "Fixed, ms", "Prediction", "`--try`"]
    print_table([*header, "Watching the slow", "The fixed"], rows())
    mean = statistics.geometric_mean(ratio for _, _, ratio in results)
    print(f"Watching costs the slow twins {mean - 1:.1%} as a geometric mean.")
    return 0 if all(is_right for _, is_right, _ in results) else 1


if __name__ == "__main__":
    sys.exit(main())
