"""Checks that each source includes only what its folder may use. See docs/architecture.md."""

import re
import sys
from pathlib import Path

# By the start of a header's path.
LIBRARIES = {
    "CLI11": "CLI/",
    "CUDA": r"cuda|cub/|nvrtc|nvtx3/|vector_types",
    "CUPTI": r"cupti\.h",
    "fmt": "fmt/",
    "formats": r"gdcm|nifti|tiff|zstd"
    r"|(blosc|bzlib|hdf5|libdeflate|lz4|lzf|lzma|matio|openjpeg|zlib)\.h",
    "Highway": "hwy/",
    "libdw": r"cxxabi\.h|dwarf\.h|elfutils/",
    "libunwind": r"libunwind\.h",
    "MEX": r"mex\.h|gpu/mxGPUArray\.h",
    "nanobind": "nanobind/",
    "oneTBB": "oneapi/",
    "OpenGL": "GL/",
    "POSIX": r"sys/|(dlfcn|fcntl|link|malloc|poll|pthread|sched|spawn|unistd|wordexp)\.h",
    "Qt": "Q",
    "slicewise": r"slicewise\.h",
    "xcb": "xcb/",
    "xxHash": "xxhash",
}

# What each folder may use beside itself, gpu/core and standard C++. The first pattern that matches
# a file's folder or the file itself applies. An entry is a library, or a pattern for a folder or a
# header. NAME stands for the same name on both sides, and * for any one name.
STEP_HEADERS = "gpu/steps/* gpu/analysis/operations.h gpu/expression gpu/fusion"
BEHIND_VIEWS = "app/io app/report app/saved app/stream app/window app/worker app/workspace"
MAY_USE = {
    "gpu/core/descriptor.h": "POSIX",
    "gpu/core/parcel.h": "POSIX",
    "gpu/core": "",
    "gpu/cpu": "Highway oneTBB POSIX",
    "gpu/cuda": "CUDA POSIX xxHash",
    "gpu/fusion": "gpu/cuda/launch_budget.h gpu/expression",
    "gpu/fusion/device": "gpu/fusion/layout.h",
    "gpu/expression": "",
    "gpu/recipe": "gpu/expression CLI11",
    "gpu/steps": "gpu/recipe",
    "gpu/steps/*": f"{STEP_HEADERS} gpu/recipe",
    "gpu/steps/*/cpu": f"{STEP_HEADERS} gpu/steps/*/cpu gpu/cpu Highway",
    "gpu/steps/*/cuda": f"{STEP_HEADERS} gpu/steps/*/cuda gpu/steps/*/device gpu/cuda CUDA"
    " gpu/fusion/device/instructions.cuh",
    "gpu/steps/*/device": "gpu/fusion/device gpu/steps/*",
    "gpu/engine/fusion.cpp": "gpu/steps/*",
    "gpu/engine": "gpu/recipe xxHash",
    "gpu/analysis": "",
    "gpu/analysis/cpu": "gpu/analysis gpu/cpu",
    "gpu/analysis/cuda": "gpu/analysis gpu/cuda",
    "gpu/volume": "",
    "gpu/volume/cpu": "gpu/volume gpu/cpu",
    "gpu/volume/cuda": "gpu/volume gpu/cuda",
    "gpu/lab": "gpu/engine gpu/lab/grids gpu/recipe gpu/trace/trace.h fmt POSIX",
    "gpu/lab/grids": "gpu/engine gpu/lab fmt",
    "gpu/inject": "POSIX",
    "gpu/inject/*": "gpu/inject CUDA CUPTI libunwind POSIX xxHash",
    "gpu/trace": "gpu/inject/fingerprint.h gpu/inject/records.h gpu/lab/statistics.h"
    " gpu/lab/units.h fmt",
    "gpu/backends": "gpu/cpu gpu/cuda POSIX",
    "gpu/live": "gpu/backends POSIX",
    "gpu/api": "gpu/backends gpu/engine gpu/live gpu/recipe slicewise.h",
    "gpu/display": "gpu/engine OpenGL",
    "gpu/display/interop": "gpu/cuda gpu/display CUDA",
    "app": "app/cli app/watch/watch_format.h ui/shell/run_window.h",
    "app/io": "app/formats app/formats/common app/formats/samples app/io/* fmt formats oneTBB"
    " POSIX Qt",
    "app/io/*": "app/formats app/formats/common app/formats/dicom/dicom_series.h app/io app/io/*"
    " fmt POSIX Qt",
    "app/formats": "app/formats/arrays app/formats/common app/formats/dicom/dicom_series.h app/io"
    " app/io/* fmt Qt",
    "app/formats/video/ffmpeg.cpp": "app/io app/io/* fmt POSIX Qt",
    "app/formats/*": "app/formats app/formats/arrays app/formats/common app/formats/hdf5 app/io"
    " app/io/* fmt formats Qt",
    "app/report": "gpu/inject/records.h gpu/lab gpu/trace fmt Qt",
    "app/tracing": "app/io/program_files.h gpu/backends gpu/inject gpu/lab gpu/trace fmt libdw"
    " POSIX Qt",
    "app/stream": "app/io gpu/engine gpu/lab/units.h gpu/recipe fmt",
    "app/worker": "app/io gpu/backends gpu/display gpu/display/interop"
    " gpu/lab/comparison.h gpu/recipe/plan.h Qt",
    "app/machine": "app/worker gpu/backends gpu/engine gpu/recipe POSIX Qt xcb",
    "app/saved": "app/io app/report app/stream gpu/lab gpu/recipe gpu/trace Qt",
    "app/workspace": "app/io app/report app/saved app/stream app/worker/generation.h gpu/recipe"
    " gpu/expression fmt Qt",
    "app/code": "app/io app/report app/stream gpu/engine gpu/expression gpu/recipe"
    " gpu/steps/kernel fmt Qt",
    "app/window": f"{BEHIND_VIEWS} gpu/backends gpu/lab gpu/live gpu/recipe fmt Qt",
    "app/cli": "app/code app/io app/machine app/report app/saved app/stream"
    " app/tracing app/window/theme_names.h app/workspace/view_list.h gpu/backends gpu/lab"
    " gpu/recipe gpu/trace CLI11 fmt POSIX Qt",
    "app/mex": "gpu/api/slicewise_bindings.h MEX slicewise",
    "app/python": "gpu/api/slicewise_bindings.h gpu/recipe nanobind",
    "app/watch": f"{BEHIND_VIEWS} app/tracing Qt",
    "app/NAME": f"{BEHIND_VIEWS} app/code gpu/analysis gpu/backends gpu/display gpu/engine"
    " gpu/lab gpu/recipe gpu/volume fmt Qt",
    "ui/widgets": "app/io/input.h app/report app/window/theme_names.h gpu/analysis/levels.h Qt",
    "ui/canvas": "gpu/display/frame.h gpu/display/frame_exchange.h ui/widgets Qt",
    "ui/plots": "app/report gpu/lab/frame_bill.h gpu/lab/trace.h gpu/trace/trace.h ui/widgets Qt",
    "ui/recipe": "app/explore app/io/input.h app/machine app/report app/window app/workspace"
    " gpu/expression gpu/recipe ui/compare/code_dialog.h ui/widgets Qt",
    "ui/shell": "app/io/input.h app/io/input_text.h app/machine app/report app/saved app/window"
    " app/worker app/workspace gpu/backends/backends.h gpu/recipe ui/canvas ui/recipe ui/widgets"
    " Qt",
    "ui/watch": "app/report app/tracing/reuse_trial.h app/watch gpu/lab/units.h gpu/trace"
    " ui/plots ui/shell ui/widgets Qt",
    "ui/NAME": "app/NAME app/code app/io/stack_info.h app/report app/saved"
    " app/window/export_queue.h gpu/lab/comparison.h gpu/lab/verdict.h"
    " gpu/recipe gpu/volume ui/canvas ui/plots ui/shell ui/widgets Qt",
}

INCLUDE = re.compile(r'\s*#\s*include\s*([<"])(.+)[>"]')


def matches(pattern: str, path: Path) -> bool:
    expression = re.escape(pattern).replace(r"\*", "[^/.]+").replace("NAME", "[^/.]+")
    return any(re.fullmatch(expression, str(one)) for one in (path, path.parent))


def is_allowed(allowed: list[str], header: str, is_ours: bool) -> bool:
    if is_ours:
        return any(matches(pattern, Path(header)) for pattern in allowed)
    for library, start in LIBRARIES.items():
        if re.match(start, header):
            return library in allowed
    return re.fullmatch(r"[a-z_]+|std(def|int)\.h", header) is not None


def problems_in(source: Path) -> list[str]:
    folder = source.parent
    rule = next((uses for pattern, uses in MAY_USE.items() if matches(pattern, source)), None)
    if rule is None:
        return [f"{source}: {folder} is not in the table of folders."]
    allowed = [str(folder), "gpu/core", *rule.replace("NAME", folder.name).split()]
    return [
        f"{source}:{number}: {folder} may not use {found[2]}."
        for number, line in enumerate(source.read_text(encoding="utf-8").splitlines(), 1)
        if (found := INCLUDE.match(line)) and not is_allowed(allowed, found[2], found[1] == '"')
    ]


if __name__ == "__main__":
    sources = [Path(name) for name in sys.argv[1:] if not name.startswith(("docs/", "tests/"))]
    sys.exit("\n".join(problem for source in sources for problem in problems_in(source)) or None)
