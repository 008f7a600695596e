"""Finds the sprites of a labelled frame again in other frames. The camera of these games stands still."""

from collections.abc import Sequence
from typing import cast

import cv2
import numpy as np
from numpy.typing import NDArray

from ...basics.frame import Pixels
from ...perception.boxes import Box, Kind
from .meaning import FIGURES

TRUNK_PIXELS = 32
"""The trunk's width in the pictures that are compared."""

OTHER_COLOUR = 24
SAME_SCENE = 0.6
"""The share of a frame that must look like an example's background."""

SAME_BAR = 0.3
"""Of a timer bar, whose fill changes."""

NEARLY_BEST = 0.15
"""Frames this close to the one that best shows what is behind a sprite are taken with it."""

LEAST_VISIBLE = 0.5
TOUCHING_IOU = 0.05
SWAY = {Kind.BRANCH: (-1, 0, 1)} | dict.fromkeys(FIGURES, (-6, -4, -2, -1, 0, 1, 2, 4, 6))
"""Pixels to either side of its place in the example at which a sprite is tried."""

BOB = 5
"""Pixels above or below it at which a player is tried."""

BRANCHES_TRIED = 3

type Scores = NDArray[np.float32]


def shrunk(pixels: Pixels, scale: float) -> Pixels:
    """Blurred too, so that a sprite still matches between two pixels."""
    small = cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    return cast(Pixels, cv2.GaussianBlur(small, (3, 3), 0))


class Sprite:
    """One look of one thing, and the column in which it may appear."""

    def __init__(self, box: Box, patch: Pixels, mask: NDArray[np.bool_], background: Pixels, scale: float) -> None:
        self.box, self._scale, self._height = box, scale, len(patch)
        self._mask, self._background = mask, background
        self._weights = np.repeat(mask, 3, axis=1).astype(np.float32)
        self._patch = patch.reshape(len(patch), -1).astype(np.float32)
        left, most = round(box.left * scale), background.shape[1] - patch.shape[1]
        self._lefts = sorted({min(max(left + by, 0), most) for by in SWAY[box.kind]})
        top = round(box.top * scale)
        self._lines = slice(max(0, top - BOB), top + self._height + BOB) if box.kind in FIGURES else slice(0, None)
        self._empty = self._distances(background)
        self._emptiness = self._summed(self._empty)
        masses = np.broadcast_to(self._weights.sum(1), self._empty.shape)
        self._visible = self._summed(masses) >= LEAST_VISIBLE * self._weights.sum()

    def scores(self, picture: Pixels) -> Scores:
        """For its middle on each line of the picture: 0 where only background shows, and 1 where the sprite does."""
        return self._scores_by_sway(picture).max(0)

    def found_in_place(self, picture: Pixels) -> tuple[Box, Pixels]:
        """The best match about as high as in the example, and the picture with the background in its stead."""
        middle = round(self.box.top * self._scale) + self._height // 2
        first = max(self._lines.start, middle - BOB)
        scores = self._scores_by_sway(picture)[:, first - self._lines.start :][:, : 2 * BOB + 1]
        sway, down = map(int, np.unravel_index(scores.argmax(), scores.shape))
        left, top, width = self._lefts[sway], first + down - self._height // 2, self._mask.shape[1]
        shape = np.zeros((len(picture) + 2 * self._height, picture.shape[1], 1), np.bool_)
        shape[top + self._height :][: self._height, left : left + width, 0] = self._mask
        box, across = self.at(first + down, float(scores.max())), left / self._scale - self.box.left
        box = box._replace(left=box.left + across, right=box.right + across)
        return box, np.where(shape[self._height : -self._height], self._background, picture)

    def _scores_by_sway(self, picture: Pixels) -> Scores:
        # Line by line, so that a bar across it costs no more than the lines that it hides.
        gains = self._summed(np.maximum(0, self._empty - self._distances(picture)))
        return gains / (self._emptiness + 1) * self._visible

    def at(self, line: int, score: float) -> Box:
        top = round(self.box.top * self._scale)
        down = (line - self._height // 2 - top) / self._scale
        return self.box._replace(
            top=self.box.top + down, bottom=self.box.bottom + down, confidence=round(min(float(score), 0.99), 2)
        )

    def _distances(self, picture: Pixels) -> Scores:
        """Squared, between each line of the picture and each of the sprite, for each sway."""
        width, picture = self._mask.shape[1], picture[self._lines]
        columns = np.stack([picture[:, left : left + width].reshape(len(picture), -1) for left in self._lefts])
        columns, weighted = columns.astype(np.float32), self._weights * self._patch
        # Not `@`, whose threads take twenty times as long on a busy computer.
        products = np.einsum("slx,rx->slr", np.dstack((columns**2, columns)), np.hstack((self._weights, -2 * weighted)))
        return products + (weighted * self._patch).sum(1)

    def _summed(self, table: Scores) -> Scores:
        """Along the diagonals, each of which is one place of the sprite. Lines off the picture count for nothing."""
        padded = np.pad(table, ((0, 0), (self._height // 2, (self._height - 1) // 2), (0, 0)))
        return np.einsum("slii->sl", np.lib.stride_tricks.sliding_window_view(padded, self._height, axis=1))


class Example:
    """A frame that a person has accepted, taken apart into its background and its sprites."""

    def __init__(
        self, picture: Pixels, boxes: Sequence[Box], trunk: Box, others: Sequence[Pixels], scale: float
    ) -> None:
        """The pictures are `shrunk` by `scale`. `others` are frames of the same size, which show what boxes hide."""
        self._picture, self._scale, self.trunk = picture, scale, trunk
        self._background = picture.copy()
        moving = [box for box in boxes if box.kind in SWAY and self._part(picture, box).size]
        self._fixtures = [box for box in boxes if box.kind not in SWAY and self._part(picture, box).size]
        alike = [other for other in others if self.shows_same_scene(other)] or [picture]
        holes = np.zeros(picture.shape[:2], np.uint8)
        for box in moving:
            self._part(holes, box)[:] = 1
        smeared = cast(Pixels, cv2.inpaint(picture, cv2.dilate(holes, np.ones((3, 3))), 2, cv2.INPAINT_TELEA))
        for box in moving:
            # The background is unlike the sprite, and like its surroundings. Another sprite in its place is neither.
            own, rough = self._part(picture, box), self._part(smeared, box)
            parts = [self._part(other, box) for other in alike]
            merits = np.array([cv2.norm(part, own) - cv2.norm(part, rough) for part in parts])
            best = merits >= merits.max() - NEARLY_BEST * np.ptp(merits)
            self._part(self._background, box)[:] = np.median(np.array(parts)[best], axis=0)
        # The picture's edge, or a player before it, spoils a sprite.
        branches = sorted((box for box in moving if box.kind is Kind.BRANCH), key=lambda box: -box.confidence)
        figures = [box for box in moving if box.kind in FIGURES]
        clear = [box for box in branches if box.top > 1 and all(box.iou(other) < TOUCHING_IOU for other in figures)]
        chosen = (clear or branches)[:BRANCHES_TRIED]
        self.sprites = [each for box in moving if box in chosen or box.kind in FIGURES for each in self._both_ways(box)]

    def shows_same_scene(self, picture: Pixels) -> bool:
        # The bark's pattern moves with each chop, but the colour of each of its columns stays.
        barks = (self._part(each, self.trunk).mean(0) for each in (picture, self._picture))
        has_trunk = np.median(abs(np.subtract(*barks)).max(1)) < 2 * OTHER_COLOUR
        return bool(has_trunk and np.mean(~_differs(picture, self._background)) >= SAME_SCENE)

    def fixtures_in(self, picture: Pixels) -> list[Box]:
        """Things that keep their place, each as sure as it looks the same. The trunk always does."""
        found = []
        for box in self._fixtures:
            likeness = 1 - float(_differs(self._part(picture, box), self._part(self._picture, box)).mean())
            if box.kind is Kind.TRUNK or likeness >= (SAME_BAR if box.kind is Kind.TIMER else SAME_SCENE):
                found.append(
                    box._replace(confidence=0.99 if box.kind is Kind.TRUNK else round(0.5 + 0.49 * likeness, 2))
                )
        return found

    def _both_ways(self, box: Box) -> list[Sprite]:
        """As it is, and mirrored to the other side of the trunk."""
        patch = self._part(self._picture, box)
        mask = _differs(patch, self._part(self._background, box))
        if not mask.any():
            return []
        mirrored = box._replace(left=2 * self.trunk.x - box.right, right=2 * self.trunk.x - box.left)
        return [
            Sprite(box, patch, mask, self._background, self._scale),
            Sprite(mirrored, patch[:, ::-1], mask[:, ::-1], self._background, self._scale),
        ]

    def _part(self, picture: Pixels, box: Box) -> Pixels:
        left, top, right, bottom = (max(0, round(value * self._scale)) for value in box[1:5])
        return picture[top:bottom, left:right]


def _differs(one: Pixels, other: Pixels) -> NDArray[np.bool_]:
    return cv2.inRange(cv2.absdiff(one, other), (0, 0, 0), (OTHER_COLOUR,) * 3) == 0  # pyright: ignore
