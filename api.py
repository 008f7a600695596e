"""timbertap for programs. docs/library.md describes it, and nothing else in the package is promised to stay."""

from functools import cache
from pathlib import Path

from . import weights
from .basics.ending import Ending
from .basics.errors import InputError, TimbertapError
from .basics.frame import Area, Frame, Pixels
from .basics.side import Side, State
from .basics.tap import Tap
from .bot.chopper import Policy
from .bot.loop import Loop
from .bot.pace import Pace
from .bot.pilot import Pilot
from .bot.rounds import RoundResult
from .bot.setup import Setup
from .control.clocks import RealClock, VirtualClock
from .control.rig import Clock, Rig, Source, Tapper
from .perception.boxes import Box, Kind
from .perception.detector import Detector
from .perception.finder import find_game
from .perception.reading import Reading, Screen
from .perception.watcher import Watcher
from .policy.actor import Actor

__all__ = [
    "Area", "Box", "Clock", "Ending", "Frame", "InputError", "Kind", "Pace", "Policy", "Reading", "RealClock", "Rig",
    "RoundResult", "Screen", "Side", "Source", "State", "Tap", "Tapper", "TimbertapError", "VirtualClock",
    "built_in_game", "load_policy", "play", "read",
]  # fmt: skip

_detector = cache(Detector)


def read(picture: Pixels | Path | str, *, detector: Path | str = weights.DETECTOR) -> Reading:
    """Finds the game in one picture: a file, or rows of BGR or BGRA bytes."""
    if isinstance(picture, Path | str):
        from .datasets.media.reading import read_picture

        picture = read_picture(Path(picture))
    if picture.dtype != "uint8" or picture.ndim != 3 or picture.shape[2] not in (3, 4):
        raise InputError(f"This picture is {picture.dtype} of shape {picture.shape}: give rows of BGR or BGRA bytes.")
    return find_game(_detector(Path(detector)), Frame(picture))


def load_policy(path: Path | str = weights.POLICY) -> Policy:
    """One from `timbertap train policy`, or the shipped one."""
    return Actor.load(Path(path))


def built_in_game(seed: int = 0, *, delay_s: float = 0.03, timed: bool = True, clock: Clock | None = None) -> Rig:
    """On a virtual clock unless given another, so that it runs as fast as the bot can think."""
    from .app.play.bench import Bench
    from .games.timberman.machine import Machine

    clock = clock or VirtualClock()
    bench = Bench(Machine(seed, float(timed)), clock, delay_s, seed=seed)
    return Rig(clock, bench, bench, may_be_video=False)


def play(
    rig: Rig,
    policy: Policy | None = None,
    *,
    rounds: int | None = None,
    seconds: float = float("inf"),
    pace: Pace | str = Pace.AUTO,
    detector: Path | str = weights.DETECTOR,
) -> list[RoundResult]:
    """Until that many rounds have ended, or that long has passed on the rig's clock. It prints and stores nothing."""
    setup = Setup(Pace(pace), may_be_video=rig.may_be_video)
    pilot, end_s = Pilot(policy or load_policy(), setup), rig.clock.now() + seconds
    loop = Loop(rig, Watcher(_detector(Path(detector))), pilot)
    loop.run(lambda: len(pilot.finished) == rounds or rig.clock.now() >= end_s)
    pilot.stop()
    return pilot.results
