"""Sends stored frames through the pipeline of live play."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from ...basics.ahead import read_ahead
from ...basics.frame import Frame
from ...bot.loop import Turn
from ...bot.pace import Mode
from ...bot.pilot import Pilot
from ...bot.rounds import RoundTally
from ...bot.setup import Setup
from ...datasets.media.reading import Complain, files_of, is_picture, read_frames
from ...datasets.recording import Recording, is_recording
from ...perception.detector import Detector
from ...perception.grid import read_state
from ...perception.watcher import SEARCH_AFTER_S, Watcher
from ...policy.actor import Actor
from .log_lines import turn_of
from .moments import Moment, Witness, still_moment
from .playback import Playback


@dataclass
class Replay:
    detector: Detector
    actor: Actor
    complain: Complain
    stills: bool = False
    new_detector: bool = False
    """Whether a recording's pictures are to be read again, and compared with its stored readings."""
    new_policy: bool = False
    rounds: list[RoundTally] = field(default_factory=list)
    taps: int = 0
    unreproduced_taps: int = 0
    difference: str = ""
    """How the weights under trial differ from the recording, at the moment last given out."""

    def moments(self, path: Path, pictures: bool = True) -> Iterator[Moment]:
        """Without `pictures`, a recording's video is not decoded unless it must be."""
        if is_recording(path) and not self.stills:
            return self._reproduce(Recording(path), pictures or self.new_detector)
        frames = read_ahead(read_frames(files := files_of(path), self.complain))
        if self.stills or (len(files) == 1 and is_picture(files[0])):
            return map(self._read_alone, frames)
        return self._watch(frames)

    def watched(self, path: Path) -> Iterator[Moment]:
        """Every picture read anew, even a recording's, by one who sees no taps."""
        if not is_recording(path):
            return self.moments(path)
        frames = filter(None, (frame for _, frame in Recording(path).entries(self.complain)))
        return self._watch(read_ahead(replace(frame, file=path, index=index) for index, frame in enumerate(frames)))

    def _read_alone(self, frame: Frame) -> Moment:
        return replace(still_moment(self.detector, self.actor, frame), file=frame.file, index=frame.index)

    def _watch(self, frames: Iterator[Frame]) -> Iterator[Moment]:
        pilot = Pilot(self.actor, Setup(mode=Mode.WATCH))
        playback = Playback(pilot)
        witness, watcher, area = Witness(pilot, self.actor), None, None
        for frame in frames:
            if watcher is None or frame.area != area:
                watcher = Watcher(self.detector, 0 if frame.index is None else SEARCH_AFTER_S)
            area, sight = frame.area, watcher.look(frame)
            moment = witness.moment(playback.again(Turn(sight.time_s, frame, sight, watcher.game_area, None, 0)))
            yield replace(moment, file=frame.file, index=frame.index)
        pilot.stop()
        self.rounds += pilot.finished

    def _reproduce(self, recording: Recording, pictures: bool) -> Iterator[Moment]:
        """The stored readings and policy drive the pilot, since only they fit the taps that moved the tree."""
        stored = Actor.load(recording.policy)
        pilot, watcher = Pilot(stored, Setup.of_record(recording.header)), Watcher(self.detector, 0)
        playback, witness, frames = Playback(pilot), Witness(pilot, stored), 0
        for line, frame in read_ahead(recording.entries(self.complain, pictures)):
            turn = turn_of(line, frame)
            moment = witness.moment(playback.again(turn))
            self.taps += turn.tap is not None
            self.unreproduced_taps += moment.tap != turn.tap
            self.difference = self._difference(moment, frame, watcher)
            yield replace(moment, file=recording.folder, index=frames)
            frames += turn.sight is not None
        pilot.stop()
        self.rounds += pilot.finished

    def _difference(self, moment: Moment, frame: Frame | None, watcher: Watcher) -> str:
        if self.new_policy and moment.state and (side := self.actor.choose(moment.state)) != moment.action:
            return f"the policy would tap {side.label} on {list(moment.state)}"
        if self.new_detector and frame and moment.sight:
            reading = watcher.look(frame).reading
            if reading.screen != moment.screen:
                return f"the detector sees {reading.screen}, not {moment.screen}"
            if moment.grid and moment.raw_state and not moment.falling:
                state = read_state(reading.branches, moment.grid)
                if (state, reading.player) != (moment.raw_state, moment.sight.reading.player):
                    return f"the detector reads {list(state)}, not {list(moment.raw_state)}"
        return ""
