"""Options that several commands share, so that each means the same everywhere."""

import glob
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Literal

import typer

from ...basics.errors import InputError
from ...basics.files import is_ours_to_replace
from ...bot.pace import Pace
from ...bot.rules import DeadlyRows
from ...games.timberman.quirks import Quirk


def ending_in(*suffixes: str) -> Callable[[Path | None], Path | None]:
    """Checks the name of a file to be written, so that a slip cannot overwrite some other file."""

    def check(path: Path | None) -> Path | None:
        if path and path.suffix.lower() not in suffixes:
            raise InputError(f"{path} would be written as a {suffixes[0]} file: give a name that ends so.")
        if path and not is_ours_to_replace(path):
            raise InputError(f"{path} exists, and is not an earlier output of this kind: delete it or give a new name.")
        return path

    return check


def _with_wildcards_filled(paths: list[Path]) -> list[Path]:
    """Windows' shells leave `*` and `?` to the program. No name there holds either, but many hold brackets."""
    if sys.platform != "win32":
        return paths
    patterns = (str(path).replace("[", "[[]") for path in paths)
    matches = (sorted(map(Path, glob.glob(pattern, recursive=True))) for pattern in patterns)  # noqa: PTH207
    return [each for path, found in zip(paths, matches, strict=True) for each in found or [path]]


InputPaths = Annotated[
    list[Path],
    typer.Argument(metavar="PATH...", callback=_with_wildcards_filled, help="Recordings, videos, pictures or folders."),
]
Games = Annotated[int | None, typer.Option(min=1, metavar="N", help="Stop after this many rounds.")]
Seconds = Annotated[float | None, typer.Option(min=0.1, metavar="S", help="Stop after this long.")]
StopAt = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="Chop to exactly this score, and let the round end.")
]
MaxIdle = Annotated[float | None, typer.Option(min=2, metavar="S", help="Fail after this long without a chop.")]
History = Annotated[Path | None, typer.Option(metavar="FILE.jsonl", help="Add each round to this, not the usual file.")]
PaceOption = Annotated[
    Pace, typer.Option(help="careful survives lost taps; flat-out is faster; auto goes as fast as the timer needs.")
]
Deadly = Annotated[
    DeadlyRows | None, typer.Option("--deadly-rows", help="Which rows kill. Default: both, unless that is impossible.")
]
Quirks = Annotated[list[Quirk] | None, typer.Option("--quirk", help="A way in which the real game may differ.")]
Record = Annotated[Path | None, typer.Option(metavar="DIR", help="Record the run into this new folder.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON Lines, and nothing else, to standard output.")]
Seed = Annotated[int, typer.Option(min=0, metavar="N", help="The same seed gives the same games.")]
NoTimer = Annotated[bool, typer.Option("--no-timer", help="Only a branch ends a round.")]
Out = Annotated[Path, typer.Option(metavar="DIR", help="The folder to write to.")]
Animation = Annotated[
    Path | None, typer.Option(metavar="FILE.gif", callback=ending_in(".gif"), help="Where to save the animation.")
]

DetectorFile = Annotated[Path | None, typer.Option("--detector", metavar="FILE", help="A detector.onnx of your own.")]
PolicyFile = Annotated[Path | None, typer.Option("--policy", metavar="FILE", help="A policy.safetensors of your own.")]

OnScreen = Annotated[bool, typer.Option("--screen", help="Take frames from this computer's screen.")]
Region = Annotated[str | None, typer.Option(metavar="X,Y,W,H", help="Look only in this part of it.")]
WindowTitle = Annotated[str | None, typer.Option(metavar="TITLE", help="Look only in this window.")]
Keys = Annotated[str | None, typer.Option(metavar="LEFT,RIGHT", help="Press these keys instead of clicking.")]
OverAdb = Annotated[bool, typer.Option("--adb", help="Tap an Android device; without --screen, watch it too.")]
Device = Annotated[str | None, typer.Option(metavar="SERIAL|HOST:PORT", help="Which one, if several.")]
ScrcpyJar = Annotated[
    Path | None, typer.Option(metavar="FILE", help="scrcpy's server file, if it is not found by itself.")
]
Frames = Annotated[
    Literal["scrcpy", "screenrecord", "screencap"] | None,
    typer.Option(help="How to see the device. Default: the fastest, by trial."),
]
Taps = Annotated[
    Literal["scrcpy", "maatouch", "input"] | None,
    typer.Option(help="How to tap it. Default: the first of these that works."),
]
