"""`timbertap doctor`."""

from pathlib import Path
from typing import Annotated

import typer

from ... import weights
from . import options


def doctor(
    screen: options.OnScreen = False,
    region: options.Region = None,
    window: options.WindowTitle = None,
    adb: options.OverAdb = False,
    device: options.Device = None,
    scrcpy_server: options.ScrcpyJar = None,
    taps: options.Taps = None,
    whole_screen: Annotated[
        bool, typer.Option("--whole-screen", help="Save all of the screen, not just the game.")
    ] = False,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="The folder for the pictures.")] = None,
    detector: options.DetectorFile = None,
    policy: options.PolicyFile = None,
) -> None:
    """Say what stands in the way of playing here.

    It looks for the game on this screen and on Android devices. If a device shows the game, each way of tapping is
    timed by playing for a few seconds.

    Example: timbertap doctor --adb
    """
    from ..play.doctor import Doctor
    from ..play.rigs import Place

    screen, adb = bool(screen or region or window), bool(adb or device or scrcpy_server or taps)
    checks = Doctor(detector or weights.DETECTOR, policy or weights.POLICY, out, whole_screen)
    found = []
    if screen or not adb:
        found.append(checks.screen(Place(screen=True, region=region, window=window)))
    if adb or not screen:
        found.append(checks.android(Place(adb=True, device=device, scrcpy_server=scrcpy_server, taps=taps)))
    raise typer.Exit(0 if any(found) else 1)
