"""Says why the bot is not chopping, and ends the run if that goes on for too long."""

from ...basics.errors import TimbertapError
from ...bot.pilot import Pilot
from ..replay.moments import Moment
from ..terminal import messages

SILENT_S = 2.0

STEADY_S = 0.3
"""A second reason gets a line once it has held for this long, since reasons flicker while the screen changes."""

AGAIN_S = 600.0
"""A reason that has been given in this wait is given again only after this long."""


class Idling:
    def __init__(self, pilot: Pilot, started_s: float, limit_s: float | None) -> None:
        self._pilot, self._limit_s = pilot, limit_s or float("inf")
        self._chops, self._chopped_s = 0, started_s
        self._active_s = self._reason_since_s = started_s
        self._told_s: dict[str, float] = {}
        self.reason = ""

    def __call__(self, moment: Moment) -> None:
        now_s, has_chopped, self._chops = moment.time_s, moment.chops > self._chops, moment.chops
        if has_chopped or self._pilot.is_resting:
            self._active_s = now_s
        if has_chopped:
            if self._told_s:
                messages.print("Chopping.")
            self._chopped_s, self._told_s, self.reason = now_s, {}, ""
        elif now_s - self._chopped_s >= SILENT_S:
            self._tell(self._pilot.why_idle(now_s), now_s)
        if now_s - self._active_s > self._limit_s:
            reason = self._pilot.why_idle(now_s)
            raise TimbertapError(f"No chop for {self._limit_s:g} s ({reason}): look at the game, or raise --max-idle.")

    def _tell(self, reason: str, now_s: float) -> None:
        if reason != self.reason:
            self.reason, self._reason_since_s = reason, now_s
        is_new = reason not in self._told_s or now_s - self._told_s[reason] >= AGAIN_S
        if is_new and (not self._told_s or now_s - self._reason_since_s >= STEADY_S):
            self._told_s[reason] = now_s
            messages.print(f"Waiting for the game: {reason}.")
