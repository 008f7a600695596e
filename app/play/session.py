"""One run of the bot, from loading its weights to the closing table: all that `demo` and `play` share."""

from collections.abc import Callable, Sequence
from contextlib import closing, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path

from ...basics.errors import Stopped, TimbertapError
from ...basics.frame import Point
from ...bot.loop import Loop, Turn
from ...bot.pace import Pace
from ...bot.pacer import FIRST_DELAY_S, FIRST_LOCAL_DELAY_S
from ...bot.pilot import Pilot
from ...bot.rounds import RoundResult
from ...bot.rules import DeadlyRows
from ...bot.setup import Setup
from ...control.rig import Clock, Rig
from ...datasets.recording import RecordingWriter
from ...perception.detector import Detector
from ...perception.watcher import Watcher
from ...policy.actor import Actor
from ..replay.moments import Moment, Witness
from ..replay.recorder import Recorder
from ..terminal import messages
from .idling import Idling
from .keeper import DEFAULT_WAIT_S, Keeper
from .ledger import Ledger, history_file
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
    stop_at: int | None = None
    max_idle_s: float | None = None
    history: Path | None = None
    restart: str | Point | None = None
    tap_points: tuple[Point, Point] | None = None
    back_after_s: float | None = None
    unattended: bool = False


class Session:
    def __init__(self, plan: Plan) -> None:
        self._plan, self._history = plan, history_file(plan.history)
        self.detector, self._actor = Detector(plan.detector), Actor.load(plan.policy)

    def play(
        self,
        rig: Rig,
        observers: Sequence[Callable[[Moment], None]] = (),
        results: Callable[[], list[RoundResult]] | None = None,
    ) -> None:
        plan, memories = self._plan, load_memories(rig.name) if rig.name else []
        first_delay_s = FIRST_LOCAL_DELAY_S if rig.is_local else FIRST_DELAY_S
        setup = Setup(
            pace=plan.pace,
            deadly_rows=plan.deadly_rows,
            memories=memories,
            first_delay_s=first_delay_s,
            may_be_video=rig.may_be_video,
            stop_at=plan.stop_at,
            restart=plan.restart,
            tap_points=plan.tap_points,
        )
        pilot = self.pilot = Pilot(self._actor, setup)
        witness, rounds = Witness(pilot, self._actor), results or (lambda: pilot.results)
        recorder = Recorder(RecordingWriter(plan.record, setup.as_record(), plan.policy) if plan.record else None)
        idling, ledger = (
            Idling(pilot, rig.clock.now(), plan.max_idle_s),
            Ledger(rounds, self._history, rig.name or "built-in"),
        )
        scoreboard, keeper = Scoreboard(pilot, idling), self._keeper(rig, pilot)
        everyone = recorder, ledger, scoreboard, *filter(None, [keeper]), *observers, idling

        def observe(turn: Turn) -> None:
            moment = witness.moment(turn)
            for observer in everyone:
                observer(moment)

        try:
            with closing(recorder), closing(scoreboard), closing(keeper) if keeper else nullcontext():
                guard = (lambda area: rig.guard(area) or keeper.obstacle(area)) if keeper else rig.guard
                loop = Loop(replace(rig, guard=guard), Watcher(self.detector), pilot)
                loop.run(self._ending(rig.clock, pilot), [observe], lambda: bool(keeper and keeper.can_restart))
            if pilot.sees_foreign_game and not pilot.finished:
                raise TimbertapError("No game answered taps: close the video, or show the game with nobody playing it.")
        except (Stopped, KeyboardInterrupt) as reason:
            messages.print(f"Stopped: {str(reason) or 'Ctrl-C was pressed'}.")
        finally:
            pilot.stop()
            ledger.close()
            if rig.name and pilot.memories != memories:
                save_memories(rig.name, pilot.memories)
            scoreboard.print_results(rounds(), plan.as_json)
            if recorder.deaths:
                messages.print(f"The last seconds before each death by branch are in {recorder.deaths[0].parent}")
            if plan.record:
                messages.print(f"The recording is in {plan.record}: open it with `timbertap replay`.")

    def _ending(self, clock: Clock, pilot: Pilot) -> Callable[[], bool]:
        plan, end_s = self._plan, clock.now() + (self._plan.seconds or float("inf"))

        def is_done() -> bool:
            finished = pilot.finished
            has_reached_goal = bool(plan.stop_at and finished and finished[-1].score >= plan.stop_at)
            has_played_all = len(finished) == plan.games if plan.games else has_reached_goal
            return has_played_all or pilot.rests_for_ever or clock.now() >= end_s

        return is_done

    def _keeper(self, rig: Rig, pilot: Pilot) -> Keeper | None:
        plan = self._plan
        wait_s = plan.back_after_s or (DEFAULT_WAIT_S if plan.unattended else float("inf"))
        return Keeper(rig.apps, pilot, wait_s, plan.unattended, messages.print) if rig.apps else None
