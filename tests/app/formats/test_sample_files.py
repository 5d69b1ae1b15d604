"""Real files of the newer formats, in the folder that SLICEWISE_SAMPLES names."""

import os
import tarfile
from pathlib import Path

import liffile
import nd2
import pytest

from program import assert_planes, axes_of, described, planes_of, voxel_of

SAMPLES = Path(os.environ.get("SLICEWISE_SAMPLES", "/nowhere"))
pytestmark = pytest.mark.skipif(not SAMPLES.is_dir(), reason="No samples: set SLICEWISE_SAMPLES.")
LIF = SAMPLES / "LeicaLASX_wavelength-sweep_example.lif"


# The sums are those that nd2, czifile, liffile, mrc and zarr give.
@pytest.mark.parametrize(
    ("name", "axes", "total"),
    [
        ("example-zstack.nd2", (1, 11, 1), 95_146_474),
        ("RGB-multichannel.czi", (7, 1, 1), 18_277_837),
        (LIF.name, (20, 1, 1), 547_248),
        ("toxo.dv", (2, 17, 1), 150_923_438),
        ("mitotic_plate.ome.zarr.tar.gz", (1, 6, 1), 4_380_918),
        ("5d_dataset_v5.ome.zarr.tar.gz", (3, 16, 4), 123_236_888),
        ("sharded.tar.gz", (1, 16, 1), 8_386_560),
    ],
)
def test_axes_and_sum(tmp_path, name, axes, total):
    path = SAMPLES / name
    if name.endswith(".tar.gz"):
        with tarfile.open(path) as packed:
            packed.extractall(tmp_path)
        (path,) = tmp_path.iterdir()
    assert axes_of(path) == axes
    assert planes_of(path).sum(dtype="i8") == total


def test_nd2():
    path = SAMPLES / "example-zstack.nd2"
    assert_planes(planes_of(path), nd2.imread(path))
    assert voxel_of(path)[:3] == pytest.approx((0.3234, 0.3234, 6), rel=1e-3)
    assert described(path)["channels"] == [{"name": "FITC BP", "colour": "#07FF00"}]


def test_wavelengths_of_a_lif_are_channels():
    info = described(LIF, "--variable", 2)
    assert info["axes"] == {"c": 10, "z": 11, "t": 2}
    assert (info["channels"][1]["name"], info["frame_interval_s"]) == ("555 nm", 80.91)
    assert_planes(planes_of(LIF, "--variable", 2), liffile.imread(LIF, 2).transpose(0, 2, 1, 3, 4))
