"""Redraws the paper's two figures with its own settings, over 10 seeds."""

from contextlib import closing
from dataclasses import replace
from random import Random
from typing import Any

import numpy as np
from common import PICTURES, heading, row
from matplotlib.figure import Figure

from timbertap.app.training import recipes, runs
from timbertap.app.training.choices import Algo, GameName, Preset
from timbertap.app.training.curves import NAMES, Averages
from timbertap.games.timberman.env import PAPER_SCORE_CAP
from timbertap.games.timberman.rules import Round, fatal_choices
from timbertap.policy.a2c import Report
from timbertap.policy.actor import Actor
from timbertap.policy.training import train

SEEDS, GAMES, CHOPS_PER_S = 10, 10, 4.2
CURVES = NAMES[:3]
IN_THE_PAPER = {  # Actor loss, critic loss, return, and the mean of ten games.
    Algo.A2C: (-0.899, 0.947, 8.096, 146),
    Algo.T_A2C: (-1.379, 0.764, 10.27, 173.5),
    Algo.A3C: (-3.674, 0.933, 12.75, 174),
}


def one_run(algo: Algo, seed: int) -> dict[str, Any]:
    recipe = recipes.RECIPES[GameName.TIMBERMAN, Preset.PAPER]
    run = runs.Run(replace(recipe, settings=replace(recipe.settings, seed=seed)), algo)
    start, deaths, before_mastery = runs.first_weights(run, None), 0, None
    with closing(runs.open_crew(run)) as crew:
        learner = runs.new_learner(run, crew, start)
        averages = Averages(learner)

        def note(report: Report | None) -> None:
            nonlocal deaths, before_mastery
            if report:
                averages.note(report)
                deaths += sum(episode.died for episode in report.episodes)
            if before_mastery is None and not fatal_choices(Actor(learner.network.actor).choose):
                before_mastery = deaths

        note(None)
        train(learner, crew, note)
    episodes, actor = np.arange(10, 1001, 10), Actor(learner.network.actor)
    curves = {name: np.interp(episodes, *zip(*averages.points[name].items(), strict=True)) for name in CURVES}
    games = [timed_game(actor, Random(seed * GAMES + game)) for game in range(GAMES)]
    return curves | {"games": games, "deaths": np.inf if before_mastery is None else before_mastery}


def timed_game(actor: Actor, rng: Random) -> int:
    game = Round(rng)
    while not game.end and game.score < PAPER_SCORE_CAP:
        game.chop(actor.choose(game.state))
        game.wait(1 / CHOPS_PER_S)
    return game.score


def main() -> None:
    learning, playing = Figure((12, 3.6), layout="constrained"), Figure((7, 3.6), layout="constrained")
    panels = dict(zip((*CURVES, "games"), (*learning.subplots(1, 3), playing.subplots()), strict=True))
    heading("Method", *(f"Final {name}" for name in CURVES), "Mean of ten games", "Deaths before mastery")
    for (algo, theirs), style in zip(IN_THE_PAPER.items(), ("o-", "x--", "+:"), strict=True):
        results, cells = [one_run(algo, seed) for seed in range(SEEDS)], []
        for (name, axes), reported in zip(panels.items(), theirs, strict=True):
            values = np.array([result[name] for result in results])
            x = np.arange(1, GAMES + 1) if name == "games" else np.arange(10, 1001, 10)
            (line,) = axes.plot(x, values.mean(0), style if name == "games" else style[1:], label=algo.upper())
            axes.fill_between(x, values.min(0), values.max(0), color=line.get_color(), alpha=0.15)
            axes.plot(x[-1], reported, "D", color=line.get_color(), clip_on=False)
            finals = values.mean(1) if name == "games" else values[:, -1]
            cells.append(f"{finals.mean():.2f} ± {finals.std():.2f} ({reported})")
        deaths = [result["deaths"] for result in results]
        row(algo.upper(), *cells, f"{np.median(deaths):.0f} ({min(deaths):.0f} to {max(deaths):.0f})")
    for name, axes in panels.items():
        axes.set(
            title="Score at 4.2 chops a second" if name == "games" else name.capitalize(),
            xlabel="Game" if name == "games" else "Episode",
            yscale={"games": "linear", "actor loss": "symlog"}.get(name, "log"),
        )
        axes.grid(alpha=0.3)
        axes.legend(title="◆ the paper")
    learning.savefig(PICTURES / "paper-learning.png")
    playing.savefig(PICTURES / "paper-games.png")


if __name__ == "__main__":
    main()
