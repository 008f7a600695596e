"""What the bot saw, believed and did at one time: the stuff of recordings, reports and pictures."""

from dataclasses import dataclass
from pathlib import Path

from ...basics.frame import Area, Frame
from ...basics.side import Side, State
from ...basics.tap import Tap
from ...bot.loop import Turn
from ...bot.pilot import Pilot
from ...bot.rounds import RoundResult, RoundTally
from ...datasets.recording import NoPicture, Picture
from ...perception.detector import Detector
from ...perception.finder import read_still
from ...perception.grid import Grid, read_state
from ...perception.lock import ROW_1_TOP
from ...perception.reading import Reading, Screen
from ...perception.survey import game_area
from ...perception.watcher import Sight
from ...policy.actor import Actor


@dataclass(frozen=True)
class Trial:
    """What other weights make of a recorded frame, where that differs."""

    words: str
    reading: Reading
    state: State | None
    action: Side | None


@dataclass(frozen=True)
class Moment:
    time_s: float
    sight: Sight | None
    frame: Frame | None = None
    game_area: Area | None = None
    grid: Grid | None = None
    state: State | None = None
    """Tracked."""
    lift: float | None = 0.0
    """Rows that the tree has yet to fall to reach that state. A version 1 recording does not tell."""
    chance_of_right: float | None = None
    """The policy's, for that state."""
    tap: Tap | None = None
    tap_state: State | None = None
    """The tree on which that tap was chosen."""
    chops: int = 0
    in_flight: int = 0
    lost_taps: int = 0
    delay_s: float | None = None
    work_s: float = 0.0
    ended: RoundResult | None = None
    held: bool = False
    obstructed: bool = False
    file: Path | None = None
    """In a replay, where the frame came from."""
    index: int | None = None
    """Its number in that video."""
    stored: Picture | NoPicture | None = None
    """What a recording has in place of the frame."""
    is_estimate: bool = False
    """Neither taps nor the counter vouch for `chops`, or for the score that has `ended`."""
    is_unreproduced: bool = False
    """The bot would not decide now as it did in the recording."""
    trial: Trial | None = None

    @property
    def screen(self) -> Screen | None:
        return self.sight.reading.screen if self.sight else None

    @property
    def falling(self) -> bool:
        return self.lift is None or abs(self.lift) > 0.2

    @property
    def picture(self) -> Picture | None:
        """Of the game's place. Of the whole frame in a screenshot with no game, or a video that has had none yet."""
        if self.frame is None:
            return self.stored if isinstance(self.stored, Picture) else None
        is_found = self.index is not None or (self.sight and self.sight.reading.figure)
        part = self.frame.cropped(self.game_area) if is_found and self.game_area else self.frame
        return Picture(part.pixels, part.area)

    @property
    def raw_state(self) -> State | None:
        """From this frame alone."""
        if self.sight is None or self.grid is None or self.screen is not Screen.PLAY:
            return None
        return read_state(self.sight.reading.branches, self.grid)

    @property
    def misread(self) -> bool:
        """The frame and the tracker disagree about a row that nothing should hide."""
        raw = self.raw_state
        return bool(raw and self.state and not self.falling and raw[1:4] != self.state[1:4])

    @property
    def action(self) -> Side | None:
        return None if self.chance_of_right is None else Side.of(self.chance_of_right - 0.5)


def area_of(reading: Reading) -> Area | None:
    """The game's, going by one reading."""
    trunk, bar = reading.trunk, reading.timer_bar
    if not (trunk and reading.figure):
        return None
    return game_area(trunk, bar.top if bar else trunk.bottom - ROW_1_TOP * trunk.width)


def still_moment(detector: Detector, actor: Actor, frame: Frame) -> Moment:
    """One picture, read on its own."""
    reading = read_still(detector, frame)
    area, state = area_of(reading), reading.state
    return Moment(
        frame.time_s,
        Sight(reading, frame.time_s, changed=True),
        frame,
        area,
        reading.grid if area else None,
        state,
        chance_of_right=actor.chance_of_right(state) if state else None,
    )


class Witness:
    """Turns the loop's turns into moments."""

    def __init__(self, pilot: Pilot, actor: Actor) -> None:
        self._pilot, self._actor, self._rounds = pilot, actor, 0

    def moment(self, turn: Turn) -> Moment:
        pilot = self._pilot
        state, tally = pilot.state, pilot.round or RoundTally()
        best = pilot.chopper.tracker.best if pilot.chopper else None
        ended = pilot.finished[-1].result if len(pilot.finished) > self._rounds else None
        self._rounds = len(pilot.finished)
        return Moment(
            time_s=turn.time_s,
            sight=turn.sight,
            frame=turn.frame,
            game_area=turn.game_area,
            grid=pilot.survey.grid if pilot.survey and turn.sight and turn.sight.reading.figure else None,
            state=state,
            lift=best.landed - best.position if best else 0.0,
            chance_of_right=self._actor.chance_of_right(state) if state else None,
            tap=turn.tap,
            tap_state=pilot.choice.state if pilot.choice and turn.tap and turn.tap.side else None,
            chops=tally.score,
            in_flight=pilot.chopper.tracker.in_flight if pilot.chopper else 0,
            lost_taps=tally.lost_taps,
            delay_s=pilot.pacer.delay_s,
            work_s=turn.work_s,
            ended=ended,
            held=turn.held,
            obstructed=turn.obstructed,
        )
