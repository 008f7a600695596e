"""`timbertap play`."""

from typing import Annotated

import typer

from ... import weights
from ...basics.errors import InputError
from ...bot.pace import Pace
from . import options


def play(
    screen: options.OnScreen = False,
    region: options.Region = None,
    window: options.WindowTitle = None,
    keys: options.Keys = None,
    adb: options.OverAdb = False,
    device: options.Device = None,
    scrcpy_server: options.ScrcpyJar = None,
    frames: options.Frames = None,
    taps: options.Taps = None,
    back_after: Annotated[
        float | None,
        typer.Option(min=2, metavar="S", help="On Android, press Back when an advert or offer has stayed this long."),
    ] = None,
    games: options.Games = None,
    seconds: options.Seconds = None,
    pace: options.PaceOption = Pace.AUTO,
    deadly_rows: options.Deadly = None,
    record: options.Record = None,
    as_json: options.Json = False,
    detector: options.DetectorFile = None,
    policy: options.PolicyFile = None,
) -> None:
    """Find Timberman on the screen or on Android, and play it.

    With neither --screen nor --adb, it looks at both and says what it chose.

    Examples: timbertap play | timbertap play --adb --games 5
    """
    from ..play.back_key import BackKey
    from ..play.place import Place
    from ..play.rigs import open_rig
    from ..play.session import Plan, Session

    place = Place(screen, region, window, keys, adb, device, scrcpy_server, frames, taps)
    if back_after and (screen or keys) and not adb:
        raise InputError("--back-after is for Android: add --adb.")
    plan = Plan(
        games, seconds, pace, record, as_json, detector or weights.DETECTOR, policy or weights.POLICY, deadly_rows
    )
    session = Session(plan)
    with open_rig(place, session.detector, seconds or float("inf")) as rig:
        session.play(rig, [BackKey(back_after, rig.press_back)] if back_after and rig.press_back else [])
