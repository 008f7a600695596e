"""Captures the screen, or only the part that the loop asks for, on a thread of its own."""

import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress

import mss
import numpy as np
from mss.exception import ScreenShotError

from ...basics.errors import InputError, TimbertapError
from ...basics.frame import Area, Frame
from ..newest import Newest
from .systems import open_windows
from .windows import Windows, area_of_window

GAME_PERIOD_S = 1 / 120
"""Twice a frame at 60 Hz, so that a new picture waits a quarter of a frame on average."""

SEARCH_PERIOD_S = 0.1


class ScreenSource:
    def __init__(self, region: Area | None, title: str | None, say: Callable[[str], None]) -> None:
        # On Windows, mss has to come before pyautogui, or DPI scaling shifts every tap.
        with closing(open_windows()) as windows, mss.MSS() as grabber:
            if lacking := windows.lacking_permissions():
                say(f"This terminal seems to lack {' and '.join(lacking)}: grant that under Privacy & Security.")
            _check(region, title, windows, grabber)
        self._region, self._title = region, title
        self._wanted: Area | None = None
        self._newest = Newest[Frame]()
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._capture, name="screen", daemon=True)
        self._thread.start()

    def next_frame(self, area: Area | None, timeout_s: float) -> Frame | None:
        self._wanted = area
        return self._newest.take(timeout_s)

    def close(self) -> None:
        self._closed.set()
        self._thread.join(2)

    def _capture(self) -> None:
        try:
            with closing(open_windows()) as windows, mss.MSS() as grabber:
                bounds = _bounds(self._region, self._title, windows, grabber)
                while not self._closed.is_set():
                    started_s, wanted = time.perf_counter(), self._wanted
                    with suppress(InputError):  # A second window with that title is no reason to stop.
                        bounds = bounds if wanted else _bounds(self._region, self._title, windows, grabber)
                    self._newest.put(_grab(grabber, bounds.intersection(wanted or bounds)))
                    period_s = GAME_PERIOD_S if wanted else SEARCH_PERIOD_S
                    time.sleep(max(0.001, started_s + period_s - time.perf_counter()))
        except ScreenShotError as error:
            self._newest.fail(TimbertapError(f"Cannot capture the screen ({error}): start again if its size changed."))
        except Exception as error:
            self._newest.fail(error)


def screenshot(region: Area | None, title: str | None) -> Frame:
    with closing(open_windows()) as windows, mss.MSS() as grabber:
        _check(region, title, windows, grabber)
        try:
            return _grab(grabber, _bounds(region, title, windows, grabber))
        except ScreenShotError as error:
            raise InputError(f"Cannot capture the screen ({error}): check that it is unlocked.") from error


def screen_area() -> Area:
    with mss.MSS() as grabber:
        return _screen_of(grabber)


def _check(region: Area | None, title: str | None, windows: Windows, grabber: mss.MSS) -> None:
    screen = _screen_of(grabber)
    if region and region.intersection(screen) != region:
        raise InputError(
            f"The region {','.join(map(str, region))} is not wholly on the {screen.width}x{screen.height}"
            " screen: give X,Y,W,H inside it, or leave --region out."
        )
    if title and area_of_window(windows, title) is None:
        raise InputError(f"No window has {title!r} in its title: open the game, or leave --window out.")


def _bounds(region: Area | None, title: str | None, windows: Windows, grabber: mss.MSS) -> Area:
    if title:
        return _screen_of(grabber).intersection(area_of_window(windows, title) or Area(0, 0, 0, 0))
    return region or _screen_of(grabber)


def _screen_of(grabber: mss.MSS) -> Area:
    """All monitors together."""
    whole = grabber.monitors[0]
    return Area(whole["left"], whole["top"], whole["width"], whole["height"])


def _grab(grabber: mss.MSS, area: Area) -> Frame:
    if not (area.width and area.height):
        return Frame(np.zeros((1, 1, 4), np.uint8))
    return Frame(np.asarray(grabber.grab(area._asdict())), origin=(area.left, area.top))
