"""The projects that "slicewise code" writes. tests/bench/projects.py runs them all on a GPU."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest
import tifffile

from program import call, pixels, succeed

HERE = Path(__file__).parent
BUILD = Path(shutil.which("slicewise")).parent
EXAMPLE = HERE.parents[2] / "resources" / "step.cu"
STACK = "sample:noise:20x12x6:uint16"
ARRAYS = ["--array", "W=sample:noise:33x24x1:float64", "--array", "M=sample:noise:33x24x6:uint8"]
LOOP = (
    'resize(size=33x24) | stencil("W(0,0)*cos(I(0,0)*k) + M(0,1)*slice", k=0.01)'
    " | reduce(mean) | convert(same)"
)


def run(*words):
    result = subprocess.run(list(map(str, words)), capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def build_on_the_host(folder, entry, *flags):
    steps = folder / "steps.h"
    steps.write_text(steps.read_text().replace("--backend cuda", "--backend cpu"))
    sources = [entry, "loop.cpp", "recipe.cpp", "this_recipe.cpp"]
    (folder / "all.cpp").write_text("".join(f'#include "{name}"\n' for name in sources))
    includes = [f"-I{folder}/include", f"-I{HERE}/host_runtime"]
    libraries = [f"-L{BUILD}", "-lslicewise", f"-Wl,-rpath,{BUILD}"]
    run(
        "c++",
        "-std=c++17",
        "-Wall",
        "-Wextra",
        "-Werror",
        *includes,
        folder / "all.cpp",
        *flags,
        *libraries,
    )


@pytest.mark.parametrize(
    ("strategy", "work"),
    [
        (
            "round-trip",
            ["sample:ragged", "--steps", "gray | edges(thin, stack) | pyramid(2) | convert(int8)"],
        ),
        ("pool+in-flight=3", [STACK, "--steps", LOOP, *ARRAYS]),
        (
            "fastest",
            [
                "{cells}",
                "--steps",
                'reduce(max, along=t) | stencil("I(0,0)*slice") | reduce(sum, along=z)',
            ],
        ),
        ("grids-per-pass", [STACK, "--steps", "flip(x) | " + LOOP, *ARRAYS]),
    ],
)
def test_on_the_cpu_a_project_gives_the_digest_of_a_race(tmp_path, strategy, work):
    cells = tmp_path / "cells.tif"
    tifffile.imwrite(cells, pixels(3, 4, 2, 10, 12), imagej=True, metadata={"axes": "TZCYX"})
    work = [word.replace("{cells}", str(cells)) for word in work] + ["--backend", "cpu"]
    folder = tmp_path / "project"
    succeed("code", *work, "--strategy", strategy, "--as", "CUDA", "-o", folder)
    build_on_the_host(folder, "main.cpp", f'-DDATA_FOLDER="{folder}/data"', "-o", folder / "recipe")
    race = json.loads(succeed("compare", *work, "--json").stdout)
    assert f"digest: {race['strategies'][0]['digest']}\n" in run(folder / "recipe")


@pytest.mark.skipif(not shutil.which("octave-config"), reason="No Octave")
def test_on_the_cpu_a_mex_function_runs_in_octave(tmp_path):
    steps = 'flip(x) | stencil("I(0,0)*W(0,0) + M(0,0) + slice + 10*row")'
    arrays = ["--array", "W=sample:noise:4x3x1:uint8", "--array", "M=sample:noise:4x3x2:uint8"]
    succeed(
        "code",
        "sample:noise:4x3x2:float64",
        "--steps",
        steps,
        *arrays,
        "--strategy",
        "streamed",
        "--as",
        "mex",
        "-o",
        tmp_path,
    )
    headers = run("octave-config", "-p", "OCTINCLUDEDIR").strip()
    build_on_the_host(
        tmp_path,
        "gateway.cpp",
        "-isystem",
        headers,
        "-shared",
        "-fPIC",
        "-o",
        tmp_path / "recipe_mex.mex",
    )
    script = """
        for n = [5 5 7]
            x = randi(99, n, 9, 4); M = randi(99, n, 9, 4); W = randi(9, n, 9);
            expected = flip(x, 2) .* W + M + reshape(0:3, 1, 1, 4) + 10 * (0:n-1)';
            assert(recipe_mex(x, M, W), expected);
        end
        fail("recipe_mex(single(x), M, W)", "must be of class double");
        fail("recipe_mex(x, M, W')", "must have one size");
        fail("recipe_mex(x, W, W)", "M needs a plane for each slice");
        recipe_mex(x, M, W); clear recipe_mex; recipe_mex(x, M, W);
    """
    run("octave-cli", "--norc", "--no-history", "--path", tmp_path, "--eval", script)


@pytest.mark.parametrize(
    ("kind", "strategy", "built"),
    [("cuda", "graph", "recipe"), ("mex", "preallocated", "recipe_mex.mex")],
)
def test_a_project_with_the_users_kernel_builds(tmp_path, kind, strategy, built):
    if kind == "mex" and not shutil.which("octave-config"):
        pytest.skip("No Octave")
    kernel = tmp_path / 'my "own" ${kernel}.cu'
    kernel.write_text(
        "#include <vector>\n#ifdef _WIN32\n#include <windows.h>\n#endif\n"
        + EXAMPLE.read_text().replace("int slice,", "int slice, Array W,")
    )
    steps = f"resize(size=33x24) | kernel('{kernel}', amount=0.5) | reduce(sum)"
    folder = tmp_path / "a project"
    succeed(
        "code",
        STACK,
        "--steps",
        steps,
        *ARRAYS[:2],
        "--strategy",
        strategy,
        "--as",
        kind,
        "-o",
        folder,
    )
    assert str(tmp_path) not in (folder / "this_recipe.cpp").read_text()
    run("cmake", "-S", folder, "-B", folder / "build", "-G", "Ninja", "-DCMAKE_BUILD_TYPE=None")
    run("cmake", "--build", folder / "build")
    assert (folder / "build" / built).exists()


def test_nothing_is_replaced_unasked(tmp_path):
    (tmp_path / "loop.cpp").write_text("mine")
    refused = call("code", STACK, "-o", tmp_path)
    assert refused.returncode == 1
    assert "--force" in refused.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["loop.cpp"]
    succeed("code", STACK, "-o", tmp_path, "--force")
    assert "cudaMalloc" in (tmp_path / "loop.cpp").read_text()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--steps", f"kernel('{EXAMPLE}')", "--strategy", "grids-table"], "not from a table"),
        (["--steps", "threshold(otsu)", "--as", "mex"], "Give level as a number"),
        (["--steps", "reduce(max, along=t)", "--as", "mex"], "slices along one axis"),
        (["--steps", "gray"], "changes nothing"),
        (["--as", "python"], "Choose from cuda, mex"),
    ],
)
def test_what_has_no_code_is_refused(tmp_path, options, message):
    refused = call("code", STACK, *options, "-o", tmp_path / "project")
    assert refused.returncode == 2
    assert message in refused.stderr
    assert not list(tmp_path.iterdir())
