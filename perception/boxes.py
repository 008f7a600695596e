"""What the detector finds."""

from collections.abc import Sequence
from enum import IntEnum
from typing import Any, NamedTuple

from ..basics.frame import Area

TRUNK_PIXELS = 36
"""The trunk's width at the scale on which the detector reads best."""

TRUNK_BOX_WIDTHS = 1.5
"""A trunk's box rises this many trunk widths from its foot. Only its sides and bottom are used."""

LEAST_CONFIDENCE = 0.2
"""A fainter box is at most a hint."""


class Kind(IntEnum):
    BRANCH = 0
    """On the tree, even if partly hidden. One that flies with a cut log is not a branch."""
    PLAYER = 1
    TRUNK = 2
    TOMBSTONE = 3
    PLAY_BUTTON = 4
    TIMER = 5
    PROMPT = 6
    """A "TAP" tag, shown while a round waits for its first tap."""
    MENU = 7
    """A board, dialog or set of buttons that lies over the game."""
    SMOKE = 8
    """The puff in which the player dies."""
    COUNTER = 9
    """The digits of the score, where they stand alone."""
    LOGO = 10
    """The game's name in large letters, as on a title screen."""
    COVER = 11
    """A window, notification, banner or advert that hides part of the game."""

    @property
    def label(self) -> str:
        return self.name.lower()


CLASS_NAMES = [kind.label for kind in Kind]
FEWEST_CLASSES = 9
"""Classes are only ever added at the end, so a detector or dataset may know just the first of them."""


class Box(NamedTuple):
    kind: Kind
    left: float
    top: float
    right: float
    bottom: float
    confidence: float = 1.0

    @classmethod
    def of_row(cls, row: Sequence[Any]) -> Box:
        return cls(Kind[row[0].upper()], *map(float, row[1:]))

    def as_row(self) -> list[object]:
        """As JSON holds it."""
        return [self.kind.label, *self[1:]]

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def y(self) -> float:
        return (self.top + self.bottom) / 2

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    def contains(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.top <= y <= self.bottom

    def iou(self, other: Box) -> float:
        """Intersection over union."""
        width = max(0, min(self.right, other.right) - max(self.left, other.left))
        height = max(0, min(self.bottom, other.bottom) - max(self.top, other.top))
        return width * height / (self.width * self.height + other.width * other.height - width * height or 1)

    def seen_from(self, area: Area, scale: float) -> Box:
        """In the pixels of a picture that shows `area` at `scale`."""
        corners = ((value - origin) * scale for value, origin in zip(self[1:5], area[:2] * 2, strict=True))
        return Box(self.kind, *corners, confidence=self.confidence)

    def clipped(self, width: int, height: int) -> Box:
        corners = (
            round(min(max(value, 0), most), 2) for value, most in zip(self[1:5], (width, height) * 2, strict=True)
        )
        return Box(self.kind, *corners, confidence=self.confidence)
