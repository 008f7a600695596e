"""The bot against the built-in game, with something to look at."""

from collections import deque
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import pygame

from ...basics.ending import Ending
from ...basics.errors import Stopped
from ...basics.folders import cache_folder
from ...basics.frame import Area, Pixels
from ...bot.rounds import RoundResult
from ...control.clocks import RealClock
from ...control.rig import Rig
from ...datasets.media.writing import write_gif
from ...games.timberman.machine import Machine
from ...games.timberman.window import Window
from ..replay.annotation import PANEL_WIDTH, annotated, shrunk
from ..replay.moments import Moment
from ..terminal import messages
from .bench import Bench
from .session import Plan, Session

FILM_SIZE, FILM_PERIOD_S, FILM_PICTURES = (270, 480), 0.04, 75
FILM_UNTIL_CHOP = 100
SHOWN_SIZE, SHOWN_PERIOD_S = (360, 640), 0.03


def run_demo(
    plan: Plan, machine: Machine, seed: int, delay_s: float, lost_share: float, show: bool, animation: Path | None
) -> None:
    session, clock, film = Session(plan), RealClock(), _Film()
    observers = [film, _viewer()] if show else [film]
    bench = Bench(machine, clock, delay_s, lost_share, seed)
    rig = Rig(clock, bench, bench, "Taps have no effect: lower --lose-taps.", may_be_video=False)
    session.play(rig, observers, lambda: true_results(machine))
    if film.pictures:
        animation = animation or cache_folder() / "demo.gif"
        write_gif(animation, [annotated(*picture) for picture in film.pictures], FILM_PERIOD_S)
        messages.print(f"See what the bot saw: {animation}")


def true_results(machine: Machine) -> list[RoundResult]:
    """From the game itself."""
    rounds = machine.finished + ([machine.round] if machine.round.score and not machine.round.end else [])
    return [
        RoundResult(each.score, each.end or Ending.STOPPED, each.score / max(each.played_s, 0.1)) for each in rounds
    ]


class _Film:
    """Keeps the three seconds before the 100th chop, or the last three if the run gets no further."""

    def __init__(self) -> None:
        self.pictures: deque[tuple[Pixels, Area, Moment]] = deque(maxlen=FILM_PICTURES)
        self._due_s = float("-inf")

    def __call__(self, moment: Moment) -> None:
        if moment.chops >= FILM_UNTIL_CHOP:
            self._due_s = float("inf")
        if moment.frame and moment.time_s >= self._due_s:
            self._due_s = max(self._due_s + FILM_PERIOD_S, moment.time_s)
            self.pictures.append((shrunk(moment.frame, FILM_SIZE), moment.frame.area, replace(moment, frame=None)))


def _viewer() -> Callable[[Moment], None]:
    window, due_s = Window("timbertap demo", (SHOWN_SIZE[0] + PANEL_WIDTH, SHOWN_SIZE[1])), float("-inf")

    def show(moment: Moment) -> None:
        nonlocal due_s
        if moment.frame and moment.time_s >= due_s:
            due_s = moment.time_s + SHOWN_PERIOD_S
            picture = annotated(shrunk(moment.frame, SHOWN_SIZE), moment.frame.area, moment)
            window.show(pygame.image.frombuffer(picture.data, picture.shape[1::-1], "BGR"))
            window.events()
            if window.closed:
                raise Stopped("the window was closed")

    return show
