"""Tells from the timer bar when the careful pace can no longer keep a round."""

from collections import deque

from ..perception.tracking.tuning import TUNING as T


class Urgency:
    def __init__(self) -> None:
        self._fills: deque[tuple[float, float]] = deque()
        self._is_running_out = False
        self.timer: float | None = None
        """As last read."""

    def see(self, timer: float | None, now_s: float, is_waiting: bool) -> None:
        """A bar that dropped while the bot was waiting says nothing about the pace."""
        if is_waiting or (self._fills and now_s - self._fills[-1][0] > T.longest_fall_s):
            self._fills.clear()
        if timer is None:
            return
        self.timer = timer
        self._fills.append((now_s, timer))
        if now_s - self._fills[0][0] > T.trend_s:
            # The timer only ever drains faster, so this holds for the rest of the round.
            self._is_running_out |= self._fills.popleft()[1] - timer > T.trend_drop and timer < T.clean_reserve

    def is_urgent(self, link_is_clean: bool) -> bool:
        """On a link that loses taps, flat out soon kills, so it has to wait until nothing else is left."""
        reserve = T.clean_reserve if link_is_clean else T.last_reserve
        return self._is_running_out and self.timer is not None and self.timer < reserve
