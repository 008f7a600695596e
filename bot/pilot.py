"""Turns sights into taps, round after round. Given the same sights and times, it gives the same taps."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from ..basics.ending import Ending
from ..basics.side import State
from ..basics.tap import Tap
from ..perception.boxes import Box
from ..perception.ending import read_ending
from ..perception.reading import Reading, Screen
from ..perception.survey import Survey
from ..perception.tracking.tracker import SETTLE_S
from ..perception.watcher import Sight
from .chopper import Choice, Chopper, Policy
from .pace import Mode, Pace
from .pacer import Pacer

FROZEN_S = 1.5
"""A picture older than this is not acted on."""

AWAY_S = 0.5
"""After this long without a sight of play, the tree is read afresh."""

ENDING_S = 0.9
"""From the last sight of play until smoke and debris have left the tombstone."""

FIRST_LOOK_S = SETTLE_S + 0.28
"""Long enough to read all the low rows, which after the first tap only a changing picture can tell of."""

AT_REST_S = 0.12
BUTTON_STILL_S, BUTTON_AGAIN_S, BUTTON_HOLD_S = 0.25, 1.5, 0.05
FRUITLESS_TAPS, FRUITLESS_S = 3, 6.0


class RoundResult(NamedTuple):
    score: int
    end: Ending
    chops_per_s: float


@dataclass
class RoundTally:
    """The bot's running count of one round."""

    score: int = 0
    lost_taps: int = 0
    first_chop_s: float = 0.0
    last_chop_s: float = 0.0
    end: Ending = Ending.STOPPED
    votes: Counter[Ending] = field(default_factory=Counter)

    @property
    def chops_per_s(self) -> float:
        return (self.score - 1) / (self.last_chop_s - self.first_chop_s or float("inf")) if self.score else 0.0


class Pilot:
    def __init__(self, policy: Policy, pace: Pace = Pace.CAREFUL, mode: Mode = Mode.PLAY) -> None:
        self.policy, self._pace, self._mode = policy, pace, mode
        self.pacer = Pacer()
        self.finished: list[RoundTally] = []
        self.round: RoundTally | None = None
        self.survey: Survey | None = None
        self.chopper: Chopper | None = None
        self.choice: Choice | None = None
        """Behind the last chop."""
        self._reading: Reading | None = None
        self._changed_s = self._played_s = self._pressed_s = float("-inf")
        self._button: tuple[Box, float] | None = None
        self._chops_before = 0
        self._fruitless_taps, self._fruitless_since_s = 0, 0.0

    @property
    def state(self) -> State | None:
        """The tree as last seen, with the rows that debris hides filled in."""
        if self.chopper is None or not self._is_playing:
            return None
        best = self.chopper.tracker.best
        return best.state(best.landed)

    @property
    def results(self) -> list[RoundResult]:
        return [RoundResult(tally.score, tally.end, tally.chops_per_s) for tally in self.finished]

    def waiting_for(self, now_s: float) -> str:
        """Why the bot is not chopping, or nothing."""
        if self._reading is None:
            return "no picture yet"
        frozen = self.round and self.round.score and now_s - self._changed_s > FROZEN_S
        return self._reading.doubt or ("the picture is frozen" if frozen else "")

    def see(self, sight: Sight) -> None:
        reading, now_s = sight.reading, sight.time_s
        self._reading = reading
        if sight.changed:
            self._changed_s = now_s
        self._watch_button(reading.play_button, now_s)
        if reading.screen is not Screen.PLAY and self.round:  # The last taps of a round are always in vain.
            self._fruitless_taps = 0
        if reading.screen is Screen.PLAY and reading.trunk:
            self._see_play(sight, reading.trunk)
        elif reading.screen is Screen.OVER and self.round and self.survey:
            if reading.tombstone and now_s - self._played_s > ENDING_S / 2:
                self.round.votes[read_ending(reading, self.survey.grid)] += 1
            if now_s - self._played_s > ENDING_S and (self.round.votes or now_s - self._played_s > 3 * ENDING_S):
                self._finish(self.round)

    def taps_are_in_vain(self, now_s: float) -> bool:
        overdue = self._fruitless_taps >= FRUITLESS_TAPS and now_s - self._fruitless_since_s > FRUITLESS_S
        return overdue and not (self._is_playing and self.waiting_for(now_s))

    def act(self, now_s: float) -> Tap | None:
        if self._mode is Mode.WATCH or (self._is_playing and self.waiting_for(now_s)):
            return None
        tap = self._chop(now_s) if self._is_playing else self._press_play(now_s)
        if tap:
            self._fruitless_since_s = self._fruitless_since_s if self._fruitless_taps else now_s
            self._fruitless_taps += 1
        return tap

    def stop(self) -> None:
        """Close the books on a round that is under way."""
        if self.round and self.round.score:
            self.round.votes = self.round.votes or Counter([Ending.STOPPED])
            self._finish(self.round)

    @property
    def _is_playing(self) -> bool:
        return self._reading is not None and self._reading.screen is Screen.PLAY

    def _see_play(self, sight: Sight, trunk: Box) -> None:
        now_s = sight.time_s
        if self.round and self.round.votes:
            self._finish(self.round)
        if self.round is None:
            self.round, self._fruitless_taps = RoundTally(), 0
        away = now_s - self._played_s > AWAY_S + self.pacer.patience_s
        if self.chopper is None or self.survey is None or self.survey.trunk != trunk or away:
            self._start_afresh(trunk, sight.reading)
        tally, survey, chopper = self.round, self.survey, self.chopper
        assert survey and chopper
        self._played_s = now_s
        chopper.see(survey.measurements(sight.reading), survey.clear_height, now_s, sight.changed, sight.after_taps)
        tracker = chopper.tracker
        at_rest = tracker.still_s >= AT_REST_S or (
            sight.after_taps and abs(tracker.best.position - tracker.best.landed) < 0.15
        )
        if not survey.done and survey.pictures <= tracker.best.landed and at_rest:
            survey.add(sight.reading)
        score = self._chops_before + tracker.best.landed
        if score > tally.score:
            tally.first_chop_s = tally.first_chop_s if tally.score else now_s
            tally.last_chop_s, self._fruitless_taps = now_s, 0
        tally.score, tally.lost_taps = score, max(0, tracker.best.lost)

    def _start_afresh(self, trunk: Box, reading: Reading) -> None:
        self._chops_before, self._fruitless_taps = self.round.score if self.round else 0, 0
        self.survey, self.chopper = Survey(trunk, reading), Chopper(self.policy, self.pacer, self._pace, self._mode)

    def _finish(self, tally: RoundTally) -> None:
        tally.end = max(
            tally.votes, key=lambda end: (end is not Ending.UNKNOWN, tally.votes[end]), default=Ending.UNKNOWN
        )
        self.finished.append(tally)
        self.round = self.chopper = None
        self._fruitless_taps = 0

    def _chop(self, now_s: float) -> Tap | None:
        survey, chopper = self.survey, self.chopper
        if survey is None or chopper is None:
            return None
        if not chopper.tracker.best.limit and chopper.tracker.still_s < FIRST_LOOK_S:
            return None
        # Until the grid is sure, each chop is left to come to rest, and measured.
        if not survey.done and survey.pictures <= chopper.tracker.best.landed:
            return None
        choice = chopper.choose(now_s, one_at_a_time=not survey.done)
        if choice is None:
            return None
        self.choice = choice
        return Tap(survey.tap_point(choice.side), choice.side, self.pacer.hold_s)

    def _watch_button(self, button: Box | None, now_s: float) -> None:
        if button is None:
            self._button = None
        elif self._button is None or abs(button.y - self._button[0].y) > 0.1 * button.height:
            self._button = button, now_s

    def _press_play(self, now_s: float) -> Tap | None:
        if self.round or self._button is None or now_s - self._pressed_s < BUTTON_AGAIN_S:
            return None
        button, since_s = self._button
        if now_s - since_s < BUTTON_STILL_S:
            return None
        self._pressed_s = now_s
        return Tap((button.x, button.y), None, BUTTON_HOLD_S)
