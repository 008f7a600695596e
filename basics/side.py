"""The two sides of the tree, and the six values that describe it."""

from enum import IntEnum

ROWS = 6

type State = tuple[int, ...]
"""Six rows, top first: -1 a branch on the left, 0 none, +1 on the right. The last is level with the player."""


class Side(IntEnum):
    LEFT = -1
    RIGHT = 1

    @classmethod
    def of(cls, offset: float) -> Side:
        """The side on which something lies, from its offset to the trunk's centre."""
        return cls.LEFT if offset < 0 else cls.RIGHT

    @property
    def opposite(self) -> Side:
        return Side(-self)

    @property
    def label(self) -> str:
        return self.name.lower()
