"""Faults inside libraries, which a sanitizer does not see."""

import subprocess

import pytest


@pytest.mark.parametrize("output", ["planes/", "plane.png"])
def test_pictures_that_a_worker_has_written_leave_a_sound_heap(tmp_path, output):
    words = [
        "process",
        "sample:noise:8x8x1:uint8",
        "--backend",
        "cpu",
        "-o",
        f"{tmp_path}/{output}",
    ]
    command = ["valgrind", "--quiet", "--error-exitcode=9", "slicewise", *words]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
