"""Checks that each source includes only what its folder may use. See docs/architecture.md."""

import re
import sys
from pathlib import Path

# By the start of a header's path.
LIBRARIES = {
    "CLI11": "CLI/",
    "CUDA": r"cuda|cub/|nvrtc|nvtx3/|vector_types",
    "fmt": "fmt/",
    "formats": r"gdcm|hdf5\.h|libdeflate\.h|lzf\.h|matio\.h|nifti|tiff|zlib\.h|zstd\.h",
    "Highway": "hwy/",
    "MEX": r"mex\.h",
    "oneTBB": "oneapi/",
    "OpenGL": "GL/",
    "POSIX": r"sys/|dlfcn\.h|fcntl\.h|malloc\.h|sched\.h|unistd\.h",
    "Qt": "Q",
    "slicewise": r"slicewise\.h",
    "xcb": "xcb/",
    "xxHash": "xxhash",
}

# Beside itself, gpu/core and standard C++. An entry is a library, a folder or one header.
MAY_USE = {
    "gpu/core": "",
    "gpu/analysis": "",
    "gpu/stencil": "",
    "gpu/lab": "fmt POSIX xxHash",
    "gpu/options": "gpu/stencil CLI11",
    "gpu/cuda": "gpu/stencil CUDA POSIX",
    "gpu/cpu": "gpu/stencil Highway oneTBB POSIX",
    "gpu/backends": "gpu/cpu gpu/cuda",
    "gpu/api": "gpu/backends gpu/options",
    "gpu/display": "OpenGL",
    "gpu/interop": "gpu/cuda gpu/display CUDA",
    "app/io": "app/io/readers/formats.h app/io/writers/writers.h fmt formats oneTBB POSIX Qt",
    "app/io/readers": "app/io fmt formats POSIX Qt",
    "app/io/writers": "app/io fmt formats Qt",
    "app/report": "gpu/lab fmt Qt",
    "app/workspace": "app/io app/report gpu/analysis gpu/backends gpu/display gpu/interop gpu/lab"
    " gpu/options fmt POSIX Qt xcb",
    "app/cli": "app/io app/report app/workspace gpu/backends gpu/lab gpu/options CLI11 fmt Qt",
    "app/mex": "MEX slicewise",
    "app": "app/cli app/io/helper_pool.h ui",
    "ui": "app/workspace app/io/input.h app/report gpu/analysis/levels.h gpu/backends/backends.h"
    " gpu/display/frame.h gpu/display/frame_exchange.h"
    " gpu/lab/comparison.h gpu/lab/loop_code.h gpu/lab/verdict.h gpu/stencil Qt",
}

INCLUDE = re.compile(r'\s*#\s*include\s*([<"])(.+)[>"]')


def is_allowed(folder: str, header: str, is_ours: bool) -> bool:
    allowed = {folder, "gpu/core", *MAY_USE[folder].split()}
    if is_ours:
        return header in allowed or str(Path(header).parent) in allowed
    for library, start in LIBRARIES.items():
        if re.match(start, header):
            return library in allowed
    return re.fullmatch(r"[a-z_]+|std(def|int)\.h", header) is not None


def problems_in(source: Path) -> list[str]:
    folder = str(source.parent)
    if folder not in MAY_USE:
        return [f"{source}: {folder} is not in the table of folders."]
    return [
        f"{source}:{number}: {folder} may not use {found[2]}."
        for number, line in enumerate(source.read_text(encoding="utf-8").splitlines(), 1)
        if (found := INCLUDE.match(line)) and not is_allowed(folder, found[2], found[1] == '"')
    ]


if __name__ == "__main__":
    sources = [Path(name) for name in sys.argv[1:] if not name.startswith(("docs/", "tests/"))]
    sys.exit("\n".join(problem for source in sources for problem in problems_in(source)) or None)
