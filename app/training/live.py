"""A game on a screen or a device, as a Gymnasium env. Each step is turns of the loop that plays."""

from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, SyncVectorEnv, VectorEnv

from ...basics.ending import Ending
from ...basics.side import ROWS, Side, State
from ...bot.loop import Loop
from ...bot.pace import Mode
from ...bot.pilot import Pilot
from ...bot.setup import Setup
from ...control.rig import Rig
from ...games.envs import Floats
from ...games.timberman.env import OBSERVATIONS, reward
from ...perception.detector import Detector
from ...perception.tracking.tuning import TUNING
from ...perception.watcher import Watcher
from ..play.place import Place
from ..play.rigs import open_rig
from ..terminal import messages

DYING_S = 0.6


class LiveTimberman(gymnasium.Env[Any, Any]):
    """Death is what the screen shows. The timer's running out is a time limit, and nobody's fault."""

    observation_space, action_space = OBSERVATIONS, gymnasium.spaces.Discrete(2)

    def __init__(self, rig: Rig, detector: Detector, shaping: float) -> None:
        self._shaping = shaping
        self._pilot = Pilot(self, Setup(mode=Mode.LEARN))
        self._loop = Loop(rig, Watcher(detector), self._pilot)
        self._untapped: Side | None = None
        self._state: State = (0,) * ROWS
        self.resources = ExitStack()

    def choose(self, state: State) -> Side | None:
        """Each action is one tap, however soon the pilot is ready for another."""
        side, self._untapped = self._untapped, None
        return side

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Floats, dict[str, Any]]:
        self._loop.run(self._is_ready)
        return self._observe(), {}

    def step(self, action: int) -> tuple[Floats, float, bool, bool, dict[str, Any]]:
        pilot, state, rounds = self._pilot, self._state, len(self._pilot.finished)
        side = self._untapped = Side(2 * int(action) - 1)

        def is_done() -> bool:
            return len(pilot.finished) > rounds or (self._untapped is None and self._is_ready())

        self._loop.run(is_done)
        self._untapped = None
        if len(pilot.finished) == rounds:
            # He lives, whatever the rules say of the state that was read.
            return self._observe(), max(0.5, reward(state, side, self._shaping)), False, False, {}
        tally = pilot.finished[-1]
        messages.print(f"Round {rounds + 1}: {tally.score} chops, ended by {tally.end}.")
        timed_out = tally.end is Ending.TIMER
        return np.array(state, np.float32), 0.0 if timed_out else -1.0, not timed_out, timed_out, {"score": tally.score}

    def close(self) -> None:
        self.resources.close()

    def _is_ready(self) -> bool:
        state, chopper, last = self._pilot.state, self._pilot.chopper, self._pilot.choice
        if not (state and chopper and chopper.knows_state) or chopper.tracker.best.lag > TUNING.on_line:
            return False
        # A fatal chop shows before its smoke does, so with a branch read at his head the screen gets time to tell.
        return chopper.tracker.still_s > (DYING_S if last and state[-1] == last.side else 0.02)

    def _observe(self) -> Floats:
        self._state = self._pilot.state or self._state
        return np.array(self._state, np.float32)


@dataclass(frozen=True)
class LiveEnvs:
    place: Place
    detector: Path
    shaping: float

    def __call__(self, count: int) -> VectorEnv[Any, Any, Any]:
        detector = Detector(self.detector)
        with ExitStack() as stack:
            env = LiveTimberman(stack.enter_context(open_rig(self.place, detector)), detector, self.shaping)
            env.resources = stack.pop_all()
        return SyncVectorEnv([lambda: env], autoreset_mode=AutoresetMode.SAME_STEP)
