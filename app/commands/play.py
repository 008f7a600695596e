"""`timbertap play`."""

from typing import Annotated

import typer

from ... import weights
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
        typer.Option(min=2, metavar="S", help="With --adb, press Back when an advert or offer has stayed this long."),
    ] = None,
    games: options.Games = None,
    seconds: options.Seconds = None,
    pace: options.PaceOption = options.PlayPace.CAREFUL,
    record: options.Record = None,
    as_json: options.Json = False,
    detector: options.DetectorFile = None,
    policy: options.PolicyFile = None,
) -> None:
    """Find Timberman on the screen or on Android, and play it.

    Examples: timbertap play --screen | timbertap play --adb --games 5
    """
    from ..play.rigs import Place, open_rig
    from ..play.session import Plan, Session

    place = Place(screen, region, window, keys, adb, device, scrcpy_server, frames, taps, back_after)
    plan = Plan(games, seconds, Pace(pace), record, as_json, detector or weights.DETECTOR, policy or weights.POLICY)
    session = Session(plan)
    with open_rig(place, session.detector) as rig:
        session.play(rig)
