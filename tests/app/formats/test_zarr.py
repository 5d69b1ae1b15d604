"""Stores that zarr-python writes are read with their values, axes and metadata."""

import json

import numcodecs
import numpy as np
import pytest
import zarr
from zarr import codecs

from program import (
    assert_planes,
    axes_of,
    described,
    marked,
    marks_of,
    pixels,
    planes_of,
    refusal_of,
    voxel_of,
    warnings_of,
)
from stores import describe, new_group, write_image

pytestmark = pytest.mark.filterwarnings("ignore")
DATA = pixels(7, 23, 19)
HYPER = pixels(2, 3, 4, 21, 18)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.zarr"


@pytest.mark.parametrize(
    "options",
    [
        {"compressors": None},
        *(
            {"compressors": numcodecs.Blosc(name, shuffle=shuffle)}
            for name, shuffle in (("lz4", 1), ("zstd", 2), ("zlib", 0), ("blosclz", 1))
        ),
        *(
            {"compressors": getattr(numcodecs, name)()}
            for name in ("Zlib", "GZip", "Zstd", "LZ4", "BZ2", "LZMA", "CRC32", "Adler32")
        ),
        {"filters": [numcodecs.Delta("<u2"), numcodecs.Shuffle(2)]},
        {"order": "F"},
        {"chunk_key_encoding": {"name": "v2", "separator": "/"}},
    ],
    ids=str,
)
def test_version_2(path, options):
    zarr.create_array(path, data=DATA, chunks=(3, 8, 5), zarr_format=2, **options)
    assert_planes(planes_of(path), DATA)


@pytest.mark.parametrize(
    "options",
    [
        {"compressors": None},
        {"compressors": [codecs.GzipCodec(), codecs.Crc32cCodec()]},
        {"compressors": codecs.BloscCodec(shuffle="bitshuffle")},
        {"compressors": codecs.ZstdCodec(checksum=True)},
        {"compressors": {"name": "numcodecs.lz4", "configuration": {}}},
        {"serializer": codecs.BytesCodec(endian="big")},
        {"filters": [codecs.TransposeCodec(order=(1, 2, 0))]},
        {"filters": [codecs.TransposeCodec(order=o) for o in ((1, 2, 0), (0, 2, 1))]},
        {"chunk_key_encoding": {"name": "default", "separator": "."}},
        {"chunk_key_encoding": {"name": "v2"}},
        {"shards": (6, 16, 10)},
        {"shards": {"shape": (3, 24, 20), "index_location": "start"}},
    ],
    ids=str,
)
def test_version_3(path, options):
    zarr.create_array(path, data=DATA, chunks=(3, 8, 5), **options)
    assert_planes(planes_of(path), DATA)


@pytest.mark.parametrize("version", [2, 3])
@pytest.mark.parametrize(
    ("dtype", "fill"),
    [
        *((name, 7) for name in ("u1", "u2", ">u2", "u4", "u8")),
        *((name, -7) for name in ("i1", "i2", ">i4", "i8")),
        *((name, np.nan) for name in ("f2", "f4", ">f8")),
        ("f4", -np.inf),
        ("?", True),
    ],
)
def test_missing_chunks_hold_the_fill_value(path, version, dtype, fill):
    sharding = {"shards": (4, 16, 16)} if version == 3 else {}
    array = zarr.create_array(
        path,
        shape=DATA.shape,
        dtype=dtype,
        chunks=(2, 8, 8),
        fill_value=fill,
        zarr_format=version,
        **sharding,
    )
    array[1:3, 5:9, 2:7] = pixels(2, 4, 5, below=2)
    np.testing.assert_array_equal(planes_of(path), array[:].astype(float))


def test_names_of_axes_are_obeyed_in_any_order(path):
    data = HYPER.transpose(3, 0, 4, 2, 1)
    zarr.create_array(path, data=data, chunks=(9, 2, 7, 3, 2), dimension_names=list("YtxZc"))
    assert axes_of(path) == (3, 4, 2)
    assert_planes(planes_of(path), HYPER.transpose(0, 2, 1, 3, 4))


def test_xarray_packing_and_pythons_bare_nan(path):
    array = zarr.create_array(path, data=DATA, zarr_format=2, fill_value=999)
    attributes = {"_ARRAY_DIMENSIONS": ["time", "lat", "lon"], "scale_factor": 0.5, "add_offset": 1}
    (path / ".zattrs").write_text(json.dumps({**attributes, "low": float("nan"), "NaN": "NaN"}))
    assert axes_of(path) == (1, 1, 7)
    assert_planes(planes_of(path), array[:] * 0.5 + 1)


def test_a_group_offers_its_arrays(path):
    group = new_group(path, 3)
    group.create_array("raw", data=DATA)
    group.create_array("deep/mask", data=DATA + 1)
    assert "deep/mask" in refusal_of(path, status=2)
    assert_planes(planes_of(path, "--variable", "deep/mask"), DATA + 1)
    assert_planes(planes_of(path / "raw" / "zarr.json"), DATA)


@pytest.mark.parametrize("version", [2, 3])
def test_ome_image(path, version):
    channels = [{"label": "DAPI", "color": "0000ff"}, {"label": "α <b>"}, {"color": "#FF8000"}]
    write_image(
        new_group(path, version),
        HYPER,
        scale=[250, 1, 2000, 0.5, 0.25],
        levels=3,
        units={"t": "millisecond", "z": "nanometer", "y": "micrometer", "x": "micrometer"},
        more={"omero": {"channels": channels}},
        chunks=(1, 2, 3, 8, 8),
    )
    info = described(path)
    assert (info["format"], info["levels"], info["frame_interval_s"]) == ("ome-zarr", 3, 0.25)
    assert info["channels"] == [
        {"name": "DAPI", "colour": "#0000FF"},
        {"name": "α <b>", "colour": None},
        {"name": None, "colour": "#FF8000"},
    ]
    assert voxel_of(path) == (0.25, 0.5, 2, "µm")
    assert voxel_of(path, "--level", 2) == (1, 2, 2, "µm")
    planes = HYPER.transpose(0, 2, 1, 3, 4)
    assert_planes(planes_of(f"{path}/"), planes)
    assert_planes(planes_of(path, "--level", 1), planes[..., ::2, ::2])
    assert_planes(planes_of(path, "--steps", "crop(5, 7, 11, 3)"), planes[..., 7:10, 5:16])
    assert described(path, "--channel", 1)["channels"] == [{"name": "α <b>", "colour": None}]
    assert "levels 0 to 2" in refusal_of(path, "--level", 3, status=2)


def test_a_scale_of_one_without_a_unit_is_no_voxel_size(path):
    write_image(new_group(path), DATA, "zyx", levels=2)
    assert voxel_of(path) is None
    assert voxel_of(path, "--level", 1) is None


@pytest.mark.parametrize("version", [2, 3])
def test_the_fields_of_a_plate_are_series(path, version):
    plate = new_group(path, version)
    wells = ["A/1", "B/10", "C/3"]
    describe(plate, {"plate": {"wells": [{"path": well} for well in wells]}})
    for number, name in enumerate(wells[:2]):
        well = plate.require_group(name)
        describe(well, {"well": {"images": [{"path": "0"}, {"path": "1"}]}})
        for field in range(2):
            write_image(well.require_group(str(field)), marked(10 * number + field), "yx")
    names = [each["name"] for each in described(path)["variables"]]
    assert names == ["A/1/0", "A/1/1", "B/10/0", "B/10/1"]
    assert "4 series" in warnings_of(path) and "C/3" in warnings_of(path)
    assert marks_of(path, "--variable", "B/10/1") == [11]
    assert marks_of(path, "--variable", 2) == [10]
    assert marks_of(path / "B/10", "--variable", 1) == [11]


def test_series_and_labels(path):
    root = new_group(path)
    root.attrs["bioformats2raw.layout"] = 3
    for number in range(11):
        write_image(root.require_group(str(number)), marked(number), "yx")
    labels = root.require_group("0/labels")
    labels.attrs["labels"] = ["cells"]
    write_image(labels.require_group("cells"), marked(99), "yx")
    assert marks_of(path) == [0]
    assert marks_of(path, "--variable", 10) == [10]
    assert marks_of(path, "--variable", "0/labels/cells") == [99]
    assert marks_of(path / "0", "--variable", "labels/cells") == [99]


def test_a_folder_of_stores_is_one_stack(tmp_path):
    for number in (1, 2, 3):
        write_image(new_group(tmp_path / f"t{number}.zarr"), marked(number), "yx")
    assert marks_of(tmp_path) == [1, 2, 3]
    assert marks_of(tmp_path / "t3.zarr", tmp_path / "t1.zarr", "--join", "c") == [3, 1]


def test_a_crop_reads_only_its_chunks_of_a_terabyte(path):
    side = 1 << 20
    array = zarr.create_array(path, shape=(side, side), dtype="u1", chunks=(512, 512))
    patch = pixels(40, 600, dtype="uint8")
    array[700_000:700_040, 300_000:300_600] = patch
    (path / "c" / "0").mkdir()
    (path / "c" / "0" / "0").write_text("damaged, and not needed")
    assert_planes(
        planes_of(path, "--steps", "crop(300000, 700000, 600, 40) | flip(x)"), patch[:, ::-1]
    )
