"""Lists of steps on hyperstacks, from the command line, against NumPy."""

import json
from pathlib import Path

import numpy as np
import pytest
import tifffile

from program import (
    assert_planes,
    axes_of,
    call,
    pixels,
    planes_of,
    refusal_of,
    succeed,
    voxel_of,
)

# T, Z, C, rows and columns. The second channel is far dimmer, and later frames are brighter.
DATA = pixels(3, 4, 2, 10, 12) // np.uint16([1, 10])[:, None, None]
DATA *= np.uint16([1, 2, 5])[:, None, None, None, None]


@pytest.fixture
def cells(tmp_path):
    path = tmp_path / "cells.tif"
    metadata = {"axes": "TZCYX", "unit": "um", "spacing": 3}
    tifffile.imwrite(path, DATA, imagej=True, resolution=(2, 2), metadata=metadata)
    return path


def squared_gradients(planes):
    edge = [(0, 0)] * (planes.ndim - 2) + [(1, 1)] * 2
    p = np.pad(planes.astype(float), edge, mode="edge")
    down = p[..., :-2, :] + 2 * p[..., 1:-1, :] + p[..., 2:, :]
    across = p[..., :-2] + 2 * p[..., 1:-1] + p[..., 2:]
    return (down[..., 2:] - down[..., :-2]) ** 2 + (across[..., 2:, :] - across[..., :-2, :]) ** 2


def per_channel(how, planes):
    return how(planes, axis=tuple(i for i in range(planes.ndim) if i != planes.ndim - 3))[
        :, None, None
    ]


def stack_edges(planes):
    squares = squared_gradients(planes)
    return 255 * (squares > 4 * per_channel(np.mean, squares))


def stretched(planes):
    low, high = per_channel(np.min, planes), per_channel(np.max, planes)
    return (planes - low) / (high - low)


@pytest.mark.parametrize("strategy", ["per-iteration", "fastest"])
@pytest.mark.parametrize(
    ("steps", "wanted"),
    [
        ("crop(2, 1, 7, 5) | reduce(max, along=z)", DATA[..., 1:6, 2:9].max(1)),
        ("reduce(max, z) | edges", np.sqrt(squared_gradients(DATA.max(1)))),
        ("reduce(max, z) | reduce(mean, t)", DATA.max(1).mean(0)),
        ("reduce(min, t) | reduce(sum, z)", DATA.min(0).sum(0)),
        ("reduce(mean, t) | crop(1, 1, 3, 3) | reduce(max)", DATA.mean(0).max(0)[..., 1:4, 1:4]),
        ("reduce(max) | reduce(sum, z)", DATA.max((0, 1))),
        ("edges(threshold, stack)", stack_edges(DATA)),
        ("edges(threshold, stack) | reduce(sum, t)", stack_edges(DATA).sum(0)),
        ("reduce(max, z) | edges(threshold, stack)", stack_edges(DATA.max(1))),
        ("convert(double, auto)", stretched(DATA)),
        (
            "reduce(min, t) | convert(double, auto) | reduce(mean, z) | convert(double, auto)",
            stretched(stretched(DATA.min(0)).mean(0)),
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_steps_run_in_the_order_written(cells, steps, wanted, strategy):
    assert_planes(planes_of(cells, "--steps", steps, "--strategy", strategy), wanted, rtol=1e-6)


def test_axes_and_voxels_follow_the_steps(cells):
    out = cells.with_name("out.tif")
    steps = "resize(2) | reduce(max, t) | crop(0, 0, 8, 8) | resize(size=32x8)"
    succeed("process", cells, "--steps", steps, "-o", out)
    assert axes_of(out) == (2, 4, 1)
    assert voxel_of(out) == (0.0625, 0.25, 3, "µm")


def test_what_the_stack_gave_is_said_and_gives_the_same_again(cells):
    one = [cells, "--channel", "1", "--steps"]
    said = succeed("process", *one, "convert(uint8, auto)", "-o", cells.with_name("a.npy")).stderr
    found = f"range={DATA[:, :, 1].min()}:{DATA[:, :, 1].max()}"
    assert found in said
    assert_planes(planes_of(*one, f"convert(uint8, {found})"), np.load(cells.with_name("a.npy")))


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_steps_come_from_a_file(cells, ending):
    recipe = cells.with_name("my recipe.txt")
    lines = ["# Größe first", "Crop(0, 0, 4, 3)  # the corner", "", "REDUCE(Max)", ""]
    recipe.write_bytes(ending.join(lines).encode("utf-8-sig"))
    assert_planes(planes_of(cells, "--steps", f"@{recipe}"), DATA.max((0, 1))[..., :3, :4])


def test_wrong_usage_exits_with_2_and_writes_nothing(cells):
    wide = cells.with_name("wide.txt")
    wide.write_text("gray", encoding="utf-16")
    typo = cells.with_name("typo.txt")
    typo.write_text("gray\nsmoth(2)\n", encoding="utf-8")
    for words, cause in [
        ([f"@{typo}"], "line 2, character 1"),
        ([f"@{wide}"], "save it as UTF-8"),
        ([f"@{cells.parent}"], "Is a directory"),
        (["@absent.txt"], "No such file"),
        (["resize(0.5) | crop(0, 0, 7, 5)"], "leaves the plane, which is 6 x 5"),
        (["gray", "--scale", "2"], "cannot go with --steps"),
        (["reduce(max, z) | reduce(min, t)", "--slices", "0:10"], "whole grid"),
    ]:
        assert cause in refusal_of(cells, "--steps", *words, status=2)


def test_compare_races_a_list_and_names_it(cells):
    steps = "reduce(max, along=t) | edges(thin, threshold=stack) | reduce(sum)"
    result = succeed("compare", cells, "--steps", steps, "--seconds", "1", "--json")
    assert json.loads(result.stdout)["recipe"] == f"--steps '{steps}'"


def test_a_sweep_by_size_resizes_after_a_crop():
    words = ["sample:noise:90x90x2:uint8", "--steps", "crop(80, 80, 9, 9)", "--sweep", "size"]
    report = json.loads(succeed("compare", *words, "--seconds", "2", "--json").stdout)
    assert [point["at"] for point in report["sweep"]["points"]][:2] == [32, 64]


def in_parts(cells, *recipe):
    folder = cells.with_name("parts")
    folder.mkdir()
    for name, frames in (("a", "0:1"), ("b", "1:")):
        succeed("process", cells, "--frames", frames, *recipe, "-o", folder / f"{name}.tif")
    return folder


def test_parts_that_end_in_a_mean_keep_their_weights(cells):
    parts = in_parts(cells, "--steps", "reduce(max, z) | reduce(mean, t)")
    assert_planes(planes_of(parts, "--reduce", "mean"), DATA.max(1).mean(0), rtol=1e-6)


def test_weights_that_a_later_mean_would_miss_are_refused(cells):
    parts = in_parts(cells, "--steps", "reduce(mean, t)")
    joined = planes_of(parts, "--steps", "reduce(mean, t) | reduce(mean, z)")
    assert_planes(joined, DATA.mean((0, 1)), rtol=1e-6)
    refusal = refusal_of(parts, "--steps", "reduce(mean, z) | reduce(mean, t)", status=2)
    assert "Put reduce(mean, along=t) first" in refusal


def test_only_the_conversion_that_can_clip_is_named(cells):
    result = succeed("process", cells, "--smooth", 1, "--type", "int8", "-o", f"{cells}.npy")
    assert "Converting to int8 clipped" in result.stderr


def test_every_step_is_listed_with_its_arguments():
    listed = {step["name"]: step for step in json.loads(call("steps", "--json").stdout)["steps"]}
    defaults = [(one["name"], one["type"], one["default"]) for one in listed["edges"]["arguments"]]
    assert defaults == [
        ("mode", "choice", "magnitude"),
        ("threshold", "level", "auto"),
        ("border", "choice", "replicate"),
    ]
    text = succeed("steps").stdout
    assert all(step["help"] in text for step in listed.values())


def test_the_manual_has_the_generated_table():
    manual = Path(__file__).parents[3] / "docs" / "steps.md"
    assert succeed("steps", "--markdown").stdout in manual.read_text(encoding="utf-8")
