"""One run of the bot, from loading its weights to the closing table: all that `demo` and `play` share."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from ...basics.errors import Stopped
from ...bot.loop import Loop, Turn
from ...bot.pace import Mode, Pace
from ...bot.pacer import FIRST_DELAY_S, FIRST_LOCAL_DELAY_S
from ...bot.pilot import Pilot
from ...bot.rounds import RoundResult
from ...bot.rules import DeadlyRows
from ...bot.setup import Setup
from ...control.rig import Rig
from ...datasets.recording import RecordingWriter
from ...perception.detector import Detector
from ...perception.watcher import Watcher
from ...policy.actor import Actor
from ..replay.moments import Moment, Witness
from ..replay.recorder import Recorder
from ..terminal import messages
from .memories import load_memories, save_memories
from .scoreboard import Scoreboard


@dataclass(frozen=True)
class Plan:
    games: int | None
    seconds: float | None
    pace: Pace
    record: Path | None
    as_json: bool
    detector: Path
    policy: Path
    deadly_rows: DeadlyRows | None = None


class Session:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self.detector, self._actor = Detector(plan.detector), Actor.load(plan.policy)

    def play(
        self,
        rig: Rig,
        observers: Sequence[Callable[[Moment], None]] = (),
        results: Callable[[], list[RoundResult]] | None = None,
    ) -> None:
        plan, memories = self._plan, load_memories(rig.name) if rig.name else []
        first_delay_s = FIRST_LOCAL_DELAY_S if rig.is_local else FIRST_DELAY_S
        setup = Setup(plan.pace, Mode.PLAY, plan.deadly_rows, memories, first_delay_s)
        pilot = self.pilot = Pilot(self._actor, setup)
        witness = Witness(pilot, self._actor)
        recorder = Recorder(RecordingWriter(plan.record, setup.as_record(), plan.policy) if plan.record else None)
        scoreboard = Scoreboard(pilot)
        end_s = rig.clock.now() + (plan.seconds or float("inf"))

        def is_done() -> bool:
            return len(pilot.finished) == plan.games or rig.clock.now() >= end_s

        def observe(turn: Turn) -> None:
            moment = witness.moment(turn)
            for observer in (recorder, scoreboard, *observers):
                observer(moment)

        try:
            with closing(recorder), closing(scoreboard):
                Loop(rig, Watcher(self.detector), pilot).run(is_done, [observe])
        except (Stopped, KeyboardInterrupt) as reason:
            messages.print(f"Stopped: {str(reason) or 'Ctrl-C was pressed'}.")
        finally:
            pilot.stop()
            if rig.name and pilot.memories != memories:
                save_memories(rig.name, pilot.memories)
            scoreboard.print_results(results() if results else pilot.results, plan.as_json)
            if recorder.deaths:
                messages.print(f"The last seconds before each death by branch are in {recorder.deaths[0].parent}")
            if plan.record:
                messages.print(f"The recording is in {plan.record}: open it with `timbertap replay`.")
