"""ImageJ itself opens each type and layout of TIFF that slicewise writes."""

import itertools
import json
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
import tifffile

from program import assert_planes, pixels, planes_of, succeed

IMAGEJ = Path("/usr/share/java/ij.jar")
READER = Path(__file__).parents[2] / "support/ReadWithImageJ.java"

pytestmark = pytest.mark.skipif(not (IMAGEJ.exists() and shutil.which("javac")), reason="No ImageJ")

LAYOUTS = {"yx": (), "zyx": (3,), "tzcyx": (2, 3, 2)}


def read_with_imagej(paths):
    command = ["java", "-Djava.awt.headless=true", "-cp", IMAGEJ, READER, *paths]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    return [json.loads(line[5:]) for line in lines if line.startswith("read ")]


def spread_over(dtype, shape):
    """Values from end to end of the type, or as far as ImageJ's float32 holds integers."""
    if dtype.startswith("float"):
        return np.random.default_rng(1).normal(0, 1e6, shape).astype(dtype)
    low, high = max(np.iinfo(dtype).min, -(2**24)), min(np.iinfo(dtype).max, 2**24)
    return np.linspace(low, high, np.prod(shape)).round().astype(dtype).reshape(shape)


@pytest.mark.parametrize(
    "dtype", ["uint8", "int8", "uint16", "int16", "uint32", "int32", "float32"]
)
def test_every_layout(tmp_path, dtype):
    written = {}
    for letters, samples, options in itertools.product(
        LAYOUTS, (1, 2, 3, 4, 5), ([], ["--compress"])
    ):
        data = spread_over(dtype, (*LAYOUTS[letters], 4, 5, samples))
        np.save(tmp_path / "in.npy", data)
        path = tmp_path / f"{len(written)}.tif"
        result = succeed(
            "process", tmp_path / "in.npy", "--axes", letters + "s", *options, "-o", path
        )
        assert ("ImageJ changes" in result.stderr) == (dtype in ("uint32", "int32"))
        assert_planes(planes_of(path), data if samples > 1 else data[..., 0])
        written[path] = data
    for (path, data), seen in zip(written.items(), read_with_imagej(written), strict=True):
        frames, slices, channels = {0: (1, 1, 1), 1: (1, 3, 1), 3: (2, 3, 2)}[data.ndim - 3]
        if not (dtype == "uint8" and data.shape[-1] == 3):
            channels *= data.shape[-1]
            data = np.moveaxis(data, -1, -3)
        assert seen["axes"] == [channels, slices, frames], path
        assert seen["values"] == data.ravel().tolist(), path


def test_means_polarity_and_voxels(tmp_path):
    data = pixels(3, 4, 5, below=65536)
    description = "ImageJ=1.5\nimages=3\nslices=3\nunit=um\nspacing=3\n"
    tifffile.imwrite(
        tmp_path / "in.tif",
        data,
        photometric="miniswhite",
        description=description,
        resolution=(4, 4),
        metadata=None,
    )
    succeed("process", tmp_path / "in.tif", "-o", tmp_path / "copy.tif")
    succeed("process", tmp_path / "in.tif", "--reduce", "mean", "-o", tmp_path / "mean.tif")
    copy, mean = read_with_imagej([tmp_path / "copy.tif", tmp_path / "mean.tif"])
    assert (copy["voxel"], copy["inverted"], copy["values"]) == (
        [0.25, 3],
        True,
        data.ravel().tolist(),
    )
    assert mean["values"] == data.mean(0).astype("float32").ravel().tolist()


@pytest.mark.parametrize(
    "source", [["sample:noise:4x4x2:float64"], ["sample:noise:8x8x1:uint8", "--pyramid", 2]]
)
def test_what_imagej_cannot_open_is_said(tmp_path, source):
    result = succeed("process", *source, "-o", tmp_path / "a.tif")
    assert "ImageJ opens no" in result.stderr
    assert "tifffile" in result.stderr


def test_calibration_functions_give_what_imagej_gives(tmp_path):
    data = np.arange(20, 240, 11, dtype="uint8").reshape(4, 5)
    paths = []
    for function in [*range(23), 25]:
        paths.append(tmp_path / f"{function}.tif")
        terms = "c0=1.5\nc1=0.02\nc2=3\nc3=400\nc4=0.001\nvunit=OD\n"
        tifffile.imwrite(
            paths[-1], data, description=f"ImageJ=1.53t\ncf={function}\n{terms}", metadata=None
        )
    for path, seen in zip(paths, read_with_imagej(paths), strict=True):
        np.testing.assert_allclose(
            planes_of(path).ravel(), seen["values"], rtol=1e-6, atol=1e-30, err_msg=path.name
        )
