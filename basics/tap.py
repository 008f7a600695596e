"""What the bot asks of a tapper."""

from dataclasses import dataclass, field

from .frame import Point
from .side import Side


@dataclass(frozen=True)
class Tap:
    point: Point
    """In the frame source's pixels."""
    side: Side | None
    """None for the play button."""
    hold_s: float
    gap_s: float = field(default=0.0, compare=False)
    """The least since the last tap. If that one went late, this one has to wait too, or they may share a frame."""
