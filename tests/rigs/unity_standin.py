"""Plays Unity's side of ML-Agents' gRPC protocol, with the built-in HungryCat. Runs under the bridge's Python."""

import os
import runpy
import sys
from pathlib import Path
from types import SimpleNamespace

import grpc
import numpy as np
from mlagents_envs.communicator_objects.command_pb2 import RESET
from mlagents_envs.communicator_objects.unity_message_pb2 import UnityMessageProto
from mlagents_envs.communicator_objects.unity_to_external_pb2_grpc import UnityToExternalProtoStub

rules = SimpleNamespace(**runpy.run_path(Path(__file__).parents[2] / "games/hungrycat/rules.py"))
flight, rng, everyone = rules.Flight(1), np.random.default_rng(0), np.ones(1, bool)
port = sys.argv[sys.argv.index("--mlagents-port") + 1]
python = UnityToExternalProtoStub(grpc.insecure_channel(f"localhost:{port}", [("grpc.enable_http_proxy", 0)]))


def new_message():
    message = UnityMessageProto()
    message.header.status = 200
    return message


def observe(message, episode, reward=0, done=False):
    agent = message.unity_output.rl_output.agentInfos["Cat"].value.add(id=episode, reward=reward, done=done)
    pipe = flight.ticks // rules.TICKS_PER_PIPE
    seen = flight.y, rules.pipe_x(pipe, flight.ticks), flight.origin(pipe), flight.speed
    agent.observations.add(shape=[4]).float_data.data.extend(np.concatenate(seen))


hello = new_message()
hello.unity_output.rl_initialization_output.communication_version = "1.5.0"
hello.unity_output.rl_initialization_output.capabilities.baseRLCapabilities = True
python.Exchange(hello)
order, episode, ticks = python.Exchange(new_message()), 0, 0
while order.header.status == 200:
    message, command, ticks = new_message(), order.unity_input.rl_input, ticks + 1
    if ticks == int(os.environ.get("CRASH_AT_TICK", 0)):
        os.abort()
    if restart := command.command == RESET:
        brain = message.unity_output.rl_initialization_output.brain_parameters.add(brain_name="Cat")
        brain.action_spec.num_discrete_actions = 1
        brain.action_spec.discrete_branch_sizes.append(2)
    else:
        restart = flight.fly(np.array(command.agent_actions["Cat"].value[0].discrete_actions), 1, rng)[0]
        observe(message, episode, -10 if restart else 1, restart)
    if restart:
        episode += 1
        flight.restart(everyone, rng)
        observe(message, episode)
    order = python.Exchange(message)
