"""DICOM frames get the axes, values and series that their tags state."""

import shutil

import numpy as np
import pytest
from pydicom.dataset import Dataset, FileMetaDataset
from pydicom.uid import ExplicitVRLittleEndian, ImplicitVRLittleEndian, MRImageStorage, generate_uid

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

AXIAL = [1, 0, 0, 0, 1, 0]
CORONAL = [1, 0, 0, 0, 0, -1]


def tags_of(**values):
    tags = Dataset()
    tags.update(values)
    return tags


def write(path, data, implicit=False, **values):
    bits = 8 * data.itemsize
    tags = tags_of(
        SOPClassUID=MRImageStorage,
        SOPInstanceUID=generate_uid(),
        SeriesInstanceUID="1.9",
        Modality="MR",
        Rows=data.shape[-2],
        Columns=data.shape[-1],
        SamplesPerPixel=1,
        PhotometricInterpretation="MONOCHROME2",
        BitsAllocated=bits,
        BitsStored=bits,
        HighBit=bits - 1,
        PixelRepresentation=0,
        PixelSpacing=[0.5, 0.5],
        PixelData=data.tobytes(),
    )
    if data.ndim > 2:
        tags.NumberOfFrames = len(data)
    tags.update(values)
    tags.file_meta = FileMetaDataset()
    tags.file_meta.TransferSyntaxUID = (
        ImplicitVRLittleEndian if implicit else ExplicitVRLittleEndian
    )
    tags.is_little_endian, tags.is_implicit_VR = True, implicit
    tags.save_as(path, write_like_original=False)
    return path


def write_slice(folder, mark, depth, orientation=AXIAL, **values):
    """The names run against the marks, so that they cannot give the order."""
    place = {"ImagePositionPatient": [0, 0, depth], "ImageOrientationPatient": orientation}
    return write(folder / f"{999 - mark}", marked(mark), **place, **values)


@pytest.mark.parametrize(
    "channel",
    [
        lambda c: {"EchoNumbers": c + 1},
        lambda c: {"EchoTime": 5 + 70 * c},
        lambda c: {"ImageType": ["ORIGINAL", "PRIMARY", "MP"[c]]},
    ],
    ids=["echo", "echo time", "phase"],
)
@pytest.mark.parametrize(
    "time", ["TemporalPositionIdentifier", "AcquisitionNumber", "TriggerTime", "InstanceNumber"]
)
def test_repeated_slices_are_channels_and_times(tmp_path, channel, time):
    for mark, (t, z, c) in enumerate(np.ndindex(2, 3, 2)):
        write_slice(tmp_path, mark, 1.5 * z, **channel(c), **{time: t + 1})
    assert axes_of(tmp_path) == (2, 3, 2)
    assert voxel_of(tmp_path) == (0.5, 0.5, 1.5, "mm")
    assert marks_of(tmp_path) == list(range(12))


def test_a_time_or_echo_for_each_slice_makes_no_axis(tmp_path):
    for z in range(4):
        write_slice(tmp_path, z, z, AcquisitionNumber=z, EchoTime=z)
    assert axes_of(tmp_path) == (1, 4, 1)


@pytest.mark.parametrize("implicit", [False, True])
def test_enhanced_frames_go_by_their_groups(tmp_path, implicit):
    places = list(np.ndindex(2, 3, 2))
    order = np.random.default_rng(1).permutation(len(places))
    frames = [
        tags_of(
            PlanePositionSequence=[tags_of(ImagePositionPatient=[0, 0, 3 * z])],
            FrameContentSequence=[tags_of(TemporalPositionIndex=t + 1)],
            MREchoSequence=[tags_of(EffectiveEchoTime=9.0 + c)],
        )
        for t, z, c in (places[i] for i in order)
    ]
    path = write(
        tmp_path / "a.dcm",
        np.stack([marked(i) for i in order]),
        implicit,
        PerFrameFunctionalGroupsSequence=frames,
    )
    assert axes_of(path) == (2, 3, 2)
    assert voxel_of(path)[2] == 3
    assert marks_of(path) == list(range(12))


def test_volumes_at_one_position_are_time_points(tmp_path):
    for t in range(2):
        write(tmp_path / f"{t}.dcm", marked(t, 3), ImagePositionPatient=[0, 0, 0], InstanceNumber=t)
    assert axes_of(tmp_path) == axes_of(tmp_path, "--join", "t") == (1, 3, 2)
    assert axes_of(tmp_path, "--join", "z") == (1, 6, 1)


def test_cine_frames_are_time_unless_the_user_says_otherwise(tmp_path):
    path = write(tmp_path / "a.dcm", pixels(4, 5, 6), FrameTimeVector=[0, 20, 20, 20])
    assert axes_of(path) == (1, 1, 4)
    assert axes_of(path, "--axes", "zyx") == (1, 4, 1)


def test_energy_windows_are_channels(tmp_path):
    data = pixels(2, 3, 5, 6)
    path = write(
        tmp_path / "a.dcm",
        data.reshape(6, 5, 6),
        EnergyWindowVector=[1, 1, 1, 2, 2, 2],
        SliceVector=[1, 2, 3] * 2,
    )
    assert_planes(planes_of(path), data.swapaxes(0, 1))


@pytest.mark.parametrize(
    "stranger", [{"orientation": CORONAL}, {"ImageType": ["ORIGINAL", "PRIMARY", "LOCALIZER"]}]
)
def test_a_localiser_is_a_series_of_its_own(tmp_path, stranger):
    for z in range(3):
        write_slice(tmp_path, z, 2 * z)
    write_slice(tmp_path, 50, 1, **stranger)
    assert marks_of(tmp_path) == [0, 1, 2]
    assert marks_of(tmp_path, "--variable", 0) == [50]


def test_a_copied_file_counts_once(tmp_path):
    for z in range(3):
        last = write_slice(tmp_path, z, z)
    shutil.copy(last, tmp_path / "copy")
    assert marks_of(tmp_path) == [0, 1, 2]


def test_a_missing_slice_needs_partial(tmp_path):
    for z in (0, 1, 2, 4, 5):
        write_slice(tmp_path, z, 2 * z)
    assert "missing slices" in refusal_of(tmp_path)
    assert marks_of(tmp_path, "--partial") == [0, 1, 2, 4, 5]
    assert voxel_of(tmp_path)[2] is None


def test_a_missing_frame_leaves_the_others_at_their_times(tmp_path):
    for mark, (t, z) in enumerate(np.ndindex(3, 2)):
        if mark != 1:
            write_slice(tmp_path, mark, z, TemporalPositionIdentifier=t + 1)
    assert "missing frames" in refusal_of(tmp_path)
    assert marks_of(tmp_path, "--partial", "--frames", "1:2") == [2, 3]


@pytest.mark.parametrize("kept", [0, 300, -20])
def test_an_empty_or_cut_file_needs_partial(tmp_path, kept):
    for z in range(3):
        last = write_slice(tmp_path, z, z)
    last.write_bytes(last.read_bytes()[:kept])
    assert last.name in refusal_of(tmp_path)


def test_uneven_slices_have_no_spacing(tmp_path):
    for mark, depth in enumerate((0, 1, 2, 4.5, 7)):
        write_slice(tmp_path, mark, depth)
    assert described(tmp_path)["complete"]
    assert voxel_of(tmp_path)[2] is None


def test_dose_is_scaled_and_placed_by_its_offsets(tmp_path):
    data = pixels(3, 5, 6)
    path = write(tmp_path / "a.dcm", data, DoseGridScaling=0.25, GridFrameOffsetVector=[0, -4, -8])
    assert_planes(planes_of(path), data[::-1] / 4)
    assert voxel_of(path)[2] == 4


def test_modality_table_holds_beyond_its_ends(tmp_path):
    data, entries = pixels(5, 6), pixels(100, below=60000)
    table = Dataset()
    table.add_new("LUTDescriptor", "US", [100, 50, 16])
    table.add_new("LUTData", "OW", entries.tobytes())
    path = write(tmp_path / "a.dcm", data, ModalityLUTSequence=[table])
    assert_planes(planes_of(path), entries[data.clip(50, 149) - 50])


def test_real_world_mapping_is_applied(tmp_path):
    data = pixels(5, 6)
    mapping = tags_of(RealWorldValueSlope=0.5, RealWorldValueIntercept=3.0)
    path = write(tmp_path / "a.dcm", data, RealWorldValueMappingSequence=[mapping])
    assert_planes(planes_of(path), data / 2 + 3)


def test_grey_palette_changes_no_value(tmp_path):
    data, palette = pixels(5, 6, dtype="uint8"), Dataset()
    for colour in ("Red", "Green", "Blue"):
        palette.add_new(f"{colour}PaletteColorLookupTableDescriptor", "US", [256, 0, 16])
        palette.add_new(
            f"{colour}PaletteColorLookupTableData",
            "OW",
            (np.arange(256, dtype="uint16") * 257).tobytes(),
        )
    values = {element.keyword: element.value for element in palette}
    path = write(tmp_path / "a.dcm", data, PhotometricInterpretation="PALETTE COLOR", **values)
    assert_planes(planes_of(path), data)


def test_mosaic_is_refused_only_if_it_is_the_series_read(tmp_path):
    mosaic = write_slice(tmp_path, 9, 0, ImageType=["ORIGINAL", "MOSAIC"], SeriesInstanceUID="1.8")
    assert "mosaic" in refusal_of(mosaic)
    for z in range(2):
        write_slice(tmp_path, z, z)
    assert marks_of(tmp_path) == [0, 1]


@pytest.mark.parametrize(
    ("character_set", "text"),
    [
        ("ISO_IR 100", "Fuß"),
        ("ISO_IR 144", "Череп"),
        ("ISO_IR 192", "Fuß 頭"),
        ("GB18030", "头部"),
        (["", "ISO 2022 IR 87"], "頭部"),
        (["", "ISO 2022 IR 149"], "머리"),
    ],
)
def test_text_is_in_the_declared_character_set(tmp_path, character_set, text):
    for n in range(2):
        write_slice(
            tmp_path,
            n,
            0,
            SpecificCharacterSet=character_set,
            SeriesDescription=text,
            SeriesInstanceUID=f"1.{n}",
        )
    assert f"MR {text}," in warnings_of(tmp_path)
