"""A TIFF is read by the convention that it declares."""

import struct

import numpy as np
import pytest
import tifffile

from program import (
    assert_planes,
    axes_of,
    described,
    marks_of,
    pixels,
    planes_of,
    refusal_of,
    succeed,
    voxel_of,
    warnings_of,
)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "stack.tif"


def write(path, data, **tags):
    tags.setdefault("photometric", "minisblack")
    tifffile.imwrite(path, data, metadata=None, **tags)


def write_pages(path, *pages, **tags):
    with tifffile.TiffWriter(path) as tiff:
        for page in pages:
            tiff.write(page, metadata=None, **tags)


def text_tag(number, text):
    return (number, "s", 0, text, True)


def bytes_tag(number, data):
    return (number, "B", len(data), bytes(data), True)


def lsm_header(slices, frames, positions=1):
    header = bytearray(512)
    struct.pack_into("<2I5i", header, 0, 0x0400494C, len(header), 7, 6, slices, 1, frames)
    struct.pack_into("<3d", header, 40, 0.25e-6, 0.5e-6, 2e-6)
    struct.pack_into("<d", header, 112, 30)
    struct.pack_into("<i", header, 264, positions)
    return bytes_tag(34412, header)


@pytest.mark.parametrize("channels", [3, 4, 5])
def test_lsm_has_the_axes_of_its_header(path, channels):
    data = pixels(2, 3, channels, 6, 7)
    write(path, data, planarconfig="separate", extratags=[lsm_header(3, 2)])
    assert axes_of(path) == (channels, 3, 2)
    assert voxel_of(path) == pytest.approx((0.25, 0.5, 2, "µm"))
    assert described(path)["frame_interval_s"] == 30
    assert_planes(planes_of(path), data)


def test_lsm_positions_are_series(path):
    data = pixels(2, 3, 6, 7)
    write(path, data, extratags=[lsm_header(3, 1, positions=2)])
    assert_planes(planes_of(path), data[0])
    assert_planes(planes_of(path, "--variable", 1), data[1])


SCANIMAGE = "SI.hChannels.channelSave = [1;3]\nSI.hStackManager.actualStackZStepSize = 4\n"


def test_scanimage_slow_stack_repeats_each_slice(path):
    data = pixels(3, 4, 2, 6, 7)
    settings = "SI.hStackManager.actualNumSlices = 3\nSI.hStackManager.framesPerSlice = 4\n"
    write(path, data, software=SCANIMAGE + settings)
    assert axes_of(path) == (2, 3, 4)
    assert_planes(planes_of(path), data.swapaxes(0, 1))


def test_scanimage_flyback_frames_are_left_out(path):
    data = pixels(2, 4, 2, 6, 7)
    settings = (
        "SI.hStackManager.stackMode = 'fast'\nSI.hStackManager.actualNumSlices = 3\n"
        "SI.hStackManager.framesPerSlice = 1\nSI.hStackManager.numFramesPerVolumeWithFlyback = 4\n"
    )
    write(path, data, software=SCANIMAGE + settings)
    assert_planes(planes_of(path), data[:, :3])


def test_fluoview_has_the_axes_of_its_header(path):
    header = bytearray(1284)
    dimensions = [("X", 7, 0.5), ("Y", 6, 0.5), ("Z", 3, 2), ("Ch", 2, 1)]
    for i, (name, length, step) in enumerate(dimensions):
        struct.pack_into("<16si2d64s", header, 284 + 100 * i, name.encode(), length, 0, step, b"um")
    data = pixels(2, 3, 6, 7)
    write(path, data, extratags=[bytes_tag(34361, header)])
    assert voxel_of(path) == (0.5, 0.5, 2, "µm")
    assert_planes(planes_of(path), data.swapaxes(0, 1))


@pytest.mark.parametrize("bands", [2, 3, 4, 9])
@pytest.mark.parametrize("layout", ["contig", "separate"])
def test_samples_of_grey_pages_are_channels(path, bands, layout):
    data = pixels(2, bands, 6, 7)
    stored = data if layout == "separate" else np.moveaxis(data, 1, -1)
    write(path, stored, planarconfig=layout, extrasamples=[0] * (bands - 1))
    assert axes_of(path) == (bands, 2, 1)
    assert_planes(planes_of(path), data)


def test_marked_alpha_stays_a_sample(path):
    write(path, pixels(6, 7, 2), planarconfig="contig", extrasamples=["unassalpha"])
    assert described(path)["samples"] == 2


def test_imagej_48_bit_colour_is_three_whole_channels(path):
    data = pixels(6, 7, 3)
    write(path, data, photometric="rgb", description="ImageJ=1.50\nimages=3\nchannels=3\n")
    assert described(path)["complete"]
    assert_planes(planes_of(path), np.moveaxis(data, -1, 0))


@pytest.mark.parametrize("letters", ["TCZYX", "ZYXC", "CTYX", "YXT"])
def test_tifffile_axes_in_any_order(path, letters):
    lengths = {"T": 2, "Z": 3, "C": 5, "Y": 6, "X": 7}
    data = pixels(*(lengths[letter] for letter in letters))
    tifffile.imwrite(path, data, photometric="minisblack", metadata={"axes": letters})
    order = [letters.index(letter) for letter in "TZCYX" if letter in letters]
    assert_planes(planes_of(path), data.transpose(order))


def test_axes_overrule_the_file(path):
    data = pixels(4, 6, 7)
    write(path, data)
    assert axes_of(path, "--axes", "TYX") == (1, 1, 4)
    write(path, np.moveaxis(data[:3], 0, -1), photometric="rgb")
    assert_planes(planes_of(path, "--axes", "yxc"), data[:3])


@pytest.mark.parametrize(
    ("tags", "true_value", "dtype"),
    [
        ({"description": "ImageJ=1.5\ncf=0\nc0=-32768.0\nc1=1.0\n"}, lambda x: x - 32768, "int16"),
        (
            {"description": "ImageJ=1.5\ncf=1\nc0=1\nc1=2\nc2=3\n"},
            lambda x: 1 + 2 * x + 3 * x * x,
            "float32",
        ),
        (
            {"extratags": [(33445, "I", 1, 2, True), (33446, "2I", 1, (1, 8), True)]},
            lambda x: x * x / 8,
            "float32",
        ),
        (
            {"extratags": [text_tag(42112, '<Item name="S" sample="0" role="scale">0.5</Item>')]},
            lambda x: x / 2,
            "float32",
        ),
    ],
    ids=["ImageJ signed", "ImageJ polynomial", "MD Gel", "GDAL"],
)
def test_stored_scaling_is_applied(path, tags, true_value, dtype):
    data = pixels(6, 7)
    write(path, data, **tags)
    got = planes_of(path)
    assert got.dtype == dtype
    assert_planes(got, true_value(data.astype(float)))


RAMP = np.arange(256, dtype="uint16")


@pytest.mark.parametrize(
    "palette",
    [[RAMP * 257] * 3, [RAMP] * 3, [RAMP * 0, RAMP * 257, RAMP * 0], [RAMP[::-1] * 257] * 3],
    ids=["grey", "8-bit entries", "green", "inverted"],
)
def test_ramps_change_no_value(path, palette):
    data = pixels(6, 7, dtype="uint8")
    write(path, data, photometric="palette", colormap=np.array(palette))
    assert_planes(planes_of(path), data)


@pytest.mark.parametrize("scale", [1, 257])
def test_palette_of_real_colours_becomes_rgb(path, scale):
    data, colours = pixels(6, 7, dtype="uint8"), pixels(3, 256)
    write(path, data, photometric="palette", colormap=colours * scale)
    assert_planes(planes_of(path), colours.T[data])


def test_preview_page_is_a_series_of_its_own(path):
    preview, data = pixels(6, 7, 3, dtype="uint8"), pixels(6, 7)
    write_pages(path, preview, data)
    assert_planes(planes_of(path), data)
    assert_planes(planes_of(path, "--variable", 0), preview)
    assert "2 series" in warnings_of(path)


def test_levels_of_a_slide_are_not_slices(path):
    data = pixels(64, 96)
    write_pages(path, data, data[::2, ::2], data[::4, ::4], tile=(16, 16))
    assert_planes(planes_of(path), data)
    assert_planes(planes_of(path, "--variable", 2), data[::4, ::4])


def test_no_data_is_kept_by_a_copy_and_nan_in_arithmetic(path):
    data = np.full((8, 8), 70, "int16")
    data[:, :2] = -999
    write(path, data, extratags=[text_tag(42113, "-999")])
    copy = path.with_name("copy.tif")
    succeed("process", path, "-o", copy)
    assert_planes(planes_of(copy), data)
    resized = planes_of(copy, "--scale", 0.5, "--method", "box")
    assert_planes(resized, np.tile([np.nan, 70, 70, 70], (4, 1)))


SCREEN = {"resolution": (110, 110), "resolutionunit": "inch"}
ZEISS = "0\r\nAP_IMAGE_PIXEL_SIZE\r\nImage Pixel Size = 20 nm\r\n"


@pytest.mark.parametrize(
    ("tags", "side", "unit"),
    [
        ({**SCREEN, "extratags": [text_tag(34682, "[Scan]\r\nPixelWidth=2e-8\r\n")]}, 0.02, "µm"),
        ({**SCREEN, "extratags": [text_tag(34118, ZEISS)]}, 0.02, "µm"),
        (
            {**SCREEN, "extratags": [text_tag(50431, "PixelSizeX=2e-8\nPixelSizeY=2e-8")]},
            0.02,
            "µm",
        ),
        ({**SCREEN, "extratags": [text_tag(34682, "[User]\r\n")]}, None, None),
        ({"resolution": (72, 72), "resolutionunit": "inch"}, None, None),
        ({"description": "Aperio Library|MPP = 0.25"}, 0.25, "µm"),
        (
            {
                "description": "ImageJ=1.5\nunit=um\n",
                "resolution": (20000, 20000),
                "resolutionunit": "centimeter",
            },
            0.5,
            "µm",
        ),
        (
            {
                "description": "ImageJ=1.5\nunit=micron\n",
                "resolution": (4, 4),
                "resolutionunit": "none",
            },
            0.25,
            "µm",
        ),
        (
            {
                "extratags": [
                    (33550, "d", 3, (30, 30, 0), True),
                    (34735, "H", 8, (1, 1, 0, 1, 3076, 0, 1, 9001), True),
                ]
            },
            30,
            "m",
        ),
    ],
    ids=["FEI", "Zeiss", "Tescan", "FEI without", "screen", "Aperio", "cm", "ImageJ", "GeoTIFF"],
)
def test_pixel_size_is_the_stated_one_or_none(path, tags, side, unit):
    write(path, pixels(6, 7), **tags)
    assert voxel_of(path) == (side and pytest.approx((side, side, None, unit)))


def test_each_position_of_an_ome_set_is_its_own_series(tmp_path):
    images = "".join(
        f'<Image ID="Image:{n}"><Pixels DimensionOrder="XYZCT" Type="uint16" SizeX="7" SizeY="6" '
        f'SizeZ="1" SizeC="1" SizeT="1"><TiffData><UUID FileName="p{n}.ome.tif">urn:uuid:{n}</UUID>'
        "</TiffData></Pixels></Image>"
        for n in range(3)
    )
    schema = "http://www.openmicroscopy.org/Schemas/OME/2016-06"
    for n in range(3):
        xml = f'<OME xmlns="{schema}" UUID="urn:uuid:{n}">{images}</OME>'
        write(tmp_path / f"p{n}.ome.tif", np.full((6, 7), n, "uint16"), description=xml)
    assert marks_of(tmp_path / "p2.ome.tif") == [2]
    assert marks_of(tmp_path) == [0]
    assert "3 series" in warnings_of(tmp_path)
    assert marks_of(tmp_path, "--variable", 1) == [1]
    assert marks_of(*sorted(tmp_path.iterdir())) == [0, 1, 2]


@pytest.mark.parametrize(
    ("tags", "name"),
    [
        ({"extratags": [(50706, "B", 4, (1, 4, 0, 0), True)]}, "DNG"),
        (
            {
                "software": "SI.hRoiManager.mroiEnable = true\n",
                "extratags": [
                    text_tag(315, '{"RoiGroups": {"imagingRoiGroup": {"rois": [{}, {}]}}}')
                ],
            },
            "mROI",
        ),
    ],
)
def test_rare_conventions_are_refused_by_name(path, tags, name):
    write(path, pixels(6, 7), **tags)
    assert name in refusal_of(path)
