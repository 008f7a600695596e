"""An Android device as a frame source and a tapper that outlast a dropped link."""

import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress

from ...basics.errors import InputError, TimbertapError
from ...basics.frame import Area, Frame, Point
from ...basics.tap import Tap
from ..finger import Finger
from ..newest import Newest
from .cameras import Camera, Picture
from .discovery import find_device
from .link import LinkError, run
from .methods import Choices, Hookup

RETRY_S, CHECK_S = 0.3, 2.0
REPEAT_S = 0.1
"""A stream that is silent for this long shows a still screen, so its last picture holds."""

TURNING_S = 0.3
"""A stream pauses while the screen turns."""

SLOW_CAPTURE_S, THINKING_S, TAPS_SHOW_S = 0.12, 0.02, 0.075
NO_EFFECT = (
    'Taps have no effect on the device. Turn on "USB debugging (Security Settings)" if it has that, close any'
    " overlay, or try another way by --taps."
)


class Android:
    """Three threads: one keeps the link up, one reads pictures, and one taps."""

    def __init__(self, wanted: str | None, choices: Choices, say: Callable[[str], None]) -> None:
        device = find_device(wanted)
        try:
            hookup = Hookup(device, choices, say)
            methods = f"frames by {hookup.frames}, " * bool(hookup.frames) + f"taps by {hookup.taps}"
            say(f"{device.name}: {methods}. {hookup.advice}".strip())
        except (LinkError, OSError) as error:
            raise TimbertapError(f"Cannot use {device.name}: {error}. `timbertap doctor --adb` tells more.") from error
        self._name, self._say = device.name, say
        self._choices = Choices([hookup.frames] if hookup.frames else [], [hookup.taps], choices.jar)
        self._hookup: Hookup | None = hookup
        self._streams = bool(hookup.camera and hookup.camera.is_stream)
        self._newest = Newest[tuple[Picture, float]]()
        self._shown: Frame | None = None
        self._shown_s = self._pictured_s = self._touched_s = time.perf_counter()
        self._touched_at: Point | None = None
        self._fault: Exception | None = None
        self._area: Area | None = None
        self._checked_area: Area | None = None
        self._closed, self._wake = False, threading.Event()
        self._finger = Finger[tuple[Hookup, Tap]](self._touch)
        self._keeper = threading.Thread(target=self._keep_up, args=(hookup,), name="adb", daemon=True)
        self._keeper.start()

    @property
    def busy(self) -> bool:
        return self._finger.busy

    def next_frame(self, area: Area | None, timeout_s: float) -> Frame | None:
        if newest := self._newest.take(timeout_s):
            picture, waited_until_s = newest
            self._shown = Frame(picture.pixels(), after_taps=self._touched_s < waited_until_s and not self.busy)
        elif not self._streams or time.perf_counter() - self._shown_s < REPEAT_S:
            return None
        self._shown_s = time.perf_counter()
        return self._shown if self._hookup else None

    def screenshot(self) -> Frame | None:
        with suppress(LinkError, OSError):
            if hookup := self._hookup:
                self._shown = Frame(hookup.screenshot().pixels())
                return self._shown
        return None

    def tap(self, tap: Tap) -> None:
        """Its point is in the pixels of the last frame or screenshot."""
        if (hookup := self._hookup) and self._shown:
            _, _, width, height = self._shown.area
            self._finger.tap((hookup, Tap((tap.point[0] / width, tap.point[1] / height), tap.side, tap.hold_s)))

    def press_back(self) -> None:
        with suppress(LinkError, OSError):
            if hookup := self._hookup:
                run(hookup.device, "input keyevent 4")

    def obstacle(self, game_area: Area | None) -> str:
        if self._finger.error:
            raise self._finger.error
        if self._hookup is None:
            return "the device is not connected"
        self._area = game_area
        if game_area == self._checked_area:
            return ""
        self._wake.set()  # The game has moved in the picture, so the screen may have turned or changed size.
        return "the screen's size is being checked"

    def close(self) -> None:
        self._finger.close()
        self._closed = True
        self._wake.set()
        self._keeper.join(8)

    def _keep_up(self, hookup: Hookup | None) -> None:
        try:
            while hookup:
                self._serve(hookup)
                hookup = self._reconnect()
        except Exception as error:
            self._newest.fail(error)

    def _serve(self, hookup: Hookup) -> None:
        self._fault, self._checked_area, self._hookup = None, None, hookup
        self._pictured_s = time.perf_counter()
        reader = threading.Thread(target=self._read, args=(hookup, hookup.camera), name="adb-frames", daemon=True)
        reader.start()
        with closing(hookup):
            while not (self._closed or self._fault):
                try:
                    self._check(hookup)
                except (LinkError, OSError) as error:
                    self._fault = error
                    break
                self._wake.wait(CHECK_S)
                self._wake.clear()
            self._hookup = None
        reader.join(1)

    def _check(self, hookup: Hookup) -> None:
        area, landscape = self._area, hookup.display.landscape
        hookup.display.measure()
        if hookup.camera and not hookup.camera.shows_turns:
            hookup.screenshot()
            if hookup.display.landscape != landscape:
                raise LinkError("the screen turned")
        if self._choices.frames and self._pictured_s < self._touched_s < time.perf_counter() - 2 * CHECK_S:
            raise LinkError("no picture has come since the last tap")
        self._checked_area = area

    def _reconnect(self) -> Hookup | None:
        if not self._closed:
            self._say(f"Lost {self._name} ({self._fault}). Reconnecting.")
        while not self._closed:
            time.sleep(RETRY_S)
            with suppress(InputError, LinkError, OSError), ExitStack() as on_failure:
                hookup = on_failure.enter_context(closing(Hookup(find_device(self._name), self._choices, self._say)))
                if hookup.toucher and self._touched_at:  # The link may have dropped between a press and its release.
                    hookup.toucher.release(self._touched_at)
                on_failure.pop_all()
                self._say(f"{self._name} is back.")
                return hookup
        return None

    def _read(self, hookup: Hookup, camera: Camera | None) -> None:
        picture, slow, started_s = hookup.picture, False, 0.0
        try:
            while camera and picture and self._hookup is hookup:
                if camera.shows_turns:
                    hookup.display.landscape = picture.size[0] > picture.size[1]
                self._pictured_s = time.perf_counter()
                self._newest.put((picture, started_s if slow else 0.0))
                if slow := not camera.is_stream and self._pictured_s - started_s > SLOW_CAPTURE_S:
                    self._wait_for_taps()
                started_s = time.perf_counter()
                picture = camera.read(patient=True)
                if not camera.shows_turns and time.perf_counter() - started_s > TURNING_S:
                    self._checked_area = None
        except (LinkError, OSError) as error:
            self._break(hookup, error)

    def _wait_for_taps(self) -> None:
        """A slow picture is worth far more if it shows the taps that the last one led to."""
        time.sleep(THINKING_S)
        while not self._closed and (self.busy or time.perf_counter() - self._touched_s < TAPS_SHOW_S):
            time.sleep(0.005)

    def _touch(self, order: tuple[Hookup, Tap]) -> None:
        hookup, tap = order
        try:
            if hookup is self._hookup and hookup.toucher:  # A tap that was meant for an earlier connection is stale.
                self._touched_at = tap.point
                hookup.toucher.touch(tap.point, tap.hold_s)
                self._touched_s = time.perf_counter()
        except (LinkError, OSError) as error:
            self._break(hookup, error)

    def _break(self, hookup: Hookup, error: Exception) -> None:
        if hookup is self._hookup:
            self._fault = self._fault or error
            self._wake.set()
