"""Prints the files for clang-tidy, and writes their commands to build/lint/units.

The arguments, if there are any, are the only sources that matter.
"""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

BUILD = Path("build/lint").resolve()
UNITS = BUILD / "units"


def members_of(unit: Path) -> list[Path]:
    if unit.parent.name != "Unity":
        return [unit]
    return [Path(name) for name in re.findall(r'#include "(.+)"', unit.read_text(encoding="utf-8"))]


def joined(name: str, members: list[Path]) -> Path:
    """Pasted and not included, since some checks look only at the main file."""
    unit = UNITS / f"{name}.cpp"
    pieces = [f'#line 1 "{member}"\n{member.read_text(encoding="utf-8")}' for member in members]
    unit.write_text("".join(pieces), encoding="utf-8")
    return unit


def precompiled(name: str, command: str) -> Path:
    """Qt's headers, parsed once for all the tests."""
    header = UNITS / f"{name}.h"
    names = [name, "QTest", "QProcess", "filesystem", "random", "thread"]
    header.write_text("".join(f"#include <{each}>\n" for each in names), encoding="utf-8")
    flags = shlex.split(command[: command.rindex(" -o ")])[1:]
    result = header.with_suffix(".pch")
    subprocess.run(["clang++-22", *flags, "-x", "c++-header", header, "-o", result], check=True)
    return result


def main() -> None:
    wanted = {Path(name).resolve() for name in sys.argv[1:]}
    UNITS.mkdir(exist_ok=True)
    commands = {}
    headers: dict[str, Path] = {}
    for entry in json.loads((BUILD / "compile_commands.json").read_text(encoding="utf-8")):
        # Clang cannot read CUDA 13's own headers in this version.
        members = [
            member
            for member in members_of(Path(entry["file"]))
            if member.suffix == ".cpp" and BUILD not in member.parents
            if member in wanted or not wanted
        ]
        if not members:
            continue
        name = f"{members[0].parent.name}_{members[0].stem}"
        unit = str(members[0] if len(members) == 1 else joined(name, members))
        # What moc writes is in the build that has been run.
        command = entry["command"].replace(str(BUILD), str(BUILD.parent / "test"))
        if "-DQT_TESTLIB_LIB" in command:
            qt = "QtWidgets" if "-DQT_WIDGETS_LIB" in command else "QtCore"
            if qt not in headers:
                headers[qt] = precompiled(qt, command)
            # The tests differ in a few definitions, none of which these headers read.
            use = f" -include-pch {headers[qt]} -Xclang -fno-validate-pch"
            command = command.replace(" -o ", f"{use} -o ")
        command = f"{command[: command.rindex(' -c ')]} -c {unit}"
        commands[unit] = {**entry, "file": unit, "command": command}
    (UNITS / "compile_commands.json").write_text(json.dumps([*commands.values()]), encoding="utf-8")
    print("\n".join(commands))


if __name__ == "__main__":
    main()
