"""`timbertap game`."""

import re
from contextlib import closing, suppress
from typing import Annotated

import typer

from ...basics.errors import InputError
from ..terminal import print_json
from . import options


def game(
    seed: options.Seed = 0,
    size: Annotated[str | None, typer.Option(metavar="WxH", help="The window's size.")] = None,
    no_timer: options.NoTimer = False,
    drain: Annotated[float, typer.Option(min=0, metavar="TIMES", help="Run the timer this much faster.")] = 1,
    title: Annotated[bool, typer.Option("--title", help="Start at the title screen.")] = False,
    quirks: options.Quirks = None,
    as_json: options.Json = False,
) -> None:
    """Open the built-in game in a window. Click a side, or press the arrow keys.

    Example: timbertap game --size 450x800
    """
    from ...games.timberman.machine import Machine
    from ...games.timberman.window import TITLE, Window, run_game

    sides = re.fullmatch(r"([1-9]\d{1,3})x([1-9]\d{1,3})", size or "")
    if size and not sides:
        raise InputError(f"{size!r} is not a size: give --size as WxH, such as 450x800.")
    window = Window(TITLE, (int(sides[1]), int(sides[2])) if sides else None)
    with closing(window), suppress(KeyboardInterrupt):
        for ended in run_game(Machine(seed, 0 if no_timer else drain, quirks or (), title), window):
            if as_json:
                print_json({"score": ended.score, "end": ended.end})
