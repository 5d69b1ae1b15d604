"""Runs the slicewise that is on the path, for the suites that pytest runs."""

import json
import os
import subprocess
import tempfile

import numpy as np


def call(*words):
    return subprocess.run(["slicewise", *map(str, words)], capture_output=True, text=True)


def succeed(*words):
    result = call(*words)
    assert result.returncode == 0, result.stderr
    return result


def described(*words):
    return json.loads(succeed("info", *words, "--json").stdout)


def axes_of(*words):
    axes = described(*words)["axes"]
    return axes["c"], axes["z"], axes["t"]


def voxel_of(*words):
    size = described(*words)["voxel_size"]
    return size and (size["x"], size["y"], size["z"], size["unit"])


def warnings_of(*words):
    return " ".join(described(*words)["warnings"])


def planes_of(*words):
    with tempfile.TemporaryDirectory() as folder:
        succeed("process", *words, "--backend", "cpu", "-o", f"{folder}/planes.npy")
        return np.load(f"{folder}/planes.npy")


def marks_of(*words):
    """The first value of each plane."""
    return planes_of(*words)[:, 0, 0].tolist()


def refusal_of(*words, status=1):
    """The message of a process command that must fail, and write nothing."""
    with tempfile.TemporaryDirectory() as folder:
        result = call("process", *words, "--backend", "cpu", "-o", f"{folder}/planes.npy")
        assert result.returncode == status, result.stderr
        assert not os.listdir(folder)
        return result.stderr


def assert_planes(got, wanted, rtol=0):
    """Any leading axes of what is wanted count as planes."""
    wanted = np.asarray(wanted)
    wanted = wanted.reshape(-1, *wanted.shape[wanted.ndim - got.ndim + 1 :])
    assert got.shape == wanted.shape
    np.testing.assert_allclose(got, wanted, rtol=rtol)


def pixels(*shape, dtype="uint16", below=250):
    return np.random.default_rng(shape).integers(0, below, shape).astype(dtype)


def marked(value, *planes, dtype="uint16"):
    return np.full((*planes, 5, 6), value, dtype)
