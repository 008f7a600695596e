"""Shows the detector a part of a frame at the scale on which it reads best."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from ..basics.frame import Area, Frame, Pixels
from .boxes import TRUNK_PIXELS, Box, Kind
from .detector import STRIDE, Detector

VIEW_WIDTH = 128
BELOW_FOOT = 0.9
"""Units of ground in view, which take in the prompts and the play button."""

TILE_SIDE, TILE_MARGIN = 1536, 96
"""Pixels of a view. The detector needs about 60 bytes for each pixel, and recognises a trunk by what is around it."""


@dataclass(frozen=True)
class Lens:
    area: Area
    size: tuple[int, int]
    """Width and height of the view."""

    @classmethod
    def over(cls, area: Area, scale: float) -> Lens:
        """All of an area, from its top left corner."""
        width, height = _whole_strides(area.width * scale), _whole_strides(area.height * scale)
        return cls(Area(area.left, area.top, round(width / scale), round(height / scale)), (width, height))

    @classmethod
    def tiles(cls, area: Area, scale: float) -> Iterator[tuple[Lens, Area]]:
        """All of an area in views of a bounded size. Each comes with its own part, and sees a margin around it."""
        side, margin = round(TILE_SIDE / scale), round(TILE_MARGIN / scale)
        for top, left in itertools.product(range(area.top, area.bottom, side), range(area.left, area.right, side)):
            seen = Area(left - margin, top - margin, side + 2 * margin, side + 2 * margin)
            yield cls.over(seen.intersection(area), scale), Area(left, top, side, side)

    @classmethod
    def fitting(cls, area: Area, size: tuple[int, int]) -> Lens:
        """All of an area in a view of a given size, from its bottom left corner."""
        scale = min(size[0] / area.width, size[1] / area.height)
        width, height = round(size[0] / scale), round(size[1] / scale)
        return cls(Area(area.left, area.bottom - height, width, height), size)

    @classmethod
    def on_tree(cls, trunk: Box, top: float, unit: float) -> Lens:
        """The tree, from the ground up to `top` or a little higher. `unit` is from `unit_of`."""
        scale = TRUNK_PIXELS / unit
        bottom = trunk.bottom + BELOW_FOOT * unit
        height = _whole_strides((bottom - top) * scale - 4)  # Four pixels are not worth another stride.
        place = trunk.x - VIEW_WIDTH / 2 / scale, bottom - height / scale, VIEW_WIDTH / scale, height / scale
        return cls(Area(*map(round, place)), (VIEW_WIDTH, height))

    def view(self, frame: Frame) -> Pixels:
        """A BGR picture, black where the frame does not reach."""
        view = np.zeros((self.size[1], self.size[0], 3), np.uint8)
        part, scale, across = frame.cropped(self.area), self._scale, self.size[0] / self.area.width
        left, right = (round((x - self.area.left) * across) for x in (part.area.left, part.area.right))
        top, bottom = (round((y - self.area.top) * scale) for y in (part.area.top, part.area.bottom))
        target = view[top:bottom, left:right]
        if target.size and part.pixels.size:
            size = target.shape[1], target.shape[0]
            # A few samples a pixel: nearly as smooth as INTER_AREA alone, in a tenth of its time. In a large frame
            # neighbours are too alike for blending them to add anything.
            sampling = cv2.INTER_NEAREST_EXACT if scale < 1 / 6 else cv2.INTER_LINEAR
            shrinks = min(scale, across) < 0.5
            twice = 2 * size[0], 2 * size[1]
            doubled = cv2.resize(part.pixels, twice, interpolation=sampling) if shrinks else part.pixels
            small = cv2.resize(doubled, size, interpolation=cv2.INTER_AREA if shrinks else cv2.INTER_LINEAR)
            target[:] = cv2.cvtColor(small, cv2.COLOR_BGRA2BGR) if small.shape[2] == 4 else small
        return view

    def boxes(self, detector: Detector, view: Pixels, least: float | None = None) -> list[Box]:
        """What the detector finds in a view, in the frame's pixels. `least` replaces the usual least confidences."""
        return detector.detect(view, self._scale, self.area[:2], least)

    def boxes_within(self, picture: Area, detector: Detector, view: Pixels) -> list[Box]:
        """Less any cover that is only the black beyond the picture's edge."""
        boxes = self.boxes(detector, view)
        return [box for box in boxes if box.kind is not Kind.COVER or picture.contains((box.x, box.y))]

    @property
    def _scale(self) -> float:
        return self.size[1] / self.area.height


def unit_of(trunk: Box, row_height: float) -> float:
    """The length that a lens shows as TRUNK_PIXELS: the trunk's width, or a row's height where that is more."""
    return max(trunk.width, row_height)


def _whole_strides(pixels: float) -> int:
    return max(1, math.ceil(pixels / STRIDE)) * STRIDE
