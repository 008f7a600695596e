"""Play through a real adbd against the stand-in phone. Parts: methods, soak. Needs TIMBERTAP_WITH_ADBD, and root."""

import itertools
import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from common import choose_parts, heading, row

# isort: split
from adb_world import AdbWorld, child_of
from command import Command, wait_for
from phone import Phone

TRANSPORTS = {"server": "emulator-5554", "direct": "127.0.0.1:5555"}
SOAK_S, DROPS = 1200, 10


@contextmanager
def world_and_command() -> Iterator[tuple[AdbWorld, Command]]:
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(AdbWorld(os.environ["TIMBERTAP_WITH_ADBD"], Path(folder))) as world,
        Command(world.enter) as command,
    ):
        yield world, command


def methods() -> None:
    heading("Frames", "Taps", "Transport", "Chops a second", "Score", "End")
    slow = {"capture_s": 0.3, "input_s": 0.04}
    pairs = [
        ("scrcpy", "scrcpy", {}),
        ("screenrecord", "monkey", {}),
        ("screencap", "input", {}),
        ("screencap", "input", slow),
    ]
    with world_and_command() as (world, command):
        for (frames, taps, faults), transport in itertools.product(pairs, TRANSPORTS):
            with closing(Phone(world.folder, **faults)) as phone:
                options = "--frames", frames, "--taps", taps, "--device", TRANSPORTS[transport]
                command("play", "--adb", "--games", 1, "--scrcpy-server", world.jar, *options).succeeded()
                (game,) = phone.machine.finished
            names = (f"{frames}, 300 ms", f"{taps}, 40 ms") if faults else (frames, taps)
            row(*names, transport, f"{game.score / game.played_s:.1f}", game.score, game.end)


def soak() -> None:
    heading("Minute", "Chops", "Deaths by branch", "Threads", "Open files", "Memory, MB")
    with world_and_command() as (world, command), closing(Phone(world.folder, size=(540, 960))) as phone:
        bot = command.start("play", "--adb", "--scrcpy-server", world.jar)
        for drop in range(1, DROPS + 1):
            time.sleep(SOAK_S / DROPS / 2)
            world.drop_device()
            wait_for(lambda drop=drop: bot.err.count("emulator-5554 is back") >= drop)
            time.sleep(SOAK_S / DROPS / 2)
            process = Path(f"/proc/{child_of(bot.process)}")
            counts = (len(list((process / name).iterdir())) for name in ("task", "fd"))
            memory_mb = int((process / "statm").read_text().split()[1]) // 256
            deaths = sum(game.end == "branch" for game in phone.machine.finished)
            row(drop * SOAK_S // DROPS // 60, phone.score, deaths, *counts, memory_mb)


if __name__ == "__main__":
    choose_parts({"methods": methods, "soak": soak})
