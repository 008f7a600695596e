"""What the bot asks of a tapper."""

from dataclasses import dataclass, field

from .frame import Point
from .side import Side


@dataclass(frozen=True)
class Tap:
    point: Point
    """In the frame source's pixels."""
    side: Side | None
    """None for what starts a round."""
    hold_s: float
    gap_s: float = field(default=0.0, compare=False)
    """The least since the last tap. If that one went late, this one has to wait too, or they may share a frame."""
    is_named: bool = field(default=False, compare=False)
    """The user named the point, so it is in the pixels of the screen or the device, however frames are scaled."""
    key: str | None = field(default=None, compare=False)
    """To press instead. The point then only tells the window, and is clicked if that lacks the keyboard."""
