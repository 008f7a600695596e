"""Pictures, and where they lie."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

type Pixels = NDArray[np.uint8]
"""Rows of BGR or BGRA pixels."""

type Point = tuple[float, float]

FRAME_S = 1 / 60
"""Between the pictures of most games."""

BRIGHTEST_BLACK = 24
LEAST_LIT_SHARE = 0.03
"""A failed capture may still show a gesture bar or a status bar's icons. A game lights far more than they do."""


def is_black(pixels: Pixels) -> bool:
    return bool((pixels[::3, ::3, :3].max(axis=2) > BRIGHTEST_BLACK).mean() < LEAST_LIT_SHARE)


class Area(NamedTuple):
    left: int
    top: int
    width: int
    height: int

    @property
    def right(self) -> int:
        return self.left + self.width

    @property
    def bottom(self) -> int:
        return self.top + self.height

    @property
    def size(self) -> int:
        """In pixels."""
        return self.width * self.height

    @property
    def footing(self) -> tuple[int, int, int]:
        """All but the top, which for a game's area rises when its timer bar is found."""
        return self.left, self.right, self.bottom

    def contains(self, point: Point) -> bool:
        return self.left <= point[0] < self.right and self.top <= point[1] < self.bottom

    def intersection(self, other: Area) -> Area:
        left, top = max(self.left, other.left), max(self.top, other.top)
        right, bottom = min(self.right, other.right), min(self.bottom, other.bottom)
        return Area(left, top, max(0, right - left), max(0, bottom - top))


@dataclass(frozen=True)
class Frame:
    """All or part of what a source shows. Boxes, grids and taps all use the whole source's pixels."""

    pixels: Pixels
    time_s: float = 0.0
    """When the bot got it, on the loop's clock."""
    origin: tuple[int, int] = (0, 0)
    """Where its top left corner lies in the whole source."""
    after_taps: bool = False
    """From a slow source, which waited until every tap had had time to show."""
    file: Path | None = None
    """Where a stored frame came from."""
    index: int | None = None
    """Its number in that video or recording."""

    @property
    def area(self) -> Area:
        return Area(*self.origin, self.pixels.shape[1], self.pixels.shape[0])

    def blanked(self, area: Area) -> Frame:
        """A copy that is black there."""
        copy = replace(self, pixels=self.pixels.copy())
        copy.cropped(area).pixels[:] = 0
        return copy

    def cropped(self, area: Area) -> Frame:
        part = self.area.intersection(area)
        left, top = part.left - self.origin[0], part.top - self.origin[1]
        pixels = self.pixels[top : top + part.height, left : left + part.width]
        return Frame(pixels, self.time_s, (part.left, part.top))
