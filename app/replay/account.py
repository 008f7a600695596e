"""The one account of a replay. The terminal prints it and the report shows it, so they cannot differ."""

from collections import Counter
from dataclasses import dataclass, field, replace

from ...basics.ending import Ending
from ...datasets.recording import Recording
from ...perception.reading import Screen
from .moments import Moment
from .replays import Reel
from .round_story import RoundStory, SentTap

DIFFERENCES_LISTED, REASONS_LISTED, TAPS_SHOWN = 50, 3, 6
LONGEST_GAP_S = 60.0
"""A longer one between two frames is shortened on the timeline."""

READABLE_SHARE = 0.8
"""Of frames. The rest of a readable game's footage may be menus and adverts."""

DOUBT_GAP_S = 0.1
"""Doubtful frames closer than this are one doubt."""


@dataclass(frozen=True)
class Round:
    number: int
    score: int
    is_estimate: bool
    chops_per_s: float | None
    """Pictures in a folder carry no times."""
    end: Ending
    why: str
    input_name: str
    first_frame: int
    end_frame: int
    """The first that shows the death, or else the last of play."""

    @property
    def headline(self) -> str:
        rate = f" at {self.chops_per_s:.1f} a second" if self.chops_per_s else ""
        return f"Round {self.number}: {'about ' * self.is_estimate}{self.score} chops{rate}, end: {self.end}."


@dataclass(frozen=True)
class Entry:
    """A moment in its place in the whole replay."""

    moment: Moment
    number: int
    """Frames are numbered from 0, on through all inputs. A moment with no frame has the next one's number."""
    time_s: float
    is_still: bool
    doubt: str
    is_new_doubt: bool
    chops: int
    """New ones."""
    settled: list[SentTap]
    taps: list[SentTap]
    """The last few."""
    may_be_end: bool
    ended: Round | None


@dataclass
class _Check:
    """Of one recording's decisions."""

    name: str
    recording: Recording
    taps: int = 0
    first_frame: int | None = None
    """That is not reproduced. What follows differs for that reason alone."""

    @property
    def words(self) -> str:
        if self.recording.is_death:
            return f"{self.taps} recorded taps. A saved death holds only the end of a round, so they are not checked."
        if self.first_frame is None:
            return f"{self.taps} recorded taps: all reproduced."
        differ = f"{self.taps} recorded taps: the bot now decides otherwise, from frame {self.first_frame} on."
        if program := self.recording.other_program:
            return f"{differ} That is to be expected, as another version recorded them ({program})."
        return f"{differ} This very version recorded them, so the log has been changed or damaged."


@dataclass
class Account:
    is_trial: bool = False
    """Recordings are compared with other weights."""
    screens: Counter[Screen] = field(default_factory=Counter)
    rounds: list[Round] = field(default_factory=list)
    doubts: int = 0
    differences: int = 0
    time_s: float = 0.0

    def __post_init__(self) -> None:
        self._reels: list[Reel] = []
        self._checks: list[_Check] = []
        self._reasons: Counter[str] = Counter()
        self._listed: list[str] = []
        self._last, self._doubted_s = Moment(0, None), float("-inf")

    @property
    def frames(self) -> int:
        return self.screens.total()

    def begin(self, reel: Reel) -> None:
        self._reels.append(reel)
        if reel.recording:
            self._checks.append(_Check(reel.name, reel.recording))
        self._clock_s: float | None = None
        self._story = RoundStory()

    def enter(self, moment: Moment) -> Entry:
        reel, number = self._reels[-1], self.frames
        if self._clock_s is not None:
            self.time_s += min(LONGEST_GAP_S, max(0.0, moment.time_s - self._clock_s))
        self._clock_s, light = moment.time_s, replace(moment, frame=None, stored=None)
        taps = list(self._story.taps)[-TAPS_SHOWN:]
        ended = self._end_round(light)  # First, since this frame may be the next round's.
        chops, settled = self._story.follow(light, number, self.time_s)
        taps = taps if ended and not moment.state else list(self._story.taps)[-TAPS_SHOWN:]
        if reel.recording:
            self._check(moment, number)
        doubt = "" if reel.are_stills else _doubt(moment, settled)
        is_new_doubt = bool(doubt) and self.time_s - self._doubted_s > DOUBT_GAP_S
        if doubt:
            self.doubts, self._doubted_s = self.doubts + is_new_doubt, self.time_s
        if moment.sight:
            self._add_frame(light, number)
        may_be_end = moment.screen is Screen.OVER and self._story.end_frame == number
        return Entry(
            moment, number, self.time_s, reel.are_stills, doubt, is_new_doubt, chops, settled, taps, may_be_end, ended
        )

    def _add_frame(self, moment: Moment, number: int) -> None:
        assert moment.sight and moment.screen
        self._last = moment
        self.screens[moment.screen] += 1
        if not moment.sight.reading.figure:
            self._reasons[moment.sight.reading.doubt] += 1
        if moment.trial:
            self.differences += 1
            if len(self._listed) < DIFFERENCES_LISTED:
                self._listed.append(f"  frame {number}: {moment.trial.words}")

    def _check(self, moment: Moment, number: int) -> None:
        check = self._checks[-1]
        check.taps += moment.tap is not None
        if moment.is_unreproduced and check.first_frame is None:
            check.first_frame = number

    def _end_round(self, moment: Moment) -> Round | None:
        if moment.ended is None:
            return None
        score, end, rate = moment.ended.score, moment.ended.end, moment.ended.chops_per_s
        story, last_frame = self._story, max(0, self.frames - 1)
        first, last = (last_frame if frame is None else frame for frame in (story.first_frame, story.end_frame))
        rate, why, name = None if self._last.index is None else rate, story.why(end), self._reels[-1].name
        self.rounds.append(Round(len(self.rounds) + 1, score, moment.is_estimate, rate, end, why, name, first, last))
        self._story = RoundStory()
        return self.rounds[-1]

    @property
    def verdict(self) -> str:
        """Whether the bot can read this game. A recording that has rounds has answered that."""
        frames, found = self.frames, self.frames - self._reasons.total()
        if not frames:
            return "There is no frame to read: the run ended before it got one, or kept no picture."
        if self.rounds and len(self._checks) == len(self._reels):
            return ""
        if found >= READABLE_SHARE * frames:
            return f"The bot can read this game: it found it in {found} of {frames} frames."
        reasons = "; ".join(f"{reason} ({count})" for reason, count in self._reasons.most_common(REASONS_LISTED))
        if not found:
            return f"The bot cannot read this: it found no game in any frame. Why: {reasons}."
        return f"The bot found the game in only {found} of {frames} frames. In the others: {reasons}."

    @property
    def notes(self) -> list[str]:
        """All that is said besides the counts, the verdict and the rounds."""
        notes, last = [], self._last
        if self.frames == 1 and last.sight:
            tap = last.state and last.action and f"Rows, top first: {list(last.state)}. Tap {last.action.label}."
            notes.append(tap or f"No tap: {last.sight.reading.doubt}.")
        if any(each.is_estimate for each in self.rounds):
            notes.append(
                'A count with "about" is an estimate: the game\'s counter could not be read to the end.'
                " Under 60 frames a second, quick chops are missed."
            )
        notes += [f"{check.name}: " * (len(self._reels) > 1) + check.words for check in self._checks if check.taps]
        if self.is_trial and self._checks:
            notes.append(f"With these weights, {self.differences} frames differ.")
        return notes

    def lines(self) -> list[str]:
        counts = f"{self.frames} frames: " + ", ".join(f"{self.screens[screen]} {screen}" for screen in Screen) + "."
        lines, name = [counts, self.verdict], None
        for each in self.rounds:
            lines += [f"In {each.input_name}:"] * (len(self._reels) > 1 and each.input_name != name)
            lines.append(f"{each.headline} {each.why}")
            name = each.input_name
        unlisted = self.differences - len(self._listed)
        rest = f"  and {unlisted} more, which --json and --report mark." if unlisted else ""
        return list(filter(None, [*lines, *self.notes, *self._listed, rest]))


def _doubt(moment: Moment, settled: list[SentTap]) -> str:
    if any(tap.is_lost for tap in settled):
        return "A tap was given up as lost."
    if moment.misread:
        return "This frame and the tracker disagree about rows 2 to 4."
    if moment.sight and moment.screen is Screen.OTHER and moment.chops:
        return f"Not recognised in the middle of a round: {moment.sight.reading.doubt}."
    return ""
