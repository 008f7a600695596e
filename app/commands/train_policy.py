"""`timbertap train policy`."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from ... import weights
from ...basics.errors import InputError
from ..terminal import messages, print_json, results
from ..training.choices import Algo, GameName, Preset
from . import options


def policy(
    out: options.Out,
    game: Annotated[GameName, typer.Option(help="A built-in game.")] = GameName.TIMBERMAN,
    algo: Annotated[Algo, typer.Option(help="One of the paper's three learners.")] = Algo.A2C,
    preset: Annotated[Preset, typer.Option(help="The paper's settings, or HungryCat's author's.")] = Preset.DEFAULT,
    seed: options.Seed = 0,
    steps: Annotated[int | None, typer.Option(min=1, metavar="N", help="Train for this many steps in all.")] = None,
    shared_network: Annotated[bool, typer.Option("--shared-network", help="One 256-256 network, two heads.")] = False,
    start_from: Annotated[Path | None, typer.Option("--from", metavar="FILE", help="Start from this policy.")] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with the run in --out.")] = False,
    workers: Annotated[int, typer.Option(min=1, max=64, metavar="N", help="For a3c.")] = 2,
    ray: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run a3c's workers on this Ray cluster.")] = None,
    env: Annotated[str | None, typer.Option(metavar="[MODULE:]ID", help="Any Gymnasium env instead.")] = None,
    env_option: Annotated[list[str] | None, typer.Option(metavar="NAME=JSON", help="For that env.")] = None,
    unity: Annotated[Path | None, typer.Option(metavar="BUILD", help="A Unity ML-Agents build instead.")] = None,
    unity_python: Annotated[Path | None, typer.Option(metavar="FILE", help="Python 3.10 with mlagents-envs.")] = None,
    time_scale: Annotated[float, typer.Option(min=0.1, max=100, help="How much faster Unity runs.")] = 20,
    screen: options.OnScreen = False,
    region: options.Region = None,
    window: options.WindowTitle = None,
    keys: options.Keys = None,
    adb: options.OverAdb = False,
    device: Annotated[list[str] | None, typer.Option(metavar="SERIAL|HOST:PORT", help="Repeat it for a3c.")] = None,
    scrcpy_server: options.ScrcpyJar = None,
    frames: options.Frames = None,
    taps: options.Taps = None,
    detector: options.DetectorFile = None,
    as_json: options.Json = False,
) -> None:
    """Train a policy with A2C, T-A2C or A3C.

    It learns a built-in game, any Gymnasium env, a Unity build, or live with --screen or --adb.

    Example: timbertap train policy --algo a3c --out runs/a3c
    """
    from ...games.timberman.env import SHAPING
    from ...policy.storage import load_policy
    from ...policy.training import settings_of
    from ..training import recipes, runs

    is_live = bool(screen or adb or region or window or keys or device or scrcpy_server or frames or taps)
    if sum(map(bool, (env, unity, is_live, game is GameName.HUNGRYCAT and not unity))) > 1:
        raise InputError("--game hungrycat, --env, --unity and live play each choose the game: give one of them.")
    if env_option and not env:
        raise InputError("--env-option is for the env that --env names: add --env.")
    if env and preset is not Preset.DEFAULT:
        raise InputError("--preset is for the built-in games: leave it out with --env.")
    if ray and algo is not Algo.A3C and not resume:
        raise InputError("--ray is where a3c's workers run: add --algo a3c.")
    recipe = recipes.recipe_for(GameName.HUNGRYCAT if unity else game, preset)
    simulated = recipe.settings
    if env:
        recipe = recipes.Recipe(recipes.Envs(env, _named_values(env_option or [])), recipes.CONTROL)
    elif unity:
        recipe = recipes.unity_recipe(preset, unity, unity_python, time_scale)
    elif is_live and preset is Preset.DEFAULT:
        recipe = replace(recipe, settings=recipes.LIVE)
    changes: dict[str, Any] = {"seed": seed} | ({"shared": True, "hidden": (256, 256)} if shared_network else {})
    start = load_policy(out / runs.POLICY_FILE) if resume else load_policy(start_from) if start_from else None
    if start:
        changes |= {"shared": settings_of(start).shared, "hidden": settings_of(start).hidden}
    run = runs.Run(replace(recipe, settings=replace(recipe.settings, **changes)), algo, workers)
    if start and resume:
        if start.record["run"]["live"] != is_live:
            raise InputError("A live run resumes live, and no other does: give --screen or --adb as the first time.")
        run = runs.Run.of(start)
        # A file must not decide which modules are imported, or which programs are run.
        if not run.recipe.envs.is_built_in and run.recipe.envs != recipe.envs:
            raise InputError(f"This run was on {run.recipe.envs.name}: give the same --env or --unity options again.")
    else:
        runs.check_out_is_free(out)
    if steps:
        run = replace(
            run, recipe=replace(run.recipe, settings=replace(run.recipe.settings, length=steps, in_episodes=False))
        )
    if is_live:
        from ..play.place import Place
        from ..training.live import LiveEnvs

        places = [
            Place(screen, region, window, keys, adb, each, scrcpy_server, frames, taps) for each in device or [None]
        ]
        if len(places) > 1 and (run.algo is not Algo.A3C or screen):
            raise InputError("Several devices need a worker each: add --algo a3c, and leave --screen out.")
        shaping = run.recipe.envs.options.get("shaping", SHAPING)
        run = replace(run, live=[LiveEnvs(place, detector or weights.DETECTOR, shaping) for place in places])
    start = runs.first_weights(run, start, replace(simulated, **changes))
    figures = runs.train_into(out, replace(run, ray_address=ray), start, resume)
    messages.print(f"Wrote {out / runs.POLICY_FILE}, with curves.png and a tensorboard folder beside it.")
    if as_json:
        print_json(dict(figures))
    else:
        results.print(
            "Mean score {mean_score} after {steps:,} steps, at {steps_per_s:,.0f} a second.".format(**figures)
        )


def _named_values(pairs: list[str]) -> dict[str, object]:
    try:
        return {name: json.loads(value) for name, value in (pair.split("=", 1) for pair in pairs)}
    except ValueError as error:
        raise InputError("--env-option takes NAME=JSON: write it as use_lidar=false or mode='\"easy\"'.") from error
