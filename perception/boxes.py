"""What the detector finds."""

from enum import IntEnum
from typing import NamedTuple

TRUNK_PIXELS = 36
"""The trunk's width at the scale on which the detector reads best."""

TRUNK_BOX_WIDTHS = 1.5
"""A trunk's box rises this many trunk widths from its foot. Only its sides and bottom are used."""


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


CLASS_NAMES = [kind.name.lower() for kind in Kind]


class Box(NamedTuple):
    kind: Kind
    left: float
    top: float
    right: float
    bottom: float
    confidence: float = 1.0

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
