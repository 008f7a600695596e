"""Tells a game that answers our taps from a video, or from one that somebody else is playing.

A game of ours stands still until it is tapped, falls once for each tap, and then stands still again.
"""

import math
from collections import deque
from collections.abc import Sequence

from ..perception.boxes import Box
from ..perception.reading import CONVINCING

FOREIGN = "this tree falls by itself, so it is a video or somebody else's game, and gets no tap"

STILL_S = 0.45
"""How long a new game must stand, before its first tap and after it. Whoever chops slower soon loses to the timer."""

KNOWN_STILL_S, DOUBTED_STILL_S, SUSPECT_STILL_S = 0.3, 0.8, 2.0
"""The same for a game that has passed before, for one that answered late, and for one that has failed."""

FALL_S = 0.3
"""All movement within this time is one fall."""

MOST_TAPS, QUICK_TAPS, SLOW_TAP_S = 6, 3, 1.5
"""A game that has not passed gets no more. After the first few they come slowly, in case it is still loading."""

LEFT_S = 3.0
"""A game that fails is ignored for this long, so that the search can find another."""

TIMED_TAPS, DELAY_SLACK_S = 3, 0.15
"""A slow video can answer one tap by chance. But it answers the next few later, since those go without a pause."""

MOST_UNSENT, UNSENT_S = 3, 2.0
"""So many chops that no tap explains, within this time, are no slip of the tracker."""

SAME_PLACE, SAME_HEIGHT = 0.3, 0.15
"""Trunk widths by which a trunk, and a branch, may seem to stray."""


class Trial:
    """Of the game in one place."""

    def __init__(self, trunk: Box) -> None:
        self.trunk = trunk
        self.has_passed = self.is_foreign = False
        self.left_until_s = -math.inf
        self._taps, self.tapped_s, self._delay_s = 0, -math.inf, math.inf
        self._timed_taps = 0
        self._unsent, self._unsent_s = 0, deque[float](maxlen=MOST_UNSENT)
        self._look: _Look | None = None
        self._needed_s = STILL_S

    @property
    def is_watching(self) -> bool:
        """Taps are held back, to see whether the tree stands."""
        return self._look is not None and self._look.still_s < self._needed_s

    @property
    def is_spent(self) -> bool:
        return not self.has_passed and self._taps >= MOST_TAPS

    def is_of(self, trunk: Box) -> bool:
        return math.dist((trunk.x, trunk.bottom), (self.trunk.x, self.trunk.bottom)) < SAME_PLACE * trunk.width

    def begin(self, now_s: float, in_flight: int) -> None:
        """Play has come into sight. So many taps from before may yet land."""
        still_s = SUSPECT_STILL_S if self.is_foreign else KNOWN_STILL_S if self.has_passed else STILL_S
        self._watch(now_s, still_s, in_flight, may_be_start=not (in_flight or self.is_foreign))
        self._unsent = 0

    def allows_tap(self, now_s: float) -> bool:
        is_too_soon = self._taps >= QUICK_TAPS and now_s - self.tapped_s < SLOW_TAP_S
        return self.has_passed or not (self.is_spent or is_too_soon)

    def note_tap(self, now_s: float, is_chop: bool) -> None:
        self._taps, self.tapped_s, self._timed_taps = self._taps + 1, now_s, self._timed_taps - is_chop
        if is_chop and self._look:
            self._look.owed, self._look.may_be_start = self._look.owed + 1, False

    def see(self, now_s: float, branches: Sequence[Box], score: int | None) -> bool:
        """A picture of play, with the branches that no debris hides. Returns whether the game has just failed."""
        if (look := self._look) is None:
            return False
        look.see(now_s, branches, score, SAME_HEIGHT * self.trunk.width)
        if look.owed < 0 and look.may_be_start:
            # A key that the user presses to start a round gives it a new tree. A video goes on to move again.
            self._watch(now_s, self._needed_s, 0)
            return False
        if look.owed < 0:
            self._taps, self._look = 0 if self.has_passed and self._timed_taps < 0 else self._taps, None
            self.has_passed, self.is_foreign, self.left_until_s = False, True, now_s + LEFT_S
            return True
        if look.fell_s is not None and not self.has_passed and not self.is_watching:
            self.has_passed, self.is_foreign = True, False
            self._delay_s, self._timed_taps = look.fell_s - self.tapped_s, TIMED_TAPS
        if self.has_passed and not self.is_watching:
            self._look = None
        return False

    def follow(self, now_s: float, unsent: int, in_flight: int) -> None:
        """Once it has passed, a game is watched again if its chops get out of step with the taps."""
        self._unsent_s.extend([now_s] * (unsent - self._unsent))
        self._unsent = max(self._unsent, unsent)
        if self._look or not self.has_passed:
            return
        if len(self._unsent_s) == MOST_UNSENT and now_s - self._unsent_s[0] < UNSENT_S:
            self._unsent_s.clear()
            self._watch(now_s, STILL_S, in_flight + 1)
        elif self._timed_taps >= 0 and in_flight and now_s - self.tapped_s > self._delay_s + DELAY_SLACK_S:
            self._delay_s = math.inf
            self._watch(now_s, DOUBTED_STILL_S, in_flight)

    def _watch(self, now_s: float, still_s: float, owed: int, may_be_start: bool = False) -> None:
        self._look, self._needed_s = _Look(now_s, owed, may_be_start), still_s


class _Look:
    """Counts falls, by the branches' places and by the counter."""

    def __init__(self, now_s: float, owed: int, may_be_start: bool) -> None:
        self.may_be_start = may_be_start
        self.owed = owed
        """The falls that taps can still explain."""
        self.fell_s: float | None = None
        self.still_s = 0.0
        self._seen_s = self._moved_s = now_s
        self._branches: Sequence[Box] = ()
        self._score: int | None = None
        self._last_score: int | None = None

    def see(self, now_s: float, branches: Sequence[Box], score: int | None, slack: float) -> None:
        # The detector may miss or invent a branch, but hardly both at once. Nor does it misread a number twice alike.
        has_moved = _has_stranger(self._branches, branches, slack) and _has_stranger(branches, self._branches, slack)
        if has_moved or not any(box.confidence >= CONVINCING for box in self._branches):
            self._branches = branches
        if score is not None and score == self._last_score:
            has_moved |= self._score is not None and score != self._score
            self._score = score
        if has_moved:
            self._moved_s = now_s
            # Pictures may be far apart, so a fall goes on if the picture before this one was part of it.
            if self.fell_s is None or self._seen_s - self.fell_s > FALL_S:
                self.fell_s, self.owed = now_s, self.owed - 1
        self._seen_s, self._last_score, self.still_s = now_s, score, now_s - self._moved_s


def _has_stranger(boxes: Sequence[Box], others: Sequence[Box], slack: float) -> bool:
    """Is one of the sure `boxes` in a place where `others` have none?"""
    sure = (box for box in boxes if box.confidence >= CONVINCING)
    return any(all(abs(box.y - other.y) > slack or not box.iou(other) for other in others) for box in sure)
