"""Live learning's env from pixels, on the virtual clock, against the game's own truth."""

from random import Random

import pytest
from blind_game import ScriptedPolicy
from footage import SIZE

from timbertap.app.play.bench import Bench
from timbertap.app.training.live import LiveTimberman
from timbertap.control.clocks import VirtualClock
from timbertap.control.rig import Rig
from timbertap.games.timberman.machine import Machine
from timbertap.games.timberman.rules import is_fatal


@pytest.mark.slow
def test_each_action_is_one_chop_and_only_a_fatal_one_is_punished(detector):
    clock, machine, rng, deaths = VirtualClock(), Machine(0), Random(0), 0
    bench = Bench(machine, clock, 0.03, size=SIZE)
    env = LiveTimberman(Rig(clock, bench, bench), detector, shaping=0)
    seen = env.reset()[0]
    for _ in range(60):
        state, score = machine.round.state, machine.round.score
        assert tuple(seen[1:]) == state[1:]
        side = ScriptedPolicy().choose(state) * (-1 if rng.random() < 0.1 else 1)
        seen, reward, dead, _, _ = env.step(int(side > 0))
        assert dead == (reward < 0) == is_fatal(state[-2], state[-1], side)
        assert dead or machine.round.score == score + 1
        seen, deaths = env.reset()[0] if dead else seen, deaths + dead
    assert deaths >= 2
