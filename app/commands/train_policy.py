"""`timbertap train policy`."""

from dataclasses import dataclass, fields, make_dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from ...basics.errors import InputError
from ...policy.settings import Settings
from ..terminal import messages, print_json, results
from ..training.choices import Algo, GameName, Preset
from . import options
from .groups import grouped


@dataclass(frozen=True)
class GameOptions:
    game: Annotated[GameName, typer.Option(help="A built-in game.")] = GameName.TIMBERMAN
    preset: Annotated[Preset, typer.Option(help="The paper's settings, or HungryCat's author's.")] = Preset.DEFAULT
    env: Annotated[str | None, typer.Option(metavar="[MODULE:]ID", help="Any Gymnasium env instead.")] = None
    env_option: Annotated[list[str] | None, typer.Option(metavar="NAME=JSON", help="For that env.")] = None
    unity: Annotated[Path | None, typer.Option(metavar="BUILD", help="A Unity ML-Agents build instead.")] = None
    unity_python: Annotated[Path | None, typer.Option(metavar="FILE", help="Python 3.10 with mlagents-envs.")] = None
    time_scale: Annotated[float, typer.Option(min=0.1, max=100, help="How much faster Unity runs.")] = 20


@dataclass(frozen=True)
class LiveOptions:
    screen: options.OnScreen = False
    region: options.Region = None
    window: options.WindowTitle = None
    keys: options.Keys = None
    adb: options.OverAdb = False
    device: Annotated[list[str] | None, typer.Option(metavar="SERIAL|HOST:PORT", help="Repeat it for a3c.")] = None
    scrcpy_server: options.ScrcpyJar = None
    frames: options.Frames = None
    taps: options.Taps = None


@dataclass(frozen=True)
class RunOptions:
    algo: Annotated[Algo, typer.Option(help="One of the paper's three learners.")] = Algo.A2C
    start_from: Annotated[Path | None, typer.Option("--from", metavar="FILE", help="Start from this policy.")] = None
    resume: Annotated[bool, typer.Option("--resume", help="Go on with the run in --out.")] = False
    workers: Annotated[int, typer.Option(min=1, max=64, metavar="N", help="For a3c.")] = 2
    ray: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run a3c's workers on this Ray cluster.")] = None


def _option_for(kind: Any, meaning: str) -> Any:  # noqa: ANN401
    return Annotated[(kind if kind in (int, float, bool) else str) | None, typer.Option(help=meaning)]


SettingOptions: Any = make_dataclass(
    "SettingOptions", [(each.name, _option_for(each.type, each.metadata["meaning"]), None) for each in fields(Settings)]
)
"""One for each field of `Settings`. None leaves it to the game and the preset."""


@grouped
def policy(
    out: options.Out,
    run: RunOptions,
    game: GameOptions,
    live: LiveOptions,
    settings: SettingOptions,  # pyright: ignore[reportInvalidTypeForm]
    steps: Annotated[int | None, typer.Option(min=1, metavar="N", help="Train for this many steps in all.")] = None,
    shared_network: Annotated[bool, typer.Option("--shared-network", help="--shared --hidden 256,256")] = False,
    detector: options.DetectorFile = None,
    as_json: options.Json = False,
) -> None:
    """Train a policy with A2C, T-A2C or A3C.

    It learns a built-in game, any Gymnasium env, a Unity build, or live with --screen or --adb.

    Example: timbertap train policy --algo a3c --learning-rate 0.02 --out runs/a3c
    """
    from ..training import planning, runs

    changes: dict[str, Any] = {"shared": True, "hidden": (256, 256)} if shared_network else {}
    changes |= {"length": steps, "in_episodes": False} if steps else {}
    changes |= {name: value for name, value in vars(settings).items() if value is not None}
    if isinstance(widths := changes.get("hidden"), str):
        if not all(part.strip().isdecimal() for part in widths.split(",")):
            raise InputError(f"{widths!r} is not a list of widths: give one such as --hidden 64,64.")
        changes["hidden"] = tuple(map(int, widths.split(",")))
    places = planning.live_places(**vars(live))
    recipe, simulated = planning.choose_recipe(**vars(game), is_live=bool(places))
    planned, start = planning.plan_run(out, recipe, simulated, changes, places, detector, **vars(run))
    figures = runs.train_into(out, planned, start, run.resume)
    messages.print(f"Wrote {out / runs.POLICY_FILE}, with curves.png and a tensorboard folder beside it.")
    if as_json:
        print_json(dict(figures))
    else:
        results.print(
            "Mean score {mean_score} after {steps:,} steps, at {steps_per_s:,.0f} a second.".format(**figures)
        )
