"""Talks to the bridge."""

import json
import subprocess
from contextlib import suppress
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box, Discrete

from ...basics.errors import InputError, TimbertapError
from ..envs import Floats
from .cat import CatSenses

UNITY = "timbertap/Unity-v0"
_PYTHON_REMEDY = "give --unity-python a Python 3.10.12 in which `pip install mlagents-envs==1.1.0` has been run"


class UnityEnv(gymnasium.Env[Any, Any]):
    def __init__(self, build: str, python: str, time_scale: float) -> None:
        self._build, self._python = build, python
        if not Path(build).exists():
            raise InputError(f"There is no Unity build at {build}: give --unity the game's program.")
        command = [python, "-I", str(Path(__file__).with_name("bridge.py")), build, str(time_scale)]
        try:
            self._bridge = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, bufsize=1, text=True
            )
        except OSError as error:
            raise InputError(f"Cannot run {python} ({error.strerror}): {_PYTHON_REMEDY}.") from error
        sizes = self._answer()
        self.observation_space = Box(-np.inf, np.inf, (sizes["inputs"],), np.float32)
        self.action_space = Discrete(sizes["actions"])

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Floats, dict[str, Any]]:
        super().reset(seed=seed)
        return np.array(self._ask(None)["observation"], np.float32), {}

    def step(self, action: int) -> tuple[Floats, float, bool, bool, dict[str, Any]]:
        answer = self._ask(int(action))
        reward, dead, timed_out = answer["outcome"]
        return np.array(answer["observation"], np.float32), reward, dead, timed_out, {}

    def close(self) -> None:
        if self._bridge.returncode is None:
            with suppress(subprocess.TimeoutExpired):
                self._bridge.communicate(timeout=5)
            with self._bridge:
                self._bridge.kill()

    def _ask(self, action: int | None) -> dict[str, Any]:
        with suppress(OSError):  # The missing answer tells.
            print(json.dumps(action), file=self._bridge.stdin)
        return self._answer()

    def _answer(self) -> dict[str, Any]:
        assert self._bridge.stdout
        line = self._bridge.stdout.readline()
        answer = json.loads(line) if line.startswith("{") else {"error": "the bridge ended", "lacking": True}
        if "error" not in answer:
            return answer
        self.close()
        cause = answer["error"].partition("\n")[0].partition(". Make sure")[0].rstrip(".")
        if answer["lacking"]:
            raise InputError(f"{self._python} cannot run mlagents-envs ({cause}): {_PYTHON_REMEDY}.")
        raise TimbertapError(f"The Unity build {self._build} failed ({cause}): check it, then go on with --resume.")


def make(build: str, python: str, time_scale: float = 20, cat: bool = False) -> gymnasium.Env[Any, Any]:
    """With `cat`, a build that has HungryCat's four observations and two actions is taken for it."""
    env = UnityEnv(build, python, time_scale)
    return CatSenses(env) if cat and (env.observation_space.shape, env.action_space) == ((4,), Discrete(2)) else env


gymnasium.register(UNITY, f"{__name__}:make", max_episode_steps=3000)
