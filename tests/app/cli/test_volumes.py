"""Steps along Z on hyperstacks, from the command line, against NumPy."""

import json

import numpy as np
import pytest
import tifffile

from program import axes_of, call, pixels, planes_of, refusal_of, succeed, voxel_of

DATA = pixels(2, 6, 3, 10, 12)  # T, Z, C, rows and columns.


@pytest.fixture
def cells(tmp_path):
    path = tmp_path / "cells.tif"
    metadata = {"axes": "TZCYX", "unit": "um", "spacing": 1.5}
    tifffile.imwrite(path, DATA, imagej=True, resolution=(2, 2), metadata=metadata)
    return path


def smoothed(values, sigma, axis):
    offsets = np.arange(-np.ceil(2 * sigma), np.ceil(2 * sigma) + 1).astype(int)
    taps = np.exp(-(offsets**2) / (2 * sigma**2))
    places = np.arange(values.shape[axis])
    shifted = (np.take(values, places + offset, axis, mode="clip") for offset in offsets)
    return sum(tap * each for tap, each in zip(taps, shifted, strict=True)) / taps.sum()


def test_a_sigma_with_a_unit_is_converted_for_each_axis(cells):
    wanted = smoothed(smoothed(smoothed(DATA, 0.5, 1), 1.5, 3), 1.5, 4)
    for sigma in ("0.75um", "750 nm", "0.75 Microns"):
        got = planes_of(cells, "--steps", f"smooth3({sigma})")
        np.testing.assert_allclose(got.reshape(DATA.shape), wanted, rtol=1e-5)


@pytest.mark.parametrize(
    ("steps", "axes", "voxel"),
    [
        ("resize3(isotropic)", (3, 18, 2), (0.5, 0.5, 0.5)),
        ("resize3(0.5) | flip(z)", (3, 3, 2), (1, 1, 3)),
        ("reduce(max, along=t) | resize3(size=6x20x12)", (3, 12, 1), (1, 0.25, 0.75)),
        ("edges3(border=valid)", (3, 4, 2), (0.5, 0.5, 1.5)),
    ],
)
def test_axes_and_voxels_follow_the_steps(cells, tmp_path, steps, axes, voxel):
    output = tmp_path / "out.tif"
    succeed("process", cells, "--backend", "cpu", "--steps", steps, "-o", output)
    assert axes_of(output) == axes
    assert voxel_of(output) == pytest.approx((*voxel, "µm"))


@pytest.mark.parametrize(
    "typed", ["0.2,0.4,1um", "200nm, 400nm, 1 µm", "0.2x0.4x1", "0.2 × 0.4 × 1UM"]
)
def test_voxel_replaces_the_files_size(cells, typed):
    assert voxel_of(cells, "--voxel", typed) == pytest.approx((0.2, 0.4, 1, "µm"))


def test_a_pixels_size_leaves_the_depth_as_it_is(cells, tmp_path):
    depth = voxel_of(cells)[2]
    assert voxel_of(cells, "--voxel", "200x400nm") == pytest.approx((200, 400, 1000 * depth, "nm"))
    np.save(tmp_path / "flat.npy", np.zeros((3, 4), "uint8"))
    assert voxel_of(tmp_path / "flat.npy", "--voxel", "1x2um") == (1, 2, None, "µm")


@pytest.mark.parametrize(
    "typed", ["1,1", "1um", "0,2,0,2,1,5", "1,1,0", "1,1,2 parsecs", "1um,1,1"]
)
def test_a_voxel_that_is_none_is_refused(cells, typed):
    assert "--voxel needs three lengths" in refusal_of(cells, "--voxel", typed, status=2)


def test_stack_finds_one_threshold_for_each_channel(cells):
    magnitudes = planes_of(cells, "--steps", "edges3").reshape(DATA.shape).astype(float)
    limits = 4 * np.mean(magnitudes**2, axis=(0, 1, 3, 4), keepdims=True)
    got = planes_of(cells, "--steps", "edges3(threshold, stack)").reshape(DATA.shape)
    assert got.any()
    np.testing.assert_array_equal(got > 0, magnitudes**2 > limits)


def test_an_array_with_a_plane_for_each_slice_waits_for_its_slice(cells, tmp_path):
    weights = pixels(6, 10, 12, dtype="float32")
    np.save(tmp_path / "w.npy", weights)
    steps = "smooth3(z=1) | stencil('I(0,0)*W(0,0)') | flip(z)"
    got = planes_of(cells, "--steps", steps, "--array", f"W={tmp_path}/w.npy")
    wanted = (smoothed(DATA, 1, 1) * weights[:, None])[:, ::-1]
    np.testing.assert_allclose(got.reshape(DATA.shape), wanted, rtol=1e-5)


def test_frames_that_are_processed_apart_join_as_the_whole(cells, tmp_path):
    (tmp_path / "parts").mkdir()
    for frame in range(2):
        options = ["--frames", f"{frame}:{frame + 1}", "-o", tmp_path / "parts" / f"{frame}.tif"]
        succeed("process", cells, "--backend", "cpu", "--steps", "resize3(2)", *options)
    assert axes_of(tmp_path / "parts") == (3, 12, 2)
    np.testing.assert_array_equal(
        planes_of(tmp_path / "parts"), planes_of(cells, "--steps", "resize3(2)")
    )


def test_what_is_no_volume_is_refused_by_name(cells, tmp_path):
    assert "smooth3 needs volumes, and these planes differ in size" in refusal_of(
        "sample:ragged", "--steps", "smooth3(1)", status=2
    )
    assert "no whole grid" in refusal_of(cells, "--slices", "1:8", "--steps", "edges3", status=2)
    code = call("code", cells, "--steps", "flip(z)", "-o", tmp_path / "code")
    assert code.returncode == 2
    assert "flip works along Z" in code.stderr


def test_a_race_takes_the_first_volume(cells):
    options = ["--steps", "resize3(isotropic) | smooth3(1) | reduce(max)", "--strategies", "all"]
    race = json.loads(succeed("compare", cells, "--backend", "cpu", "--json", *options).stdout)
    assert race["slices"] == 6
    assert race["identical"]
