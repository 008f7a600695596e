"""What the bot asks of a tapper."""

from dataclasses import dataclass

from .frame import Point
from .side import Side


@dataclass(frozen=True)
class Tap:
    point: Point
    """In the frame source's pixels."""
    side: Side | None
    """None for the play button."""
    hold_s: float
