"""--part splits a job, and its parts together have the bits of a single run."""

import os
import shutil
import subprocess

import numpy as np
import pytest
import tifffile
import zarr

from program import assert_planes, call, described, pixels, planes_of, refusal_of, succeed

BACKEND = ["--backend", os.environ.get("SLICEWISE_TEST_BACKEND", "cpu")]
KEYS = ("axes", "dtype", "voxel_size", "frame_interval_s", "channels", "made_by", "affine")
EXACT = [
    "",
    "resize(2) | edges",
    'stencil("I(0,0) + slice*W(0,0)")',
    "threshold(otsu)",
    "smooth3(1.5) | edges3",
    "resize3(1.7) | flip(z) | convert(uint8, range=auto)",
    "smooth3(1) | edges3(threshold)",
    'smooth3(1) | stencil("I(0,0) + slice*W(0,0)")',
    "reduce(max)",
    "edges | reduce(min, along=z)",
    'stencil("I(0,0) + slice*W(0,0)") | reduce(max, along=t)',
    "reduce(sum)",
    "reduce(max, along=z) | smooth(1)",
    "smooth3(1) | reduce(max, along=z)",
    "smooth3(1) | reduce(max, along=t)",
    "reduce(max, along=t) | smooth3(1)",
    "reduce(max, along=z) | reduce(sum, along=t)",
]


@pytest.fixture(autouse=True)
def stack(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    metadata = {"axes": "TZCYX", "PhysicalSizeX": 0.5, "PhysicalSizeY": 0.5, "PhysicalSizeZ": 2}
    metadata |= {"TimeIncrement": 3, "Channel": {"Name": ["a", "b"], "Color": [255, 65535]}}
    tifffile.imwrite("in.ome.tif", pixels(2, 11, 2, 9, 8), metadata=metadata)
    np.save("w.npy", pixels(11, 9, 8))


def job(steps, source="in.ome.tif"):
    words = ["process", source, *BACKEND, *(["--steps", steps] if steps else [])]
    return [*words, "--array", "W=w.npy"] if "W(" in steps else words


def run_side_by_side(words, output, count):
    programs = [
        subprocess.Popen(["slicewise", *words, "--part", f"{k}/{count}", "-o", output.format(k)])
        for k in range(count)
    ]
    assert [program.wait() for program in programs] == [0] * count


def assert_same(path, single, rtol=0):
    assert_planes(planes_of(path), planes_of(single), rtol)
    ours, wanted = described(path), described(single)
    assert [ours[key] for key in KEYS] == [wanted[key] for key in KEYS]


@pytest.mark.parametrize("count", [2, 5])
@pytest.mark.parametrize("steps", EXACT)
def test_one_store(steps, count):
    succeed(*job(steps), "-o", "single.zarr")
    run_side_by_side(job(steps), "parts.zarr", count)
    assert_same("parts.zarr", "single.zarr")
    ours, wanted = zarr.open_group("parts.zarr"), zarr.open_group("single.zarr")
    assert [ours.attrs[key] == wanted.attrs[key] for key in ("omero", "multiscales")] == [True] * 2
    assert sorted(os.listdir("parts.zarr")) == sorted(os.listdir("single.zarr"))


@pytest.mark.parametrize("steps", EXACT)
def test_files(steps):
    succeed(*job(steps), "-o", "single.tif")
    run_side_by_side(job(steps), "parts/{}.tif", 4)
    succeed("process", "parts", "-o", "joined.tif")
    assert_same("joined.tif", "single.tif")


@pytest.mark.parametrize("ending", [".npy", ".mat", ".nii.gz", ".ome.tif", ".tif"])
@pytest.mark.parametrize(
    "steps", ["smooth3(1)", "reduce(mean)", "smooth(1) | reduce(sum, along=z)"]
)
def test_every_format_joins_and_sums_keep_their_bound(steps, ending):
    succeed(*job(steps), "-o", "single.tif")
    run_side_by_side(job(steps), "parts/{}" + ending, 3)
    succeed("process", "parts", "-o", "joined.tif")
    assert len(os.listdir("parts")) == 3
    assert_same("joined.tif", "single.tif", 0 if "reduce" not in steps else 2e-7)
    shutil.move(f"parts/2{ending}", ".")
    assert "A part of" in refusal_of("parts")


@pytest.mark.parametrize("words", [["--z", "3:9", "--channel", "1"], ["--slices", "3:30"]], ids=str)
def test_a_selection_is_split_too(words):
    succeed(*job("edges"), *words, "-o", "single.zarr")
    run_side_by_side([*job("edges"), *words], "parts.zarr", 3)
    np.testing.assert_array_equal(zarr.open("parts.zarr/0"), zarr.open("single.zarr/0"))


def test_ragged_planes_and_pyramids():
    for words in (job("edges", "sample:ragged"), job("pyramid(2)")):
        succeed(*words, "--force", "-o", "single.tif")
        shutil.rmtree("parts", ignore_errors=True)
        run_side_by_side(words, "parts/{}.tif", 2)
        succeed("process", "parts", "--force", "-o", "joined.tif")
        pages = [tifffile.TiffFile(name).pages for name in ("joined.tif", "single.tif")]
        for ours, wanted in zip(*pages, strict=True):
            np.testing.assert_array_equal(ours.asarray(), wanted.asarray())


def test_a_store_opens_only_with_all_its_parts():
    for part in ("3/4", "0/4", "0/4"):
        succeed(*job("edges"), "--part", part, "-o", "a.zarr")
    assert "missing 2 of its 4 parts: 1, 2" in refusal_of("a.zarr", "--partial")
    for path in ("a.zarr", "a.zarr/0"):
        with pytest.raises(FileNotFoundError):
            zarr.open(path, mode="r")
    for part in ("1/4", "2/4"):
        succeed(*job("edges"), "--part", part, "-o", "a.zarr")
    assert "all its parts" in succeed(*job("edges"), "--part", "1/4", "-o", "a.zarr").stdout
    assert_planes(planes_of("a.zarr"), planes_of(*job("edges")[1:2], "--steps", "edges"), 1e-5)
    shutil.rmtree("a.zarr/0/1/0/4")
    assert "a.zarr/0/1/0/4" in refusal_of("a.zarr")


@pytest.mark.parametrize("done", [1, 2])
def test_a_store_of_another_job_is_refused(done):
    for part in range(done):
        succeed(*job("edges"), "--part", f"{part}/2", "-o", "a.zarr")
    other = ["--force", "-o", "a.zarr", "--part"]
    assert "2 parts, not of 3" in call(*job("edges"), *other, "1/3").stderr
    assert "another recipe or input" in call(*job("smooth(1)"), *other, "1/2").stderr
    os.utime("in.ome.tif", (1e9, 1e9))
    result = call(*job("edges"), *other, "1/2")
    assert result.returncode == 1 and "another recipe or input" in result.stderr


def test_a_part_replaces_only_itself():
    for _ in range(2):
        succeed(*job("edges"), "--part", "0/2", "-o", "parts/0.tif")
    assert "--force" in call(*job("edges"), "--part", "1/2", "-o", "parts/0.tif").stderr
    succeed(*job("smooth(1)"), "--part", "1/2", "-o", "parts/1.tif")
    assert "mixes parts" in refusal_of("parts")
    succeed(*job("edges"), "-o", "whole.zarr")
    assert call(*job("edges"), "--part", "0/2", "-o", "whole.zarr").returncode == 1


@pytest.mark.parametrize("part", ["2/2", "1", "-1/3", "0/0", "a/b", "1/2/3"])
def test_wrong_usage(part):
    assert call(*job(""), f"--part={part}", "-o", "a.zarr").returncode == 2
    assert call(*job(""), "--part", "0/2", "-o", "a.mp4").returncode == 2


def test_chunks_that_are_lost_meanwhile_leave_the_store_unfinished():
    words = ["process", "in.ome.tif", "-o", "a.zarr", "--part"]
    succeed(*words, "0/2")
    shutil.rmtree("a.zarr/0/0/1")
    assert "lost chunks" in call(*words, "1/2").stderr
    assert call("info", "a.zarr").returncode == 1
    succeed(*words, "0/2")
    assert_planes(planes_of("a.zarr"), planes_of("in.ome.tif"))
