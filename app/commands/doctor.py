"""`timbertap doctor`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from ... import weights
from ..terminal import results
from . import options


def doctor(
    screen: options.OnScreen = False,
    region: options.Region = None,
    window: options.WindowTitle = None,
    keys: options.Keys = None,
    adb: options.OverAdb = False,
    device: options.Device = None,
    scrcpy_server: options.ScrcpyJar = None,
    taps: options.Taps = None,
    whole_screen: Annotated[
        bool, typer.Option("--whole-screen", help="Save all of the screen, not just the game.")
    ] = False,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The folder for the text file and the pictures.")
    ] = None,
    detector: options.DetectorFile = None,
    policy: options.PolicyFile = None,
) -> None:
    """Say what stands in the way of playing here.

    It looks for the game on this screen and on Android devices. Where it finds the game, it times each way of tapping
    by playing for a few seconds. It writes what it finds to a text file that holds nothing personal.

    Example: timbertap doctor --adb
    """
    from ...basics.folders import cache_folder
    from ..play.doctor import Doctor
    from ..play.findings import Findings
    from ..play.place import Place

    def may_save(question: str) -> bool:
        return whole_screen or bool(question and sys.stdin and sys.stdin.isatty() and typer.confirm(f"  {question}"))

    screen, adb = bool(screen or region or window or keys), bool(adb or device or scrcpy_server or taps)
    findings, found = Findings(out or cache_folder()), []
    checks = Doctor(detector or weights.DETECTOR, policy or weights.POLICY, findings, may_save)
    try:
        if screen or not adb:
            found.append(checks.screen(Place(screen=True, region=region, window=window, keys=keys)))
        if adb or not screen:
            found.append(checks.android(Place(adb=True, device=device, scrcpy_server=scrcpy_server, taps=taps)))
    finally:
        results.print(f"To report a fault, send {findings.save()}")
    raise typer.Exit(0 if any(found) else 1)
