"""The rows of a game, measured from labelled branches alone, with no help from the bot's grid."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...basics.side import ROWS, Side, State
from ...perception.boxes import Box, Kind
from .meaning import first_of

FEWEST_FRAMES, FEWEST_GAPS, MOST_FRAMES = 3, 5, 150
ON_A_ROW = 0.22
"""Rows by which a well-drawn box may miss its row."""

LOWEST_ROW_6 = 0.12
"""Rows above the trunk's foot. The first row above this is level with the player."""

_ROW_HEIGHTS = np.geomspace(0.25, 3, 600)[:, None]  # In widths of a branch.
_GOOD_FIT, _NEARLY_BEST = 0.5, 0.8
"""A fit is 1 when every gap is whole rows, and 0 for gaps at random."""

_ODD_SHARE = 0.02
"""Of the gaps. The real game has seven times as many of three rows."""

_AT_REST = 0.4
"""The share of the branches that must lie on the same lines to show where the tree rests."""

_USUAL_SHARE = 0.1
"""What is seen this often is the game's way, and no slip."""


@dataclass(frozen=True)
class LabelLattice:
    row_height: float
    resting_y: float | None
    """The middle of some row while the tree is at rest. None if it was hardly ever at rest."""
    adjacent_is_rare: bool
    """False also while the frames are too few to tell."""

    def miss(self, distance: float) -> float:
        """Rows by which a distance is not a whole number of rows."""
        return abs(math.remainder(distance / self.row_height, 1))

    def rests_at(self, y: float, slack: float = ON_A_ROW) -> bool:
        return self.resting_y is not None and self.miss(y - self.resting_y) <= slack

    def are_adjacent(self, one: Box, other: Box) -> bool:
        return abs(abs(one.y - other.y) / self.row_height - 1) < ON_A_ROW

    def state(self, trunk: Box, branches: Sequence[Box]) -> State | None:
        """None unless the tree is at rest, since a falling branch is in no row."""
        if self.resting_y is None or not all(self.rests_at(box.y) for box in whole(branches)):
            return None
        lowest = trunk.bottom - LOWEST_ROW_6 * self.row_height
        row6_y, state = lowest - (lowest - self.resting_y) % self.row_height, [0] * ROWS
        for branch in branches:
            if 0 <= (height := round((row6_y - branch.y) / self.row_height)) < ROWS:
                state[ROWS - 1 - height] = int(Side.of(branch.x - trunk.x))
        return tuple(state)


def whole(boxes: Sequence[Box]) -> list[Box]:
    """The branches whose middle is known, since the picture's top does not cut them."""
    return [box for box in boxes if box.kind is Kind.BRANCH and box.top > 1]


def _above_the_player(boxes: Sequence[Box]) -> list[Box]:
    """Beside him, the detector may have boxed the branch of a flying log."""
    player = first_of(Kind.PLAYER, boxes)
    return [box for box in whole(boxes) if player is None or box.y < player.top]


def fit_lattice(frames: Sequence[Sequence[Box]]) -> LabelLattice | None:
    """From the boxes of one game's frames. None if they are too few, or lie on no rows."""
    trees = [branches for boxes in frames[:: 1 + len(frames) // MOST_FRAMES] if (branches := _above_the_player(boxes))]
    gaps = np.array([one.y - other.y for tree in trees for one, other in itertools.combinations(tree, 2)])
    if len(trees) < FEWEST_FRAMES or len(gaps) < FEWEST_GAPS:
        return None
    heights = _ROW_HEIGHTS * np.median([box.width for tree in trees for box in tree])
    # Gaps are whole rows even while the tree falls. Places lie on rows only while it rests.
    fit = np.cos(2 * np.pi * gaps / heights).mean(1)
    phases = np.exp(2j * np.pi * np.array([box.y for tree in trees for box in tree]) / heights).mean(1)
    # Half a row fits whatever a row fits, so take the tallest peak that is nearly the best.
    peaks = (fit >= np.roll(fit, 1)) & (fit >= np.roll(fit, -1)) & (fit >= max(_GOOD_FIT, _NEARLY_BEST * fit.max()))
    if not peaks.any():
        return None
    best = np.flatnonzero(peaks)[-1]
    # That may be two rows, the real game's usual gap. Then a few gaps gather halfway, or the places do.
    half = max(np.flatnonzero(abs(2 * heights / heights[best] - 1) < 0.05), key=fit.__getitem__, default=best)
    eighths = np.bincount((8 * gaps / heights[best]).round().astype(int) % 8, minlength=8)
    some_are_odd = eighths[4] - max(eighths[2], eighths[6]) > max(1, _ODD_SHARE * len(gaps))
    is_a_usual_gap = np.mean(abs(abs(gaps) / heights[best] - 1) < ON_A_ROW) > 2 * _USUAL_SHARE
    if is_a_usual_gap and fit[half] >= _GOOD_FIT and (some_are_odd or abs(phases[half]) - abs(phases[best]) > _AT_REST):
        best = half
    height = float(heights[best, 0])
    resting_y = float(np.angle(phases[best]) / (2 * np.pi) * height) if abs(phases[best]) > _AT_REST else None
    rows = LabelLattice(height, resting_y, False)
    crowded = sum(any(itertools.starmap(rows.are_adjacent, itertools.combinations(tree, 2))) for tree in trees)
    is_rare = len(trees) >= 2 * FEWEST_FRAMES and crowded < max(2, _USUAL_SHARE * len(trees))
    return LabelLattice(height, resting_y, is_rare)
