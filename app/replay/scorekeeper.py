"""Keeps the score in somebody else's video by the game's counter. Counting falls of the tree is only a fallback."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from ...basics.ending import Ending
from ...basics.frame import FRAME_S
from ...bot.rounds import RoundTally
from ...perception.reading import Screen
from .moments import Moment

OUTVOTED_AFTER_S, OUTVOTING_READINGS = 0.3, 3
"""A number that does not follow from the last is a misreading, unless more follow from it for this long."""

MOST_HELD = 48
"""Frames that wait for that to be decided."""

TRUSTED_S = 0.3
"""The count stands until play has gone on for this long with the counter unread. A dying player may pass for play."""


class _Shown(NamedTuple):
    score: int
    time_s: float
    tracked: int
    """The tracker's count in that frame."""

    def leads_to(self, later: _Shown) -> bool:
        """No game takes more than a chop a frame."""
        return 0 <= later.score - self.score <= 1 + (later.time_s - self.time_s) / FRAME_S


def scored(moments: Iterable[Moment]) -> Iterator[Moment]:
    keeper = _Scorekeeper()
    for moment in moments:
        yield from keeper.take(moment)
    yield from keeper.release()


class _Scorekeeper:
    def __init__(self) -> None:
        self._held: list[Moment] = []
        self._away_s = float("-inf")
        self._start_round()

    def _start_round(self) -> None:
        self._tally, self._believed = RoundTally(), None
        self._unread_s, self._has_left_play = 0.0, False
        """For how long play may have gone on after the counter's last reading."""

    def take(self, moment: Moment) -> Iterator[Moment]:
        shown = _shown(moment)
        fits = bool(shown and self._believed and self._believed.leads_to(shown))
        # After a pause, the pilot takes a counter under its own estimate for a new round.
        if moment.ended and fits and moment.screen is Screen.PLAY and moment.ended.end is not Ending.BRANCH:
            moment = replace(moment, ended=None) if self._tally.score else moment
        if moment.ended:
            yield from self.release()
            yield from self._end(moment, moment.ended.end)
            moment, fits = replace(moment, ended=None), False
            if moment.sight is None:
                return
        if fits or not (shown or self._held):
            yield from self.release()
            yield self._count(moment)
            return
        self._held.append(moment)
        if newcomer := self._newcomer():
            yield from self._follow(newcomer)
        elif len(self._held) >= MOST_HELD:
            yield self._count(self._held.pop(0))

    def release(self) -> Iterator[Moment]:
        held, self._held = self._held, []
        return map(self._count, held)

    def _newcomer(self) -> _Shown | None:
        """The first of the held readings, once enough of them agree."""
        readings = [shown for shown in map(_shown, self._held) if shown]
        while not all(first.leads_to(second) for first, second in pairwise(readings)):
            readings.pop(0)
        if len(readings) < (OUTVOTING_READINGS if self._believed else 2):
            return None
        return None if self._believed and readings[-1].time_s - readings[0].time_s < OUTVOTED_AFTER_S else readings[0]

    def _follow(self, newcomer: _Shown) -> Iterator[Moment]:
        """The counter is read for the first time, or the video was cut, to a later place or to another round."""
        while _shown(self._held[0]) != newcomer:
            yield self._count(self._held.pop(0))
        if self._believed and newcomer.score < self._believed.score:
            yield from self._end(self._held[0], Ending.UNKNOWN)
        self._tally, self._believed = RoundTally(), newcomer
        yield from self.release()

    def _count(self, moment: Moment) -> Moment:
        shown, believed, now_s = _shown(moment), self._believed, moment.time_s
        if shown and believed and believed.leads_to(shown):
            believed, self._believed, self._has_left_play = shown, shown, False
        if believed and not self._has_left_play:
            self._unread_s, self._has_left_play = now_s - believed.time_s, moment.screen is not Screen.PLAY
        self._away_s = self._away_s if moment.screen is Screen.PLAY else now_s
        is_estimate = not believed or now_s - max(believed.time_s, self._away_s) > TRUSTED_S
        if moment.screen is Screen.PLAY or (shown and shown is believed):
            tracked = max(0, moment.chops - (believed.tracked if believed else 0)) * is_estimate
            self._tally.note_score((believed.score if believed else 0) + tracked, now_s)
        if moment.screen is not Screen.PLAY:
            is_estimate = self._is_unsure
        return replace(moment, chops=self._tally.score, is_estimate=is_estimate and self._tally.score > 0)

    @property
    def _is_unsure(self) -> bool:
        """A chop may well have come between the counter's last reading and the end of play."""
        if self._believed is None:
            return True
        return self._tally.score != self._believed.score or self._unread_s * self._tally.chops_per_s > 1

    def _end(self, moment: Moment, end: Ending) -> Iterator[Moment]:
        """As a moment of its own, since the frame that ends a round may be the next one's first."""
        self._tally.end = end
        if self._tally.score or end in (Ending.BRANCH, Ending.TIMER):
            yield Moment(moment.time_s, None, ended=self._tally.result, is_estimate=self._is_unsure)
        self._start_round()


def _shown(moment: Moment) -> _Shown | None:
    score = moment.sight.reading.score if moment.sight else None
    return None if score is None else _Shown(score, moment.time_s, moment.chops)
