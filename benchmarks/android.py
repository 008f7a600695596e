"""Play through a real adbd against the stand-in phone. Needs TIMBERTAP_WITH_ADBD, and root.

Parts: profiles (all, or those in PROFILES, split by `;`), window, methods. All but the first use the stock one.
"""

import itertools
import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path

from common import choose_parts, heading, row

# isort: split
from adb_world import AdbWorld
from command import Command
from desktop import desktop
from phone import PROFILES, Phone, showing

TRANSPORTS = {"server": "emulator-5554", "direct": "127.0.0.1:5555"}
PAIRS = ("scrcpy", "scrcpy"), ("screenrecord", "maatouch"), ("screencap", "maatouch"), ("screenrecord", "input")


@contextmanager
def world_and_command() -> Iterator[tuple[AdbWorld, Command]]:
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(AdbWorld(os.environ["TIMBERTAP_WITH_ADBD"], Path(folder))) as world,
        Command(world.enter) as command,
    ):
        yield world, command


def one_round(
    world: AdbWorld, command: Command, profile: str, *options: object, in_window: bool = False
) -> list[object]:
    """What the bot chose, its chops a second, its score, and how the round ended."""
    with closing(Phone(world, profile)) as phone, showing(phone) if in_window else nullcontext():
        said = command.start("play", "--games", 1, *options).wait(600).succeeded().err
        (game,) = phone.machine.finished
    chosen = re.search(r"((frames|taps) by [^.]*)", said)[1] + ", then screencap" * ("is stuck" in said)
    return [
        chosen + '; says "too slow"' * ("too slow" in said),
        f"{game.score / game.played_s:.1f}",
        game.score,
        game.end,
    ]


def profiles() -> None:
    heading("Profile", "Command", "Chosen", "Chops a second", "Score", "End")
    with world_and_command() as (world, command):
        for profile in os.environ.get("PROFILES", ";".join(PROFILES)).split(";"):
            row(profile, "`play --adb`", *one_round(world, command, profile, "--adb"))


def window() -> None:
    with desktop(), world_and_command() as (world, command):
        row("stock, also in a window", "`play`", *one_round(world, command, "stock", in_window=True))


def methods() -> None:
    heading("Transport", "Chosen", "Chops a second", "Score", "End")
    with world_and_command() as (world, command):
        for (frames, taps), transport in itertools.product(PAIRS, TRANSPORTS):
            options = "--frames", frames, "--taps", taps, "--device", TRANSPORTS[transport]
            row(transport, *one_round(world, command, "stock", "--adb", "--scrcpy-server", world.jar, *options))


if __name__ == "__main__":
    choose_parts({"profiles": profiles, "window": window, "methods": methods})
