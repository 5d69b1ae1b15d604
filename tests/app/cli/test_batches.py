"""With {name} in its output, process takes each input alone."""

import os

import numpy as np
import pytest
import tifffile

from program import assert_planes, call, pixels, planes_of, succeed
from stores import new_group, write_image

STEPS = ["--backend", "cpu", "--steps", "smooth(1) | convert(same)"]


@pytest.fixture
def inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tifffile.imwrite("a 0.5.ome.tif", pixels(5, 8, 9), metadata={"axes": "ZYX"})
    np.save("b.npy", pixels(2, 20, 7, dtype="uint8"))
    write_image(new_group("c.ome.zarr"), pixels(5, 8, 10), "zyx", chunks=(1, 8, 10))
    return ["a 0.5.ome.tif", "b.npy", "c.ome.zarr/"]


@pytest.mark.parametrize("ending", [".tif", ".ome.tif", ".zarr", ".nii.gz", ".npy", ".mat", "/"])
def test_each_has_its_own_result_and_is_made_once(inputs, ending):
    command = ["process", *inputs, *STEPS, "-o", "out/new/{name}_s" + ending]
    assert "3 written" in succeed(*command).stdout
    for source, name in zip(inputs, ["a 0.5", "b", "c"], strict=True):
        assert_planes(planes_of(f"out/new/{name}_s{ending}"), planes_of(source, *STEPS[2:]))
    assert "0 written, 3 already there" in succeed(*command).stdout


def test_movies_are_made_once(inputs):
    command = ["process", *inputs, "--backend", "cpu", "-o", "{name}.mp4"]
    assert "3 written" in succeed(*command).stdout
    assert "3 already there" in succeed(*command).stdout


def test_it_goes_on_past_bad_files_and_then_does_what_is_missing(inputs):
    with open("bad.tif", "wb") as file:
        file.write(b"II*\0 damaged")
    command = ["process", "bad.tif", *inputs, "gone.tif", *STEPS, "-o", "out/{name}.tif"]
    result = call(*command)
    assert result.returncode == 1
    assert "3 written, 0 already there, 2 failed" in result.stdout
    assert [line.split(": ")[2] for line in result.stderr.splitlines()[-2:]] == [
        "bad.tif",
        "gone.tif",
    ]
    for name in ("bad.tif", "gone.tif"):
        tifffile.imwrite(name, pixels(4, 5))
    os.remove("out/b.tif")
    assert "3 written, 2 already there" in succeed(*command).stdout


@pytest.mark.parametrize("change", ["time", "chunk", "recipe", "selection", "cut off"])
def test_another_input_or_recipe_needs_force(inputs, change):
    command = ["process", inputs[2 if change == "chunk" else 1], "-o", "out/{name}.tif", *STEPS]
    succeed(*command)
    if change in ("time", "chunk"):
        os.utime("b.npy" if change == "time" else "c.ome.zarr/0/3.0.0", (2e9, 2e9))
    elif change == "cut off":
        os.truncate("out/b.tif", os.path.getsize("out/b.tif") - 300)
    else:
        command = [*command[:-1], "smooth(2)"] if change == "recipe" else [*command, "--z", "0:1"]
    result = call(*command)
    assert result.returncode == 1 and "--force" in result.stderr
    assert "1 written" in succeed(*command, "--force").stdout


def test_clashes_are_refused_before_any_work(inputs):
    tifffile.imwrite("b.tif", pixels(4, 5))
    result = call("process", *inputs, "b.tif", "-o", "out/{name}.tif")
    assert result.returncode == 2 and '"b.npy" and "b.tif"' in result.stderr
    assert not os.path.exists("out")
    result = call("process", *inputs, "--force", "-o", "{name}.npy")
    assert result.returncode == 2 and "would be replaced" in result.stderr
    assert not os.path.exists("a 0.5.npy")


def test_earlier_results_that_a_pattern_takes_in_are_no_inputs(inputs):
    succeed("process", "b.npy", *STEPS, "-o", "{name}_s.npy")
    again = succeed("process", "b.npy", "b_s.npy", *STEPS, "-o", "{name}_s.npy")
    assert "1 file: 0 written, 1 already there" in again.stdout


def test_parts_share_the_files(inputs):
    succeed("process", *inputs, "--part", "1/2", "-o", "out/{name}.tif")
    assert os.listdir("out") == ["b.tif"]
    succeed("process", *inputs, "--part", "0/2", "-o", "out/{name}.tif")
    assert len(os.listdir("out")) == 3
