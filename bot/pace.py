"""How much a tap may risk."""

from enum import StrEnum


class Pace(StrEnum):
    CAREFUL = "careful"
    """A tap goes only if it is safe whichever of the taps in flight are lost."""
    FLAT_OUT = "flat-out"
    """Taps in flight are trusted, until one is seen to be lost."""
    LEARNING = "learning"
    """One tap at a time, safe or not."""
    WATCHING = "watching"
    """No taps: somebody else plays."""
