# pyright: reportMissingImports=false
"""Runs under the user's Python 3.10, the only one that mlagents-envs works on. Imports nothing of timbertap's.

    python bridge.py BUILD TIME_SCALE

It follows one agent. Each line in is an action, or null for a new episode. Each line out is a JSON object.
"""

import json
import os
import signal
import socket
import sys
from collections.abc import Iterator
from typing import Any

TIMEOUT_S = 30

Json = dict[str, Any]


def answers(build: str, time_scale: float) -> Iterator[Json]:
    import numpy as np
    from mlagents_envs.environment import UnityEnvironment
    from mlagents_envs.side_channel.engine_configuration_channel import EngineConfigurationChannel

    listen_on_loopback_only()
    engine = EngineConfigurationChannel()
    engine.set_configuration_parameters(time_scale=time_scale, target_frame_rate=-1)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    unity = UnityEnvironment(build, base_port=port, no_graphics=True, timeout_wait=TIMEOUT_S, side_channels=[engine])
    unity.reset()
    name, spec = next(iter(unity.behavior_specs.items()))
    shapes, choices = [each.shape for each in spec.observation_specs], spec.action_spec
    if any(len(shape) != 1 for shape in shapes) or choices.continuous_size or choices.discrete_size != 1:
        raise ValueError("it needs vector observations and one discrete action")
    yield {"inputs": sum(shape[0] for shape in shapes), "actions": int(choices.discrete_branches[0])}

    agent = None
    for line in sys.stdin:
        action, (deciding, ended) = json.loads(line), unity.get_steps(name)
        if action is None:
            if agent is not None:  # The episode is being cut short.
                unity.reset()
            while not len(deciding := unity.get_steps(name)[0]):
                unity.step()
            agent = deciding.agent_id[0]
            yield {"observation": np.concatenate(deciding[agent].obs).tolist()}
            continue
        actions = choices.empty_action(len(deciding))
        actions.discrete[deciding.agent_id_to_index[agent], 0] = action
        unity.set_actions(name, actions)
        while True:
            unity.step()
            deciding, ended = unity.get_steps(name)
            if over := agent in ended.agent_id_to_index:
                break
            if agent in deciding.agent_id_to_index:
                break
        step = ended[agent] if over else deciding[agent]
        agent, cut = None if over else agent, over and bool(step.interrupted)
        yield {"observation": np.concatenate(step.obs).tolist(), "outcome": [float(step.reward), over and not cut, cut]}
    unity.close()


def listen_on_loopback_only() -> None:
    """mlagents-envs would take a connection from any machine."""
    from grpc._server import _Server

    listen = _Server.add_insecure_port
    _Server.add_insecure_port = lambda self, address: listen(self, address.replace("[::]", "localhost"))


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The learner handles Ctrl-C, and then closes the pipe.
    out = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # Libraries print there too.
    try:
        for answer in answers(sys.argv[1], float(sys.argv[2])):
            print(json.dumps(answer), file=out, flush=True)
    except Exception as error:
        print(json.dumps({"error": str(error), "lacking": isinstance(error, ImportError)}), file=out, flush=True)


if __name__ == "__main__":
    main()
