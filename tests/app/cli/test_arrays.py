"""Arrays and the slice's index on hyperstacks, from the command line, against NumPy."""

import json

import h5py
import numpy as np
import pytest
import tifffile

from program import assert_planes, call, pixels, planes_of, refusal_of, succeed, voxel_of

DATA = pixels(3, 4, 2, 10, 12)  # T, Z, C, rows and columns.
SLICE = np.arange(4)[:, None, None, None]
WEIGHTED = ["--stencil", "I(0,0)*W(0,0)"]


def saved(path, values):
    values = np.broadcast_to(values, (1,) * (5 - values.ndim) + values.shape)
    tifffile.imwrite(
        path, values, imagej=True, resolution=(2, 2), metadata={"axes": "TZCYX", "unit": "um"}
    )
    return path


@pytest.fixture
def cells(tmp_path):
    return saved(tmp_path / "cells.tif", DATA)


@pytest.mark.parametrize("axes", [(1, 1, 1), (1, 4, 1), (1, 1, 2), (3, 1, 2), (3, 4, 2)])
def test_an_array_spreads_over_the_axes_that_it_lacks(cells, tmp_path, axes):
    weights = pixels(*axes, 10, 12, below=9)
    array = ["--array", f"W={saved(tmp_path / 'w.tif', weights)}"]
    assert_planes(planes_of(cells, *WEIGHTED, *array), DATA * weights)
    assert_planes(
        planes_of(cells, *WEIGHTED, *array, "--reduce", "sum", "--along", "t"),
        (DATA * weights).sum(0),
    )
    assert_planes(
        planes_of(cells, *WEIGHTED, *array, "--z", "1:3", "--channel", 1),
        (DATA * weights)[:, 1:3, 1],
    )


def test_slice_is_the_z_index_within_the_selection(cells):
    steps = ["--steps", 'stencil("I(0,0) + 1000*slice")']
    assert_planes(planes_of(cells, *steps), DATA + 1000 * SLICE)
    assert_planes(planes_of(cells, *steps, "--z", "2:4"), DATA[:, 2:] + 1000 * SLICE[:2])
    after = 'reduce(max, along={}) | stencil("I(0,0) + 1000*slice")'
    assert_planes(planes_of(cells, "--steps", after.format("t")), DATA.max(0) + 1000 * SLICE)
    assert_planes(planes_of(cells, "--steps", after.format("z")), DATA.max(1))


def test_a_long_array_of_other_planes_is_streamed_beside_the_input(tmp_path):
    slices, weights = pixels(90, 8, 8, dtype="float32"), pixels(90, 200, 200, dtype="float64")
    np.save(tmp_path / "in.npy", slices)
    np.save(tmp_path / "w.npy", weights)
    steps = 'resize(25, nearest) | stencil("I(0,0) - W(0,0)")'
    result = planes_of(tmp_path / "in.npy", "--steps", steps, "--array", f"W={tmp_path}/w.npy")
    assert result.dtype == "float32"
    assert_planes(result, slices.repeat(25, 1).repeat(25, 2) - weights)


def test_one_file_may_hold_both_coordinates(cells, tmp_path):
    grid = tmp_path / "it's a: grid.h5"
    with h5py.File(grid, "w") as file:
        file["rows"], file["xq"] = np.mgrid[1:11, 12:0:-1].astype(float)
    arrays = ["--array", f"xq={grid}", "--array", f"yq={grid}:rows"]
    assert_planes(planes_of(cells, "--steps", "interp2(xq, yq)", *arrays), DATA[..., ::-1])
    assert "none is called yq" in refusal_of(
        cells, "--steps", "interp2(xq, yq)", *arrays[:3], f"yq={grid}", status=2
    )
    succeed("process", cells, "--steps", "interp2(xq, yq)", *arrays, "-o", tmp_path / "out.tif")
    assert voxel_of(tmp_path / "out.tif")[:2] == (None, None)


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        (WEIGHTED, 2, "There is no array W"),
        ([*WEIGHTED, "--array", "w=sample:noise:12x10x1:uint8"], 2, "Did you mean w?"),
        ([*WEIGHTED, "--array", "W=sample:noise:10x12x1:uint8"], 2, "W is 10 x 12 uint8"),
        (
            [*WEIGHTED, "--array", "W=sample:noise:12x10x5:uint8"],
            2,
            "has 5 planes, and the input has 24 planes in 4 slices",
        ),
        (
            [*WEIGHTED, "--z", "0:2", "--frames", "0:1", "--array", "W=sample:noise:12x10x4:uint8"],
            2,
            "could be one for each slice",
        ),
        ([*WEIGHTED, "--array", "W=sample:ragged"], 2, "differ in size"),
        ([*WEIGHTED, "--array", "W=missing.tif"], 1, "missing.tif"),
        ([*WEIGHTED, "--array", "W"], 2, "needs a name and a file"),
        (["--array", "max=sample:phantom"], 2, 'cannot be called "max"'),
        (["--gray", "--array", "W=sample:noise:12x10x1:uint8"], 2, "no step reads it"),
        (["--stencil", "sine(I(0,0))"], 2, "Did you mean sin"),
        (
            [
                "--steps",
                'reduce(max) | stencil("W(0,0)")',
                "--array",
                "W=sample:noise:12x10x4:uint8",
            ],
            2,
            "have been reduced",
        ),
        (["--steps", 'kernel("missing.cu")'], 2, 'Could not read a kernel from "missing.cu"'),
    ],
)
def test_a_mistake_is_named(cells, options, status, message):
    assert message in refusal_of(cells, *options, status=status)


@pytest.mark.parametrize(
    ("stencil", "joins"), [("W(0,0)", True), ("V(0,0)", False), ("slice", False)]
)
def test_parts_join_only_if_they_are_of_one_result(cells, tmp_path, stencil, joins):
    (tmp_path / "parts").mkdir()
    for part, cut in enumerate(("0:2", "2:4")):
        array = saved(tmp_path / "w.tif", DATA[0, 0, 0 if joins else part])
        arrays = [] if stencil == "slice" else ["--array", f"{stencil[0]}={array}"]
        succeed(
            "process",
            cells,
            "--stencil",
            stencil,
            *arrays,
            "--z",
            cut,
            "-o",
            tmp_path / f"parts/{part}.tif",
        )
    joined = call("process", tmp_path / "parts", "-o", tmp_path / "whole.npy")
    assert (joined.returncode == 0) == joins, joined.stderr


def test_a_sweep_over_sizes_says_that_it_cannot_resize_an_array(cells):
    refused = call("compare", cells, *WEIGHTED, "--array", f"W={cells}", "--sweep", "size")
    assert refused.returncode == 2
    assert "cannot resize the array W" in refused.stderr


def test_an_array_is_never_replaced(cells, tmp_path):
    weights = saved(tmp_path / "w.tif", DATA)
    before = weights.read_bytes()
    assert (
        call(
            "process", cells, *WEIGHTED, "--array", f"W={weights}", "-o", weights, "--force"
        ).returncode
        == 1
    )
    assert weights.read_bytes() == before


def test_a_race_takes_arrays_and_repeats_them_in_its_command(cells, tmp_path):
    array = f"W={saved(tmp_path / 'w.tif', DATA)}"
    words = [cells, *WEIGHTED, "--array", array, "--seconds", 1, "--backend", "cpu", "--json"]
    race = json.loads(
        succeed("compare", *words, "--strategies", "per-iteration,fastest,grids-once").stdout
    )
    assert race["identical"]
    assert f"--array '{array}'" in race["recipe"]


def test_otsu_finds_a_level_for_each_channel(tmp_path):
    mask = DATA > 100
    path = saved(
        tmp_path / "two.tif",
        (mask * np.float32([900, 9])[:, None, None] + DATA % 3).astype("float32"),
    )
    assert_planes(planes_of(path, "--steps", "threshold(otsu)"), 255 * mask)
