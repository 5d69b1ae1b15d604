"""Which files of a set belong together, in which order, and along which axes."""

import numpy as np
import pytest
import tifffile
from PIL import Image

from program import axes_of, described, marked, marks_of, refusal_of, succeed, voxel_of, warnings_of


def write(folder, names, *planes, first=0):
    """Each file holds its place in the list."""
    paths = [folder / name for name in names]
    for mark, path in enumerate(paths, first):
        path.parent.mkdir(exist_ok=True)
        if path.suffix == ".png":
            Image.fromarray(marked(mark, dtype="uint8")).save(path)
        else:
            tifffile.imwrite(path, marked(mark, *planes), photometric="minisblack")
    return paths


@pytest.mark.parametrize(
    "stems",
    [
        "a2 A10 a100",
        "z_-10 z_-2 z_-0.5 z_0 z_0.25 z_0.5 z_+1",
        "z-2 z-1 z0 z1",
        "img-1 img-2 img-10",
        "0,125 0,25 0,5 1",
        "d1e-3 d5e-3 d1e-2",
        "v1.1 v1.2 v1.10",
        "1.2.840.9 1.2.840.10",
        "2021-12-31 2022-01-02",
        "img img_1 img_2",
    ],
)
def test_names_go_by_value(tmp_path, stems):
    paths = write(tmp_path, [f"{stem}.tif" for stem in stems.split()])
    assert marks_of(tmp_path) == list(range(len(paths)))
    assert marks_of(*sorted(paths)) == list(range(len(paths)))


def test_named_files_keep_their_order(tmp_path):
    red, green, blue, *numbered = write(
        tmp_path, ["red.tif", "green.tif", "blue.tif", "c1.tif", "c2.tif"]
    )
    assert marks_of(red, green, blue, "--join", "c") == [0, 1, 2]
    assert marks_of(red, red, blue, "--join", "c") == [0, 0, 2]
    assert marks_of(*numbered[::-1]) == [4, 3]


@pytest.mark.parametrize(
    "pattern",
    [
        "img_t{t:03}_z{z:03}_c{c}",
        "C{c}-Z{z}T{t}",
        "a_channel{c}_time{t}_slice_{z}",
        "e_w{c}GFP{c}_{z}_t{t}",
        "t{t}/{n}_z{z}_ch{c}",
    ],
)
def test_names_spell_axes(tmp_path, pattern):
    names = [
        pattern.format(t=t, z=z, c=c, n=n) + ".tif"
        for n, (t, z, c) in enumerate(np.ndindex(2, 3, 2))
    ]
    paths = write(tmp_path, names)
    given = sorted(paths) if "/" in pattern else [tmp_path]
    assert axes_of(*given) == (2, 3, 2)
    assert marks_of(*given) == list(range(12))
    assert axes_of(*given, "--join", "z") == (1, 12, 1)
    paths[5].unlink()
    assert "11 of the 12" in refusal_of(*[path for path in given if path.exists()])


def test_stacks_named_by_time_and_channel(tmp_path):
    write(tmp_path, [f"t{t}_c{c}.tif" for t, c in np.ndindex(2, 2)], 3)
    assert axes_of(tmp_path) == (2, 3, 2)
    assert marks_of(tmp_path, "--z", "1:2") == [0, 1, 2, 3]


def test_positions_are_series(tmp_path):
    write(tmp_path, [f"s{s}_t{t}.tif" for s, t in np.ndindex(2, 2)])
    assert "--variable" in refusal_of(tmp_path, status=2)
    assert marks_of(tmp_path, "--variable", 1) == [2, 3]


def test_the_user_chooses_between_equal_runs(tmp_path):
    write(tmp_path, ["dapi_1.tif", "dapi_2.tif", "gfp_1.tif", "gfp_2.tif"])
    assert "gfp_1.tif" in refusal_of(tmp_path, status=2)
    assert marks_of(tmp_path, "--variable", 1) == [2, 3]
    assert marks_of(tmp_path, "--variable", "ALL") == [0, 1, 2, 3]


@pytest.mark.parametrize(
    "others",
    [
        "MAX_cells.tif",
        "dark.tif",
        "cells_preview.png",
        "s0.png s1.png s2.png",
        "s0_mask.tif s1_mask.tif s2_mask.tif",
    ],
)
def test_files_beside_a_run_are_left_out_and_named(tmp_path, others):
    write(tmp_path, ["s0.tif", "s1.tif", "s2.tif"])
    write(tmp_path, others.split(), first=50)
    assert marks_of(tmp_path) == [0, 1, 2]
    assert others.split()[0] in warnings_of(tmp_path)


@pytest.mark.parametrize(
    "other", ["AVG_cells.tif", "cells_flat.tif", "projection.tif", "cells.png"]
)
def test_files_beside_a_stack_are_left_out(tmp_path, other):
    write(tmp_path, ["cells.tif"], 2)
    write(tmp_path, [other], first=50)
    assert marks_of(tmp_path) == [0, 0]


@pytest.mark.parametrize("result", ["c.tif", "c.npy", "c.mat", "c.png"])
def test_a_result_never_joins_its_input(tmp_path, result):
    write(tmp_path, ["a.tif", "b.tif"])
    succeed("process", tmp_path, "--reduce", "max", "-o", tmp_path / result)
    assert marks_of(tmp_path) == [0, 1]
    assert marks_of(tmp_path, "--variable", 1) == [1]


@pytest.mark.parametrize("contents", [b"", b"no picture", b"II*\0"])
def test_an_unreadable_member_needs_partial(tmp_path, contents):
    paths = write(tmp_path, ["1.tif", "2.tif", "3.tif"])
    paths[2].write_bytes(contents)
    for given in ([tmp_path], paths):
        assert "3.tif" in refusal_of(*given)
        assert marks_of(*given, "--partial") == [0, 1]


def test_other_files_are_no_members(tmp_path):
    write(tmp_path, ["1.tif", "2.tif"])
    (tmp_path / "done").touch()
    (tmp_path / "notes.txt").write_text("notes")
    assert marks_of(tmp_path) == [0, 1]


def test_a_cut_off_member_needs_partial(tmp_path):
    for n in range(2):
        np.save(tmp_path / f"{n}.npy", marked(n, 2))
    (tmp_path / "0.npy").write_bytes((tmp_path / "0.npy").read_bytes()[:-1])
    assert "0.npy" in refusal_of(tmp_path)


def test_a_skipped_number_needs_partial(tmp_path):
    paths = write(tmp_path, [f"s{n:03}.tif" for n in range(6)])
    chosen = paths[:2] + paths[3:]
    assert marks_of(*chosen) == [0, 1, 3, 4, 5]
    paths[2].unlink()
    assert "s002.tif" in refusal_of(tmp_path)
    assert "s002.tif" in refusal_of(*chosen)


def test_pixel_sizes_must_agree(tmp_path):
    def write_sized(name, side, unit):
        tifffile.imwrite(
            tmp_path / name,
            marked(0),
            imagej=True,
            resolution=(1 / side, 1 / side),
            metadata={"unit": unit},
        )

    write_sized("1.tif", 0.5, "um")
    write_sized("2.tif", 500, "nm")
    assert voxel_of(tmp_path) == (0.5, 0.5, None, "µm")
    write_sized("3.tif", 0.25, "um")
    assert voxel_of(tmp_path) is None


def test_channels_and_frames_are_never_mixed(tmp_path):
    def write_hyperstack(name, mark, *lengths):
        tifffile.imwrite(
            tmp_path / name, marked(mark, *lengths), imagej=True, metadata={"axes": "TZCYX"}
        )
        return tmp_path / name

    two, three, deep = (
        write_hyperstack("a.tif", 1, 2, 1, 2),
        write_hyperstack("b.tif", 2, 2, 1, 3),
        write_hyperstack("c.tif", 3, 2, 2, 2),
    )
    assert "channels differ" in refusal_of(two, three, status=2)
    assert axes_of(two, three, "--join", "c") == (5, 1, 2)
    assert described(two, deep)["complete"]
    assert marks_of(two, deep, "--channel", 0, "--reduce", "sum", "--along", "z") == [1, 1, 6, 6]
