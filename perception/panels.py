"""Finds dialogs and banners without the detector: as rectangles of one colour that the game lacked a moment ago."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple, cast

import cv2
import numpy as np
from numpy.typing import NDArray

from ..basics.frame import Area, Frame
from .boxes import Box, Kind
from .reading import Reading, Screen
from .watcher import Sight

VIEW_WIDTH = 42
"""Cells across the game's area, which is 2.8 trunk widths."""

LEAST_CELLS = 36
"""A sixth of a square trunk width."""

SAME_LEVELS = 6
"""By this much, compression may change a plain colour."""

OLD_SHARE = 0.2
"""Of a panel's size. No earlier picture had more of its colour in its place."""

MOST_ELSEWHERE, LEAST_GAIN = 1.5, 0.7
"""The same for all of the picture, and what the panel adds to that. The game's own blocks only move or repeat."""

STRAIGHT_SHARE = 0.7
"""Of each of a rectangle's edges. Its corners may be round, and lettering may reach its edge."""

KEEP_S, PICTURES_KEPT = 0.5, 8
"""How often a picture joins the earlier ones. It waits for as long first, so a panel that slides in stays new."""

SAME_BOX, SPRITE_SLACK = 0.35, 1.7
"""A panel is a sprite if their boxes overlap by the first, and may lie behind one that is smaller by the second."""

HIDDEN_SHARE = 0.5
"""Of a place that sprites hide. Their outlines and loose leaves are not counted, so it is well under the whole."""

MOST_PANELS = 5
"""More at once, in a picture that still reads as play, are the game itself fading in or changing its colours."""

_BITS = 4


class Panels:
    def __init__(self) -> None:
        self._area: Area | None = None
        self._earlier = deque[_View](maxlen=PICTURES_KEPT)
        self._clearest: _View | None = None
        """The earlier picture that showed the most scenery. In fast play, logs hide some in every recent one."""
        self._next: _View | None = None
        self._kept_s = -math.inf
        self._panels: list[_Panel] = []
        self._found: list[Box] = []

    def added_to(self, sight: Sight, frame: Frame, game_area: Area | None) -> Sight:
        reading = sight.reading
        if reading.tombstone or reading.is_title:  # The look of the game changes between rounds.
            self._area = None
        if not (game_area and reading.screen is Screen.PLAY):
            return sight
        if self._area is None or game_area.footing != self._area.footing:
            self._area = game_area
            self._forget()
        if sight.changed and min((part := frame.cropped(self._area)).area[2:]) >= VIEW_WIDTH:
            self._found = self._find(part, sight)
        if not (found := self._found):
            return sight
        covers = (*found, *reading.covers)
        return replace(sight, reading=replace(reading, boxes=[*found, *reading.boxes], covers=covers))

    def _find(self, part: Frame, sight: Sight) -> list[Box]:
        area, view = part.area, _View(part, sight.reading)
        earlier = [self._clearest or self._keep(view), *self._earlier]
        # One that has been found stays so, even while debris of its colour touches it.
        panels = *filter(view.still_shows, self._panels), *view.new_panels(earlier)
        panels = {each.cells: each for each in panels if not _is_of_game(each, view, earlier)}
        self._panels = list(panels.values())
        if len(self._panels) > MOST_PANELS:
            self._forget()
        elif self._panels:
            self._next = None
        elif sight.time_s - self._kept_s > KEEP_S:
            if self._next:
                self._keep(self._next)
            self._next, self._kept_s = view, sight.time_s
        return [panel.box_in(area) for panel in self._panels]

    def _keep(self, view: _View) -> _View:
        self._earlier.append(view)
        if self._clearest is None or view.sprites.sum() < self._clearest.sprites.sum():
            self._clearest = view
        return view

    def _forget(self) -> None:
        self._earlier.clear()
        self._clearest, self._next, self._panels, self._found = None, None, [], []


class _Panel(NamedTuple):
    cells: Area
    colour: tuple[int, ...]

    def of(self, mask: NDArray[np.uint8]) -> NDArray[np.uint8]:
        return mask[self.cells.top : self.cells.bottom, self.cells.left : self.cells.right]

    def box_in(self, area: Area) -> Box:
        """With the cell more on each side that sampling may have missed."""
        cell, (left, top, width, height) = area.width / VIEW_WIDTH, self.cells
        x, y = area.left + cell * (left - 1), area.top + cell * (top - 1)
        return Box(Kind.COVER, x, y, x + cell * (width + 2), y + cell * (height + 2))


class _View:
    def __init__(self, frame: Frame, reading: Reading) -> None:
        self.area, self.reading, pixels = frame.area, reading, frame.pixels
        size = VIEW_WIDTH, round(VIEW_WIDTH * pixels.shape[0] / pixels.shape[1])
        self._pixels = np.ascontiguousarray(cv2.resize(pixels, size, interpolation=cv2.INTER_NEAREST_EXACT)[..., :3])
        coarse = (self._pixels >> 8 - _BITS).astype(np.intp)
        self._colours = coarse[..., 0] << 2 * _BITS | coarse[..., 1] << _BITS | coarse[..., 2]
        self._counts = np.bincount(self._colours.ravel(), minlength=1 << 3 * _BITS)

    @cached_property
    def sprites(self) -> NDArray[np.uint8]:
        """The cells beside the trunk where the player, a branch or a flying log hides the scenery."""
        reading, hidden = self.reading, np.zeros(self._colours.shape, bool)
        if trunk := reading.trunk:
            # Logs have no boxes, but they have the bark's colours. Only low on the trunk does no scenery ever show.
            rim = trunk.width / 5
            bark = Box(trunk.kind, trunk.left + rim, trunk.bottom - 4 * rim, trunk.right - rim, trunk.bottom - rim)
            hidden = np.isin(self._colours, self._colours[self._cells_in(bark)])
            hidden[:, self._cells_in(trunk)[1]] = False
        for box in filter(None, (*reading.branches, reading.figure)):
            hidden[self._cells_in(box)] = True
        return hidden.view(np.uint8)

    def new_panels(self, earlier: Sequence[_View]) -> list[_Panel]:
        found = []
        # Noise may spread one colour over several bins.
        common = np.flatnonzero(self._counts > LEAST_CELLS // 2)
        most_before = np.max([each._counts[common] for each in earlier], axis=0)
        for index in common[self._counts[common] > LEAST_CELLS / 2 + 1.4 * most_before]:
            alike = self._pixels[self._colours == index]
            colour = tuple(map(int, alike[len(alike) // 2]))
            cells, olds = self._cells_of(colour), [each._cells_of(colour) for each in earlier]
            total, before = cv2.countNonZero(cells), max(map(cv2.countNonZero, olds))
            if total - before < LEAST_GAIN * LEAST_CELLS:
                continue
            for left, top, width, height, size in cv2.connectedComponentsWithStats(cells)[2][1:].tolist():
                panel = _Panel(Area(left, top, width, height), colour)
                if (
                    size >= LEAST_CELLS
                    and before < min(MOST_ELSEWHERE * size, total - LEAST_GAIN * size)
                    and all(np.count_nonzero(panel.of(old)) < OLD_SHARE * size for old in olds)
                    and _has_straight_edges(panel.of(cells))
                ):
                    found.append(panel)
        return found

    def still_shows(self, panel: _Panel) -> bool:
        return 2 * int(np.count_nonzero(panel.of(self._cells_of(panel.colour)))) > panel.cells.size

    def _cells_in(self, box: Box) -> tuple[slice, slice]:
        area = self.area
        edges = box.top - area.top, box.bottom - area.top, box.left - area.left, box.right - area.left
        top, bottom, left, right = (max(0, round(edge * VIEW_WIDTH / area.width)) for edge in edges)
        return slice(top, bottom), slice(left, right)

    def _cells_of(self, colour: tuple[int, ...]) -> NDArray[np.uint8]:
        lowest, highest = (np.array(colour) + step for step in (-SAME_LEVELS, SAME_LEVELS))
        return cast(NDArray[np.uint8], cv2.inRange(self._pixels, lowest, highest))


def _is_of_game(panel: _Panel, view: _View, earlier: Sequence[_View]) -> bool:
    box, reading = panel.box_in(view.area), view.reading
    # The bar changes colour, and in a game of plain blocks the first branch brings a new one.
    if _lies_in(box, reading.timer_bar) or any(box.iou(branch) > SAME_BOX for branch in reading.branches):
        return True
    # A place that sprites have always hidden, and have now left, may show any scenery.
    was_hidden = all(panel.of(each.sprites).mean() > HIDDEN_SHARE for each in earlier)
    return was_hidden and not _lies_in(box, reading.figure)


def _has_straight_edges(cells: NDArray[np.uint8]) -> bool:
    """Three will do, since the game's area may cut a panel through its lettering."""
    edges = cells[0], cells[-1], cells[:, 0], cells[:, -1]
    return sum(int(np.count_nonzero(edge)) >= STRAIGHT_SHARE * len(edge) for edge in edges) >= 3


def _lies_in(panel: Box, box: Box | None) -> bool:
    """Roughly, since a sprite may reach beyond its box."""
    if box is None or not box.contains(panel.x, panel.y):
        return False
    return panel.width < SPRITE_SLACK * box.width and panel.height < SPRITE_SLACK * box.height
