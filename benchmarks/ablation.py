"""Takes each change to HungryCat's A2C back, one at a time, to see which matter."""

from dataclasses import replace
from typing import Any

from common import heading, row
from learners import CAT, ours, score

from timbertap.app.training.recipes import Envs

STEPS, SEEDS, CAP = 600_000, 3, 50
TAKEN_BACK: dict[str, tuple[dict[str, Any], dict[str, Any]]] = {
    "Nothing": ({}, {}),
    "Learning rate 2e-7": ({}, {"learning_rate": 2e-7}),
    "A decision every tick": ({"ticks_per_decision": 1}, {}),
    "Discount 0.8": ({}, {"discount": 0.8}),
    "The target ignores death": ({}, {"bootstrap_through_death": True}),
    "One-step returns": ({}, {"rollout": 1, "envs": 2048}),
    "Raw inputs": ({"scaled": False}, {}),
    "The newest pipe, not the next": ({"next_pipe": False}, {}),
    "Rewards of +1 and -10": ({"small_rewards": False}, {}),
    "No entropy term": ({}, {"entropy": 0}),
    "One shared 256-256 network": ({}, {"shared": True, "hidden": (256, 256)}),
}

if __name__ == "__main__":
    heading("Taken back to the author's", f"Pipes of {CAP}, for each seed")
    for name, (senses, settings) in TAKEN_BACK.items():
        envs = Envs(CAT.envs.name, CAT.envs.options | senses | {"score_cap": CAP})
        learners = (ours(replace(CAT, envs=envs), seed=seed, length=STEPS, **settings)[0] for seed in range(SEEDS))
        row(name, ", ".join(f"{score(learner, envs):.0f}" for learner in learners))
