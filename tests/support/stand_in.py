"""Runs programs on the stand-in for the driver and CUPTI, which lies beside slicewise."""

import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

BUILD = Path(shutil.which("slicewise")).parent
FOLDER = BUILD / "stand_in"
VARIABLES = {
    "LD_LIBRARY_PATH": str(FOLDER),
    "SLICEWISE_CUPTI": str(FOLDER / "libcuda.so.1"),
    "PYTHONPATH": str(FOLDER / "site-packages"),
}

DECLARATIONS = """
#include <stdio.h>
#include <stdlib.h>
typedef unsigned long long Address;
int cuInit(int), cuDevicePrimaryCtxRetain(void**, int), cuCtxSetCurrent(void*), cuCtxSynchronize();
int cuMemAlloc_v2(Address*, size_t), cuMemFree_v2(Address);
int cuLaunchKernel(const char*, int, int, int, int, int, int, int, void*, void*, void*);
#define START() { void* c; cuInit(0); cuDevicePrimaryCtxRetain(&c, 0); cuCtxSetCurrent(c); }
#define LAUNCH() cuLaunchKernel("blend", 1, 1, 1, 1, 1, 1, 0, 0, 0, 0)
"""


def script(folder, text, name="loop.py"):
    """Gives the command. The text starts on the file's second line."""
    path = folder / name
    path.write_text("from cuda_like import *\n" + textwrap.dedent(text).lstrip("\n"))
    return [sys.executable, "-B", path]


def compiled(folder, text, *flags, name="loop", compiler="cc"):
    """A C program that links the driver. The text starts on the file's first line."""
    source, header = folder / f"{name}.c", folder / "driver.h"
    source.write_text(textwrap.dedent(text).lstrip("\n"))
    header.write_text(DECLARATIONS)
    words = [compiler, "-include", header, source, "-o", folder / name, f"-L{FOLDER}", "-lcuda"]
    subprocess.run([*words, *flags], check=True)
    return folder / name
