"""Turns sights into taps, round after round. Given the same sights and times, it gives the same taps."""

from collections import Counter

from ..basics.ending import Ending
from ..basics.frame import Area
from ..basics.side import State
from ..basics.tap import Tap
from ..perception.boxes import Box
from ..perception.ending import LastTimer, read_ending
from ..perception.reading import Reading, Screen
from ..perception.survey import Survey, game_area
from ..perception.tracking.tuning import TUNING as T
from ..perception.watcher import Sight
from .chopper import Choice, Chopper, Policy
from .goal import Goal
from .memory import Memory, Shape
from .pace import Mode
from .pacer import Pacer
from .rounds import RoundResult, RoundTally
from .rules import Rules
from .setup import Setup
from .starter import BUTTON_STILL_S, Starter
from .stint import Stint
from .trial import FOREIGN, SUSPECT_STILL_S, Trial

FROZEN_S = 1.5
"""A picture older than this is not acted on."""

AWAY_S = 0.5
"""After this long without a sight of play, on top of the time that taps take, the tree is read afresh."""

ENDING_S = 0.9
"""From the last sight of play until smoke and debris have left the tombstone."""

DEAD_S, STUCK_S = 1.5, 3.0
"""Where the user names a way to restart, a round is over once play has been out of sight, or stuck, for this long."""

MOST_PLACES = 20
"""Whose trials are remembered."""

FRUITLESS_TAPS, FRUITLESS_S = 3, 6.0
"""So many taps with no chop for so long mean that taps do not reach the game."""

PROVEN_FRUITLESS_S = 20.0
"""The same once they have chopped in this round, where a few hiccups in a row are the likelier cause."""


class Pilot:
    def __init__(self, policy: Policy, setup: Setup) -> None:
        self.policy, self._setup = policy, setup
        self.pacer, self.rules = Pacer(setup.first_delay_s), Rules(setup.deadly_rows)
        self.finished: list[RoundTally] = []
        self.round: RoundTally | None = None
        self.survey: Survey | None = None
        """The last stint's, which still fits the tombstone."""
        self._stint: Stint | None = None
        self.choice: Choice | None = None
        """The side and state of the last tap sent."""
        self._reading: Reading | None = None
        self._shape: Shape | None = None
        self._changed_s = self._played_s = float("-inf")
        self._starter = Starter(setup.restart)
        self._trials: list[Trial] = []
        self._trial: Trial | None = None
        self._last_timer = LastTimer()
        self._fruitless_taps, self._fruitless_since_s = 0, 0.0

    @property
    def chopper(self) -> Chopper | None:
        return self._stint.chopper if self._stint else None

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

    @property
    def is_resting(self) -> bool:
        """The round has reached its goal, and is left to end."""
        return bool(self._is_playing and self.round and self.round.score and self._goal and self._goal.is_reached)

    @property
    def rests_for_ever(self) -> bool:
        return self.is_resting and self._goal is not None and self._goal.is_untimed

    @property
    def sees_foreign_game(self) -> bool:
        """The last that it saw is a video, or somebody else's."""
        return bool(self._trial and self._trial.is_foreign)

    def left_alone(self, now_s: float) -> list[Area]:
        """Where the eyes are not to look."""
        return [game_area(each.trunk, each.trunk.bottom) for each in self._trials if now_s < each.left_until_s]

    def why_idle(self, now_s: float) -> str:
        """Why it has not chopped for a while. There is always a reason."""
        if self.is_resting:
            return f"the score is {self._setup.stop_at}, so the round is left to end"
        if self.sees_foreign_game:
            return FOREIGN
        if reason := self.waiting_for(now_s):
            return reason
        if self._trial and self._trial.is_watching:
            return "checking that the tree stands still unless it is tapped"
        if self._fruitless_taps or (self.chopper and self.chopper.tracker.in_flight):
            return "the last taps have not shown"
        if self._reading and self._reading.covers:
            return "something covers rows of the tree"
        return "neither side is known to be safe" if self.round and self.round.score else "the tree is being read"

    def waiting_for(self, now_s: float) -> str:
        """What is wrong with the picture, or nothing."""
        if self._reading is None:
            return "no picture yet"
        chopper = self.chopper
        frozen = chopper and chopper.is_lively and chopper.tracker.best.landed and now_s - self._changed_s > FROZEN_S
        rows_doubt = self.survey.doubt if self.survey and chopper else ""
        is_covered = self._is_playing and self._stint and self._stint.is_covered(self._reading)
        covered = "something covers a place to tap" if is_covered else ""
        return self._reading.doubt or covered or rows_doubt or ("the picture is frozen" if frozen else "")

    def see(self, sight: Sight) -> None:
        reading, now_s = sight.reading, sight.time_s
        self._reading = reading
        if sight.changed:
            self._changed_s = now_s
        self._starter.see(reading, now_s)
        if self._setup.may_be_video and reading.trunk and reading.figure:
            self._trial = self._trial_of(reading.trunk)
        if reading.screen is not Screen.PLAY and self.round:  # The last taps of a round are always in vain.
            self._fruitless_taps = 0
        if reading.screen is Screen.PLAY and reading.trunk:
            self._see_play(sight, reading.trunk)
        elif reading.screen is Screen.OVER and self.round and self.survey:
            if (reading.tombstone or self._last_timer.ending) and now_s - self._played_s > ENDING_S / 2:
                self.round.votes[self._last_timer.ending or read_ending(reading, self.survey.grid)] += 1
            if now_s - self._played_s > ENDING_S and (self.round.votes or now_s - self._played_s > 3 * ENDING_S):
                self._finish(self.round)
        elif reading.is_title and self.round and now_s - self._played_s > ENDING_S:
            self._abandon(self.round)
        if sight.changed:  # The bar goes on draining behind a stuck picture.
            self._last_timer.see(reading, now_s)

    def taps_are_in_vain(self, now_s: float) -> bool:
        limit_s = PROVEN_FRUITLESS_S if self.round and self.round.score else FRUITLESS_S
        overdue = self._fruitless_taps >= FRUITLESS_TAPS and now_s - self._fruitless_since_s > limit_s
        overdue |= bool(self._trial and self._trial.is_spent and now_s - self._trial.tapped_s > FRUITLESS_S)
        return overdue and not self.sees_foreign_game and not (self._is_playing and self.waiting_for(now_s))

    def act(self, now_s: float) -> Tap | None:
        if self._setup.mode is Mode.WATCH or (self._trial and not self._trial.allows_tap(now_s)):
            return None
        tap = self._restart(now_s) or (self._chop(now_s) if self._is_playing else self._press_play(now_s))
        if tap and self._trial:
            self._trial.note_tap(now_s, is_chop=tap.side is not None)
        if tap:
            self._fruitless_since_s = self._fruitless_since_s if self._fruitless_taps else now_s
            self._fruitless_taps += 1
        return tap

    def stop(self) -> None:
        """Close the books on a round that is under way."""
        if self.round and self.round.score:
            is_over = self._reading is not None and self._reading.screen is Screen.OVER
            ended = self._last_timer.ending if is_over else None
            self.round.votes = self.round.votes or Counter([ended or Ending.STOPPED])
            self._finish(self.round)

    @property
    def _goal(self) -> Goal | None:
        return self._stint.goal if self._stint else None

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
        if (stint := self._stint) is None or stint.survey.trunk != trunk or away:
            if self._trial:
                self._trial.begin(now_s, in_flight=T.most_in_flight if self.round.score or stint else 0)
            self.survey, self._fruitless_taps = Survey(trunk, reading), 0
            chopper = Chopper(self.policy, self.pacer, self.rules, self._setup.pace, self._setup.mode)
            stint = self._stint = Stint(self.survey, chopper, self._setup, self.round.score, now_s)
        self._played_s = now_s
        if stint.see(sight):
            self._fruitless_taps = 0
        if self._trial and _fails(self._trial, sight, stint):
            self._abandon(self.round)
            return
        if stint.survey.done and self._shape is None and reading.figure:
            self._recall((stint.survey.grid.row_height / trunk.width, reading.figure.height / trunk.width))
        best = stint.chopper.tracker.best
        if best.landed and (self._trial is None or self._trial.has_passed):
            self.round.note_score(stint.score, now_s)
        self.round.lost_taps = max(0, best.lost)

    def _trial_of(self, trunk: Box) -> Trial:
        if not (trial := next((each for each in self._trials if each.is_of(trunk)), None)):
            self._trials = [*self._trials[-MOST_PLACES:], trial := Trial(trunk)]
        return trial

    def _recall(self, shape: Shape) -> None:
        self._shape = shape
        if memory := next((memory for memory in self._setup.memories if memory.is_of(shape)), None):
            self.pacer.spacing.recall(memory.gap_s)
            self.rules.guess = self.rules.guess if self.rules.has_guessed else memory.deadly_row

    def _finish(self, tally: RoundTally) -> None:
        votes = tally.votes or Counter([self._last_timer.ending or Ending.UNKNOWN])
        tally.end = max(votes, key=lambda end: (end is not Ending.UNKNOWN, votes[end]))
        if self.chopper and self.chopper.guessed_chop and not (self._is_playing and tally.end is Ending.STOPPED):
            self.rules.note_fatal_guess()
        if self.chopper and tally.end is Ending.BRANCH:
            self.chopper.note_death()
        # A picture of game over can pass for play, and a video's rounds are not ours.
        if tally.score or self._setup.mode is not Mode.PLAY:
            self.finished.append(tally)
        self.round = self._stint = None
        self._fruitless_taps = 0

    def _abandon(self, tally: RoundTally) -> None:
        """The round has gone with no sight of its end."""
        if tally.score:
            tally.votes = tally.votes or Counter([Ending.UNKNOWN])
            self._finish(tally)
        self.round = self._stint = None

    def _chop(self, now_s: float) -> Tap | None:
        stint = self._stint
        if not (stint and stint.allows_tap) or self.waiting_for(now_s):
            return None
        if self._starter.may_be_title(now_s) or (self._trial and self._trial.is_watching):
            return None
        if (choice := stint.chopper.choose(now_s, one_at_a_time=not stint.survey.done)) is None:
            return None
        self.choice = choice
        return stint.tap(choice.side, self.pacer)

    def _press_play(self, now_s: float) -> Tap | None:
        still_s = SUSPECT_STILL_S if self.sees_foreign_game else BUTTON_STILL_S
        is_under_way = self.round and (self.round.score or not self._starter.may_be_title(now_s))
        return None if is_under_way or self._setup.restart else self._starter.press_button(now_s, still_s)

    def _restart(self, now_s: float) -> Tap | None:
        """By the user's key or point. Such a game may show its end in no way that the detector knows."""
        reading = self._reading
        if not (self._setup.restart and reading) or reading.covers or self.sees_foreign_game:
            return None
        is_active = self._stint and now_s - self._stint.active_s < STUCK_S + self.pacer.late_s
        if self._is_playing and (self.is_resting or is_active):
            return None
        if not self._is_playing and now_s - self._played_s < DEAD_S:
            return None
        if self.round and self.round.score:
            self._finish(self.round)  # The run may end with it, so the press waits for the next turn.
            return None
        # A key reaches only the game's window, but a point could be on an advert.
        if reading.trunk is None and not isinstance(self._setup.restart, str):
            return None
        self.round = self._stint = None
        return self._starter.press_named(now_s)


def _fails(trial: Trial, sight: Sight, stint: Stint) -> bool:
    best, reading = stint.chopper.tracker.best, sight.reading
    trial.follow(sight.time_s, max(0, -best.lost), best.limit - best.landed)
    clear = [box for box in reading.branches if stint.survey.grid.height_of(box.y) > T.debris_height]
    return trial.see(sight.time_s, clear, reading.score)
