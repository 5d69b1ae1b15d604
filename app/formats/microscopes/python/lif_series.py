"""Leica LIF. Each image is a series, and so is each tile of a mosaic."""

import functools
import itertools
import math
from collections.abc import Iterator
from typing import Any

import liffile
import numpy as np
from series import Box, Description, RefusalError, Series, cropped

CHANNEL_AXES = ("\N{GREEK CAPITAL LETTER LAMDA}", "\N{GREEK SMALL LETTER LAMDA}", "C")
DIMENSION_NUMBERS = {"X": "1", "Y": "2", "Z": "3", "T": "4"}
UNITS = {"m": 1e6, "mm": 1e3, "um": 1, "\N{MICRO SIGN}m": 1, "s": 1, "ms": 1e-3}  # In µm or s.
COLOURS = {
    "red": "FF0000",
    "green": "00FF00",
    "blue": "0000FF",
    "cyan": "00FFFF",
    "magenta": "FF00FF",
    "yellow": "FFFF00",
    "gray": "FFFFFF",
}


def step_along(image: Any, axis: str) -> float:
    """A dimension's length goes from the centre of its first element to that of its last."""
    path = f"./Data/Image/ImageDescription/Dimensions/*[@DimID='{DIMENSION_NUMBERS.get(axis)}']"
    stated = image.xml_element.find(path)
    if stated is None or image.sizes.get(axis, 1) < 2:
        return 0
    length = abs(float(stated.get("Length", 0))) * UNITS.get(stated.get("Unit"), 0)
    return float(length / (image.sizes[axis] - 1))


def dyes_of(image: Any, count: int) -> list[str | None]:
    """A confocal names the dye of each band, and a camera each channel."""
    root = image.xml_element.find("./Data/Image")
    for path, key in (
        (".//WideFieldChannelInfo", "UserDefName"),
        (".//ChannelDescription/ChannelProperty[Key='DyeName']/Value", None),
    ):
        found = root.findall(path) if root is not None else []
        names = [each.get(key) if key else each.text for each in found]
        if len(names) == count:
            return [name and name.removeprefix("Leica/") for name in names]
    return [None] * count


class Image:
    def __init__(self, image: Any, others: dict[str, int]) -> None:
        self.image, self.others = image, others
        self.describe = functools.cache(self._describe)

    @functools.cached_property
    def channels(self) -> list[dict[str, int]]:
        """Wavelengths count as channels."""
        axes = [axis for axis in CHANNEL_AXES if axis in self.outer]
        every = itertools.product(*(range(self.outer[axis]) for axis in axes))
        return [dict(zip(axes, indices, strict=True)) for indices in every]

    @functools.cached_property
    def outer(self) -> dict[str, int]:
        return outer_sizes_of(self.image)

    def describe_channels(self) -> list[dict[str, str | None]]:
        stated = self.image.xml_element.findall("./Data/Image/ImageDescription/Channels/*")
        count = self.outer.get("C", 1)
        tables = [each.get("LUTName", "").lower() for each in stated]
        dyes = dyes_of(self.image, count)
        described = []
        for at in self.channels:
            index = at.get("C", 0)
            words = [f"{self.image.coords[a][i] * 1e9:.4g} nm" for a, i in at.items() if a != "C"]
            name = " ".join(filter(None, [dyes[index], *words]))
            colour = COLOURS.get(tables[index]) if len(tables) == count else None
            described.append({"name": name or None, "colour": colour})
        return described

    def _describe(self) -> Description:
        if self.image.is_flim:
            raise RefusalError("this series holds photon times (FLIM), and no picture")
        sizes = self.image.frames.frame_sizes
        rows, columns = ["", "", *(axis for axis in sizes if axis != "S")][-2:]
        slices, frames = self.outer.get("Z", 1), self.outer.get("T", 1)
        x, y = (step_along(self.image, axis) * (axis != "T") for axis in (columns, rows))
        return Description(
            levels=[(sizes.get(columns, 1), sizes.get(rows, 1))],
            axes=(len(self.channels), slices, frames),
            type=np.dtype(self.image.dtype).name,
            samples=sizes.get("S", 1),
            micrometres=(x, y, step_along(self.image, "Z") if slices > 1 else 0),
            seconds=step_along(self.image, "T") if frames > 1 else 0,
            channels=self.describe_channels(),
            lacking=self.lacking(slices, frames),
        )

    def indices_of(self, channel: int, z: int, frame: int) -> dict[str, int]:
        at = {"Z": z, "T": frame, **self.channels[channel], **self.others}
        return {axis: index for axis, index in at.items() if axis in self.outer}

    def lacking(self, slices: int, frames: int) -> list[int]:
        """An aborted recording has fewer bytes than its axes promise."""
        held = self.image.memory_block.size / self.image.nbytes * math.prod(self.outer.values())
        if held >= math.prod(self.outer.values()):
            return []
        lengths = list(self.outer.values())
        every = itertools.product(range(frames), range(slices), range(len(self.channels)))
        places = (self.indices_of(c, z, t) for t, z, c in every)
        numbers = (
            np.ravel_multi_index([at[axis] for axis in self.outer], lengths) for at in places
        )
        return [plane for plane, number in enumerate(numbers) if number + 1 > held]

    def read(self, channel: int, z: int, frame: int, _level: int, box: Box) -> Any:
        described = self.describe()
        width, height = described.levels[0]
        pixels = self.image.frame(**self.indices_of(channel, z, frame))
        return cropped(pixels.reshape(height, width, described.samples), box)


def outer_sizes_of(image: Any) -> dict[str, int]:
    """The axes along which it has several planes."""
    if image.is_flim:
        return {}
    return {a: n for a, n in image.sizes.items() if a not in image.frames.frame_sizes}


def series_in(path: str) -> Iterator[Series]:
    for stored in liffile.LifFile(path).images:
        outer = outer_sizes_of(stored)
        others = {a: range(n) for a, n in outer.items() if a not in (*CHANNEL_AXES, "Z", "T")}
        size = f"{stored.sizes.get('X', 1)} x {stored.sizes.get('Y', 1)}"
        for indices in itertools.product(*others.values()):
            at = dict(zip(others, indices, strict=True))
            image = Image(stored, at)
            places = [f"{'tile' if axis == 'M' else axis} {at[axis]}" for axis in at]
            yield Series(", ".join([stored.path, *places, size]), image.describe, image.read)
