"""Turns the options of `train policy` into a run and its first weights, or says why they do not fit together."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

from ... import weights
from ...basics.errors import InputError
from ...games.timberman.env import SHAPING
from ...policy.settings import CONTROL, LIVE, Settings
from ...policy.storage import Saved, load_policy
from ...policy.training import settings_of
from ..play.place import Place
from .choices import Algo, GameName, Preset
from .recipes import Envs, Recipe, recipe_for, unity_recipe
from .runs import POLICY_FILE, Run, check_out_is_free, first_weights


def live_places(device: list[str] | None, **where: Any) -> list[Place]:  # noqa: ANN401
    """One for each worker, or none if the game is not a live one."""
    return [Place(device=each, **where) for each in device or [None]] if device or any(where.values()) else []


def choose_recipe(
    game: GameName,
    preset: Preset,
    env: str | None,
    env_option: list[str] | None,
    unity: Path | None,
    unity_python: Path | None,
    time_scale: float,
    is_live: bool,
) -> tuple[Recipe, Settings]:
    """With the settings for the game's simulator, in which T-A2C pre-trains."""
    if sum(map(bool, (env, unity, is_live, game is GameName.HUNGRYCAT and not unity))) > 1:
        raise InputError("--game hungrycat, --env, --unity and live play each choose the game: give one of them.")
    if env_option and not env:
        raise InputError("--env-option is for the env that --env names: add --env.")
    if env and preset is not Preset.DEFAULT:
        raise InputError("--preset is for the built-in games: leave it out with --env.")
    recipe = simulated = recipe_for(GameName.HUNGRYCAT if unity else game, preset)
    if env:
        recipe = Recipe(Envs(env, _named_values(env_option or [])), CONTROL)
    elif unity:
        recipe = unity_recipe(preset, unity, unity_python, time_scale)
    elif is_live and preset is Preset.DEFAULT:
        recipe = replace(recipe, settings=LIVE)
    return recipe, simulated.settings


def plan_run(
    out: Path,
    recipe: Recipe,
    simulated: Settings,
    changes: dict[str, Any],
    places: list[Place],
    detector: Path | None,
    *,
    algo: Algo,
    start_from: Path | None,
    resume: bool,
    workers: int,
    ray: str | None,
) -> tuple[Run, Saved | None]:
    """`changes` are the settings that the user gave."""
    if ray and algo is not Algo.A3C and not resume:
        raise InputError("--ray is where a3c's workers run: add --algo a3c.")
    start = load_policy(out / POLICY_FILE) if resume else load_policy(start_from) if start_from else None
    if start and resume:
        run = _resumed(start, recipe, bool(places))
    else:
        check_out_is_free(out)
        run = Run(recipe, algo, workers)
    if start:  # Its weights fit no other shape.
        changes = changes | {"shared": settings_of(start).shared, "hidden": settings_of(start).hidden}
    run = replace(run, recipe=replace(run.recipe, settings=replace(run.recipe.settings, **changes)), ray_address=ray)
    if places:
        run = _live(run, places, detector or weights.DETECTOR)
    shape = {name: getattr(run.recipe.settings, name) for name in ("shared", "hidden", "seed")}
    return run, first_weights(run, start, replace(simulated, **shape))


def _resumed(start: Saved, asked: Recipe, is_live: bool) -> Run:
    if start.record["run"]["live"] != is_live:
        raise InputError("A live run resumes live, and no other does: give --screen or --adb as the first time.")
    run = Run.of(start)
    # A file must not decide which modules are imported, or which programs are run.
    if not run.recipe.envs.is_built_in and run.recipe.envs != asked.envs:
        raise InputError(f"This run was on {run.recipe.envs.name}: give the same --env or --unity options again.")
    return run


def _live(run: Run, places: list[Place], detector: Path) -> Run:
    from .live import LiveEnvs

    if len(places) > 1 and (run.algo is not Algo.A3C or places[0].screen):
        raise InputError("Several devices need a worker each: add --algo a3c, and leave --screen out.")
    if run.recipe.settings.envs != 1:
        raise InputError("A live worker has one game: leave --envs out.")
    shaping = run.recipe.envs.options.get("shaping", SHAPING)
    return replace(run, live=[LiveEnvs(place, detector, shaping) for place in places])


def _named_values(pairs: list[str]) -> dict[str, object]:
    try:
        return {name: json.loads(value) for name, value in (pair.split("=", 1) for pair in pairs)}
    except ValueError as error:
        raise InputError("--env-option takes NAME=JSON: write it as use_lidar=false or mode='\"easy\"'.") from error
