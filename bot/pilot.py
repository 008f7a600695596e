"""Turns sights into taps, round after round. Given the same sights and times, it gives the same taps."""

from collections import Counter

from ..basics.ending import Ending
from ..basics.side import ROWS, State
from ..basics.tap import Tap
from ..perception.boxes import Box
from ..perception.ending import LastTimer, read_ending
from ..perception.reading import Reading, Screen
from ..perception.survey import Survey
from ..perception.tracking.evidence import View
from ..perception.tracking.tuning import TUNING as T
from ..perception.watcher import Sight
from .chopper import Choice, Chopper, Policy
from .memory import Memory, Shape
from .pace import Mode
from .pacer import Pacer
from .rounds import RoundResult, RoundTally
from .rules import Rules
from .setup import Setup

FROZEN_S = 1.5
"""A picture older than this is not acted on."""

AWAY_S = 0.5
"""After this long without a sight of play, on top of the time that taps take, the tree is read afresh."""

ENDING_S = 0.9
"""From the last sight of play until smoke and debris have left the tombstone."""

AT_REST_S = 0.08
"""A tree that has stood for this long has finished its fall."""

BUTTON_STILL_S, BUTTON_AGAIN_S, BUTTON_HOLD_S = 0.25, 1.5, 0.05
"""The play button slides in, may ignore an early press, and may be polled like any button."""

FRUITLESS_TAPS, FRUITLESS_S = 3, 6.0
"""So many taps with no chop for so long mean that taps do not reach the game."""


class Pilot:
    def __init__(self, policy: Policy, setup: Setup) -> None:
        self.policy, self._setup = policy, setup
        self.pacer, self.rules = Pacer(setup.first_delay_s), Rules(setup.deadly_rows)
        self.finished: list[RoundTally] = []
        self.round: RoundTally | None = None
        self.survey: Survey | None = None
        self.chopper: Chopper | None = None
        self.choice: Choice | None = None
        """The side and state of the last tap sent."""
        self._reading: Reading | None = None
        self._shape: Shape | None = None
        self._changed_s = self._played_s = self._landed_s = self._pressed_s = float("-inf")
        self._button: tuple[Box, float] | None = None
        self._chops_before, self._last_timer = 0, LastTimer()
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
        return [tally.result for tally in self.finished]

    @property
    def memories(self) -> list[Memory]:
        """Those that it was given, with this game's first and up to date."""
        if (shape := self._shape) is None:
            return list(self._setup.memories)
        others = (memory for memory in self._setup.memories if not memory.is_of(shape))
        return [Memory(shape, self.pacer.spacing.gap_s, self.rules.guess), *others]

    def waiting_for(self, now_s: float) -> str:
        """Why the bot is not chopping, or nothing."""
        if self._reading is None:
            return "no picture yet"
        chopper = self.chopper
        frozen = chopper and chopper.is_lively and chopper.tracker.best.landed and now_s - self._changed_s > FROZEN_S
        rows_doubt = self.survey.doubt if self.survey and chopper else ""
        return self._reading.doubt or rows_doubt or ("the picture is frozen" if frozen else "")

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
            if (reading.tombstone or self._last_timer.ending) and now_s - self._played_s > ENDING_S / 2:
                self.round.votes[self._last_timer.ending or read_ending(reading, self.survey.grid)] += 1
            if now_s - self._played_s > ENDING_S and (self.round.votes or now_s - self._played_s > 3 * ENDING_S):
                self._finish(self.round)
        self._last_timer.see(reading, now_s)

    def taps_are_in_vain(self, now_s: float) -> bool:
        overdue = self._fruitless_taps >= FRUITLESS_TAPS and now_s - self._fruitless_since_s > FRUITLESS_S
        return overdue and not (self._is_playing and self.waiting_for(now_s))

    def act(self, now_s: float) -> Tap | None:
        if self._setup.mode is Mode.WATCH or (self._is_playing and self.waiting_for(now_s)):
            return None
        tap = self._chop(now_s) if self._is_playing else self._press_play(now_s)
        if tap:
            self._fruitless_since_s = self._fruitless_since_s if self._fruitless_taps else now_s
            self._fruitless_taps += 1
        return tap

    def stop(self) -> None:
        """Close the books on a round that is under way."""
        if self.round and self.round.score:
            ended = None if self._is_playing else self._last_timer.ending
            self.round.votes = self.round.votes or Counter([ended or Ending.STOPPED])
            self._finish(self.round)

    @property
    def _is_playing(self) -> bool:
        return self._reading is not None and self._reading.screen is Screen.PLAY

    def _see_play(self, sight: Sight, trunk: Box) -> None:
        now_s, reading = sight.time_s, sight.reading
        away = now_s - self._played_s > AWAY_S + self.pacer.late_s
        # Many games end with no tombstone. Their counter tells that another round has begun.
        if self.round and (
            self.round.votes or (away and reading.score is not None and reading.score < self.round.score)
        ):
            self._finish(self.round)
        if self.round is None:
            self.round = RoundTally()
        if self.chopper is None or self.survey is None or self.survey.trunk != trunk or away:
            self._chops_before, self._fruitless_taps = self.round.score, 0
            self.survey = Survey(trunk, reading)
            self.chopper = Chopper(self.policy, self.pacer, self.rules, self._setup.pace, self._setup.mode)
        self._played_s, survey, chopper = now_s, self.survey, self.chopper
        landed = chopper.tracker.best.landed
        chopper.see(_view(sight, survey))
        best = chopper.tracker.best
        if best.landed > landed:
            self._fruitless_taps, self._landed_s = 0, now_s
        at_rest = min(chopper.tracker.still_s, now_s - self._landed_s) >= AT_REST_S
        at_rest |= sight.after_taps and abs(best.position - best.landed) < T.smoothest
        if not survey.done and survey.pictures <= best.landed and at_rest:
            self._measure(survey, chopper, reading)
        if best.landed:
            counted = chopper.counter.score
            self.round.note_score(self._chops_before + best.landed if counted is None else counted, now_s)
        self.round.lost_taps = max(0, best.lost)

    def _measure(self, survey: Survey, chopper: Chopper, reading: Reading) -> None:
        before = survey.grid
        survey.add(reading)
        if any(abs(survey.grid.height_of(before.y_of(height)) - height) > T.on_line for height in (0, ROWS - 2)):
            chopper.tracker.forget()  # Its slots were read by another grid.
        if survey.done and self._shape is None and reading.figure:
            shape = self._shape = (
                survey.grid.row_height / survey.trunk.width,
                reading.figure.height / survey.trunk.width,
            )
            if memory := next((memory for memory in self._setup.memories if memory.is_of(shape)), None):
                self.pacer.spacing.recall(memory.gap_s)
                self.rules.guess = self.rules.guess if self.rules.has_guessed else memory.deadly_row

    def _finish(self, tally: RoundTally) -> None:
        votes = tally.votes or Counter([self._last_timer.ending or Ending.UNKNOWN])
        tally.end = max(votes, key=lambda end: (end is not Ending.UNKNOWN, votes[end]))
        if self.chopper and self.chopper.guessed_chop and not (self._is_playing and tally.end is Ending.STOPPED):
            self.rules.note_fatal_guess()
        self.finished.append(tally)
        self.round = self.chopper = None
        self._fruitless_taps = 0

    def _chop(self, now_s: float) -> Tap | None:
        survey, chopper = self.survey, self.chopper
        # Until the grid is sure, each chop is left to come to rest, and measured.
        if not (survey and chopper) or (not survey.done and survey.pictures <= chopper.tracker.best.landed):
            return None
        choice = chopper.choose(now_s, one_at_a_time=not survey.done)
        if choice is None:
            return None
        self.choice = choice
        return Tap(survey.tap_point(choice.side), choice.side, self.pacer.hold_s, self.pacer.spacing.gap_s)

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


def _view(sight: Sight, survey: Survey) -> View:
    reading, height_of = sight.reading, survey.grid.height_of
    # Only a bar that lies across the tree counts: one at its top already sets the clear height.
    bars = [bar for bar in [reading.timer_bar] if bar and height_of(bar.bottom) < survey.clear_height]
    hidden = [(height_of(box.bottom), height_of(box.top)) for box in (*bars, *reading.covers)]
    seen = survey.measurements(reading), survey.clear_height
    return View(*seen, sight.time_s, sight.changed, sight.after_taps, reading.score, reading.timer, hidden)
