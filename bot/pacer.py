"""Keeps the books on taps: when the next may go, how long they take to show, and when one is given up."""

from collections import deque
from statistics import median

from .fall import AGES, Fall
from .spacing import FIRM_HOLD_S, Spacing

FIRST_DELAY_S = 0.8
LONGEST_BURST = 40


class Pacer:
    """Outlasts a round, since what it learns belongs to the device and the game."""

    def __init__(self) -> None:
        self._last_taps_s: deque[float] = deque(maxlen=AGES)
        self.spacing, self.fall = Spacing(), Fall(self._last_taps_s)
        self.pictures_wait_long_enough = True
        self._delays_s: deque[float] = deque(maxlen=40)
        self._sent: deque[float] = deque()
        self._burst_gaps_s: deque[float] = deque(maxlen=LONGEST_BURST)
        self._tapped_s = self._pictured_s = float("-inf")
        # Taps age only as fast as the picture moves on: behind a frozen one they may well have landed.
        self._picture_time_s = 0.0
        self._interval_s = 0.0
        self._timing = False
        self.hold_s = self.spacing.hold_s
        """How long the last tap stays down."""
        self._longest_s, self._losses = FIRST_DELAY_S, 0

    @property
    def due_s(self) -> float:
        return self._tapped_s + self.spacing.gap_s

    @property
    def delay_s(self) -> float | None:
        """From a tap until a picture proves it."""
        return median(self._delays_s) if self._delays_s else None

    @property
    def patience_s(self) -> float:
        """To give up on a tap that then lands can kill. So it is long, unless losses are common enough to matter."""
        return 1.5 * self._longest_s + 0.13 + 0.22 / (1 + self._losses)

    @property
    def lateness(self) -> list[float]:
        """Of each tap that may yet show: 0 at the longest delay seen, and 1 when patience runs out."""
        slack_s = self.patience_s - self._longest_s
        return [(self._picture_time_s - sent_s - self._longest_s) / slack_s for sent_s in self._sent]

    @property
    def in_burst(self) -> bool:
        return bool(self._burst_gaps_s)

    def too_young(self, now_s: float) -> int:
        """Taps sent so lately that no picture can show them yet."""
        soonest_s = 0.7 * min(self._delays_s, default=0)
        return sum(now_s - sent_s < soonest_s for sent_s in self._last_taps_s)

    def note_tap(self, now_s: float, firm: bool) -> None:
        self._last_taps_s.append(now_s)
        self.hold_s = 1.5 * FIRM_HOLD_S if firm else self.spacing.hold_s
        self._burst_gaps_s.append(min(1.0, now_s - self._tapped_s))
        self._sent.append(self._picture_time_s + self._credit_s(now_s))
        self._tapped_s, self._timing = now_s, True

    def note_new_picture(self, now_s: float) -> None:
        self._picture_time_s += self._credit_s(now_s)
        self._interval_s = min(1.0, now_s - self._pictured_s)
        self._pictured_s = now_s
        while self._sent and self._picture_time_s - self._sent[0] > self.patience_s:
            self._sent.popleft()

    def note_all_landed(self, sure: bool) -> None:
        """While the tracker is in doubt, the time that it takes is no measure of the delay."""
        if self._timing and self._sent and sure:
            self._note_delay(self._picture_time_s - self._sent[-1])
        self._timing = False

    def note_loss(self) -> None:
        """The wait for a lost tap is no measure of the delay."""
        self._timing = False

    def end_burst(self, lost: int) -> None:
        """No tap is in flight any more."""
        self.spacing.learn(list(self._burst_gaps_s), self.hold_s, min(max(0, lost), len(self._burst_gaps_s)))
        self._burst_gaps_s.clear()
        self._losses += lost > 0

    def drop_burst(self) -> None:
        self._burst_gaps_s.clear()
        self._sent.clear()
        self._timing = False

    def note_late_tap(self) -> None:
        """One that was given up has landed after all."""
        self._losses = 0
        self._note_delay(min(self.patience_s, 2 * FIRST_DELAY_S))

    def _note_delay(self, delay_s: float) -> None:
        self._delays_s.append(delay_s)
        # A few samples are not taken at their word.
        self._longest_s = max(self._delays_s) + 0.3 / len(self._delays_s)

    def _credit_s(self, now_s: float) -> float:
        """One long gap between pictures may be a freeze. A second one is how this picture moves."""
        return min(now_s - self._pictured_s, max(0.06, 2 * self._interval_s))
