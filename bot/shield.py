"""The safety shield: holds back a tap that could meet a branch. It never chooses a side."""

from ..basics.side import Side
from ..perception.tracking.tracker import Tracker
from ..perception.tracking.tuning import TUNING as T
from .rules import DeadlyRows


class Shield:
    def __init__(self, tracker: Tracker) -> None:
        self._tracker = tracker

    def allows(self, side: Side, deadly: DeadlyRows = DeadlyRows.BOTH, trusting: bool = False) -> bool:
        """If `trusting`, every tap in flight is taken to land. Otherwise any of them may be lost."""
        risk = self._tracker.risk(side, trusting, deadly.heights)
        if trusting:
            return risk < T.flat_out_risk
        return self._tracker.in_flight < T.most_in_flight and risk < T.careful_risk
