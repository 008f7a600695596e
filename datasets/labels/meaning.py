"""What a frame's labels say about the game."""

from collections.abc import Sequence

from ...basics.frame import Frame
from ...perception.boxes import TRUNK_BOX_WIDTHS, Box, Kind
from ...perception.detector import Detector
from ...perception.finder import find_game, look_closely
from ...perception.reading import SURE, Reading, Screen, read_screen
from .store import Label


def first_of(kind: Kind, boxes: Sequence[Box]) -> Box | None:
    return next((box for box in boxes if box.kind is kind), None)


def counts(box: Box, reading: Reading) -> bool:
    """A wisp of smoke tells a death. Left out, it would teach the detector that a dying player is alive."""
    return box.confidence >= SURE or (box.kind is Kind.SMOKE and reading.screen is Screen.OVER)


def labelled_reading(boxes: Sequence[Box]) -> Reading:
    """As play would read these boxes."""
    return read_screen(list(boxes), first_of(Kind.TRUNK, boxes))


def detected(detector: Detector, frame: Frame, label: Label) -> Reading:
    """The detector's reading, helped to the tree by the labels where it finds none alone."""
    reading = find_game(detector, frame)
    hint = first_of(Kind.TRUNK, label.boxes) or _trunk_between(label.boxes)
    if reading.trunk or hint is None:
        return reading
    closer = look_closely(detector, frame, hint)
    return closer if closer.trunk else read_screen([hint, *closer.boxes], hint)


def completed(label: Label, reading: Reading) -> list[Box]:
    """The labels, and the detector's word on the classes that they do not cover."""
    theirs = [box for box in reading.boxes if box.kind is not Kind.TRUNK and counts(box, reading)]
    theirs += [reading.trunk] if reading.trunk else []
    figure = first_of(Kind.PLAYER, label.boxes) or first_of(Kind.TOMBSTONE, label.boxes)
    return [
        *label.boxes,
        *(
            box._replace(confidence=1.0)
            for box in theirs
            if box.kind not in label.covers and not (figure and box.kind in (Kind.PLAYER, Kind.TOMBSTONE))
        ),
    ]


def _trunk_between(boxes: Sequence[Box]) -> Box | None:
    """Branches on both sides reach in to the trunk, and the player stands level with its foot."""
    player, branches = first_of(Kind.PLAYER, boxes), [box for box in boxes if box.kind is Kind.BRANCH]
    if not (player and branches):
        return None
    left, right = min(box.right for box in branches), max(box.left for box in branches)
    if right <= left:
        return None
    return Box(Kind.TRUNK, left, player.bottom - TRUNK_BOX_WIDTHS * (right - left), right, player.bottom)
