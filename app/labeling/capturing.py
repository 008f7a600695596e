"""Watches a game while a person plays it. Nothing here can tap."""

import itertools
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager

import cv2

from ...basics.errors import InputError, TimbertapError
from ...basics.frame import Area, Frame, is_black
from ...control.desktop.windows import Windows
from ...datasets.labels.store import Origin
from ..play.place import Place

PERIOD_S = 0.1
"""Nobody chops by hand more often."""

COVERED = "Another window covers the game, so nothing is stored. Bring the game to the front."
FRAME_PIXELS = 100
"""A window's own border and title bar reach less far than this beyond its picture."""

_PROBES = list(itertools.product((0.03, 0.25, 0.5, 0.75, 0.97), repeat=2))
"""Shares of the captured area."""

type Look = Callable[[], Frame | None]


@contextmanager
def capturing(place: Place, seconds: float, say: Callable[[str], None]) -> Iterator[Iterator[tuple[Frame, Origin]]]:
    """The seconds count from the first frame."""
    if place.adb and (place.screen or place.region or place.window):
        raise InputError("--adb and --screen both say where frames come from: give one of them.")
    if not (place.adb or place.region or place.window):
        raise InputError("All of the screen would be stored: say where the game is, by --window or --region.")
    with _device(place) if place.adb else _screen(place, say) as look:
        say(f"Play now. Capturing for {seconds:g} s, or until Ctrl-C.")
        with closing(_shots(look, seconds)) as shots:
            yield shots


def _shots(look: Look, seconds: float) -> Generator[tuple[Frame, Origin]]:
    name, first_s = time.strftime("capture %Y-%m-%d %H.%M.%S"), None
    for index in itertools.count():
        while (frame := look()) is None and (first_s is None or time.perf_counter() - first_s < seconds):
            time.sleep(PERIOD_S / 10)
        now_s = time.perf_counter()
        first_s = now_s if first_s is None else first_s
        if frame is None or (time_s := now_s - first_s) > seconds:
            return
        yield Frame(frame.pixels, time_s, index=index), Origin(f"{name}, frame {index}", name, round(time_s, 3))


@contextmanager
def _screen(place: Place, say: Callable[[str], None]) -> Iterator[Look]:
    from ...control.desktop.screen import ScreenSource
    from ...control.desktop.systems import open_windows

    was_clear, told = True, False
    with closing(ScreenSource(place.area, place.window, say)) as source, closing(open_windows()) as windows:

        def look() -> Frame | None:
            nonlocal was_clear, told
            if (frame := source.next_frame(None, 2 * PERIOD_S)) is None or is_black(frame.pixels[::8, ::8]):
                return None
            # The picture is a moment old, so the view must have been clear before it as well.
            before, was_clear = was_clear, _is_clear(windows, frame.area, whole_window=bool(place.window))
            if not (was_clear or told):
                say(COVERED)
                told = True
            return Frame(cv2.cvtColor(frame.pixels, cv2.COLOR_BGRA2BGR)) if before and was_clear else None  # pyright: ignore

        yield look


def _is_clear(windows: Windows, area: Area, whole_window: bool) -> bool:
    """One window fills the area. If it reaches far beyond a window that was named, it is another one on top."""
    inside = windows.at(*((area.left + x * area.width, area.top + y * area.height) for x, y in _PROBES))
    x, y = area.left + area.width / 2, area.top + area.height / 2
    beyond = (area.left - FRAME_PIXELS, y), (area.right + FRAME_PIXELS, y), (x, area.bottom + FRAME_PIXELS)
    return len(inside) == 1 and not (whole_window and inside & windows.at(*beyond))


@contextmanager
def _device(place: Place) -> Iterator[Look]:
    """Screenshots are quick enough for play by hand, are at full size, and need nothing put on the device."""
    from ...control.android.cameras import Screencap
    from ...control.android.discovery import find_device
    from ...control.android.link import LinkError

    with closing(find_device(place.device)) as device:
        camera = Screencap(device)

        def look() -> Frame:
            try:
                return Frame(camera.read())
            except (LinkError, OSError) as error:
                raise TimbertapError(f"Lost {device.name} ({error}): `timbertap doctor --adb` tells more.") from error

        yield look
