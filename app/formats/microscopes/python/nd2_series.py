"""Nikon ND2. Each stage position is a series."""

import functools
import itertools
from collections.abc import Iterator
from typing import Any

import nd2
from series import Box, Description, RefusalError, Series, cropped


def interval_of(file: Any) -> float:
    """The measured mean counts for more than the period that was asked for."""
    for loop in file.experiment:
        if loop.type in ("TimeLoop", "NETimeLoop"):
            phases = getattr(loop.parameters, "periods", [loop.parameters])
            if len({phase.periodMs for phase in phases}) == 1:
                return float(phases[0].periodDiff.avg or phases[0].periodMs) / 1000
    return 0


def channels_of(file: Any) -> list[dict[str, str | None]]:
    return [
        {"name": each.channel.name, "colour": "".join(f"{v:02X}" for v in each.channel.color[:3])}
        for each in getattr(file.metadata, "channels", None) or []
    ]


class Position:
    def __init__(self, file: Any, frames: dict[tuple[int, int], int]) -> None:
        self.file = file
        self.frames = frames  # The file's number for each slice and time point.
        self.describe = functools.cache(self._describe)

    def is_written(self, number: int | None) -> bool:
        """nd2 has no public way to tell, and gives zeros for a frame that is missing."""
        offsets = getattr(self.file._rdr, "_frame_offsets", None)
        return number is not None and (self.file.is_legacy or offsets is None or number in offsets)

    def _describe(self) -> Description:
        sizes = self.file.sizes
        channels, slices, frames = (sizes.get(axis, 1) for axis in "CZT")
        stated = getattr(self.file.metadata, "channels", None)
        calibrated = stated[0].volume.axesCalibrated if stated else [self.file.is_legacy] * 3
        x, y, z = (
            abs(side) if known else 0
            for side, known in zip(self.file.voxel_size(), calibrated, strict=True)
        )
        every = itertools.product(range(frames), range(slices), range(channels))
        return Description(
            levels=[(sizes.get("X", 1), sizes.get("Y", 1))],
            axes=(channels, slices, frames),
            type=self.file.dtype.name,
            samples=sizes.get("S", 1),
            micrometres=(x, y, z if slices > 1 else 0),
            seconds=interval_of(self.file) if frames > 1 else 0,
            channels=channels_of(self.file),
            lacking=[
                plane
                for plane, (t, depth, _) in enumerate(every)
                if not self.is_written(self.frames.get((depth, t)))
            ],
        )

    def read(self, channel: int, z: int, frame: int, _level: int, box: Box) -> Any:
        described = self.describe()
        width, height = described.levels[0]
        pixels = self.file.read_frame(self.frames[z, frame])
        plane = pixels.reshape(-1, height, width, described.samples)[channel]
        return cropped(plane if self.file.is_legacy else plane[..., ::-1], box)  # It stores BGR.


def series_in(path: str) -> Iterator[Series]:
    file = nd2.ND2File(path)
    positions: dict[tuple[int, ...], dict[tuple[int, int], int]] = {}
    for number, at in enumerate(file.loop_indices or [{}]):
        if "C" in at:
            raise RefusalError("its channels are a loop of their own, which is not supported")
        place = tuple(index for axis, index in at.items() if axis not in "ZT")
        positions.setdefault(place, {})[at.get("Z", 0), at.get("T", 0)] = number
    points = [loop.parameters.points for loop in file.experiment if loop.type == "XYPosLoop"]
    names = [point.name for point in points[0]] if points else []
    size = f"{file.sizes.get('X', 1)} x {file.sizes.get('Y', 1)}"
    for number, frames in enumerate(positions.values()):
        position = Position(file, frames)
        name = names[number] if len(names) == len(positions) else None
        yield Series(f"{name or f'position {number}'}, {size}", position.describe, position.read)
