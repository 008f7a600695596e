"""`timbertap play`."""

import math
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
    restart: Annotated[
        str | None, typer.Option(metavar="KEY|X,Y", help="What starts a round, in a game with no play button.")
    ] = None,
    tap_at: Annotated[
        str | None, typer.Option(metavar="X,Y,X,Y", help="Tap these two points, left and right, not beside the trunk.")
    ] = None,
    unattended: Annotated[
        bool,
        typer.Option("--unattended", help="On Android, wake the screen, press Back and restart the game as needed."),
    ] = False,
    back_after: Annotated[
        float | None,
        typer.Option(min=2, metavar="S", help="On Android, press Back when an advert or offer has stayed this long."),
    ] = None,
    games: options.Games = None,
    seconds: options.Seconds = None,
    stop_at: options.StopAt = None,
    max_idle: options.MaxIdle = None,
    history: options.History = None,
    pace: options.PaceOption = Pace.AUTO,
    deadly_rows: options.Deadly = None,
    record: options.Record = None,
    as_json: options.Json = False,
    detector: options.DetectorFile = None,
    policy: options.PolicyFile = None,
) -> None:
    """Find Timberman on the screen or on Android, and play it.

    With neither --screen nor --adb, it looks at both and says what it chose.

    Examples: timbertap play | timbertap play --adb --unattended --stop-at 500
    """
    from ..play.place import Place
    from ..play.rigs import open_rig
    from ..play.session import Plan, Session

    place = Place(
        screen,
        region,
        window,
        keys,
        adb,
        device,
        scrcpy_server,
        frames,
        taps,
        restart,
        tap_at,
        bool(unattended or back_after),
    )
    plan = Plan(
        games, seconds, pace, record, as_json, detector or weights.DETECTOR, policy or weights.POLICY, deadly_rows,
        stop_at, max_idle, history, place.restart_by, place.tap_points, back_after, unattended,
    )  # fmt: skip
    session = Session(plan)
    with open_rig(place, session.detector, min(seconds or math.inf, max_idle or math.inf)) as rig:
        session.play(rig)
