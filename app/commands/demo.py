"""`timbertap demo`."""

from typing import Annotated

import typer

from ... import weights
from ...bot.pace import Pace
from . import options

DEFAULT_SECONDS = 20.0


def demo(
    games: options.Games = None,
    seconds: options.Seconds = None,
    stop_at: options.StopAt = None,
    max_idle: options.MaxIdle = None,
    history: options.History = None,
    pace: options.PaceOption = Pace.AUTO,
    record: options.Record = None,
    as_json: options.Json = False,
    seed: options.Seed = 0,
    delay_ms: Annotated[float, typer.Option(min=0, max=1000, metavar="MS", help="From a tap to its picture.")] = 30,
    lose_taps: Annotated[float, typer.Option(min=0, max=1, metavar="SHARE", help="Taps that never arrive.")] = 0,
    no_timer: options.NoTimer = False,
    quirks: options.Quirks = None,
    show: Annotated[bool, typer.Option("--show", help="Watch in a window.")] = False,
    animation: options.Animation = None,
    detector: options.DetectorFile = None,
    policy: options.PolicyFile = None,
) -> None:
    """Play the built-in game from its pixels.

    It stops after 20 seconds, unless told otherwise.

    Example: timbertap demo --games 2 --delay-ms 100 --lose-taps 0.02
    """
    from ...games.timberman.machine import Machine
    from ..play.demo import run_demo
    from ..play.session import Plan

    seconds = seconds or (None if games or stop_at else DEFAULT_SECONDS)
    models = detector or weights.DETECTOR, policy or weights.POLICY
    plan = Plan(games, seconds, pace, record, as_json, *models, stop_at=stop_at, max_idle_s=max_idle, history=history)
    run_demo(plan, Machine(seed, float(not no_timer), quirks or ()), seed, delay_ms / 1000, lose_taps, show, animation)
