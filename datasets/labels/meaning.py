"""What a frame's labels say about the game."""

from collections.abc import Sequence

from ...basics.frame import Frame
from ...perception.boxes import TRUNK_BOX_WIDTHS, Box, Kind
from ...perception.detector import Detector
from ...perception.finder import find_game, look_closely
from ...perception.reading import SURE, Reading, Screen, read_screen
from .store import Label

MATCHING_IOU = 0.25
FIGURES = Kind.PLAYER, Kind.TOMBSTONE
LOOKED_FOR = frozenset(Kind) - {Kind.COUNTER}
"""On a frame of our own. The counter's box changes with the score, so nobody is asked to keep it right."""


def has_match(box: Box, others: Sequence[Box]) -> bool:
    return any(other.kind is box.kind and box.iou(other) > MATCHING_IOU for other in others)


def figure_of(boxes: Sequence[Box]) -> Box | None:
    return first_of(Kind.PLAYER, boxes) or first_of(Kind.TOMBSTONE, boxes)


def is_among_debris(branch: Box, boxes: Sequence[Box]) -> bool:
    """Cut logs fly up to about twice the player's height."""
    player = first_of(Kind.PLAYER, boxes)
    return player is not None and branch.y > player.top - player.height


def first_of(kind: Kind, boxes: Sequence[Box]) -> Box | None:
    return next((box for box in boxes if box.kind is kind), None)


def counts(box: Box, reading: Reading) -> bool:
    """A wisp of smoke tells a death. Left out, it would teach the detector that a dying player is alive."""
    return box.confidence >= SURE or (box.kind is Kind.SMOKE and reading.screen is Screen.OVER)


def pre_labels(reading: Reading) -> list[Box]:
    """The detector's boxes, as a person would have drawn them."""
    sure = [box for box in reading.boxes if counts(box, reading) and box.kind in LOOKED_FOR]
    if not (reading.trunk and reading.figure):
        return sure
    picked = Kind.TRUNK, Kind.BRANCH, Kind.TIMER, *FIGURES
    rest = *(box for box in sure if box.kind not in picked), *(box for box in sure if box in reading.branches)
    return [reading.trunk, reading.figure, *filter(None, [reading.timer_bar]), *rest]


def labelled_reading(boxes: Sequence[Box]) -> Reading:
    """As play would read these boxes. A label is a label, however sure the program that drew it was."""
    certain = [box._replace(confidence=1.0) for box in boxes]
    return read_screen(certain, first_of(Kind.TRUNK, certain))


def detected(detector: Detector, frame: Frame, hint: Box | None) -> Reading:
    """The detector's reading, helped to the tree by the labels' `trunk_hint` where it finds none alone."""
    reading = find_game(detector, frame)
    if reading.trunk or hint is None:
        return reading
    closer = look_closely(detector, frame, hint)
    return closer if closer.trunk else read_screen([hint, *closer.boxes], hint)


def filled_in(label: Label, reading: Reading) -> list[Box]:
    """The detector's word on the classes that the labels do not cover."""
    theirs = [box for box in reading.boxes if box.kind is not Kind.TRUNK and counts(box, reading)]
    theirs += [reading.trunk] if reading.trunk else []
    taken = label.labelled_kinds.union(FIGURES if figure_of(label.boxes) else ())
    return [box for box in theirs if box.kind not in taken]


def completed(label: Label, reading: Reading) -> list[Box]:
    return [*label.boxes, *filled_in(label, reading)]


def as_trained(box: Box) -> Box:
    """People box a trunk as high as they like. The detector knows it by its lowest part."""
    return box._replace(top=box.bottom - TRUNK_BOX_WIDTHS * box.width) if box.kind is Kind.TRUNK else box


def trunk_hint(boxes: Sequence[Box]) -> Box | None:
    """Where no trunk is labelled, branches on both sides reach in to it, and the player stands level with its foot."""
    if trunk := first_of(Kind.TRUNK, boxes):
        return as_trained(trunk)
    player, branches = first_of(Kind.PLAYER, boxes), [box for box in boxes if box.kind is Kind.BRANCH]
    if not (player and branches):
        return None
    left, right = min(box.right for box in branches), max(box.left for box in branches)
    if right <= left:
        return None
    return Box(Kind.TRUNK, left, player.bottom - TRUNK_BOX_WIDTHS * (right - left), right, player.bottom)
