"""A trained cat, in a window or as an animation."""

import itertools
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

import numpy as np
import pygame

from ...basics.errors import InputError
from ...datasets.media.writing import write_gif
from ...games.art.paint import pixels_of
from ...games.hungrycat.env import HUNGRYCAT, SENSES, Cats
from ...games.hungrycat.renderer import SIZE, Renderer
from ...games.hungrycat.rules import TICK_S
from ...games.timberman.window import Window
from ...policy.actor import Actor
from ...policy.storage import load_policy
from ..terminal import messages

TICKS_A_PICTURE = 2


def show_flight(policy: Path, seed: int) -> None:
    pictures, clock = _flight(policy, seed), pygame.Clock()
    first = next(pictures)
    with closing(Window("timbertap cat", (2 * SIZE[0], 2 * SIZE[1]))) as window, suppress(KeyboardInterrupt):
        for picture in itertools.chain([first], pictures):
            window.show(picture)
            window.events()
            if window.closed:
                return
            clock.tick(1 / TICK_S)


def save_flight(policy: Path, seed: int, path: Path, seconds: float) -> None:
    chosen = itertools.islice(_flight(policy, seed), 0, round(seconds / TICK_S), TICKS_A_PICTURE)
    write_gif(path, [pixels_of(picture)[..., :3].copy() for picture in chosen], TICKS_A_PICTURE * TICK_S)
    messages.print(f"Wrote {path}")


def _flight(policy: Path, seed: int) -> Iterator[pygame.Surface]:
    """A picture a tick, for ever."""
    saved = load_policy(policy)
    envs, layers = saved.record["run"]["envs"], saved.layers("body", "actor")
    senses = envs["options"] if envs["name"] == HUNGRYCAT else SENSES if envs["options"].get("cat") else None
    if senses is None or len(layers[0][0]) != 4:
        raise InputError(
            f"{policy} was not trained on HungryCat: make one by `timbertap train policy --game hungrycat`."
        )
    cats, rng, renderer, dead = Cats(1, **senses), np.random.default_rng(seed), Renderer(), np.ones(1, bool)
    actor = Actor(layers)
    while True:
        cats.restart(dead, rng)
        jumps = actor.best_actions(cats.observe())
        for tick in range(cats.ticks_per_decision):
            yield renderer.draw(cats)
            if (dead := cats.fly(jumps * (tick == 0), 1, rng))[0]:
                break
