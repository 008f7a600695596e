"""Likely mistakes in a frame's labels."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...basics.side import Side
from ...perception.boxes import Box, Kind
from ...perception.reading import CONVINCING, SURE, Reading, grows_from, stands_beside
from ...perception.tracking.evidence import DEBRIS_HEIGHT
from .footage import Footage
from .lattice import ON_A_ROW, whole
from .meaning import FIGURES, completed, first_of, has_match
from .store import Label

SMALLEST_SIDE = 4
SAME_IOU = 0.7
HIGHEST_OPEN_ROW = 4.3
"""Rows above row 6. Higher up, the timer bar may hide a branch."""


class Problem(NamedTuple):
    text: str
    place: Box | None = None

    @property
    def key(self) -> str:
        """By which it is dismissed."""
        return f"{self.text} at {self.place.x:.0f},{self.place.y:.0f}" if self.place else self.text


def problems_within(label: Label, reading: Reading) -> list[Problem]:
    """Those that the frame shows by itself. `reading` is the detector's."""
    found = [*_geometry(label), *_rules(completed(label, reading))]
    return found + list(_disagreements(label, reading)) if reading.figure else found


def problems_among(label: Label, footage: Footage, own: Sequence[Problem]) -> Iterator[Problem]:
    """The frame's `own`, and those that show beside the recording's other frames. No detector is asked."""
    for problem in own:
        # The detector is often sure of a flying log's branch.
        unboxed = (box := problem.place) and box.kind is Kind.BRANCH and box not in label.boxes
        if not (box and unboxed and footage.denies(label, box)):
            yield problem
    if (lattice := footage.lattice) is None:
        return
    branches = whole(label.boxes)
    for box in branches:
        off = sum(lattice.miss(box.y - other.y) > ON_A_ROW * 1.5 for other in branches)
        if off > (len(branches) - 1) / 2:
            yield Problem("a branch lies between the rows of the others", box)
    if lattice.adjacent_is_rare:
        for one, other in itertools.combinations(branches, 2):
            if lattice.are_adjacent(one, other):
                yield Problem("two branches are in adjacent rows, which is rare in this game", max(one, other, key=_y))
    missing, strays = footage.compare(label)
    for each in missing:
        if each.seen_again and each.in_the_open:
            yield Problem("the frames before and after show a branch that has no box here", each.box)
    for box in strays:
        yield Problem("a branch does not move down the tree: the frames before and after lack it", box)


def _y(box: Box) -> float:
    return box.y


def _geometry(label: Label) -> Iterator[Problem]:
    width, height = label.size
    for box in label.boxes:
        if min(box.width, box.height) < SMALLEST_SIDE:
            yield Problem(f"a {box.kind.label} box is under {SMALLEST_SIDE} pixels across", box)
        if min(box.left, box.top) < -1 or box.right > width + 1 or box.bottom > height + 1:
            yield Problem(f"a {box.kind.label} box reaches outside the picture", box)
    for one, other in itertools.combinations(label.boxes, 2):
        if one.kind is other.kind and one.iou(other) > SAME_IOU:
            yield Problem(f"one {one.kind.label} has two boxes", other)


def _rules(boxes: Sequence[Box]) -> Iterator[Problem]:
    figures, trunk = [box for box in boxes if box.kind in FIGURES], first_of(Kind.TRUNK, boxes)
    for box in figures[1:]:
        yield Problem("there is more than one player or tombstone", box)
    for box in [box for box in boxes if box.kind is Kind.TRUNK][1:]:
        yield Problem("there is more than one trunk", box)
    if trunk is None:
        yield from [Problem("there is a player or tombstone, but no trunk")] * bool(figures)
        return
    for figure in figures:
        if not stands_beside(figure, trunk):
            yield Problem(f"the {figure.kind.label} does not stand beside the trunk's foot", figure)
    branches = [box for box in boxes if box.kind is Kind.BRANCH]
    yield from (Problem("a branch is off the trunk", box) for box in branches if not grows_from(box, trunk))
    for one, other in itertools.combinations(branches, 2):
        level = abs(one.y - other.y) < min(one.height, other.height) / 2
        if level and Side.of(one.x - trunk.x) != Side.of(other.x - trunk.x):
            yield Problem("one row has a branch on both sides", other)


def _disagreements(label: Label, reading: Reading) -> Iterator[Problem]:
    assert reading.figure
    for seen in (*reading.branches, reading.figure):
        if seen.confidence >= CONVINCING and seen.kind in label.labelled_kinds and not has_match(seen, label.boxes):
            yield Problem(f"the detector is sure of a {seen.kind.label} that has no box", seen)
    if label.is_untouched or (grid := reading.grid) is None:
        return
    for box in label.boxes:
        # Elsewhere a branch may rightly be labelled though something hides it.
        in_the_open = box.kind is Kind.BRANCH and DEBRIS_HEIGHT < grid.height_of(box.y) < HIGHEST_OPEN_ROW
        if (in_the_open or box.kind in FIGURES) and box.confidence >= SURE and not has_match(box, reading.boxes):
            yield Problem(f"the detector sees no {box.kind.label} where one is labelled", box)
