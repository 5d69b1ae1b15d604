"""What every reader says about one series of a file."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

Box = tuple[int, int, int, int]  # Left, top, width and height.


class RefusalError(Exception):
    """Its message completes "Could not read FILE:"."""


@dataclass
class Description:
    levels: list[tuple[int, int]]  # Width and height, the finest first.
    axes: tuple[int, int, int]  # Channels, slices and frames.
    type: str
    samples: int = 1
    micrometres: tuple[float, float, float] = (0, 0, 0)  # 0 is not known.
    seconds: float = 0
    channels: list[dict[str, str | None]] = field(default_factory=list)
    tiled: bool = False
    lacking: list[int] = field(default_factory=list)  # Planes, counted with channels fastest.


@dataclass
class Series:
    """Listing a series must be quick, so the rest is found only when it is asked for."""

    title: str
    describe: Callable[[], Description]
    # Takes the channel, slice, frame, level and box, and gives rows, columns and any RGB.
    read: Callable[[int, int, int, int, Box], Any]


def cropped(plane: Any, box: Box) -> Any:
    left, top, width, height = box
    return plane[top : top + height, left : left + width]
