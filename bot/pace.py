"""How much a tap may risk, and what the bot is there for."""

from enum import Enum, StrEnum, auto


class Pace(StrEnum):
    AUTO = "auto"
    """Careful for as long as that holds the timer, and then as near flat out as it takes."""
    CAREFUL = "careful"
    """A tap goes only if it is safe whichever of the taps in flight are lost."""
    FLAT_OUT = "flat-out"
    """Taps in flight are trusted, until one is seen to be lost."""


class Mode(Enum):
    PLAY = auto()
    LEARN = auto()
    """One tap at a time and no shield, so that a learner meets the results of its own choices."""
    WATCH = auto()
    """No taps: somebody else plays."""
