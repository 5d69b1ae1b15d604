"""Outputs keep axes, channels, sizes and places, as other programs read them."""

import json
import signal
import subprocess

import nibabel
import numpy as np
import ome_types
import pydicom
import pytest
import tifffile
import zarr
from ome_zarr_models.v04 import Image

from program import (
    assert_planes,
    axes_of,
    call,
    described,
    pixels,
    planes_of,
    succeed,
    voxel_of,
)

DATA = pixels(2, 3, 2, 30, 40)  # T, Z, C, Y, X
NAMES = ['DAPI <&"é>', "α-tubulin"]
CHANNELS = [{"name": NAMES[0], "colour": "#0000FF"}, {"name": NAMES[1], "colour": "#FF8000"}]
ENDINGS = [".ome.tif", ".tif", ".zarr", ".nii", ".nii.gz", ".mat"]
TILTED = np.array([[0, -0.9, 0.4, 20], [1.1, 0, 0, -30], [0, 0.18, 2, 5], [0, 0, 0, 1]])


@pytest.fixture
def cells(tmp_path):
    path = tmp_path / "secret folder" / "Jane Doe.ome.tif"
    path.parent.mkdir()
    metadata = {
        "axes": "TZCYX",
        "Name": "Jane Doe",
        "PhysicalSizeX": 0.25,
        "PhysicalSizeY": 0.5,
        "PhysicalSizeZ": 2,
        "TimeIncrement": 1.5,
        "Channel": {"Name": NAMES, "Color": [0x0000FFFF, 0xFF8000FF - (1 << 32)]},
    }
    tifffile.imwrite(path, DATA, metadata=metadata)
    return path


@pytest.fixture
def brain(tmp_path):
    image = nibabel.Nifti1Image(pixels(12, 10, 8, dtype="float32"), TILTED)
    image.set_sform(TILTED, "mni")
    image.header.set_xyzt_units("mm")
    image.header["descrip"] = b"Jane Doe"
    nibabel.save(image, tmp_path / "brain.nii.gz")
    return tmp_path / "brain.nii.gz"


def written(source, path, *words):
    succeed("process", source, "--backend", "cpu", "-o", path, *words)
    return path


def contents_of(path):
    files = [each for each in path.rglob("*") if each.is_file()] if path.is_dir() else [path]
    return {each.relative_to(path): each.read_bytes() for each in files}


@pytest.mark.parametrize("ending", ENDINGS)
def test_it_all_comes_back_and_follows_the_steps(tmp_path, cells, ending):
    path = written(cells, tmp_path / f"a{ending}", "--steps", "resize(0.5, nearest) | flip(z)")
    info = described(path)
    assert (axes_of(path), info["channels"], info["frame_interval_s"]) == ((2, 3, 2), CHANNELS, 1.5)
    assert voxel_of(path) == (0.5, 1, 2, "µm")
    assert info["made_by"]["recipe"] == "resize(0.5, method=nearest) | flip(z)"
    assert info["made_by"]["version"] in succeed("--version").stdout
    assert_planes(planes_of(path), DATA[:, ::-1, :, 1::2, 1::2])

    one = written(cells, tmp_path / f"b{ending}", "--channel", 1, "--reduce", "max")
    assert described(one)["channels"] == CHANNELS[1:]
    assert (voxel_of(one), described(one)["frame_interval_s"]) == ((0.25, 0.5, None, "µm"), None)


@pytest.mark.parametrize("ending", [".ome.tif", ".zarr", ".nii"])
@pytest.mark.parametrize(
    ("dtype", "samples"),
    [(name, 1) for name in ["u1", "i1", "i2", "u4", "i4", "f4", "f8"]]
    + [("u1", 3), ("u2", 3), ("u1", 4)],
)
def test_every_type_comes_back(tmp_path, ending, dtype, samples):
    data = pixels(2, 5, 6, samples, dtype=dtype, below=100)
    np.save(tmp_path / "a.npy", data)
    back = planes_of(written(tmp_path / "a.npy", tmp_path / f"a{ending}", "--axes", "zyxs"))
    assert back.dtype == data.dtype
    assert_planes(back, data.squeeze())
    assert voxel_of(tmp_path / f"a{ending}") is None


@pytest.mark.parametrize("words", [[], ["--compress"]])
def test_ome_tiff_in_tifffile(tmp_path, cells, words):
    with tifffile.TiffFile(written(cells, tmp_path / "a.OME.TIF", *words)) as tiff:
        assert (tiff.is_ome, tiff.series[0].axes) == (True, "TZCYX")
        np.testing.assert_array_equal(tiff.asarray(), DATA)
        ome_types.validate_xml(tiff.ome_metadata)
        stated = ome_types.from_xml(tiff.ome_metadata).images[0].pixels
    assert [each.name for each in stated.channels] == NAMES
    assert stated.channels[1].color.as_rgb_tuple() == (255, 128, 0)
    assert (stated.physical_size_x, stated.physical_size_z, stated.time_increment) == (0.25, 2, 1.5)


def test_imagej_tiff_in_tifffile(tmp_path, cells):
    with tifffile.TiffFile(written(cells, tmp_path / "a.tif")) as tiff:
        stated = tiff.imagej_metadata
    assert (stated["mode"], stated["Labels"]) == ("composite", NAMES * 6)
    assert stated["LUTs"][1][:, 255].tolist() == [255, 128, 0]
    metadata = {"axes": "TZCYX", "Labels": stated["Labels"], "LUTs": stated["LUTs"]}
    tifffile.imwrite(tmp_path / "b.tif", DATA, imagej=True, byteorder=">", metadata=metadata)
    assert described(tmp_path / "b.tif")["channels"] == CHANNELS


def test_ome_zarr_in_zarr_python(tmp_path, cells):
    steps = "crop(4, 2, 33, 27) | resize(33, nearest)"
    group = zarr.open_group(written(cells, tmp_path / "a.ome.zarr", "--steps", steps), mode="r")
    stated = Image.from_zarr(group).attributes
    finest = DATA.transpose(0, 2, 1, 3, 4)[..., 2:29, 4:37].repeat(33, 3).repeat(33, 4)
    np.testing.assert_array_equal(group["0"], finest)
    assert [group[str(i)].shape[-1] for i in range(len(group))] == [1089, 545, 273, 137]
    means = finest[..., :890, :1088].reshape(2, 2, 3, 445, 2, 544, 2).mean((4, 6))
    np.testing.assert_array_equal(group["1"][..., :445, :544], np.floor(means + 0.5))
    assert [(each.label, each.color) for each in stated.omero.channels] == [
        (NAMES[0], "0000FF"),
        (NAMES[1], "FF8000"),
    ]
    assert stated.omero.channels[0].window.end == finest[:, 0].max()
    # Every level's first corner is that of the crop, half a voxel before the input's pixel 4, 2.
    for level, dataset in enumerate(stated.multiscales[0].datasets):
        scale, shift = dataset.coordinateTransformations
        assert scale.scale == pytest.approx([1.5, 1, 2, 2**level / 66, 2**level / 132])
        corner = np.array(shift.translation) - np.array(scale.scale) / 2
        assert corner[3:] == pytest.approx([1.5 * 0.5, 3.5 * 0.25])


@pytest.mark.parametrize("steps", ["flip(x)", "flip(z)", "rotate(180)"])
def test_a_mirrored_crop_stays_in_its_box(tmp_path, cells, steps):
    cut = written(cells, tmp_path / "cut.zarr", "--steps", "crop(4, 2, 33, 27)", "--z", "1:")
    group = zarr.open_group(written(cut, tmp_path / "a.zarr", "--steps", steps), mode="r")
    shift = group.attrs["multiscales"][0]["datasets"][0]["coordinateTransformations"][1]
    assert shift["translation"] == pytest.approx([0, 0, 2, 1, 1])


def test_a_store_keeps_the_time_of_its_first_frame(tmp_path, cells):
    def transforms(path):
        attributes = json.loads((path / ".zattrs").read_text())
        return attributes, attributes["multiscales"][0]["datasets"][0]["coordinateTransformations"]

    first = written(cells, tmp_path / "first.zarr")
    attributes, (_, shift) = transforms(first)
    shift["translation"][0] = 90
    (first / ".zattrs").write_text(json.dumps(attributes))
    _, (scale, shift) = transforms(written(first, tmp_path / "a.zarr", "--steps", "smooth(1)"))
    assert (scale["scale"][0], shift["translation"][0]) == (1.5, 90)


@pytest.mark.parametrize("axes", ["tz3c2", "T2, Z3, C", "t=2 z c=2"])
@pytest.mark.parametrize("interval", ["90", "90 s", "1.5MIN", "1,5 min", "90000ms"])
def test_plain_pages_become_a_timed_hyperstack(tmp_path, axes, interval):
    tifffile.imwrite(tmp_path / "pages.tif", DATA.reshape(12, 30, 40), metadata=None)
    options = ("--hyperstack", axes, "--interval", interval)
    with tifffile.TiffFile(written(tmp_path / "pages.tif", tmp_path / "a.tif", *options)) as tiff:
        np.testing.assert_array_equal(tiff.asarray(), DATA)
        assert tiff.imagej_metadata["finterval"] == 90


@pytest.mark.parametrize(
    "option",
    [("--hyperstack", text) for text in ["tz5c2", "t2z3c3", "tz", "z2z3t", "tq3", "c0t", "12"]]
    + [("--interval", text) for text in ["0", "-1", "1,000", "2 days", "inf", "s"]],
)
def test_axes_and_intervals_that_cannot_be_are_refused(cells, option):
    result = call("info", cells, "=".join(option))
    assert result.returncode == 2
    assert option[1] in result.stderr


def test_a_crop_keeps_its_origin_in_a_nifti_and_gains_no_patient(tmp_path, cells):
    path = written(cells, tmp_path / "a.nii", "--steps", "crop(4, 6, 33, 20)")
    np.testing.assert_allclose(nibabel.load(path).affine @ [1, 1, 1, 1], [1.25, 3.5, 2, 1])
    assert described(path)["affine"] is None


def test_a_pyramid_gives_a_store_its_levels(tmp_path, cells):
    store = written(cells, tmp_path / "a.zarr", "--pyramid", 3)
    pages = tifffile.TiffFile(written(cells, tmp_path / "a.tif", "--pyramid", 3)).pages
    assert (described(store)["levels"], axes_of(store)) == (3, (2, 3, 2))
    assert_planes(planes_of(store, "--level", 2), [page.asarray() for page in pages[2::3]])


@pytest.mark.parametrize("ending", [".nii", ".nii.gz"])
def test_nifti_in_nibabel(tmp_path, cells, ending):
    image = nibabel.load(written(cells, tmp_path / f"a{ending}"))
    np.testing.assert_array_equal(image.dataobj, DATA.transpose(4, 3, 1, 0, 2))
    assert image.header.get_zooms() == (0.25, 0.5, 2, 1.5, 1)
    assert image.header.get_xyzt_units() == ("micron", "sec")
    assert image.header["sform_code"] == image.header["qform_code"] == 0


def test_a_long_axis_takes_nifti_2(tmp_path):
    np.save(tmp_path / "a.npy", pixels(2, 40000))
    image = nibabel.load(written(tmp_path / "a.npy", tmp_path / "a.nii"))
    np.testing.assert_array_equal(image.dataobj[..., 0].T, pixels(2, 40000))
    assert_planes(planes_of(tmp_path / "a.nii"), pixels(2, 40000))


@pytest.mark.parametrize(
    "words",
    [
        [],
        ["--z", "2:6"],
        ["--steps", "crop(3, 2, 6, 7) | flip(x) | flip(z)"],
        ["--steps", "rotate(90, keep=loose) | flip(y)"],
        ["--steps", "resize3(3, nearest) | crop(4, 5, 20, 20)"],
        ["--steps", "resize(size=36x30, method=nearest)"],
        ["--steps", 'stencil("I(0,0) + 0*I(-2,1)", border=valid)'],
    ],
    ids=str,
)
@pytest.mark.parametrize("through", ["", ".tif", ".zarr"])
def test_a_nifti_still_lies_on_its_original(tmp_path, brain, words, through):
    source = written(brain, tmp_path / f"between{through}") if through else brain
    result = nibabel.load(written(source, tmp_path / "a.nii", *words))
    original = nibabel.load(brain)
    indices = np.indices(result.shape).reshape(3, -1).T
    places = nibabel.affines.apply_affine(np.linalg.inv(TILTED) @ result.affine, indices)
    beneath = original.get_fdata()[tuple(np.rint(places).astype(int).T)]
    np.testing.assert_array_equal(result.get_fdata().ravel(), beneath)
    assert result.header["sform_code"] == 4
    np.testing.assert_allclose(result.get_qform(), result.get_sform(), atol=1e-4)
    np.testing.assert_allclose(described(tmp_path / "a.nii")["affine"], result.affine, atol=1e-5)


def test_a_given_voxel_keeps_the_directions(brain):
    affine = np.array(described(brain, "--voxel", "1,2,3mm")["affine"])
    lengths = np.linalg.norm(TILTED[:3, :3], axis=0)
    np.testing.assert_allclose(affine[:3, :3], TILTED[:3, :3] / lengths * [1, 2, 3], atol=1e-6)


def test_a_dicom_series_becomes_a_nifti_in_its_place(tmp_path):
    (tmp_path / "series").mkdir()
    series = pydicom.uid.generate_uid()
    for z in range(3):
        tags = pydicom.Dataset()
        tags.SOPClassUID, tags.SeriesInstanceUID = pydicom.uid.CTImageStorage, series
        tags.PatientName = "Jane Doe"
        tags.ImageOrientationPatient = [0, 1, 0, 0, 0, -1]
        tags.ImagePositionPatient = [10 - 2 * z, 20 + 0.5 * z, 30]
        tags.PixelSpacing = [0.5, 0.25]
        tags.set_pixel_data(np.full((4, 6), z, "u2"), "MONOCHROME2", 16)
        tags.save_as(tmp_path / "series" / f"{9 - z}.dcm", enforce_file_format=True)
    image = nibabel.load(written(tmp_path / "series", tmp_path / "a.nii"))
    for z in range(3):
        assert image.dataobj[5, 3, z] == z
        in_dicom = np.array([10 - 2 * z, 20 + 0.5 * z + 5 * 0.25, 30 - 3 * 0.5])
        assert (image.affine @ [5, 3, z, 1])[:3] == pytest.approx(in_dicom * [-1, -1, 1])
    assert b"Jane" not in (tmp_path / "a.nii").read_bytes()


@pytest.mark.parametrize("ending", [".ome.tif", ".tif", ".zarr", ".nii", ".mat", ".mp4"])
def test_no_names_and_no_paths(tmp_path, cells, ending):
    np.save(cells.parent / "Jane mask.npy", np.ones((30, 40)))
    words = ["--stencil", "I(0,0)*M(0,0)", "--array", f"M={cells.parent}/Jane mask.npy"]
    path = written(cells, cells.parent / f"a{ending}", *words)
    for text in ("Jane", "secret", str(tmp_path)):
        for encoding in ("utf-8", "utf-16-le"):
            assert text.encode(encoding) not in b"".join(contents_of(path).values())
    assert "M(0,0)" in described(path)["made_by"]["recipe"]


@pytest.mark.parametrize("ending", [".ome.tif", ".zarr", ".nii.gz", ".mp4"])
@pytest.mark.parametrize("ending_signal", [signal.SIGTERM, signal.SIGKILL])
def test_a_stopped_write_harms_nothing(tmp_path, cells, ending, ending_signal):
    path = written(cells, tmp_path / f"a{ending}")
    before = contents_of(path)
    command = ["slicewise", "process", "sample:noise:512x512x20000:uint8", "--force", "-o", path]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as program:
        assert b"Writing" in program.stderr.readline()
        with pytest.raises(subprocess.TimeoutExpired):
            program.wait(0.4)
        program.send_signal(ending_signal)
    assert contents_of(path) == before
    left = set(tmp_path.iterdir()) - {path, cells.parent}
    assert not left or (ending, ending_signal) == (".zarr", signal.SIGKILL)
    assert all(each.name.startswith(".") and not (each / ".zgroup").exists() for each in left)


def test_a_store_replaces_only_a_store_and_only_by_force(tmp_path, cells):
    store = written(cells, tmp_path / "a.zarr")
    assert "--force" in call("process", cells, "-o", store).stderr
    assert axes_of(written(cells, f"{store}/", "--force", "--channel", 0)) == (1, 3, 2)
    assert "holds the input" in call("process", store / "0", "--force", "-o", store).stderr
    (tmp_path / "b.zarr").mkdir()
    (tmp_path / "b.zarr" / "thesis.txt").touch()
    assert "thesis.txt" in call("process", cells, "--force", "-o", tmp_path / "b.zarr").stderr
