"""The safety shield: holds back a tap that could meet a branch. It never chooses a side."""

from ..basics.side import Side
from ..perception.tracking.hypothesis import NEGLIGIBLE_RISK
from ..perception.tracking.tracker import Tracker

FLAT_OUT_RISK = 0.018
"""One clear look at an empty slot is enough, but no number of looks under the HUD."""

MOST_IN_FLIGHT = 4
"""After a stall, a picture that is further on than this may share no branch with the one before."""


class Shield:
    def __init__(self, tracker: Tracker) -> None:
        self._tracker = tracker

    def allows(self, side: Side, trusting: bool) -> bool:
        """If `trusting`, every tap in flight is taken to land. Otherwise any of them may be lost."""
        tracker = self._tracker
        if trusting:
            return tracker.risk(side, trusting=True) < FLAT_OUT_RISK
        return tracker.in_flight < MOST_IN_FLIGHT and tracker.risk(side) < NEGLIGIBLE_RISK
