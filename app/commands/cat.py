"""`timbertap cat`."""

from pathlib import Path
from typing import Annotated

import typer

from . import options


def cat(
    policy: Annotated[Path, typer.Option(metavar="FILE", help="From `train policy --game hungrycat`.")],
    animation: options.Animation = None,
    seconds: Annotated[float, typer.Option(min=0.1, max=120, metavar="S", help="Of the animation.")] = 15,
    seed: options.Seed = 0,
) -> None:
    """Watch a trained cat play HungryCat.

    With --animation no window opens.

    Example: timbertap cat --policy cat/policy.safetensors --animation cat.gif
    """
    from ..training.cat_show import save_flight, show_flight

    if animation:
        save_flight(policy, seed, animation, seconds)
    else:
        show_flight(policy, seed)
