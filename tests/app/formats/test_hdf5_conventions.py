"""HDF5 files open with their filters, and by the convention of the program that wrote them."""

import json
import struct

import h5py
import numpy as np
import pytest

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
)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "stack.h5"


def write(path, data, **attributes):
    with h5py.File(path, "w") as file:
        file["data"] = data
        file["data"].attrs.update(attributes)


@pytest.mark.parametrize(
    ("number", "settings"),
    [(32008, (0, 2)), (32004, None), (32001, (0, 0, 0, 0, 5, 1, 1)), (307, (9,))],
    ids=["bitshuffle", "LZ4", "Blosc", "bzip2"],
)
def test_filters_of_the_installed_plug_ins(path, number, settings):
    data = pixels(3, 32, 32, below=4)
    with h5py.File(path, "w") as file:
        frames = file.create_dataset(
            "data", data=data, compression=number, compression_opts=settings
        )
        assert frames.id.get_storage_size() < data.nbytes
    assert_planes(planes_of(path), data)


def test_zstd_needs_no_plug_in(path):
    with h5py.File(path, "w") as file:
        frames = file.create_dataset(
            "data",
            (1, 5, 6),
            "uint8",
            chunks=(1, 5, 6),
            compression=32015,
            allow_unknown_filter=True,
        )
        # A frame of 30 bytes, whose only block repeats the byte 7.
        frames.id.write_direct_chunk(
            (0, 0, 0), struct.pack("<I2B3BB", 0xFD2FB528, 0x20, 30, 30 << 3 | 3, 0, 0, 7)
        )
    assert_planes(planes_of(path), marked(7))


def letters(text):
    return np.array(list(str(text)), "S1")


def test_imaris_has_channels_times_and_no_padding(path):
    data = pixels(2, 2, 3, 10, 12)
    with h5py.File(path, "w") as file:
        for level, t, c in np.ndindex(2, 2, 2):
            volume = data[t, c, :, :: level + 1, :: level + 1]
            group = file.create_group(f"DataSet/ResolutionLevel {level}/TimePoint {t}/Channel {c}")
            group["Data"] = np.pad(volume, [(0, 1), (0, 6), (0, 4)])
            group.attrs.update(
                {
                    f"ImageSize{axis}": letters(n)
                    for axis, n in zip("ZYX", volume.shape, strict=True)
                }
            )
        image = file.create_group("DataSetInfo/Image")
        for axis, end in enumerate((7, 6, 7)):
            image.attrs.update({f"ExtMin{axis}": letters(1), f"ExtMax{axis}": letters(end)})
        times = {
            "TimePoint1": letters("2020-01-01 10:00:00.000"),
            "TimePoint2": letters("2020-01-01 10:00:02.500"),
        }
        file.create_group("DataSetInfo/TimeInfo").attrs.update(times)
    assert axes_of(path) == (2, 3, 2)
    assert voxel_of(path) == (0.5, 0.5, 2, "µm")
    assert described(path)["frame_interval_s"] == 2.5
    assert_planes(planes_of(path), data.swapaxes(1, 2))
    assert_planes(planes_of(path, "--variable", 1), data.swapaxes(1, 2)[..., ::2, ::2])
    assert_planes(
        planes_of(path, "--variable", "DataSet/ResolutionLevel 0/TimePoint 1/Channel 0/Data"),
        data[1, 0],
    )


@pytest.mark.parametrize(
    ("encoding", "unit"), [("UTF-8", "micron"), ("UTF-8", "µm"), ("ISO-8859-1", "µm")]
)
def test_bigdataviewer_is_unsigned(path, encoding, unit):
    data = pixels(2, 2, 3, 5, 6, below=65536)
    with h5py.File(path, "w") as file:
        file["s00/resolutions"] = [[1.0, 1, 1]]
        for t, c in np.ndindex(2, 2):
            file[f"t{t:05}/s{c:02}/0/cells"] = data[t, c].view("int16")
    path.with_suffix(".xml").write_text(
        f'<?xml version="1.0" encoding="{encoding}"?>\n<SpimData><voxelSize>\n'
        f"<unit>{unit}</unit>\n<size>0.4 0.4 2</size></voxelSize></SpimData>",
        encoding=encoding,
    )
    assert_planes(planes_of(path), data.swapaxes(1, 2))
    assert_planes(planes_of(path, "--variable", "t00001/s00/0/cells"), data[1, 0])
    assert voxel_of(path) == (0.4, 0.4, 2, "µm")


def test_netcdf_packing_and_fill_value(path):
    data = pixels(5, 6, dtype="int16")
    data[0, 0] = -1
    write(path, data, scale_factor=0.5, add_offset=10, _FillValue=np.int16(-1))
    assert_planes(planes_of(path), np.where(data < 0, np.nan, data / 2 + 10))
    write(path, data, _Unsigned="true")
    assert_planes(planes_of(path), data.view("uint16"))


@pytest.mark.parametrize(
    "attributes",
    [
        {"DIMENSION_LABELS": np.array(["Time", "", "", "channels"], h5py.string_dtype())},
        {"axistags": json.dumps({"axes": [{"key": key} for key in "tyxc"]})},
        {"axes": "TYXC"},
    ],
    ids=["labels", "ilastik", "letters"],
)
def test_stated_axes(path, attributes):
    data = pixels(4, 5, 6, 2)
    write(path, data, **attributes)
    assert axes_of(path) == (2, 1, 4)
    assert_planes(planes_of(path), np.moveaxis(data, -1, 1))


def test_dimension_scales_name_the_axes(path):
    with h5py.File(path, "w") as file:
        file["data"], file["time"] = pixels(4, 5, 3), np.arange(4)
        file["time"].make_scale()
        file["data"].dims[0].attach_scale(file["time"])
    assert axes_of(path) == (1, 1, 4)


@pytest.mark.parametrize("lacks", ["file", "data set"])
def test_a_missing_virtual_source_needs_partial(path, lacks):
    layout = h5py.VirtualLayout((2, 5, 6), "uint16")
    for n in range(2):
        layout[n] = h5py.VirtualSource(f"{n}.h5", "data", (5, 6))
    write(path.with_name("0.h5"), marked(4))
    if lacks == "data set":
        h5py.File(path.with_name("1.h5"), "w").close()
    with h5py.File(path, "w") as file:
        file.create_virtual_dataset("data", layout)
    assert "1.h5" in refusal_of(path)
    assert marks_of(path, "--partial") == [4, 0]


def test_a_folder_does_not_repeat_what_a_master_file_includes(path):
    write(path.with_name("a_frames.h5"), marked(3, 2))
    with h5py.File(path, "w") as file:
        file["data"] = h5py.ExternalLink("a_frames.h5", "data")
    assert marks_of(path.parent) == [3, 3]
