"""How a round ends."""

from enum import StrEnum


class Ending(StrEnum):
    TIMER = "timer"
    BRANCH = "branch"
    STOPPED = "stopped"
    """The run ended first."""
    UNKNOWN = "unknown"
    """The picture did not tell."""
