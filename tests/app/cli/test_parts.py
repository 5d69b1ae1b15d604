"""Parts record where they were cut, so that joining them equals a single run."""

import numpy as np
import pytest
import tifffile

from program import (
    assert_planes,
    axes_of,
    described,
    pixels,
    planes_of,
    refusal_of,
    succeed,
    voxel_of,
)

DATA = pixels(3, 5, 2, 6, 7)


@pytest.fixture
def whole(tmp_path):
    path = tmp_path / "whole.tif"
    tifffile.imwrite(
        path,
        DATA,
        imagej=True,
        resolution=(2, 2),
        metadata={"axes": "TZCYX", "unit": "um", "spacing": 3},
    )
    (tmp_path / "parts").mkdir()
    return path


def cut(whole, option, ranges, *recipe, ending="tif"):
    """The names run against the cuts, so that they cannot give the order."""
    folder = whole.with_name("parts")
    for part in ranges.split():
        name = f"{99 - len(list(folder.iterdir()))}.{ending}"
        succeed("process", whole, option, part, *recipe, "--backend", "cpu", "-o", folder / name)
    return folder


CUTS = [
    ("--slices", "0:7 7:8 8:"),
    ("--frames", "0:1 1:"),
    ("--z", "0:2 2:4 4:"),
    ("--channel", "0 1"),
]


@pytest.mark.parametrize("ending", ["tif", "npy", "mat"])
@pytest.mark.parametrize(("option", "ranges"), CUTS)
def test_joining_restores_the_stack(whole, option, ranges, ending):
    parts = cut(whole, option, ranges, ending=ending)
    assert axes_of(parts) == (2, 5, 3)
    assert voxel_of(parts) == (0.5, 0.5, 3, "µm")
    assert_planes(planes_of(parts), DATA)


@pytest.mark.parametrize(
    ("along", "axes"), [([], (0, 1)), (["--along", "z"], 1), (["--along", "t"], 0)]
)
@pytest.mark.parametrize(("option", "ranges"), CUTS[:3])
def test_means_are_weighed(whole, option, ranges, along, axes):
    recipe = ["--reduce", "mean", *along]
    parts = cut(whole, option, ranges, *recipe)
    assert_planes(planes_of(parts, *recipe), DATA.mean(axes), rtol=1e-7)


def test_weights_hold_for_steps_that_are_not_linear(whole):
    parts = cut(whole, "--frames", "0:1 1:", "--reduce", "mean")
    wanted = (DATA[:1].mean((0, 1)) ** 2 + 2 * DATA[1:].mean((0, 1)) ** 2) / 3
    assert_planes(planes_of(parts, "--stencil", "I(0,0)^2", "--reduce", "mean"), wanted, rtol=1e-12)


def test_a_mean_is_narrowed_only_once_it_is_whole(whole):
    parts = cut(whole, "--frames", "0:1 1:", "--reduce", "mean")
    assert described(parts)["dtype"] == "float64"
    succeed("process", parts, "--reduce", "mean", "-o", whole.with_name("mean.tif"))
    assert described(whole.with_name("mean.tif"))["dtype"] == "float32"


@pytest.mark.parametrize("ranges", ["0:10 20:", "10:20 20:", "0:10 10:20", "0:10"])
@pytest.mark.parametrize("recipe", [[], ["--reduce", "max"], ["--pyramid", "2"]])
def test_a_gap_needs_partial(whole, ranges, recipe):
    parts = cut(whole, "--slices", ranges, *recipe)
    assert "is missing" in refusal_of(parts)
    assert "is missing" in refusal_of(parts, "--join", "t")
    planes_of(parts, "--size", "7x6", "--partial")


def test_an_overlap_needs_partial(whole):
    assert "overlap" in refusal_of(cut(whole, "--frames", "0:2 1:"))


def test_what_all_parts_leave_out_is_no_gap(whole):
    parts = cut(whole, "--frames", "0:1 1:", "--channel", 1)
    assert_planes(planes_of(parts), DATA[:, :, 1])


def test_a_mix_needs_partial(whole):
    cut(whole, "--frames", "0:1")
    parts = cut(whole, "--frames", "1:", "--smooth", 1)
    assert "mixes parts" in refusal_of(parts)
    (parts / "98.tif").write_bytes(whole.read_bytes())
    assert "mixes parts" in refusal_of(parts)


def test_parts_of_two_recordings_of_one_name_are_a_mix(whole):
    cut(whole, "--frames", "0:1")
    tifffile.memmap(whole)[:] += 1
    assert "mixes parts" in refusal_of(cut(whole, "--frames", "1:"))


def test_channels_keep_the_order_that_the_user_gives(whole):
    parts = cut(whole, "--channel", "0 1")
    first, second = (
        (parts / "99.tif").rename(parts / "a.tif"),
        (parts / "98.tif").rename(parts / "b.tif"),
    )
    assert_planes(planes_of(second, first, "--join", "c"), DATA[:, :, ::-1])


def test_slices_of_several_frames_are_no_volume(whole):
    part = cut(whole, "--slices", "6:16") / "99.tif"
    with tifffile.TiffFile(part) as tiff:
        assert tiff.series[0].axes == "TCYX"
    wanted = np.stack([DATA[0, 3:].max(0), DATA[1, :3].max(0)])
    assert_planes(planes_of(part, "--reduce", "max", "--along", "z"), wanted)


def test_z_takes_slices_from_every_frame(whole):
    assert_planes(planes_of(whole, "--z", "1:3"), DATA[:, 1:3])
    assert "slices 0 to 4" in refusal_of(whole, "--z", "5:", status=2)
