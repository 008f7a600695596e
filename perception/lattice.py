"""Works out the rows' height and place from the branches: they grow a whole number of rows apart."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from .boxes import Box

type Floats = NDArray[np.float64]

# What is likely before any branch is seen. Lengths are in trunk widths.
ORIGINAL_ROW_HEIGHT, ORIGINAL_SPREAD = 0.725, 0.035
ORIGINAL_SHARE = 0.7
"""Of games, those that keep the original's proportions, give or take that share of them. The rest have any."""

PLAYER_ROWS, PLAYER_SPREAD = 1.18, 0.15
"""A player's height in rows, and its spread as a share."""

BRANCH_ROWS, BRANCH_SPREAD, USUAL_BRANCH_SHARE = 0.67, 0.09, 0.75
"""A branch's thickness in rows, in that share of games. In the rest it is anything from a stick to a full row."""

USUAL_RISE, RISE_SPREADS = 0.66, (0.1, 0.25)
"""Rows from the foot up to the middle of row 6. The wider spread is for odd stumps, and for a tree in mid-fall."""

GAP_CHANCES = 0.01, 0.3, 0.47, 0.12, 0.05, 0.025, 0.012, 0.006, 0.003
"""That the next branch is 0, 1, 2 and so on rows higher. The original has 2 in four cases of five, and never 1."""

EMPTY_ROW_COST = 0.35
"""For each row below the lowest branch. It is small, since rounds start with those empty."""

BOX_NOISE = 0.045
"""By how much a box's middle strays from its branch's, in trunk widths or in rows, whichever are longer."""

STRAY_COST = 5.0
"""The most that one box can count against a lattice, since it may be debris. Costs are negative log likelihoods."""

MISCOUNT_COST = 5.0
"""Against any number of chops between two pictures but one, where no counter tells it."""

GONE_COST = 1.5
"""For a branch that is not found again, where it would have sunk behind the flying logs or been chopped."""

HIDDEN_HEIGHT = 1.5
"""Rows above row 6, up to which flying logs may hide a branch nearly whole, or pass for one."""

ON_A_ROW = 0.17
"""Rows by which a box may be off and still agree with a lattice."""

SAME_HEIGHT = 0.06
"""Row heights that differ by less than this share give the same rows."""

_HEIGHTS = np.geomspace(0.45, 2.2, 250)[:, None]
# Less than one row in all, so only one line of the lattice can be row 6.
_RISES = np.arange(0.16, 1.1, 0.02)[None, :]


def _prior() -> Floats:
    original = np.exp(-((np.log(_HEIGHTS / ORIGINAL_ROW_HEIGHT) / ORIGINAL_SPREAD) ** 2) / 2)
    chance = ORIGINAL_SHARE * original / original.sum() + (1 - ORIGINAL_SHARE) / len(_HEIGHTS)
    rise = sum(np.exp(-(((_RISES - USUAL_RISE) / spread) ** 2) / 2) / spread for spread in RISE_SPREADS)
    return -np.log(chance * rise)


_PRIOR, _GAP_COSTS = _prior(), -np.log(GAP_CHANCES)


def _weight(branch: Box) -> float:
    """Boxes of strange art are less sure, and yet no less true, so all above a middling confidence count in full."""
    return min(1, branch.confidence / 0.65) ** 2


def _from_the_ground_up(branches: Sequence[Box]) -> list[Box]:
    """The picture's edge may have cut the highest short, so it is made as thick as the others."""
    boxes = sorted(branches, key=lambda box: -box.y)
    if len(boxes) > 1:
        thickness = max(boxes[:-1], key=lambda box: box.confidence).height
        boxes[-1] = boxes[-1]._replace(top=min(boxes[-1].top, boxes[-1].bottom - 0.92 * thickness))
    return boxes


def _miss_cost(rows_off: Floats) -> Floats:
    units = np.maximum(1, _HEIGHTS)
    return np.minimum((rows_off * _HEIGHTS / units / BOX_NOISE) ** 2 / 2 + np.log(units), STRAY_COST)


@dataclass(frozen=True)
class Fall:
    """The branches of two pictures of the tree at rest."""

    before: Sequence[Box]
    after: Sequence[Box]
    chops: int | None
    """Between the two, where a counter tells."""

    @property
    def possible_chops(self) -> list[int]:
        """The likeliest first."""
        return [1, 0, 2, 3] if self.chops is None else [self.chops]

    def drops_of(self, old: Box, trunk: Box) -> list[float]:
        """To each later branch on its side."""
        return [new.y - old.y for new in self.after if (new.x > trunk.x) == (old.x > trunk.x)]


@dataclass(frozen=True)
class Lattice:
    """How likely each pair of a row height and a rise is, given all that has been seen of one tree."""

    trunk: Box
    costs: Floats

    @classmethod
    def from_sizes(cls, trunk: Box, player: Box | None, branches: Sequence[Box]) -> Lattice:
        """By how tall the player and how thick the branches are. More pictures would only repeat that evidence."""
        costs = _PRIOR
        if player and player.height > 0:
            strangeness = np.log(player.height / trunk.width / _HEIGHTS / PLAYER_ROWS) / PLAYER_SPREAD
            costs = costs + 2.5 * np.log1p(strangeness**2 / 4)  # Student's t, since some players are tiny.
        if heights := sorted(branch.height for branch in branches if _weight(branch) > 0.6 and branch.height > 0):
            rows = heights[len(heights) // 2] / trunk.width / _HEIGHTS
            usual = np.exp(-(((rows - BRANCH_ROWS) / BRANCH_SPREAD) ** 2) / 2) / (BRANCH_SPREAD * np.sqrt(2 * np.pi))
            unusual = np.where(rows < 1.15, 1, 0.02)
            costs = costs - np.log(USUAL_BRANCH_SHARE * usual * rows + (1 - USUAL_BRANCH_SHARE) * unusual / 2)
        return cls(trunk, costs)

    def with_branches(self, branches: Sequence[Box]) -> Lattice:
        """Those of one picture, at rest."""
        costs, below = self.costs, None
        for branch in _from_the_ground_up(branches):
            rows = self._rows_up_to(branch)
            row = np.maximum(0, np.round(rows)).astype(int)
            # The costs of gaps keep low rows from fitting anything, by having a line wherever a box is.
            gap = EMPTY_ROW_COST * row if below is None else _GAP_COSTS.take(row - below, mode="clip")
            costs = costs + _weight(branch) * (_miss_cost(rows - row) + gap)
            below = row if _weight(branch) > 0.6 else below
        return Lattice(self.trunk, costs)

    def with_fall(self, fall: Fall) -> Lattice:
        """Each chop takes every branch down one row."""
        counts = np.array(fall.possible_chops)[None, :]
        costs = MISCOUNT_COST * (counts != counts[0, 0]) + np.zeros_like(_HEIGHTS)
        for old in fall.before:
            misses = [np.abs(drop / self.trunk.width / _HEIGHTS - counts) for drop in fall.drops_of(old, self.trunk)]
            is_gone = (self.trunk.bottom - old.y) / self.trunk.width / _HEIGHTS - counts < HIDDEN_HEIGHT + USUAL_RISE
            cost = _miss_cost(np.min(misses, axis=0)) if misses else STRAY_COST
            costs = costs + _weight(old) * np.minimum(cost, np.where(is_gone, GONE_COST, STRAY_COST))
        return Lattice(self.trunk, self.costs + costs.min(1, keepdims=True))

    @property
    def row_height(self) -> float:
        """The likeliest, in pixels."""
        return float(_HEIGHTS[self._best[0], 0]) * self.trunk.width

    @property
    def row6_y(self) -> float:
        return self.trunk.bottom - float(_RISES[0, self._best[1]]) * self.row_height

    @property
    def chance_of_row_height(self) -> float:
        return float((self._chances * self._has_best_height).sum())

    def chance_of_rows(self, branches: Sequence[Box], rows: int) -> float:
        """That the likeliest lattice is right about which of these branches lie in each of the lowest `rows`."""
        agrees = np.ones_like(self.costs, bool)
        for branch in branches:
            row = np.minimum(np.round(self._rows_up_to(branch)), rows)
            agrees &= row == row[self._best]
        # With the right height they can differ only about a tree in mid-fall, which is in neither row.
        return float(self._chances[agrees | self._has_best_height].sum())

    def fits(self, branches: Sequence[Box]) -> bool:
        """Do most of these lie on the likeliest lattice? Some lattice is the likeliest even for boxes at random."""
        rows = [(self.row6_y - branch.y) / self.row_height for branch in branches]
        return sum(abs(row - round(row)) < ON_A_ROW for row in rows) > 0.75 * len(rows)

    def branches_followed(self, fall: Fall) -> int:
        """How many should still be in the clear, if all of those turned up the same whole number of rows lower."""
        for drop in (chops * self.row_height for chops in fall.possible_chops if chops > 0):
            staying = [old for old in fall.before if old.y + drop < self.row6_y - HIDDEN_HEIGHT * self.row_height]
            misses = [
                min((abs(each - drop) for each in fall.drops_of(old, self.trunk)), default=drop) for old in staying
            ]
            if misses and max(misses) < ON_A_ROW * self.row_height:
                return len(misses)
        return 0

    def _rows_up_to(self, branch: Box) -> Floats:
        return (self.trunk.bottom - branch.y) / self.trunk.width / _HEIGHTS - _RISES

    @cached_property
    def _best(self) -> tuple[int, int]:
        return divmod(int(self.costs.argmin()), self.costs.shape[1])

    @cached_property
    def _chances(self) -> Floats:
        likelihoods = np.exp(self.costs.min() - self.costs)
        return likelihoods / likelihoods.sum()

    @property
    def _has_best_height(self) -> NDArray[np.bool_]:
        return np.abs(_HEIGHTS / _HEIGHTS[self._best[0]] - 1) < SAME_HEIGHT
