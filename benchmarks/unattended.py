"""Unattended play. Parts: goals, videos and dialogs, on the virtual clock, and soak.

The soak takes SOAK_S seconds (an hour), and needs TIMBERTAP_WITH_ADBD and root.
"""

import io
import itertools
import os
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager, redirect_stderr, redirect_stdout, suppress
from pathlib import Path

from android import world_and_command
from common import choose_parts, heading, row

# isort: split
from adb_world import child_of
from command import wait_for
from impostors import SIZE, Pestered, Video, play
from interruptions import Troublemaker
from phone import Phone

from timbertap.app.play.bench import Bench
from timbertap.basics.errors import TimbertapError
from timbertap.control.clocks import VirtualClock
from timbertap.games.timberman.machine import Machine

SOAK_S, DROPS = float(os.environ.get("SOAK_S", 3600)), 10
DRAIN, GOAL = 2, 100
"""A timer at twice the real speed and a low goal make for many short rounds."""


@contextmanager
def quiet_clock() -> Iterator[VirtualClock]:
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        yield VirtualClock()


def goals() -> None:
    heading("Goal", "Taps lost", "Exact, of 20", "Others")
    for goal, lost_share in itertools.product((1, 50, 500), (0, 0.02)):
        rounds = []
        for seed in range(20):
            with quiet_clock() as clock:
                bench = Bench(machine := Machine(seed), clock, 0.03, lost_share, seed, SIZE)
                play(clock, bench, games=1, stop_at=goal)
            rounds += [(seed, each.score, str(each.end)) for each in machine.finished]
        others = [each for each in rounds if each[1:] != (goal, "timer")]
        row(goal, f"{lost_share:.0%}", len(rounds) - len(others), others)


def videos() -> None:
    heading("Chops a second", "Taps in 20 s, from four starting points", "While it moved")
    for seed, chops_per_s in enumerate((1.5, 3, 5, 8, 20, 30)):
        watched = []
        for start_s in (0, 0.7, 3.1, 7.5):
            with quiet_clock() as clock, suppress(TimbertapError):
                watched.append(Video(clock, seed, chops_per_s, start_s))
                play(clock, watched[-1], seconds=20)
        row(chops_per_s, [len(each.taps) for each in watched], sum(each.taps_while_moving for each in watched))


def dialogs() -> None:
    heading("Dialogs", "Over a tap point", "Tapped", "Deaths by branch")
    over, tapped, deaths = 0, [], 0
    for seed in range(20):
        with quiet_clock() as clock:
            bench = Pestered(machine := Machine(seed, drain=0), clock, seed)
            play(clock, bench, seconds=bench.FIRST_S + 10 * bench.EVERY_S)
        over, deaths = over + len(bench.over_tap_points), deaths + len(machine.finished)
        tapped += [(seed, number) for number in bench.tapped]
    row(200, over, tapped or 0, deaths)


def soak() -> None:
    heading("Minute", "Rounds", "By branch", "Interruptions", "Stray touches", "Threads", "Open files", "Memory, MB")
    trouble = Troublemaker()
    with (
        world_and_command() as (world, command),
        closing(Phone(world, "stock", timed=DRAIN, title=True, on_tick=trouble)) as phone,
    ):
        bot = command.start("play", "--adb", "--unattended", "--stop-at", GOAL, "--games", 10**6)
        try:
            for drop in range(1, DROPS + 1):
                time.sleep(SOAK_S / DROPS / 2)
                world.drop_device()
                time.sleep(SOAK_S / DROPS / 2)
                process, rounds = Path(f"/proc/{child_of(bot.process)}"), phone.machine.finished
                counts = (len(list((process / name).iterdir())) for name in ("task", "fd"))
                memory_mb = int((process / "statm").read_text().split()[1]) // 256
                deaths, minute = sum(each.end == "branch" for each in rounds), round(drop * SOAK_S / DROPS / 60)
                row(minute, len(rounds), deaths, len(trouble.made), phone.strays or 0, *counts, memory_mb)
            score = phone.score
            wait_for(lambda: phone.score > score + 10, 90)
            print("It is still playing. Scores:", Counter(each.score for each in phone.machine.finished))
        finally:
            bot.signal()
            wait_for(lambda: bot.out)
            print(dict(Counter(trouble.made)), phone.strays, bot.out, bot.err[-2000:], sep="\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as state:
        os.environ["XDG_STATE_HOME"] = state  # These rounds belong in nobody's history.
        choose_parts({"goals": goals, "videos": videos, "dialogs": dialogs, "soak": soak})
