"""CZI, ND2 and LIF files are read by their Python readers, in a helper process."""

import os
import struct
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from pylibCZIrw import czi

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

DATA = pixels(2, 3, 2, 9, 11)  # T, Z, C, Y, X


def write_czi(path, data=DATA, skipped=None, **options):
    with czi.create_czi(str(path), **options) as file:
        for t, z, c in np.ndindex(data.shape[:3]):
            if (t, z, c) != skipped:
                file.write(data[t, z, c], plane={"T": t, "Z": z, "C": c})
        tint = czi.ChannelDisplaySettingsDataClass(
            True, czi.TintingMode.Color, czi.Rgb8Color(1, 2, 3), 0, 1
        )
        file.write_metadata(
            channel_names={0: "DAPI", 1: "GFP"},
            scale_x=2e-7,
            scale_y=3e-7,
            scale_z=1e-6,
            display_settings={0: tint},
        )
    return path


def write_lif(path, images):
    """An image is its name, its data, and each axis's number and length, or 0 for channels."""
    elements, blocks = [], b""
    for number, (name, data, axes, held) in enumerate(images):
        dimensions, channels = "", [("Gray", 0)]
        for (axis, length, unit), count, stride in zip(axes, data.shape, data.strides, strict=True):
            if axis == 0:
                channels = [(table, i * stride) for i, table in enumerate(length)]
                continue
            dimensions = (
                f'<DimensionDescription DimID="{axis}" NumberOfElements="{count}" Origin="0" '
                f'Length="{length}" Unit="{unit}" BitInc="0" BytesInc="{stride}"/>{dimensions}'
            )
        stated = "".join(
            f'<ChannelDescription DataType="0" ChannelTag="0" Resolution="16" Min="0" Max="1" '
            f'Unit="" LUTName="{table}" IsLUTInverted="0" BytesInc="{offset}" BitInc="0" '
            'NameOfMeasuredQuantity=""/>'
            for table, offset in channels
        )
        stored, key = data.tobytes()[:held], f"MemBlock_{number}"
        elements.append(
            f'<Element Name="{name}"><Data><Image><ImageDescription><Channels>{stated}</Channels>'
            f"<Dimensions>{dimensions}</Dimensions></ImageDescription></Image></Data>"
            f'<Memory Size="{len(stored)}" MemoryBlockID="{key}"/></Element>'
        )
        head = struct.pack("<BQBI", 42, len(stored), 42, len(key)) + key.encode("utf-16-le")
        blocks += struct.pack("<II", 0x70, len(head)) + head + stored
    xml = (
        '<LMSDataContainerHeader Version="2"><Element Name="all"><Children>'
        f"{''.join(elements)}</Children></Element></LMSDataContainerHeader>"
    )
    start = struct.pack("<IIBI", 0x70, 2 * len(xml) + 5, 42, len(xml))
    path.write_bytes(start + xml.encode("utf-16-le") + blocks)
    return path


@pytest.mark.parametrize("packing", [None, "zstd0:ExplicitLevel=2", "zstd1:ExplicitLevel=2"])
def test_czi(tmp_path, packing):
    path = write_czi(tmp_path / "é a.CZI", compression_options=packing)
    assert axes_of(path) == (2, 3, 2)
    assert voxel_of(path) == pytest.approx((0.2, 0.3, 1, "µm"))
    channels = described(path)["channels"]
    assert [each["name"] for each in channels] == ["DAPI", "GFP"]
    assert channels[0]["colour"] == "#010203"
    assert_planes(planes_of(path), DATA)
    assert_planes(planes_of(path, "--steps", "crop(2, 3, 5, 4)"), DATA[..., 3:7, 2:7])


def test_czi_scenes_tiles_and_colour(tmp_path):
    rgb = pixels(5, 6, 3, dtype="uint8")
    with czi.create_czi(str(tmp_path / "a.czi")) as file:
        file.write(rgb[..., ::-1].copy(), location=(-50, 7), scene=0)
        for left in (100, 106):
            file.write(np.dstack([marked(left, dtype="u1")] * 3), location=(left, 200), scene=1)
    assert "2 series" in warnings_of(tmp_path / "a.czi")
    assert_planes(planes_of(tmp_path / "a.czi"), rgb)
    assert (
        planes_of(tmp_path / "a.czi", "--variable", 1)[0, 0, :, 0].tolist() == [100] * 6 + [106] * 6
    )


def test_a_large_czi_has_levels(tmp_path):
    with czi.create_czi(str(tmp_path / "a.czi")) as file:
        for left in (0, 4000):
            file.write(np.full((64, 1001), left, "u2"), location=(left, 0))
    assert described(tmp_path / "a.czi")["levels"] == 5
    plane = planes_of(tmp_path / "a.czi", "--level", 3)[0]
    assert (plane.shape, plane[4, 10], plane[4, -10]) == ((8, 625), 0, 4000)


def test_an_aborted_czi_is_incomplete(tmp_path):
    path = write_czi(tmp_path / "a.czi", skipped=(1, 2, 1))
    assert "11 of 12 planes" in refusal_of(path)
    assert_planes(planes_of(path, "--partial"), DATA.reshape(-1, 9, 11)[:11])


def test_lif(tmp_path):
    plane = [(2, 8e-6, "m"), (1, 5e-6, "m")]
    axes = [(4, 30, "s"), (3, -4e-6, "m"), (0, ["Green", "Red"], ""), *plane]
    tiles = np.stack([marked(7), marked(8)])
    path = write_lif(
        tmp_path / "a.lif",
        [
            ("stack", DATA, axes, None),
            ("mosaic", tiles, [(10, 1, ""), *plane], None),
            ("aborted", DATA, axes, DATA.nbytes // 2 + 10),
        ],
    )
    assert axes_of(path) == (2, 3, 2)
    assert voxel_of(path) == pytest.approx((0.5, 1, 2, "µm"))
    assert described(path)["frame_interval_s"] == 30
    assert [each["colour"] for each in described(path)["channels"]] == ["#00FF00", "#FF0000"]
    assert_planes(planes_of(path), DATA)
    assert marks_of(path, "--variable", 2) == [8]
    assert "6 of 12 planes" in refusal_of(path, "--variable", 3)


def test_nd2_positions_and_missing_frames(monkeypatch):
    """Nothing but Nikon's own program writes ND2, so this gives the reader's answers by hand."""
    monkeypatch.syspath_prepend(Path(__file__).parents[3] / "app/formats/microscopes/python")
    import nd2_series

    order = [{"T": t, "P": p, "Z": z} for t in range(2) for p in range(2) for z in range(3)]
    points = SimpleNamespace(points=[SimpleNamespace(name="well A"), SimpleNamespace(name=None)])
    file = SimpleNamespace(
        sizes={"T": 2, "P": 2, "Z": 3, "C": 2, "Y": 5, "X": 6},
        loop_indices=order,
        experiment=[SimpleNamespace(type="XYPosLoop", parameters=points)],
        read_frame=lambda number: np.stack([marked(number), marked(100 + number)]),
        _rdr=SimpleNamespace(_frame_offsets=dict.fromkeys(range(11))),
        metadata=None,
        is_legacy=False,
        dtype=np.dtype("u2"),
        voxel_size=lambda: (1, 1, 1),
    )
    monkeypatch.setattr(nd2_series.nd2, "ND2File", lambda _path: file)
    first, second = nd2_series.series_in("a.nd2")
    assert (first.title, second.title) == ("well A, 6 x 5", "position 1, 6 x 5")
    assert (first.describe().lacking, second.describe().lacking) == ([], [10, 11])
    assert first.describe().micrometres == (0, 0, 0)
    assert second.read(1, 1, 1, 0, (0, 0, 1, 1)).item() == 110


def test_a_damaged_file_is_named(tmp_path):
    path = write_czi(tmp_path / "a.czi")
    os.truncate(path, 600)
    assert f'"{path}": it is damaged or cut off' in refusal_of(path)


def stand_in_python(tmp_path, monkeypatch, body):
    """A Python in which the reader of CZI is replaced."""
    script = tmp_path / "python"
    script.write_text(
        f"#!{sys.executable}\nimport os, runpy, sys, time, types\n"
        f"def series_in(path): {body}\n"
        "sys.modules['czi_series'] = types.SimpleNamespace(series_in=series_in)\n"
        "runpy.run_path(sys.argv[-1], run_name='__main__')\n"
    )
    script.chmod(0o755)
    monkeypatch.setenv("SLICEWISE_PYTHON", str(script))


@pytest.mark.parametrize("body", ["os.abort()", "time.sleep(600)"])
def test_a_reader_that_crashes_or_hangs(tmp_path, monkeypatch, body):
    path = write_czi(tmp_path / "a.czi")
    stand_in_python(tmp_path, monkeypatch, body)
    assert f'"{path}": pylibCZIrw crashed or got stuck' in refusal_of(path)


def test_a_stuck_helper_ends_with_slicewise(tmp_path, monkeypatch):
    path = write_czi(tmp_path / "a.czi")
    os.mkfifo(tmp_path / "alive")
    stand_in_python(tmp_path, monkeypatch, f"_ = open('{tmp_path}/alive', 'w'); time.sleep(600)")
    with (
        subprocess.Popen(["slicewise", "info", path]) as program,
        open(tmp_path / "alive") as alive,
    ):
        start = time.monotonic()
        program.kill()
        assert alive.read() == ""
    assert time.monotonic() - start < 60


def test_missing_readers_name_the_command(tmp_path, monkeypatch):
    path = write_czi(tmp_path / "a.czi")
    stand_in_python(tmp_path, monkeypatch, "import no_such_module")
    assert "slicewise-install-readers" in refusal_of(path)
    monkeypatch.setenv("SLICEWISE_PYTHON", str(tmp_path / "nowhere"))
    assert "slicewise-install-readers" in refusal_of(path)


def test_nothing_beside_the_data_is_imported(tmp_path, monkeypatch):
    (tmp_path / "numpy.py").write_text("raise SystemExit")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    assert axes_of(write_czi(tmp_path / "a.czi").name) == (2, 3, 2)
