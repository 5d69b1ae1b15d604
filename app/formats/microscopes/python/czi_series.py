"""Zeiss CZI. Each scene is a series, and its tiles are put together."""

import functools
import itertools
from collections.abc import Iterator
from typing import Any
from xml.etree import ElementTree

import numpy as np
from pylibCZIrw.czi import CziReader
from series import Box, Description, RefusalError, Series

OTHER_AXES = {"R": "rotation", "I": "illumination", "H": "phase", "V": "view", "B": "block"}
TYPES = {
    "Gray8": ("uint8", 1),
    "Gray16": ("uint16", 1),
    "Gray32Float": ("float32", 1),
    "Bgr24": ("uint8", 3),
    "Bgr48": ("uint16", 3),
    "Bgr96Float": ("float32", 3),
}
LARGEST_WITHOUT_LEVELS = 4096


def number_in(element: ElementTree.Element, path: str) -> float:
    return abs(float(element.findtext(path) or 0))


def channels_in(metadata: ElementTree.Element) -> list[dict[str, str | None]]:
    """A colour is #AARRGGBB, and the display's counts for more than the recording's."""
    shown = metadata.findall("Metadata/DisplaySetting/Channels/Channel")
    recorded = metadata.findall("Metadata/Information/Image/Dimensions/Channels/Channel")
    channels = []
    for pair in itertools.zip_longest(shown, recorded):
        stated = [each for each in pair if each is not None]
        names = [each.get("Name") for each in stated]
        colours = [(each.findtext("Color") or "").strip()[-6:] for each in stated]
        channels.append(
            {"name": next(filter(None, names), None), "colour": next(filter(None, colours), None)}
        )
    return channels


class Scene:
    def __init__(self, file: CziReader, number: int | None, others: dict[str, int]) -> None:
        self.file, self.number, self.others = file, number, others
        self.describe = functools.cache(self._describe)

    @functools.cached_property
    def rectangle(self) -> Any:
        if self.number is None:
            return self.file.total_bounding_rectangle_no_pyramid
        return self.file.scenes_bounding_rectangle_no_pyramid[self.number]

    @functools.cached_property
    def planes(self) -> dict[tuple[int, int, int], str]:
        """The pixel type of each plane that was written, by channel, slice and frame."""
        found = {}

        def note(_index: int, block: Any) -> bool:
            at = block.coordinate.to_dict()
            wanted = {**self.others, "S": self.number}
            if all(value is None or at.get(key, value) == value for key, value in wanted.items()):
                found[at.get("C", 0), at.get("Z", 0), at.get("T", 0)] = block.pixelType.name
            return True

        self.file.enumerate_subblocks(note)
        return found

    @functools.cached_property
    def indices(self) -> list[list[int]]:
        """Those that the scene has along each axis. They need not start at 0."""
        return [sorted({at[axis] for at in self.planes}) for axis in range(3)]

    def _describe(self) -> Description:
        if not self.planes:
            raise RefusalError("this scene holds no planes")
        if unknown := set(self.planes.values()) - TYPES.keys():
            raise RefusalError(f"its pixel type, {unknown.pop()}, is not supported")
        types = [TYPES[name] for name in set(self.planes.values())]
        metadata = ElementTree.fromstring(self.file.raw_metadata)
        sides = [
            number_in(metadata, f"Metadata/Scaling/Items/Distance[@Id='{axis}']/Value") * 1e6
            for axis in "XYZ"
        ]
        channels, slices, frames = self.indices
        levels = [(self.rectangle.w, self.rectangle.h)]
        while max(levels[0]) > LARGEST_WITHOUT_LEVELS and max(levels[-1]) > 512:
            levels.append((max(levels[-1][0] // 2, 1), max(levels[-1][1] // 2, 1)))
        stated = channels_in(metadata)
        every = itertools.product(frames, slices, channels)
        interval = "Metadata/Information/Image/Dimensions/T/Positions/Interval/Increment"
        return Description(
            levels=levels,
            axes=(len(channels), len(slices), len(frames)),
            type=np.result_type(*(name for name, _ in types)).name,
            samples=max(samples for _, samples in types),
            micrometres=(sides[0], sides[1], sides[2]),
            seconds=number_in(metadata, interval) if len(frames) > 1 else 0,
            channels=[stated[index] for index in channels if 0 <= index < len(stated)],
            tiled=True,
            lacking=[i for i, (t, z, c) in enumerate(every) if (c, z, t) not in self.planes],
        )

    def read(self, channel: int, z: int, frame: int, level: int, box: Box) -> Any:
        at = (self.indices[0][channel], self.indices[1][z], self.indices[2][frame])
        left, top, width, height = (side << level for side in box)
        pixels = self.file.read(
            roi=(self.rectangle.x + left, self.rectangle.y + top, width, height),
            plane={**dict(zip("CZT", at, strict=True)), **self.others},
            scene=self.number,
            zoom=0.5**level,
            pixel_type=self.planes[at],
        )
        return np.broadcast_to(pixels[..., ::-1], (box[3], box[2], self.describe().samples))


def series_in(path: str) -> Iterator[Series]:
    file = CziReader(path)
    bounds = file.total_bounding_box
    others = {axis: range(*bounds[axis]) for axis in OTHER_AXES if axis in bounds}
    others = {axis: indices for axis, indices in others.items() if len(indices) > 1}
    scenes = file.scenes_bounding_rectangle_no_pyramid
    for number in sorted(scenes) or [None]:
        for indices in itertools.product(*others.values()):
            at = dict(zip(others, indices, strict=True))
            scene = Scene(file, number, at)
            words = [f"scene {number or 0}", *(f"{OTHER_AXES[axis]} {at[axis]}" for axis in at)]
            size = f"{scene.rectangle.w} x {scene.rectangle.h}"
            yield Series(", ".join([*words, size]), scene.describe, scene.read)
