"""An Android device as a frame source and a tapper that outlast a dropped link."""

import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from dataclasses import replace

from ...basics.errors import InputError, TimbertapError
from ...basics.frame import Area, Frame, Point
from ...basics.tap import Tap
from ..finger import Finger
from .cameras import Screencap
from .discovery import find_device
from .emulators import other_display
from .hookup import Hookup
from .link import Device, LinkError, read_property
from .methods import FULL_RATE, Choices

RETRY_S, CHECK_S = 0.3, 0.1
REPEAT_S = 0.1
"""A stream that is silent for this long shows a still screen, so its last picture holds."""

SLOW_LINK_BYTES_PER_S = 4e6
"""Below this, the smallest raw stream has under 24 pictures a second, and a raw screenshot takes over a second."""

FAST_INPUT_SDK = 31
NO_EFFECT = (
    'Taps have no effect on the device. Turn on "USB debugging (Security Settings)" if it has that, close any'
    " overlay, or try another way by --taps."
)


class Android:
    """Three threads: one keeps the link up, one reads pictures, and one taps."""

    def __init__(self, wanted: str | None, choices: Choices, say: Callable[[str], None]) -> None:
        self._touched_s = float("-inf")
        self._touched_at: Point | None = None
        self._finger = Finger[tuple[Hookup, Tap]](self._touch)
        with ExitStack() as on_failure:
            on_failure.callback(self._finger.close)
            device = find_device(wanted)
            try:
                hookup = on_failure.enter_context(closing(Hookup(device, choices, say, self._untouched_s, timed=True)))
                self.summary, self.advice = _summary(hookup), _advice(hookup)
                self.other_display = other_display(device)
                """What to change if the game is not in the picture, where it may be on another display."""
            except (LinkError, OSError) as error:
                raise _unusable(device, error) from error
            on_failure.pop_all()
        self.name, self.size, self._say = device.name, hookup.methods.size, say
        chosen = hookup.feed and hookup.feed.name
        self._choices = replace(
            choices, frames=sorted(choices.frames, key=lambda name: name != chosen), taps=[hookup.taps]
        )
        self._hookup: Hookup | None = hookup
        self._shown: Frame | None = None
        self._shown_s = time.perf_counter()
        self._fault: Exception | None = None
        self._error: Exception | None = None
        self._place: object = None
        self._checked_place: object = None
        self._closed, self._wake = False, threading.Event()
        self._keeper = threading.Thread(target=self._keep_up, args=(hookup,), name="adb", daemon=True)
        self._keeper.start()

    @property
    def busy(self) -> bool:
        return self._finger.busy

    def next_frame(self, area: Area | None, timeout_s: float) -> Frame | None:
        feed = hookup.feed if (hookup := self._hookup) else None
        if feed is None:
            time.sleep(timeout_s)
            return None
        if newest := feed.newest.take(timeout_s):
            pixels, waited_until_s = newest
            self._shown = Frame(pixels, after_taps=waited_until_s > max(0, self._touched_s) and not self.busy)
        elif not feed.camera.is_stream or time.perf_counter() - self._shown_s < REPEAT_S:
            return None
        self._shown_s = time.perf_counter()
        return self._shown

    def screenshot(self) -> Frame | None:
        with suppress(LinkError, OSError):
            if hookup := self._hookup:
                self._shown = Frame(Screencap(hookup.device).read())
                return self._shown
        return None

    def tap(self, tap: Tap) -> None:
        """Its point is in the pixels of the last frame or screenshot."""
        if (hookup := self._hookup) and self._shown:
            width, height = hookup.methods.size if tap.is_named else self._shown.area[2:]
            self._finger.tap((hookup, replace(tap, point=(tap.point[0] / width, tap.point[1] / height))))

    def obstacle(self, game_area: Area | None) -> str:
        if error := self._finger.error or self._error:
            raise error
        if (hookup := self._hookup) is None:
            return "the device is not connected"
        self._place = (game_area and game_area.footing, hookup.feed and hookup.feed.possible_turns)
        if self._place == self._checked_place:
            return ""
        self._wake.set()  # The screen may have turned or changed size.
        return "the screen's size is being checked"

    def close(self) -> None:
        self._finger.close()
        self._closed = True
        self._wake.set()
        self._keeper.join(8)

    def _untouched_s(self) -> float:
        return 0.0 if self.busy else time.perf_counter() - self._touched_s

    def _keep_up(self, hookup: Hookup | None) -> None:
        try:
            while hookup:
                self._serve(hookup)
                hookup = self._reconnect()
        except Exception as error:
            self._error = error

    def _serve(self, hookup: Hookup) -> None:
        self._fault, self._checked_place, self._hookup = None, None, hookup
        with closing(hookup):
            try:
                while not (self._closed or self._fault):
                    if (place := self._place) != self._checked_place:
                        hookup.check_turn()
                        self._checked_place = place
                    hookup.check()
                    self._wake.wait(CHECK_S)
                    self._wake.clear()
            except (LinkError, OSError) as error:
                self._fault = error
            finally:
                self._hookup = None

    def _reconnect(self) -> Hookup | None:
        if not self._closed:
            self._say(f"Lost {self.name} ({self._fault}). Reconnecting.")
        while not self._closed:
            with suppress(InputError, LinkError, OSError), ExitStack() as on_failure:
                hookup = Hookup(find_device(self.name), self._choices, self._say, self._untouched_s, timed=False)
                on_failure.enter_context(closing(hookup))
                if self._touched_at:  # The link may have dropped between a press and its release.
                    hookup.toucher.release(self._touched_at)
                on_failure.pop_all()
                self._say(f"{self.name} is back.")
                return hookup
            time.sleep(RETRY_S)
        return None

    def _touch(self, order: tuple[Hookup, Tap]) -> None:
        hookup, tap = order
        try:
            if hookup is self._hookup:  # A tap that was meant for an earlier connection is stale.
                self._touched_at = tap.point
                hookup.toucher.touch(tap.point, tap.hold_s)
                self._touched_s = time.perf_counter()
        except (LinkError, OSError) as error:
            if hookup is self._hookup:
                self._fault = self._fault or error
                self._wake.set()


def _summary(hookup: Hookup) -> str:
    return (f"frames by {hookup.feed.name}, " if hookup.feed else "") + f"taps by {hookup.taps}"


def _advice(hookup: Hookup) -> str:
    is_slow = (
        hookup.timing and hookup.timing.pictures_per_s < FULL_RATE and hookup.feed and hookup.feed.name != "scrcpy"
    )
    if is_slow and (speed := hookup.methods.link_bytes_per_s) < SLOW_LINK_BYTES_PER_S:
        return (
            f"The link is too slow to play well ({speed / 1e6:.1f} MB/s): show the game in a window and run"
            " `timbertap play` with no flags, or install scrcpy."
        )
    sdk = read_property(hookup.device, "ro.build.version.sdk")
    if hookup.taps == "input" and sdk.isdigit() and int(sdk) < FAST_INPUT_SDK:
        return "Before Android 12, `input` is too slow to play well: use `timbertap play --screen`, or install scrcpy."
    return ""


def _unusable(device: Device, error: Exception) -> TimbertapError:
    remedy = "`timbertap doctor --adb` tells more."
    with suppress(InputError, LinkError, OSError), closing(device):
        remedy = other_display(device) or remedy
    return TimbertapError(f"Cannot use {device.name}: {error}. {remedy}")
