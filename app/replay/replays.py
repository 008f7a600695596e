"""Turns an input into moments: a recording by its own log, and anything else through the pipeline of live play."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from ...basics.ahead import read_ahead
from ...basics.ending import Ending
from ...basics.errors import InputError
from ...basics.frame import Frame
from ...bot.loop import Turn
from ...bot.pace import Mode
from ...bot.pilot import Pilot
from ...bot.rounds import RoundTally
from ...bot.setup import Setup
from ...datasets.media.reading import Complain, read_frames, read_picture
from ...datasets.recording import Recording
from ...perception.detector import Detector
from ...perception.finder import read_still
from ...perception.grid import read_state
from ...perception.reading import Reading
from ...perception.watcher import SEARCH_AFTER_S, Watcher
from ...policy.actor import Actor
from .inputs import Form, Input
from .log_lines import DAMAGE, moment_of, turn_of
from .moments import Moment, Trial, Witness, still_moment
from .playback import Playback
from .scorekeeper import scored
from .succession import is_film


@dataclass(frozen=True)
class Reel:
    """An input, opened."""

    name: str
    moments: Iterable[Moment]
    are_stills: bool = False
    recording: Recording | None = None
    """If the moments are its log's."""


@dataclass(frozen=True)
class Replay:
    detector: Detector
    actor: Actor
    complain: Complain
    stills: bool = False
    pictures: bool = True
    """Without them, a recording's video is not decoded unless it must be."""
    new_detector: bool = False
    """Whether a recording's pictures are to be read again, and compared with its stored readings."""
    new_policy: bool = False

    def open(self, source: Input) -> Reel:
        if source.form is Form.RECORDING:
            recording = Recording(source.path)
            if not self.stills:
                return Reel(source.name, self._retold(recording), recording=recording)
            stored = filter(None, (frame for _, frame in recording.entries(self.complain)))
            frames = (replace(frame, file=source.path, index=index) for index, frame in enumerate(stored))
        else:
            frames = read_frames(source.files, self.complain)
        if self.stills or (source.form is Form.PICTURES and not is_film(source.files, self._read_file)):
            return Reel(source.name, map(self._read_alone, read_ahead(frames)), are_stills=True)
        return Reel(source.name, scored(self._watched(read_ahead(frames))))

    def _read_file(self, file: Path) -> Reading | None:
        with suppress(InputError):  # It is complained of when its turn comes.
            return read_still(self.detector, Frame(read_picture(file)))

    def _read_alone(self, frame: Frame) -> Moment:
        return replace(still_moment(self.detector, self.actor, frame), file=frame.file, index=frame.index)

    def _watched(self, frames: Iterator[Frame]) -> Iterator[Moment]:
        pilot = Pilot(self.actor, Setup(mode=Mode.WATCH))
        playback, witness = Playback(pilot), Witness(pilot, self.actor)
        watcher, area, moment = None, None, Moment(0, None)
        for frame in frames:
            if watcher is None or frame.area != area:
                watcher = Watcher(self.detector, 0 if frame.index is None else SEARCH_AFTER_S)
            area, sight = frame.area, watcher.look(frame)
            moment = witness.moment(playback.again(Turn(sight.time_s, frame, sight, watcher.game_area, None, 0)))
            yield replace(moment, file=frame.file, index=frame.index)
        if pilot.round:
            yield Moment(moment.time_s, None, ended=RoundTally(end=_last_ending(pilot)).result)

    def _retold(self, recording: Recording) -> Iterator[Moment]:
        """The log tells what happened. A pilot is given the same sights only to check that it chooses the same taps."""
        pilot = None if recording.is_death else Pilot(Actor.load(recording.policy), _setup_of(recording))
        playback, watcher = pilot and Playback(pilot), Watcher(self.detector, 0)
        told, tally, frames, damaged = Moment(0, None, file=recording.folder), RoundTally(), 0, 0
        lines = recording.pictured(self.complain, decodes := self.pictures or self.new_detector)
        for line, picture in read_ahead(lines) if decodes else lines:
            try:
                turn = turn_of(line)
                told = moment_of(line, turn, told)
                again = playback.again(turn) if playback else turn
            except DAMAGE:
                damaged += 1
                continue
            moment = replace(told, index=frames, stored=picture or told.stored, is_unreproduced=_differ(turn, again))
            if moment.ended:  # Version 1 did not store the rate.
                rate = moment.ended.chops_per_s or tally.chops_per_s
                moment, tally = replace(moment, ended=moment.ended._replace(chops_per_s=rate)), RoundTally()
            if moment.sight:
                tally.note_score(moment.chops, moment.sight.time_s)
                seen = watcher.look(picture.as_frame(moment.time_s)) if picture and self.new_detector else None
                moment, frames = replace(moment, trial=self._trial(moment, seen and seen.reading)), frames + 1
            yield moment
        if damaged:
            self.complain(f"{recording.log} has {damaged} damaged lines: the others were read.")
        if tally.score:
            tally.end = _last_ending(pilot) if pilot else Ending.BRANCH
            yield Moment(told.time_s, None, ended=tally.result)

    def _trial(self, moment: Moment, reading: Reading | None) -> Trial | None:
        """`reading` is the new detector's."""
        assert moment.sight
        recorded, state = moment.sight.reading, moment.state
        if reading and reading.screen != recorded.screen:
            return Trial(f"the detector sees {reading.screen}, not {recorded.screen}", reading, reading.state, None)
        if reading and moment.grid and (raw := moment.raw_state) and not (moment.lift and moment.falling):
            if (read := read_state(reading.branches, moment.grid)) != raw:
                return Trial(f"the detector reads {list(read)}, not {list(raw)}", reading, read, None)
            if reading.player and reading.player != recorded.player:
                return Trial(f"the detector sees the player on the {reading.player.label}", reading, read, None)
        if self.new_policy and state and (side := self.actor.choose(state)) != moment.action:
            return Trial(f"the policy would tap {side.label} on {list(state)}", recorded, state, side)
        return None


def _setup_of(recording: Recording) -> Setup:
    try:
        return Setup.of_record(recording.header)
    except DAMAGE as error:
        raise InputError(f"The first line of {recording.log} is damaged: replay the video beside it.") from error


def _differ(recorded: Turn, again: Turn) -> bool:
    first, second = (tap and (tap.side, tap.point, tap.hold_s) for tap in (recorded.tap, again.tap))
    return first != second


def _last_ending(pilot: Pilot) -> Ending:
    """Of the round that is under way when the input ends."""
    if (tally := pilot.round) is None:
        return Ending.STOPPED
    tally.score = max(1, tally.score)  # The counter may have seen chops that the pilot did not.
    pilot.stop()
    return tally.end
