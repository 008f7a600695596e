"""Keeps the books on taps: when the next may go, how long they take to show, and when one is given up."""

import math
from collections import deque
from statistics import median

from ..perception.tracking.tuning import TUNING as T
from .fall import AGES, Fall
from .spacing import FIRM_HOLD_S, JITTER_S, PROBE_GAP_S, Spacing

FIRST_DELAY_S, FIRST_LOCAL_DELAY_S = 0.8, 0.15
"""The longest that is expected before any tap has shown: over a link, and in a window of this computer."""


class Pacer:
    """Outlasts a round, since what it learns belongs to the device and the game."""

    def __init__(self, first_delay_s: float = FIRST_DELAY_S) -> None:
        self.spacing = Spacing()
        self.fall_after_tap, self.fall_after_count = Fall(), Fall()
        self.taps_s: deque[float] = deque([-math.inf], maxlen=AGES)
        self.hold_s = self.spacing.hold_s
        """How long the last tap stays down."""
        self._delays_s: deque[float] = deque(maxlen=AGES)
        self._longest_s = first_delay_s
        self._burst_gaps_s: deque[float] = deque(maxlen=AGES)
        # Taps age on a clock that runs only while the picture moves: behind a frozen one they may well have landed.
        self._picture_time_s = self._interval_s = self._landed_s = 0.0
        self._pictured_s = self._beat_s = -math.inf
        self._sent: deque[float] = deque(maxlen=2 * T.most_in_flight)
        self._timing, self._bursts = False, 0
        self._losses, self._losses_since_stall = 0, T.losses_per_stall

    @property
    def due_s(self) -> float:
        due_s = self._beat_s + self.spacing.gap_s
        # Taps answer frames, so every probing pair could fall either side of one. Every other pair starts later.
        is_put_off = self.spacing.is_probing and self._bursts % 2 and not self._burst_gaps_s
        return max(due_s, self._pictured_s + 2 * PROBE_GAP_S) if is_put_off else due_s

    @property
    def delay_s(self) -> float | None:
        """From a tap until a picture proves it."""
        return median(self._delays_s) if self._delays_s else None

    @property
    def late_s(self) -> float:
        """A tap that takes longer than this has been lost or held."""
        return T.delay_margin * self._longest_s + T.delay_padding_s

    @property
    def trial_is_sent(self) -> bool:
        """A doubtful gap is tried on two taps. The game can ignore only the second, and a hiccup holds both."""
        return self.spacing.is_trial and len(self._burst_gaps_s) > 1

    @property
    def is_opening(self) -> bool:
        """The run has only begun, and the tree's fall is being learned."""
        return self.fall_after_count.is_watched and len(self.taps_s) <= T.opening_taps

    @property
    def has_stalled(self) -> bool:
        return self._losses_since_stall < T.losses_per_stall

    @property
    def on_time(self) -> int:
        """How many of the last taps are younger than the longest recent delay."""
        return sum(self._picture_time_s - sent_s <= self._longest_s for sent_s in self._sent)

    def lateness(self, missing: int, timer: float | None, is_patient: bool = True) -> list[float]:
        """Of each recent tap: 0 at the longest delay seen, and 1 when it is to be given up."""
        slack_s = (self._patience_s(missing, timer) if is_patient else self.late_s) - self._longest_s
        # Held taps land one after another, so none is given up within a delay of the last chop that showed.
        since_chop_s = self._picture_time_s - self._landed_s + slack_s
        ages_s = (min(since_chop_s, self._picture_time_s - sent_s) for sent_s in self._sent)
        return [(age_s - self._longest_s) / slack_s for age_s in ages_s]

    def too_young(self, now_s: float) -> int:
        """How many taps were sent within half the usual delay, so that a picture can hardly show them yet."""
        soonest_s = (self.delay_s or 0) / 2
        return sum(now_s - tap_s < soonest_s for tap_s in self.taps_s)

    def note_tap(self, now_s: float, firm: bool) -> None:
        self.hold_s = FIRM_HOLD_S if firm else self.spacing.hold_s
        self._burst_gaps_s.append(min(1.0, now_s - self.taps_s[-1]))
        self.taps_s.append(now_s)
        # Reading a frame often makes a tap a little late. The next keeps the beat, or that would add up.
        self._beat_s = max(self.due_s, now_s - JITTER_S / 2)
        self._sent.append(self._picture_time_s + self._credit_s(now_s))
        self._timing = True

    def note_new_picture(self, now_s: float) -> None:
        self._picture_time_s += self._credit_s(now_s)
        if T.longest_fall_s + 2 * self._interval_s < now_s - self._pictured_s < math.inf and self._delays_s:
            self._losses_since_stall = 0  # A link that holds pictures may hold taps too.
        self._interval_s, self._pictured_s = min(1.0, now_s - self._pictured_s), now_s

    def note_chop(self) -> None:
        """One has shown. If even the last tap was sent long before, the link has held it."""
        self._landed_s = self._picture_time_s
        usual_s = T.delay_margin * (self.delay_s or math.inf) + T.delay_padding_s
        if self._sent and self._landed_s - self._sent[-1] > usual_s:
            self._losses_since_stall = 0

    def note_all_landed(self, sure: bool) -> None:
        """The last tap gives a delay, unless the tracker's doubts took up the time, or it queued behind a probe."""
        if self._timing and sure and not (self.spacing.is_probing and len(self._burst_gaps_s) > 1):
            self._note_delay(self._picture_time_s - self._sent[-1])
        self._timing = False

    def note_loss(self) -> None:
        self._timing = False
        self._losses += self._losses > 0 or not self._tries_gap
        self._losses_since_stall += 1

    def note_stall(self) -> None:
        """A tap has landed after it was given up."""
        self._losses_since_stall = 0
        self._note_delay(self.late_s)

    def end_burst(self, lost: int) -> None:
        """No tap is in flight any more."""
        if self._burst_gaps_s:
            self._bursts += 1
            self.spacing.learn(self._burst_gaps_s, self.hold_s, min(max(0, lost), len(self._burst_gaps_s)))
        self._burst_gaps_s.clear()

    def drop_burst(self) -> None:
        self._burst_gaps_s.clear()
        self._sent.clear()
        self._timing, self._pictured_s = False, -math.inf

    @property
    def _tries_gap(self) -> bool:
        """Until a game has been seen to ignore a tap, only the second of two close ones is expected to be."""
        return self.trial_is_sent or (self.spacing.is_trial and self.spacing.has_lost)

    def _patience_s(self, missing: int, timer: float | None) -> float:
        """To give up on a tap that then lands can kill, and to wait costs only timer. So wait out a whole hiccup,
        unless the bar is nearly empty, or one tap's loss is expected on a link that has not been seen to hold any."""
        is_pressed = timer is not None and timer < T.last_reserve
        expects_loss = self._tries_gap or (timer is not None and self._losses >= T.proving_losses)
        if missing <= self.on_time or is_pressed or (missing == 1 and expects_loss and not self.has_stalled):
            return self.late_s
        return self.late_s + T.hiccup_s - T.delay_padding_s

    def _note_delay(self, delay_s: float) -> None:
        self._delays_s.append(min(delay_s, self.late_s, T.hiccup_s / T.delay_margin))
        # Pad the longest delay by 0.25 s / n, since a few samples understate it.
        self._longest_s = max(self._delays_s) + T.delay_padding_s / len(self._delays_s)

    def _credit_s(self, now_s: float) -> float:
        """The time since the last picture. One long gap may be a freeze, so it counts only if the last was long too."""
        return min(now_s - self._pictured_s, max(T.debris_look_s, 2 * self._interval_s))
