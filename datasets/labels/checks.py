"""Likely mistakes in a frame's labels."""

import itertools
from collections.abc import Iterator, Sequence

from ...basics.side import Side
from ...perception.boxes import Box, Kind
from ...perception.grid import fit_grid
from ...perception.reading import Reading, grows_from, stands_beside
from ...perception.tracking.evidence import DEBRIS_HEIGHT
from .meaning import completed, first_of
from .store import Label

SMALLEST_SIDE = 4
SAME_IOU, MATCHING_IOU = 0.7, 0.25
CERTAIN = 0.7
_FIGURES = Kind.PLAYER, Kind.TOMBSTONE


def problems_of(label: Label, reading: Reading) -> list[str]:
    """`reading` is the detector's."""
    found = [*_geometry(label), *_rules(completed(label, reading))]
    if reading.figure and (label.reviewed or label.revision):
        found += _disagreements(label, reading)
    return list(dict.fromkeys(found))


def _geometry(label: Label) -> Iterator[str]:
    width, height = label.size
    for box in label.boxes:
        if min(box.width, box.height) < SMALLEST_SIDE:
            yield f"a {box.kind.label} box is under {SMALLEST_SIDE} pixels across"
        if min(box.left, box.top) < -1 or box.right > width + 1 or box.bottom > height + 1:
            yield f"a {box.kind.label} box reaches outside the picture"
    for one, other in itertools.combinations(label.boxes, 2):
        if one.kind is other.kind and one.iou(other) > SAME_IOU:
            yield f"one {one.kind.label} has two boxes"


def _rules(boxes: Sequence[Box]) -> Iterator[str]:
    figures, trunk = [box for box in boxes if box.kind in _FIGURES], first_of(Kind.TRUNK, boxes)
    if len(figures) > 1:
        yield "there is more than one player or tombstone"
    if sum(box.kind is Kind.TRUNK for box in boxes) > 1:
        yield "there is more than one trunk"
    if trunk is None:
        yield from ["there is a player or tombstone, but no trunk"] * bool(figures)
        return
    for figure in figures:
        if not stands_beside(figure, trunk):
            yield f"the {figure.kind.label} does not stand beside the trunk's foot"
    branches = [box for box in boxes if box.kind is Kind.BRANCH]
    if not all(grows_from(box, trunk) for box in branches):
        yield "a branch is off the trunk"
    grid = fit_grid(trunk, branches)
    for one, other in itertools.combinations(branches, 2):
        rows_apart = abs(one.y - other.y) / grid.row_height
        if rows_apart < 0.5 and Side.of(one.x - trunk.x) != Side.of(other.x - trunk.x):
            yield "one row has a branch on both sides"
        elif 0.5 <= rows_apart < 1.4:
            yield "two branches are in adjacent rows"


def _disagreements(label: Label, reading: Reading) -> Iterator[str]:
    assert reading.trunk and reading.figure
    for seen in (*reading.branches, reading.figure):
        if seen.confidence >= CERTAIN and seen.kind in label.covers and not _has_match(seen, label.boxes):
            yield f"the detector is sure of a {seen.kind.label} that has no box"
    grid = fit_grid(reading.trunk, reading.branches)
    for box in label.boxes:
        # Elsewhere a branch may rightly be labelled though debris or the timer bar hides it.
        in_the_open = box.kind is Kind.BRANCH and DEBRIS_HEIGHT < grid.height_of(box.y) < 4.3
        if (in_the_open or box.kind in _FIGURES) and not _has_match(box, reading.boxes):
            yield f"the detector sees no {box.kind.label} where one is labelled"


def _has_match(box: Box, others: Sequence[Box]) -> bool:
    return any(other.kind is box.kind and box.iou(other) > MATCHING_IOU for other in others)
