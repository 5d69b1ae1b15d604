"""Videos give the frames that ffmpeg decodes in one run, in any order, with their times."""

import json
import os
import shutil
import subprocess

import numpy as np
import pytest
import tifffile

from program import assert_planes, axes_of, call, described, pixels, planes_of, refusal_of, succeed

FRAMES = 60
PATTERN = ["-f", "lavfi", "-i", "testsrc2=size=64x48:rate=30000/1001", "-frames:v", str(FRAMES)]
CODINGS = {
    "h264.mp4": "-c:v libx264 -g 12 -bf 3",
    "open.mkv": "-c:v libx264 -x264-params open-gop=1:keyint=10:bframes=3:b-adapt=0",
    "h264.avi": "-c:v libx264 -g 12 -bf 2",
    "h264.ts": "-c:v libx264 -g 12 -bf 2",
    "hevc.mov": "-c:v libx265 -x265-params keyint=12:log-level=none",
    "mpeg2.mpg": "-c:v mpeg2video -g 9 -bf 2",
    "mpeg4.avi": "-c:v mpeg4 -g 12",
    "mjpeg.avi": "-c:v mjpeg",
    "palette.avi": "-c:v rawvideo -pix_fmt pal8",
    "palette.mov": "-c:v rawvideo -pix_fmt pal8",
    "vp9.webm": "-c:v libvpx-vp9 -g 15",
}


def ffmpeg(*words):
    return subprocess.run(["ffmpeg", "-v", "error", *words], check=True, capture_output=True).stdout


def decoded(path, shape=(48, 64, 3), kind="rgb24", dtype="u1"):
    raw = ffmpeg("-i", path, "-fps_mode", "passthrough", "-pix_fmt", kind, "-f", "rawvideo", "-")
    return np.frombuffer(raw, dtype).reshape(-1, *shape)


def probed(path):
    command = [
        "ffprobe",
        "-v",
        "error",
        "-count_frames",
        "-show_streams",
        "-show_format",
        "-of",
        "json",
    ]
    found = json.loads(subprocess.run([*command, path], check=True, capture_output=True).stdout)
    return found["streams"][0], found["format"]


@pytest.fixture
def movie(tmp_path):
    ffmpeg(*PATTERN, *CODINGS["h264.mp4"].split(), "-movflags", "faststart", tmp_path / "a.mp4")
    return tmp_path / "a.mp4"


@pytest.mark.parametrize("name", CODINGS)
def test_exact_frames_forwards_and_backwards(tmp_path, name):
    path = tmp_path / name
    ffmpeg(*PATTERN, *CODINGS[name].split(), path)
    frames = decoded(path)
    assert axes_of(path) == (1, 1, FRAMES)
    assert described(path)["frame_interval_s"] == pytest.approx(1001 / 30000)
    assert_planes(planes_of(path), frames)
    assert_planes(planes_of(path, "--axes", "zyxs", "--steps", "flip(z)"), frames[::-1])
    for first in (11, 23, 24, 59):
        assert_planes(
            planes_of(path, "--frames", f"{first}:{first + 2}"), frames[first : first + 2]
        )


def test_a_grey_palette_is_grey(tmp_path):
    frames = (np.arange(20 * 16 * 32).reshape(20, 16, 32) * 7 % 256).astype("u1")
    frames.tofile(tmp_path / "a.raw")
    given = ["-f", "rawvideo", "-pix_fmt", "gray", "-s", "32x16", "-i", tmp_path / "a.raw"]
    ffmpeg(*given, "-c:v", "qtrle", "-pix_fmt", "gray", tmp_path / "a.mov")
    assert_planes(planes_of(tmp_path / "a.mov", "--frames", "13:"), frames[13:])


def test_uneven_times(tmp_path):
    path = tmp_path / "a.mkv"
    ffmpeg(*PATTERN, "-vf", "settb=1/1000,setpts=N*N*10+N*50", "-fps_mode", "passthrough",
           "-enc_time_base", "1/1000", "-g", "8", path)  # fmt: skip
    info = described(path)
    assert info["frame_interval_s"] is None
    assert info["frame_times_s"] == pytest.approx([n * n / 100 + n / 20 for n in range(FRAMES)])
    assert_planes(planes_of(path, "--frames", "37:40"), decoded(path)[37:40])
    succeed("process", path, "--frames", "2:5", "-o", tmp_path / "a.ome.tif")
    assert described(tmp_path / "a.ome.tif")["frame_times_s"] == pytest.approx([0.14, 0.24, 0.36])


def test_a_header_that_counts_frames_which_an_edit_list_hides(tmp_path, movie):
    path = tmp_path / "cut.mp4"
    ffmpeg("-ss", "0.55", "-i", movie, "-c", "copy", path)
    assert int(probed(path)[0]["nb_frames"]) > len(decoded(path))
    assert_planes(planes_of(path), decoded(path))
    assert described(path)["complete"]


@pytest.mark.parametrize(("kind", "dtype", "top"), [("gray", "u1", 250), ("gray12le", "u2", 4000)])
def test_grey_keeps_its_values(tmp_path, kind, dtype, top):
    data = pixels(5, 7, 9, dtype=dtype, below=top)
    data.tofile(tmp_path / "raw")
    ffmpeg("-f", "rawvideo", "-pix_fmt", kind, "-s", "9x7", "-i", tmp_path / "raw", "-c:v", "ffv1",
           tmp_path / "a.mkv")  # fmt: skip
    assert_planes(planes_of(tmp_path / "a.mkv"), data)


def test_a_phones_turned_video_stands_upright(tmp_path, movie):
    turned = bytearray(movie.read_bytes())
    at = turned.index(b"tkhd") + 44
    turned[at : at + 20] = np.array([0, 1 << 16, 0, -1 << 16, 0], ">i4").tobytes()
    movie.write_bytes(turned)
    assert_planes(planes_of(movie), decoded(movie, (64, 48, 3)))


@pytest.mark.parametrize("name", ["-i.mp4", "concat:a|b.mp4", "a%03d 'b' $(c).mp4", "pipe:0"])
def test_a_name_is_only_a_name(tmp_path, movie, name, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(movie, name)
    assert axes_of(f"./{name}" if name[0] == "-" else name) == (1, 1, FRAMES)
    succeed("process", movie, "-o", f"./{name}.mp4")
    assert int(probed(f"file:{name}.mp4")[0]["nb_read_frames"]) == FRAMES


@pytest.mark.parametrize(
    "text", ["ffconcat version 1.0\nfile a.mp4\n", "#EXTM3U\n#EXTINF:2,\na.mp4\n#EXT-X-ENDLIST\n"]
)
def test_a_playlist_opens_no_other_file(tmp_path, movie, text):
    (tmp_path / "list.mp4").write_text(text)
    assert "it is not a" in refusal_of(tmp_path / "list.mp4")


@pytest.mark.parametrize("name", ["h264.mp4", "open.mkv", "mjpeg.avi"])
def test_a_video_that_is_cut_off_is_incomplete(tmp_path, name):
    path = tmp_path / name
    ffmpeg(*PATTERN, *CODINGS[name].split(), "-movflags", "faststart", path)
    frames = decoded(path)
    os.truncate(path, path.stat().st_size * 3 // 4)
    assert "cut off" in refusal_of(path)
    held = planes_of(path, "--partial")
    assert 10 < len(held) < FRAMES
    assert_planes(held[:10], frames[:10])


def test_a_damaged_frame_is_not_made_up(movie):
    data = bytearray(movie.read_bytes())
    data[len(data) // 2 : len(data) // 2 + 200] = bytes(range(200))
    movie.write_bytes(data)
    assert "cannot be decoded" in (refusal := refusal_of(movie)) or "damaged" in refusal


def test_without_ffmpeg_the_error_says_what_to_install(tmp_path, movie, monkeypatch):
    (tmp_path / "slicewise").symlink_to(shutil.which("slicewise"))
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "Install the package ffmpeg" in refusal_of(movie)
    assert "ffmpeg" in call("process", "sample:phantom", "-o", tmp_path / "b.mp4").stderr


def test_a_stack_becomes_a_movie(tmp_path):
    ramp = np.linspace(1000, 3000, 6 * 33 * 47).reshape(6, 33, 47).astype("u2")
    metadata = {"axes": "TYX", "finterval": 0.2, "unit": "um"}
    tifffile.imwrite(tmp_path / "a.tif", ramp, imagej=True, resolution=(4, 4), metadata=metadata)
    notes = succeed("process", tmp_path / "a.tif", "-o", tmp_path / "a.mp4").stderr
    assert "range=auto" in notes and "even sides" in notes
    stream, container = probed(tmp_path / "a.mp4")
    found = [stream[key] for key in ("codec_name", "pix_fmt", "width", "height", "r_frame_rate")]
    assert found == ["h264", "yuv420p", 48, 34, "5/1"]
    assert "convert(uint8" in container["tags"]["comment"]
    shown = decoded(tmp_path / "a.mp4", (34, 48), "gray")[:, :33, :47]
    assert np.abs(shown - (ramp - 1000) * 0.1275).max() < 4

    succeed("process", tmp_path / "a.tif", "--fps", "25", "-o", tmp_path / "b.mp4")
    assert probed(tmp_path / "b.mp4")[0]["r_frame_rate"] == "25/1"
    info = described(tmp_path / "b.mp4")
    assert (info["frame_interval_s"], info["voxel_size"]["x"], info["samples"]) == (0.2, 0.25, 1)


def test_channels_are_laid_over_each_other(tmp_path):
    data = np.zeros((3, 2, 32, 32), "u1")
    data[:, 0, :16] = data[:, 1, :, :16] = 200
    colours = {"Color": [0x00FF00FF, 0x0000FFFF]}
    tifffile.imwrite(tmp_path / "a.ome.tif", data, metadata={"axes": "ZCYX", "Channel": colours})
    succeed("process", tmp_path / "a.ome.tif", "-o", tmp_path / "a.mp4")
    frames = decoded(tmp_path / "a.mp4", (32, 32, 3)).astype(int)
    assert len(frames) == 3
    corners = [[[0, 200, 200], [0, 200, 0]], [[0, 0, 200], [0, 0, 0]]]
    assert np.abs(frames[1, 4::24, 4::24] - corners).max() < 6


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_movie_stands_as_a_png_does(tmp_path, orientation):
    blocks = np.kron(np.arange(6, dtype="u1").reshape(2, 3) * 50, np.ones((16, 16), "u1"))
    tifffile.imwrite(tmp_path / "a.tif", blocks, extratags=[(274, "H", 1, orientation)])
    for name in ("a.png", "a.mp4"):
        succeed("process", tmp_path / "a.tif", "-o", tmp_path / name)
    difference = planes_of(tmp_path / "a.mp4").astype(int) - planes_of(tmp_path / "a.png")
    assert np.abs(difference).max() < 10
