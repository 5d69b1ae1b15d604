"""The window and doctor start on whatever display works, or say what to install. Neither aborts."""

import json
import os
import shutil
import socket
import subprocess
import tempfile
import threading
import time
from pathlib import Path

import pytest
from PIL import Image

X11 = os.environ.get("DISPLAY", "")
needs_x11 = pytest.mark.skipif(not X11, reason="There is no X server.")
PLUGINS = Path(os.environ["QT_PLUGINS"])


def start(words, variables):
    session = ("DISPLAY", "WAYLAND_DISPLAY", "XDG_SESSION_TYPE", "QT_QPA_PLATFORM")
    inherited = {name: value for name, value in os.environ.items() if name not in session}
    return subprocess.run(
        [variables.get("PROGRAM", "slicewise"), *map(str, words), "--backend", "cpu"],
        env=inherited | variables,
        capture_output=True,
        text=True,
        timeout=120,
    )


@pytest.fixture
def check(tmp_path):
    """Runs doctor and the window, and checks their exit status and what they say."""

    def check_both(variables, saying, *, window, doctor):
        examined = start(["doctor", "--json"], variables)
        assert examined.returncode == doctor, examined.stderr
        (opengl,) = (c for c in json.loads(examined.stdout)["checks"] if c["name"] == "opengl")
        assert all(words in opengl["detail"] for words in saying), opengl["detail"]

        picture = tmp_path / "window.png"
        shown = start(["--view", "explore", "--screenshot", picture], variables)
        assert shown.returncode == window, shown.stderr
        if window == 0:
            assert len(Image.open(picture).convert("L").getcolors()) > 100
        else:
            assert all(words in shown.stderr for words in saying), shown.stderr

    return check_both


@pytest.fixture
def runtime_folder():
    with tempfile.TemporaryDirectory() as folder:  # The path of a socket must be short.
        yield folder


@pytest.fixture
def weston(runtime_folder):
    if not shutil.which("weston"):
        pytest.skip("Weston is not installed.")
    session = {"XDG_RUNTIME_DIR": runtime_folder, "WAYLAND_DISPLAY": "weston"}
    options = ["--backend=headless-backend.so", "--socket=weston", "--no-config", "--use-pixman"]
    with subprocess.Popen(["weston", *options], env=os.environ | session) as compositor:
        try:
            while not os.path.exists(f"{runtime_folder}/weston"):
                assert compositor.poll() is None
                time.sleep(0.05)
            yield session
        finally:
            compositor.terminate()


@pytest.fixture
def listener(runtime_folder):
    """A Wayland session whose socket accepts connections and drops them."""

    def drop_clients():
        try:
            while True:
                server.accept()[0].close()
        except OSError:
            return

    with socket.socket(socket.AF_UNIX) as server:
        server.bind(f"{runtime_folder}/listener")
        server.listen()
        threading.Thread(target=drop_clients, daemon=True).start()
        yield {"XDG_RUNTIME_DIR": runtime_folder, "WAYLAND_DISPLAY": "listener"}
        server.shutdown(socket.SHUT_RDWR)


def program_without(pattern, folder):
    """A copy of the program, whose qt.conf leads to Qt's plug-ins less those that match."""
    shutil.copytree(
        PLUGINS,
        folder / "plugins",
        ignore=shutil.ignore_patterns(pattern),
        copy_function=os.symlink,
    )
    (folder / "qt.conf").write_text("[Paths]\nPlugins = plugins\n")
    return {"PROGRAM": shutil.copy(shutil.which("slicewise"), folder)}


def test_the_window_opens_on_wayland(check, weston):
    check(weston, ["through wayland"], window=0, doctor=0)


def test_nvidias_egl_is_asked_for_desktop_opengl(check, weston):
    nvidia = {"LD_PRELOAD": os.environ["NVIDIA_EGL_VENDOR"]}
    check(weston | nvidia, ["through wayland"], window=0, doctor=0)


def test_a_missing_wayland_plugin_is_named(check, listener, tmp_path):
    variables = listener | program_without("*wayland*", tmp_path)
    check(variables, ["Install qt6-wayland"], window=1, doctor=1)


@needs_x11
@pytest.mark.parametrize("platform", ["", "wayland"])
def test_x11_stands_in_for_a_missing_wayland_plugin(check, listener, tmp_path, platform):
    variables = listener | program_without("*wayland*", tmp_path)
    variables |= {"DISPLAY": X11, "QT_QPA_PLATFORM": platform}
    check(variables, ["through xcb", "Install qt6-wayland"], window=0, doctor=0)


@needs_x11
def test_a_missing_x11_plugin_is_named(check, tmp_path):
    variables = {"DISPLAY": X11} | program_without("libqxcb.so", tmp_path)
    check(variables, ['"xcb"', "Install qt6-qpa-plugins"], window=1, doctor=1)


@needs_x11
def test_a_plugin_that_lacks_a_library_is_named(check, tmp_path):
    variables = {"DISPLAY": X11} | program_without("libqxcb.so", tmp_path)
    plugin = (PLUGINS / "platforms/libqxcb.so").read_bytes()
    broken = plugin.replace(b"libQt6XcbQpa.so", b"libQt6Absent.so")
    (tmp_path / "plugins/platforms/libqxcb.so").write_bytes(broken)
    check(variables, ["does not load", "libQt6Absent"], window=1, doctor=1)


def test_an_unknown_platform_is_named(check):
    check({"QT_QPA_PLATFORM": "cocoa"}, ['no plug-in for "cocoa"'], window=1, doctor=1)


def test_a_dead_wayland_display_is_no_display(check, runtime_folder):
    dead = {"XDG_RUNTIME_DIR": runtime_folder, "WAYLAND_DISPLAY": "gone"}
    check(dead, ["There is no display", '"gone" does not answer'], window=1, doctor=0)


@needs_x11
def test_x11_stands_in_for_a_dead_wayland_display(check, runtime_folder):
    dead = {"XDG_RUNTIME_DIR": runtime_folder, "WAYLAND_DISPLAY": "gone"}
    variables = dead | {"DISPLAY": X11, "QT_QPA_PLATFORM": "wayland"}
    check(variables, ["through xcb"], window=0, doctor=0)


@pytest.mark.parametrize("words", [["doctor"], []])
def test_a_platform_that_fails_later_is_no_abort(words):
    result = start(
        words,
        {
            "QT_QPA_PLATFORM": "eglfs",
            "QT_QPA_EGLFS_INTEGRATION": "none",
            "QT_QPA_EGLFS_FB": "/no/such/screen",
        },
    )
    assert result.returncode == 1
    assert 'could not start on the platform "eglfs' in result.stderr
