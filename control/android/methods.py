"""The ways to see and to tap, fastest first, and the trial that each must pass."""

import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from ...basics.frame import is_black
from .cameras import Camera, Picture, Screencap, Screenrecord
from .display import Display
from .link import Device, LinkError, run
from .scrcpy import Scrcpy, find_jar
from .touches import Monkey, ShellInput, Toucher

FRAME_METHODS = "scrcpy", "screenrecord", "screencap"
TAP_METHODS = "scrcpy", "input"
"""`monkey` is only used when asked for."""

SLOW_INPUT = "Before Android 12, `input` is too slow to play well: install scrcpy, or use --taps monkey."
FAST_INPUT_SDK = 31
BLACK_S = 1.0

Method = TypeVar("Method")


@dataclass(frozen=True)
class Choices:
    frames: Sequence[str] = FRAME_METHODS
    """Empty when frames come from somewhere else."""
    taps: Sequence[str] = TAP_METHODS
    jar: Path | None = None

    @classmethod
    def asked(cls, frames: str | None, taps: str | None, jar: Path | None) -> "Choices":
        """Where the user names no method, each is tried."""
        return cls([frames] if frames else FRAME_METHODS, [taps] if taps else TAP_METHODS, find_jar(jar))


class Hookup:
    """One connection's camera and toucher: the first of each that works."""

    def __init__(self, device: Device, choices: Choices, say: Callable[[str], None]) -> None:
        self.device, self._choices, self._say = device, choices, say
        self.camera: Camera | None = None
        self.picture: Picture | None = None
        self.toucher: Toucher | None = None
        self.frames = self.taps = ""
        with ExitStack() as self._opened:
            self._opened.callback(device.close)
            self.display = Display(device)
            if choices.frames:
                self.frames, self.camera = self._first_that_works("frames", choices.frames, self._try_camera)
            if choices.taps:
                self.taps, self.toucher = self._first_that_works("taps", choices.taps, self._try_toucher)
            self._opened = self._opened.pop_all()

    @property
    def advice(self) -> str:
        if self.taps == "input":
            sdk = run(self.device, "getprop ro.build.version.sdk").strip()
            if sdk.isdigit() and int(sdk) < FAST_INPUT_SDK:
                return SLOW_INPUT
        return ""

    def screenshot(self) -> Picture:
        """Which also tells the way up."""
        picture = Screencap(self.device).read()
        self.display.landscape = picture.size[0] > picture.size[1]
        return picture

    def close(self) -> None:
        self._opened.close()

    def _first_that_works(self, what: str, names: Sequence[str], trial: Callable[[str], Method]) -> tuple[str, Method]:
        for name in names:
            try:
                return name, trial(name)
            except (LinkError, OSError) as error:
                self.display.measure()  # If the link itself has gone, the method is not to blame.
                if name == names[-1]:
                    raise LinkError(f"no {what} by {name}, since {error}") from error
                self._say(f"No {what} by {name}, since {error}. Trying a slower way.")
        raise ValueError(names)

    def _try_camera(self, name: str) -> Camera:
        if name == "scrcpy":
            camera = Scrcpy(self.device, self.display, self._choices.jar, video=True)
        elif name == "screenrecord":
            self.screenshot()
            camera = Screenrecord(self.device, self.display.size)
        else:
            camera = Screencap(self.device)
        with ExitStack() as on_failure:
            on_failure.enter_context(closing(camera))
            self.picture = _first_lit_picture(camera)
            self._opened.push(on_failure.pop_all())
        self.display.landscape = self.picture.size[0] > self.picture.size[1]
        return camera

    def _try_toucher(self, name: str) -> Toucher:
        if name == "scrcpy" and isinstance(self.camera, Scrcpy):
            return self.camera
        if name == "scrcpy":
            toucher = Scrcpy(self.device, self.display, self._choices.jar, video=False)
        else:
            toucher = (Monkey if name == "monkey" else ShellInput)(self.device, self.display)
        return self._opened.enter_context(closing(toucher))


def _first_lit_picture(camera: Camera) -> Picture:
    picture, deadline_s = camera.read(patient=False), time.perf_counter() + BLACK_S
    with suppress(TimeoutError):
        while is_black(picture.pixels()) and time.perf_counter() < deadline_s:
            picture = camera.read(patient=False)
    if is_black(picture.pixels()):
        raise LinkError("its frames are black (wake the screen, or switch the emulator between OpenGL and DirectX)")
    return picture
