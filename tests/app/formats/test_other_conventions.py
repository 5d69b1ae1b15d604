"""The conventions of MRC, NIfTI, PNG and BMP files."""

import struct

import nibabel
import numpy as np
import pytest
from PIL import Image

from program import assert_planes, axes_of, described, pixels, planes_of, refusal_of, voxel_of


def mrc_header(width, height, sections, mode, order="<"):
    header = bytearray(1024)
    struct.pack_into(
        order + "4i12x3i3f12x3i",
        header,
        0,
        width,
        height,
        sections,
        mode,
        1,
        1,
        1,
        0.25,
        0.25,
        2,
        1,
        2,
        3,
    )
    return header


def write_deltavision(path, data, sequence, order="<"):
    """The data has the axes t, z, c, y, x."""
    times, slices, waves, height, width = data.shape
    header = mrc_header(width, height, times * slices * waves, 6, order)
    struct.pack_into(order + "iH", header, 92, 64, 0xC0A0)
    struct.pack_into(order + "2h12xh", header, 180, times, sequence, waves)
    stored = data.transpose([(2, 0, 1, 3, 4), (0, 1, 2, 3, 4), (0, 2, 1, 3, 4)][sequence])
    path.write_bytes(header + bytes(64) + stored.astype(order + "u2").tobytes())
    return path


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("sequence", range(3))
def test_deltavision(tmp_path, sequence, order):
    data = pixels(4, 3, 2, 5, 6)
    path = write_deltavision(tmp_path / "a.dv", data, sequence, order)
    assert axes_of(path) == (2, 3, 4)
    assert voxel_of(path) == (0.25, 0.25, 2, "µm")
    assert_planes(planes_of(path), data)


def test_cut_off_deltavision_keeps_its_channels_apart(tmp_path):
    data = pixels(1, 3, 2, 5, 6)
    path = write_deltavision(tmp_path / "a.dv", data, 0)
    path.write_bytes(path.read_bytes()[:-70])
    assert "4 of 6" in refusal_of(path)
    assert_planes(planes_of(path, "--partial", "--channel", 1), data[0, 0, 1])


@pytest.mark.parametrize("width", [6, 7])
def test_mrc_of_four_bits(tmp_path, width):
    data = pixels(2, 5, 8, dtype="uint8", below=16)
    packed = (data[..., ::2] + 16 * data[..., 1::2])[..., : (width + 1) // 2]
    (tmp_path / "a.mrc").write_bytes(mrc_header(width, 5, 2, 101) + packed.tobytes())
    assert_planes(planes_of(tmp_path / "a.mrc"), data[..., :width])


def test_mrc_in_colour(tmp_path):
    data = pixels(2, 5, 6, 3, dtype="uint8")
    (tmp_path / "a.mrc").write_bytes(mrc_header(6, 5, 2, 16) + data.tobytes())
    assert_planes(planes_of(tmp_path / "a.mrc"), data)


def test_nifti_voxel_follows_the_sform(tmp_path):
    image = nibabel.Nifti1Image(pixels(6, 5, 4), np.diag([-2, 3, 4, 1])[[1, 0, 2, 3]])
    image.header.set_zooms((1, 1, 1))
    image.header.set_xyzt_units("mm")
    image.to_filename(tmp_path / "a.nii")
    assert voxel_of(tmp_path / "a.nii") == (2, 3, 4, "mm")


@pytest.mark.parametrize("names", [("A.HDR", "A.IMG"), ("A.hdr", "A.IMG"), ("A.Hdr", "A.Img")])
def test_analyze_pair_in_any_case_with_its_scale(tmp_path, names):
    data = pixels(6, 5, 4, dtype="int16")
    image = nibabel.Spm2AnalyzeImage(data, None)
    image.header.set_slope_inter(0.5)
    image.to_filename(tmp_path / "b.img")
    for old, new in zip(("b.hdr", "b.img"), names, strict=True):
        (tmp_path / old).rename(tmp_path / new)
    for opened in (*names, "."):
        assert_planes(planes_of(tmp_path / opened), data.T / 2)


def test_cifti_is_refused_by_name(tmp_path):
    image = nibabel.Nifti2Image(pixels(1, 1, 1, 1, 4, 5), None)
    image.header["intent_code"] = 3002
    image.to_filename(tmp_path / "a.nii")
    assert "CIFTI" in refusal_of(tmp_path / "a.nii")


@pytest.mark.parametrize(
    ("shape", "dtype"), [((5, 6), "uint8"), ((5, 6), "int32"), ((5, 6, 3), "uint8")]
)
def test_transparency_changes_no_value(tmp_path, shape, dtype):
    data = pixels(*shape, dtype=dtype) + 1
    transparent = data[0, 0].tolist()
    Image.fromarray(data).save(
        tmp_path / "a.png", transparency=tuple(transparent) if data.ndim > 2 else transparent
    )
    assert_planes(planes_of(tmp_path / "a.png"), data)


def write_indexed(path, indices, palette):
    picture = Image.frombytes("P", indices.shape[::-1], indices.tobytes())
    picture.putpalette(np.asarray(palette, "uint8").tobytes())
    picture.save(path)
    return path


@pytest.mark.parametrize("ending", ["png", "bmp"])
def test_palettes(tmp_path, ending):
    path, indices, ramp = tmp_path / f"a.{ending}", pixels(5, 6, dtype="uint8"), np.arange(256)
    assert_planes(planes_of(write_indexed(path, indices, np.outer(ramp, [0, 1, 0]))), indices)
    colours = pixels(256, 3, dtype="uint8")
    assert_planes(planes_of(write_indexed(path, indices, colours)), colours[indices])
    greys = np.array([0, 90, 140, 255])
    assert_planes(
        planes_of(write_indexed(path, indices % 4, np.outer(greys, [1, 1, 1]))), greys[indices % 4]
    )


def test_an_animation_is_incomplete(tmp_path):
    first, second = (Image.fromarray(plane) for plane in pixels(2, 5, 6, dtype="uint8"))
    first.save(tmp_path / "a.png", save_all=True, append_images=[second])
    assert not described(tmp_path / "a.png")["complete"]
