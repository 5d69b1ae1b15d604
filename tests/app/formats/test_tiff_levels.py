"""Pyramidal TIFFs have levels, tiles are read by the box, and JPEG 2000 is decoded."""

import imagecodecs
import numpy as np
import pytest
import tifffile

from program import assert_planes, axes_of, described, pixels, planes_of, refusal_of, voxel_of


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.tif"


@pytest.mark.parametrize("ome", [True, False])
def test_levels_in_sub_pages(path, ome):
    data = pixels(2, 3, 67, 101)
    sizes = {"PhysicalSizeX": 0.5, "PhysicalSizeY": 0.5} if ome else {}
    with tifffile.TiffWriter(path, ome=ome) as tiff:
        options = {"tile": (16, 32), "compression": "zlib", "photometric": "minisblack"}
        tiff.write(data, subifds=2, metadata={"axes": "ZCYX", **sizes}, **options)
        for step in (2, 4):
            tiff.write(data[..., ::step, ::step], subfiletype=1, **options)
    assert described(path)["levels"] == 3
    assert axes_of(path, "--level", 2) == (3, 2, 1)
    assert_planes(planes_of(path), data)
    assert_planes(planes_of(path, "--level", 2), data[..., ::4, ::4])
    assert voxel_of(path, "--level", 2) == ((2, 2, None, "µm") if ome else None)


def test_a_slide_has_levels_among_its_pages(path):
    data = pixels(96, 128, 3, dtype="uint8")
    with tifffile.TiffWriter(path) as tiff:
        tiff.write(data, tile=(32, 32), description="Aperio Image |MPP = 0.25", metadata=None)
        tiff.write(data[::8, ::8], metadata=None)  # The thumbnail.
        tiff.write(data[::4, ::4], tile=(16, 16), metadata=None)
    assert described(path)["levels"] == 2
    assert_planes(planes_of(path, "--level", 1), data[::4, ::4])
    assert_planes(planes_of(path, "--variable", 1), data[::8, ::8])
    assert voxel_of(path, "--level", 1)[0] == 1


def test_a_plain_tiff_has_only_level_0(path):
    tifffile.imwrite(path, pixels(5, 6))
    assert described(path, "--level", 0)["levels"] == 1
    assert "only level 0" in refusal_of(path, "--level", 1, status=2)


@pytest.mark.parametrize(
    ("data", "options"),
    [
        (pixels(2, 70, 90), {}),
        (pixels(70, 90, 3), {"photometric": "rgb"}),
        (pixels(3, 70, 90), {"photometric": "rgb", "planarconfig": "separate"}),
        (pixels(70, 90, 5), {"photometric": "minisblack", "planarconfig": "contig"}),
        (pixels(70, 90, below=2).astype(bool), {"photometric": "minisblack"}),
        (pixels(70, 90, dtype="uint8"), {"photometric": "miniswhite"}),
        (pixels(70, 90, dtype="float16"), {}),
    ],
    ids=lambda value: str(getattr(value, "shape", value)),
)
def test_a_box_of_tiles_is_that_box_of_the_plane(path, data, options):
    tifffile.imwrite(path, data, tile=(16, 32), **options)
    assert_planes(planes_of(path, "--steps", "crop(35, 9, 55, 40)"), planes_of(path)[:, 9:49, 35:])


@pytest.mark.parametrize("compression", [33003, 33005, 34712])
@pytest.mark.parametrize("layout", [{"tile": (32, 48)}, {"rowsperstrip": 16}], ids=str)
@pytest.mark.parametrize(
    "data",
    [pixels(2, 70, 90, below=60000), pixels(70, 90, 3, dtype="uint8"), -pixels(70, 90, dtype="i2")],
    ids=["uint16", "rgb", "int16"],
)
def test_jpeg_2000(path, compression, layout, data):
    tifffile.imwrite(path, data, compression=compression, **layout)
    assert_planes(planes_of(path), tifffile.imread(path))


def test_aperios_ycbcr_becomes_rgb(path):
    ycbcr = np.tile(np.uint8([100, 90, 200]), (16, 16, 1))
    coded = imagecodecs.jpeg2k_encode(ycbcr, codecformat="j2k", mct=False, reversible=True)
    tifffile.imwrite(
        path, iter([coded]), shape=ycbcr.shape, dtype="u1", tile=(16, 16), compression=33003
    )
    assert planes_of(path)[0, 3, 3].tolist() == [201, 62, 33]


def test_a_damaged_jpeg_2000_tile_is_named(path):
    options = {"shape": (16, 16), "dtype": "u2", "tile": (16, 16), "compression": 34712}
    whole = imagecodecs.jpeg2k_encode(pixels(16, 16), codecformat="j2k")
    larger = imagecodecs.jpeg2k_encode(pixels(64, 64), codecformat="j2k")
    for coded in (whole[: len(whole) // 2], whole[:10], larger):
        tifffile.imwrite(path, iter([coded]), **options)
        assert "JPEG 2000 tile is damaged" in refusal_of(path)
