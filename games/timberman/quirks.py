"""Ways in which the real game may differ from ours. No picture of it that we have rules them out."""

from enum import StrEnum


class Quirk(StrEnum):
    HALF_RATE = "30-hz"
    QUEUES_TAPS = "queues-taps"
    """A tap during the fall waits for its end."""
    IGNORES_TAPS = "ignores-taps"
    """A tap during the fall is lost."""
    EASES = "eases"
    """The tree falls fast at first, and settles slowly."""
