"""Checks the game's counter against the taps that were sent, and turns it into a count of chops."""

from collections import deque

from ..basics.frame import FRAME_S
from ..perception.tracking.evidence import View
from ..perception.tracking.tracker import Count, Tracker
from ..perception.tracking.tuning import TUNING as T
from .fall import AGES, Fall, by_age

MOST_ANCHORS, ANCHOR_CHOPS = 3, 10
"""A counter that has slipped this often, each time within so many chops, counts something else than chops."""


class Counter:
    def __init__(self, fall: Fall) -> None:
        self._fall = fall
        self._zero: int | None = None
        """What it showed when the tracker had counted no chop."""
        self._proven = self._shown = self._anchors = self._anchored_at = 0
        self._believed_s = self._read_s = self._seen_s = float("-inf")
        self._interval_s = FRAME_S
        self._last_score: int | None = None
        self.has_fallen_back = False
        """This picture has shown that a chop which was taken as proven was a misreading."""
        # A long gap between pictures may be time that the game ran unseen, or a picture that is falling behind. So
        # each chop has two ages: by the real clock, and by one that counts no gap as longer than usual.
        self._slow_s = 0.0
        self._chops_s: deque[tuple[float, float]] = deque(maxlen=AGES)

    @property
    def score(self) -> int | None:
        return None if self._zero is None else self._zero + self._shown

    def score_after(self, landed: int) -> int | None:
        """The same, but once the counter has long been unread, with the chops that the tracker has seen since."""
        is_stale = self._seen_s - self._believed_s > T.settle_s
        return None if self.score is None else self.score + is_stale * max(0, landed - self._shown)

    @property
    def awaits_anchor(self) -> bool:
        """It is being read, but has yet to be matched to the tracker's count."""
        return self._zero is None and self._anchors < MOST_ANCHORS and self._seen_s - self._read_s < T.usual_fall_s

    def anchor(self, score: int, landed: int) -> None:
        """While no tap is in flight."""
        self._zero, self._anchors, self._believed_s = score - landed, self._anchors + 1, self._seen_s
        self._proven = self._shown = self._anchored_at = landed

    def read(self, view: View, tracker: Tracker, expected: int) -> Count | None:
        """One misreading could pass for a chop. So a count above the `expected` one has to show twice."""
        best, now_s = tracker.best, view.time_s
        gap_s, self._seen_s = now_s - self._seen_s, now_s
        self._interval_s += T.forgetting * (min(gap_s, 2 * self._interval_s) - self._interval_s)
        self._slow_s += min(gap_s, self._interval_s)
        self._read_s = self._read_s if view.score is None else now_s
        if self._zero is None:
            return None
        back = self._proven - (view.score - self._zero) if view.score is not None else 0
        self.has_fallen_back = 0 < back <= T.most_in_flight and view.score == self._last_score
        self._proven -= back * self.has_fallen_back
        self._last_score = self._last_score if view.score is None else view.score
        # A count only rises, and by at most the taps in flight and those that were given up.
        most = best.limit + min(max(0, best.lost), T.most_in_flight)
        if view.score is not None and self._proven <= (shown := view.score - self._zero) <= most:
            is_doubted = shown > expected and not view.after_taps
            self._proven = min(shown, self._shown) if is_doubted else shown
            return self._count(self._believe(shown, now_s), 0, view.after_taps)
        if view.score is not None and now_s - self._believed_s > T.settle_s:
            self._zero, self._anchors = None, self._anchors * (self._proven < self._anchored_at + ANCHOR_CHOPS)
        # Over a few unread pictures, what is known of the earlier chops still tells the most.
        is_recent = now_s - self._believed_s < T.usual_fall_s and self._zero is not None
        return self._count(0, max(0, best.limit - self._shown), after_taps=False) if is_recent else None

    def learn(self, position: float) -> None:
        """The last picture showed the tree there."""
        if self._believed_s == self._seen_s:
            self._fall.learn(by_age((real_s for real_s, _ in self._chops_s), self._seen_s), self._shown - position)

    def _believe(self, shown: int, now_s: float) -> int:
        """Returns how many chops are new."""
        new = shown - self._shown
        for _ in range(min(-new, len(self._chops_s))):  # The last reading was wrong.
            self._chops_s.pop()
        # No game takes two chops in a frame, so more chops than frames mean that the picture has jumped ahead.
        has_jumped = (new - 1) * FRAME_S > now_s - self._believed_s
        earliest_s = now_s - T.longest_fall_s if has_jumped else min(now_s, self._believed_s + FRAME_S)
        self._chops_s.extend([(earliest_s, self._slow_s)] * new)
        self._shown, self._believed_s = shown, now_s
        return max(0, new)

    def _count(self, new: int, unseen: int, after_taps: bool) -> Count:
        shown, fall = self._shown, self._fall
        if after_taps:  # Such a picture may catch the last chop still falling, but no more.
            return Count(self._proven, shown, shown - min(new, 0.5), shown, T.smoothest, shown - min(new, 1))
        real_s, slow_s = zip(*self._chops_s, strict=True) if self._chops_s else ((), ())
        least, most = sorted(
            shown - fall.lag(ages) for ages in (by_age(slow_s, self._slow_s), by_age(real_s, self._seen_s))
        )
        if fall.may_be_jump:
            most = shown
        falling = sum(self._slow_s - chop_s < T.longest_fall_s for chop_s in slow_s)
        most += unseen * (1 - fall.lag(by_age([self._believed_s + FRAME_S], self._seen_s)))
        return Count(self._proven, shown + unseen, least, most, fall.spread, shown - falling)
