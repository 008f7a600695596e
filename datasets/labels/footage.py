"""The frames of one recording, in order. All that is on the tree moves down together, so each vouches for the next."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from ...perception.boxes import Box, Kind
from ...perception.reading import CONVINCING, SURE
from .lattice import LOWEST_ROW_6, ON_A_ROW, LabelLattice, fit_lattice, whole
from .meaning import figure_of, first_of
from .store import Label

GUESSED = 0.3
"""The confidence of a box that only motion speaks for."""

LONGEST_FALL = 1.2
"""Rows between two frames that follow each other."""

ROW_6_TOP, DEBRIS_TOP = 1.15, 3.1
"""Rows above the foot. Below the first a branch may have been cut; below the second, flying logs may hide it."""

MOST_NEIGHBOURS, FARTHEST_ROWS = 16, 3.3
"""How far before and after a frame its witnesses may be."""

CALM_ROWS_PER_S = 16
"""Under quicker chops the tree lags behind, and a branch may be cut while it still hangs high."""

FEWEST_PAIRS, SAMPLED_PAIRS = 5, 60
FOLLOWING_SHARE = 0.6
"""Of neighbouring frames must agree exactly. Stills that are seconds apart do so by chance, but far less often."""


class _Tree(NamedTuple):
    branches: list[Box]
    foot: float


class _Fall(NamedTuple):
    pixels: float
    exact: bool
    """Every branch of the one frame is in the other."""


class Missing(NamedTuple):
    box: Box
    seen_again: bool
    """After this frame as well as before it."""
    in_the_open: bool


def footage_of(labels: Iterable[Label]) -> dict[str, Footage]:
    """Each frame's, by its id."""
    recordings: defaultdict[object, list[Label]] = defaultdict(list)
    for label in labels:
        recordings[recording_of(label)].append(label)
    return {label.id: footage for footage in map(Footage, recordings.values()) for label in footage.labels}


def recording_of(label: Label) -> object:
    return label.origin.folder, label.origin.recording, label.size


class Footage:
    def __init__(self, labels: Sequence[Label]) -> None:
        self.labels = sorted(labels, key=lambda label: (label.origin.order, label.id))
        self._places = {label.id: place for place, label in enumerate(self.labels)}
        self._trees: dict[int, _Tree | None] = {}
        self._falls: dict[int, _Fall | None] = {}

    def __contains__(self, label: Label) -> bool:
        return label.id in self._places

    @cached_property
    def lattice(self) -> LabelLattice | None:
        """From the accepted frames, if they are enough."""
        accepted = [label.boxes for label in self.labels if label.reviewed]
        return fit_lattice(accepted) or fit_lattice([each.boxes for each in self.labels if figure_of(each.boxes)])

    def compare(self, label: Label) -> tuple[list[Missing], list[Box]]:
        """Branches that the frames around this one show and it lacks, and those that it alone has."""
        place = self._places[label.id]
        if not (self.lattice and self._is_continuous and (tree := self._tree(place))):
            return [], []
        row, own = self.lattice.row_height, [box for box in label.boxes if box.kind is Kind.BRANCH]
        before, after = list(self._witnesses(place, -1, row)), list(self._witnesses(place, 1, row))
        missing: list[Missing] = []
        seconds = label.origin.order - self.labels[place - len(before)].origin.order
        is_calm = bool(before) and before[-1][1] / row <= CALM_ROWS_PER_S * seconds
        for witness, fall in before:
            for box in witness.branches:
                y, taken = box.y + fall, (*own, *(each.box for each in missing))
                if box.confidence < CONVINCING or y > tree.foot or any(abs(each.y - y) < row / 2 for each in taken):
                    continue
                moved = box._replace(top=box.top + fall, bottom=box.bottom + fall, confidence=GUESSED)
                seen_again, height = self._votes(moved, after, row, ROW_6_TOP)[0] > 0, (tree.foot - y) / row
                seen, unseen = self._votes(moved, before, row, DEBRIS_TOP)
                # Once a branch in row 6 is cut, the tree moves on, so one that is just on its line is still there.
                uncut = height > ROW_6_TOP or (height > LOWEST_ROW_6 and self.lattice.rests_at(y, ON_A_ROW / 2))
                uncut = uncut and seen > 1 and is_calm and height < DEBRIS_TOP
                if seen > unseen and (seen_again or uncut):
                    missing.append(Missing(moved, seen_again, height > DEBRIS_TOP))
        return missing, [box for box in whole(own) if self._is_stray(box, before + after, row)]

    def denies(self, label: Label, branch: Box) -> bool:
        """Whether the frames around this one show that no branch of the tree is in that place."""
        place = self._places[label.id]
        if not (self.lattice and self._is_continuous):
            return False
        row = self.lattice.row_height
        return self._is_stray(branch, [*self._witnesses(place, -1, row), *self._witnesses(place, 1, row)], row)

    def _is_stray(self, box: Box, witnesses: list[tuple[_Tree, float]], row: float) -> bool:
        seen, unseen = self._votes(box, witnesses, row, DEBRIS_TOP)
        return unseen > 1 and not seen

    def _votes(self, box: Box, witnesses: list[tuple[_Tree, float]], row: float, lowest: float) -> tuple[int, int]:
        """How many of the witnesses that had this branch's place in view show it, and how many do not."""
        y, votes = box.y, [0, 0]
        for witness, fall in witnesses:
            if self._top + ON_A_ROW * row < y - fall < witness.foot - lowest * row:
                votes[not _shows(witness, box, y - fall, row)] += 1
        return votes[0], votes[1]

    def _witnesses(self, place: int, step: int, row: float) -> Iterator[tuple[_Tree, float]]:
        """Each with how far the tree falls from it to the frame at `place`, nearest first."""
        total = 0.0
        for other in range(place + step, place + step * (MOST_NEIGHBOURS + 1), step):
            fall = self._fall(max(other, other - step), row)
            if fall is None or abs(total := total - step * fall.pixels) > FARTHEST_ROWS * row:
                return
            if tree := self._tree(other):
                yield tree, total

    @cached_property
    def _top(self) -> float:
        """The highest place at which a branch is seen whole."""
        return min((box.y for label in self.labels[:500] for box in whole(label.boxes)), default=0)

    @cached_property
    def _is_continuous(self) -> bool:
        assert self.lattice
        places = range(1, len(self.labels), 1 + len(self.labels) // SAMPLED_PAIRS)
        pairs = [place for place in places if self._tree(place) and self._tree(place - 1)]
        exact = sum(bool(fall and fall.exact) for fall in (self._fall(at, self.lattice.row_height) for at in pairs))
        return exact >= max(FEWEST_PAIRS, FOLLOWING_SHARE * len(pairs))

    def _tree(self, place: int) -> _Tree | None:
        """None unless a round is on, and a branch is in sight."""
        if place not in self._trees:
            label = self.labels[place]
            player, branches = first_of(Kind.PLAYER, label.boxes), whole(label.boxes)
            if label.reviewed:
                branches = [box._replace(confidence=1.0) for box in branches]
            branches = [box for box in branches if box.confidence >= SURE]
            foot = first_of(Kind.TRUNK, label.boxes) or player
            self._trees[place] = _Tree(branches, foot.bottom) if foot and player and branches else None
        return self._trees[place]

    def _fall(self, place: int, row: float) -> _Fall | None:
        """From the frame before `place` to it. None where the branches do not tell."""
        if place not in self._falls:
            trees = (self._tree(place - 1), self._tree(place)) if 0 < place < len(self.labels) else (None, None)
            self._falls[place] = self._measure(trees[0], trees[1], row) if trees[0] and trees[1] else None
        return self._falls[place]

    def _measure(self, before: _Tree, after: _Tree, row: float) -> _Fall | None:
        tried: list[tuple[int, float, int]] = []
        for fall in (two.y - one.y for one in before.branches for two in after.branches if _same_side(one, two)):
            if -ON_A_ROW < fall / row < LONGEST_FALL and all(abs(fall - old[1]) > ON_A_ROW * row for old in tried):
                found = [_shows(after, box, box.y + fall, row) for box in before.branches]
                # A branch may leave into the debris, and come in at the top.
                left = (box.y + fall for box, stays in zip(before.branches, found, strict=True) if not stays)
                came = (box.y - fall for box in after.branches if not _shows(before, box, box.y - fall, row))
                odd = sum(self._top + row / 2 < y < after.foot - DEBRIS_TOP * row for y in (*left, *came))
                tried.append((sum(found) - odd, fall, odd))
        best, *others = sorted(tried, reverse=True) or [(-1, 0, 0)]
        return _Fall(best[1], not best[2]) if best[0] >= 0 and all(other[0] < best[0] for other in others) else None


def _shows(tree: _Tree, box: Box, y: float, row: float) -> bool:
    return any(abs(other.y - y) < ON_A_ROW * row and _same_side(box, other) for other in tree.branches)


def _same_side(one: Box, other: Box) -> bool:
    return one.left < other.x < one.right
