"""An output replaces nothing unasked, and looks like its input."""

import json
import os
import signal
import subprocess

import numpy as np
import pytest
import tifffile
from PIL import Image, ImageOps

from program import assert_planes, call, described, pixels, planes_of, succeed

RACE = ["compare", "sample:noise:8x8x2:uint8", "--backend", "cpu", "--seconds", 0.5]
REPORTS = ["--save", "--csv", "--trace"]


@pytest.mark.parametrize("option", REPORTS)
def test_a_report_replaces_only_its_own_kind(tmp_path, option):
    path = tmp_path / "report"
    for _ in range(2):
        succeed(*RACE, option, path)
    other = REPORTS[REPORTS.index(option) - 1]
    before = path.read_bytes()
    result = call(*RACE, other, path)
    assert (result.returncode, path.read_bytes()) == (1, before)
    assert "--force" in result.stderr
    path.chmod(0o444)
    assert call(*RACE, option, path).returncode == 1
    succeed(*RACE, other, path, "--force")
    assert path.read_bytes() != before


def test_a_screenshot_replaces_no_other_picture(tmp_path):
    Image.fromarray(pixels(5, 6, dtype="uint8")).save(tmp_path / "photo.png")
    assert "--force" in call("--screenshot", tmp_path / "photo.png").stderr
    assert described(tmp_path / "photo.png")["width"] == 6


@pytest.mark.parametrize("name", ["work.json", "work.json.bak", "work"])
def test_steps_beside_a_workspace_are_refused(tmp_path, name):
    (tmp_path / name).write_text('{"slicewise_workspace": 1}')
    result = call(tmp_path / name, "--smooth", "2")
    assert result.returncode == 2
    assert "is a workspace, which takes no steps" in result.stderr


def test_pixels_that_start_with_a_brace_are_no_workspace(tmp_path):
    (tmp_path / "pixels.bin").write_bytes(b"{" * 64)
    assert "JSON" not in call("info", tmp_path / "pixels.bin").stderr


def test_steps_that_are_given_as_none_stay_none():
    assert json.loads(succeed(*RACE, "--steps", "", "--json").stdout)["recipe"] == ""


def test_a_closed_pipe_does_not_stop_the_work(tmp_path):
    reading, writing = os.pipe()
    os.close(reading)
    command = ["slicewise", "process", "sample:noise:8x8x2:uint8", "-o", tmp_path / "a.npy"]
    assert subprocess.run(command, stdout=writing, stderr=writing).returncode == 0
    assert np.load(tmp_path / "a.npy").shape == (2, 8, 8)


def test_an_input_that_is_rewritten_meanwhile_gives_no_output(tmp_path):
    path = tmp_path / "a.npy"
    np.save(path, pixels(200, 128, 128))
    before = path.stat()
    command = [
        "slicewise",
        "process",
        path,
        "--smooth",
        "60",
        "--backend",
        "cpu",
        "-o",
        tmp_path / "b.npy",
    ]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as run:
        assert "Writing" in run.stderr.readline()
        run.send_signal(signal.SIGSTOP)
        with path.open("r+b") as file:
            file.seek(-2, os.SEEK_END)
            file.write(b"\xff\xff")
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
        run.send_signal(signal.SIGCONT)
        assert "has changed" in run.stderr.read()
    assert run.returncode == 1
    assert os.listdir(tmp_path) == ["a.npy"]


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_copy_is_turned_like_its_original(tmp_path, orientation):
    data = pixels(5, 6, dtype="uint8")
    tifffile.imwrite(tmp_path / "a.tif", data, extratags=[(274, "H", 1, orientation, True)])
    for name in ("b.tif", "b.png"):
        succeed("process", tmp_path / "a.tif", "-o", tmp_path / name)
    with tifffile.TiffFile(tmp_path / "b.tif") as copy:
        assert copy.pages[0].tags.valueof(274, 1) == orientation
    original = Image.fromarray(data)
    original.getexif()[274] = orientation
    assert np.array_equal(Image.open(tmp_path / "b.png"), ImageOps.exif_transpose(original))


@pytest.mark.parametrize("dtype", ["uint8", "uint16"])
def test_a_copy_is_no_negative(tmp_path, dtype):
    data = pixels(5, 6, dtype=dtype)
    tifffile.imwrite(
        tmp_path / "a.tif",
        data,
        photometric="miniswhite",
        description="ImageJ=1.5\n",
        metadata=None,
    )
    for name, recipe in (("b.tif", []), ("b.png", []), ("edges.tif", ["--edges", "magnitude"])):
        succeed("process", tmp_path / "a.tif", *recipe, "-o", tmp_path / name)
    for name, is_white_zero in (("b.tif", True), ("edges.tif", False)):
        with tifffile.TiffFile(tmp_path / name) as copy:
            assert (copy.pages[0].photometric == 0) == is_white_zero
    assert_planes(planes_of(tmp_path / "b.tif"), data)
    assert np.array_equal(Image.open(tmp_path / "b.png").convert("I"), np.iinfo(dtype).max - data)


@pytest.mark.parametrize(
    ("recipe", "name", "dtype"),
    [
        ([], "a.tif", "float32"),
        ([], "a.npy", "float64"),
        (["--type", "float64"], "a.tif", "float64"),
        (["--slices", "0:2"], "a.tif", "float64"),
    ],
)
def test_only_a_whole_mean_in_a_tiff_is_narrowed(tmp_path, recipe, name, dtype):
    succeed(
        "process", "sample:noise:8x8x3:int16", "--reduce", "mean", *recipe, "-o", tmp_path / name
    )
    assert described(tmp_path / name)["dtype"] == dtype


@pytest.mark.parametrize("name", ["b.npy", "pngs/"])
def test_it_says_when_channels_take_turns(tmp_path, name):
    np.save(tmp_path / "a.npy", pixels(2, 5, 6))
    result = succeed("process", tmp_path / "a.npy", "--axes", "cyx", "-o", f"{tmp_path}/{name}")
    assert "cannot keep the 2 channels apart" in result.stderr
