"""A damaged or hostile store gets a quick error that names the cause, in little memory."""

import json
import os
import resource
import subprocess

import numcodecs
import numpy as np
import pytest
import zarr

from program import pixels, refusal_of
from stores import describe, new_group, write_image

DATA = pixels(4, 16, 16)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.zarr"


def edit(file, **changes):
    file.write_text(json.dumps({**json.loads(file.read_text()), **changes}))


def capped_refusal_of(path):
    def cap():
        if "ASAN_OPTIONS" not in os.environ:  # The sanitizer maps terabytes.
            resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))

    command = ["slicewise", "process", path, "--backend", "cpu", "-o", f"{path}.npy"]
    result = subprocess.run(command, capture_output=True, text=True, timeout=20, preexec_fn=cap)
    assert result.returncode == 1, result.stderr
    assert str(path) in result.stderr
    return result.stderr


@pytest.mark.parametrize("name", ["Blosc", "Zlib", "GZip", "Zstd", "LZ4", "BZ2", "LZMA"])
def test_chunks_of_the_wrong_size(path, name):
    codec = getattr(numcodecs, name)()
    zarr.create_array(path, data=DATA, chunks=(2, 16, 16), zarr_format=2, compressors=codec)
    chunk = path / "1.0.0"
    whole = chunk.read_bytes()
    chunk.write_bytes(codec.encode(bytes(8 << 20)))
    assert "more bytes than the array declares" in capped_refusal_of(path)
    chunk.write_bytes(codec.encode(bytes(10)))
    assert "holds 10 bytes" in capped_refusal_of(path)
    for damaged in (whole[: len(whole) // 2], b"", b"\xff" * 50):
        chunk.write_bytes(damaged)
        assert "1.0.0" in capped_refusal_of(path)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"chunks": [1 << 20, 1 << 20, 1 << 20]}, "2 GiB"),
        ({"chunks": [2, 16, 1 << 25]}, "chunk"),
        ({"chunks": [0, 16, 16]}, "a length for each axis"),
        ({"chunks": [2, 16]}, "a length for each axis"),
        ({"shape": [-1, 16, 16]}, "shape"),
        ({"shape": [1 << 40, 16, 16]}, "planes"),
        ({"shape": [4, 1 << 40, 16]}, "a side can be"),
        ({"shape": [0, 16, 16]}, "no pixels"),
        ({"dtype": "<c8"}, "complex"),
        ({"dtype": [["a", "<u2"]]}, "records"),
        ({"dtype": "|O"}, "Python objects"),
        ({"compressor": {"id": "pickle"}}, '"pickle" is not supported'),
        ({"filters": [{"id": "fixedscaleoffset"}]}, "fixedscaleoffset"),
        ({"filters": [{"id": "delta", "dtype": "<u4"}]}, "delta"),
        ({"dimension_separator": "/../"}, "separator"),
        ({"zarr_format": 4}, "version 4"),
    ],
    ids=str,
)
def test_metadata(path, changes, cause):
    zarr.create_array(path, data=DATA, chunks=(2, 16, 16), zarr_format=2)
    edit(path / ".zarray", **changes)
    assert cause in capped_refusal_of(path)


def test_json_that_is_cut_off(path):
    zarr.create_array(path, data=DATA)
    (path / "zarr.json").write_text((path / "zarr.json").read_text()[:50])
    assert "JSON is damaged" in capped_refusal_of(path)


def test_shards(path):
    sharding = zarr.codecs.ShardingCodec(chunk_shape=(1, 8, 8))
    zarr.create_array(path, data=DATA, chunks=DATA.shape, serializer=sharding, compressors=None)
    shard = path / "c/0/0/0"
    whole = shard.read_bytes()
    shard.write_bytes(whole[:-9] + b"x" + whole[-8:])
    assert "checksum is wrong" in capped_refusal_of(path)
    shard.write_bytes(whole[:20])
    assert "cut off" in capped_refusal_of(path)
    index = np.full((16, 2), 1 << 60, "<u8")
    shard.write_bytes(whole[:-260] + bytes(numcodecs.CRC32C().encode(index)))
    assert "cut off" in capped_refusal_of(path)


def test_a_chunk_that_is_a_pipe_or_a_link_to_nothing(path):
    zarr.create_array(path, data=DATA, chunks=(2, 16, 16), zarr_format=2)
    (path / "0.0.0").unlink()
    os.mkfifo(path / "0.0.0")
    assert "not an ordinary file" in capped_refusal_of(path)
    (path / "0.0.0").unlink()
    (path / "0.0.0").symlink_to("never-fetched")
    assert "No such file" in capped_refusal_of(path)


@pytest.mark.parametrize("way", ["../other.zarr/0", "0/../../other.zarr/0", "link/0", "whole"])
def test_a_level_outside_the_store(tmp_path, path, way):
    write_image(new_group(tmp_path / "other.zarr"), DATA, "zyx")
    group = new_group(path)
    write_image(group, DATA, "zyx")
    (path / "link").symlink_to(tmp_path / "other.zarr")
    multiscales = group.attrs["multiscales"]
    multiscales[0]["datasets"][0]["path"] = f"{tmp_path}/other.zarr/0" if way == "whole" else way
    group.attrs["multiscales"] = multiscales
    assert "outside the store" in refusal_of(path)


@pytest.mark.parametrize(
    "ome",
    [
        {"plate": {"wells": [{"path": "../other.zarr"}]}},
        {"well": {"images": [{"path": "../other.zarr"}]}},
    ],
    ids=str,
)
def test_a_well_or_a_field_outside_the_store(tmp_path, path, ome):
    write_image(new_group(tmp_path / "other.zarr"), DATA, "zyx")
    describe(new_group(path), ome)
    assert "outside the store" in refusal_of(path)


def test_a_plate_that_names_itself(path):
    describe(new_group(path), {"plate": {"wells": [{"path": "."}]}, "well": {}})
    assert "holds no array" in capped_refusal_of(path)
