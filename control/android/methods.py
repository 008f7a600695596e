"""The ways to see and to tap, and the trials that choose among them."""

import math
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ...basics.frame import FRAME_S, is_black
from .cameras import GAME_WIDTH, Camera, Screencap, Screenrecord, scaled_to, time_link
from .display import display_sides, display_size
from .feed import Feed
from .link import TIMEOUT_S, Device, LinkError
from .scrcpy import ScrcpyTouch, ScrcpyVideo, find_jar
from .touches import MaaTouch, ShellInput, Toucher

FRAME_METHODS = "scrcpy", "screenrecord", "screencap"
TAP_METHODS = "scrcpy", "maatouch", "input"
"""Both are in the order of their usual speed."""

BLACK_S = 1.0
"""A method may start with a few black frames."""

TRIAL_S, FULL_RATE = 0.3, 40
"""A stream is timed for this long. At this many pictures a second, no later method is worth the time to try it."""

QUEUED_BYTES = 2**21
"""What ADB's buffers hold of a stream that is too much for the link. Each picture waits behind all of it."""

_link_speeds: dict[str, float] = {}


@dataclass(frozen=True)
class Choices:
    frames: Sequence[str] = FRAME_METHODS
    """Empty when frames come from somewhere else."""
    taps: Sequence[str] = TAP_METHODS
    jar: Path | None = None

    @classmethod
    def asked(cls, frames: str | None, taps: str | None, jar: Path | None) -> Choices:
        """Where the user names no method, each that is installed is tried."""
        jar = find_jar(jar)
        frame_methods, tap_methods = (
            [named] if named else [name for name in methods if jar or name != "scrcpy"]
            for named, methods in ((frames, FRAME_METHODS), (taps, TAP_METHODS))
        )
        return cls(frame_methods, tap_methods, jar)


class Timing(NamedTuple):
    pictures_per_s: float
    age_s: float
    """Of what the bot sees, on average. The least is the best."""


class Methods:
    """Opens them on one connection to a device."""

    def __init__(
        self, device: Device, jar: Path | None, say: Callable[[str], None], untouched_s: Callable[[], float]
    ) -> None:
        self.device, self._jar, self._say, self._untouched_s = device, jar, say, untouched_s
        self.size = display_size(device)

    @property
    def link_bytes_per_s(self) -> float:
        """Timed once for each device, as a round that waits on a reconnection has no time for it."""
        if self.device.name not in _link_speeds:
            _link_speeds[self.device.name] = time_link(self.device)
        return _link_speeds[self.device.name]

    def fastest_feed(self, names: Sequence[str]) -> tuple[Feed, Timing]:
        timings: dict[str, Timing] = {}
        # A stream that is too much for the link would clog it, so it is tried last, and only if it could still win.
        least_age_s = 0.0
        if "screenrecord" in names:
            least_age_s = self._crossing_s(3 * math.prod(scaled_to(GAME_WIDTH, self.size)))
        names = sorted(names, key=lambda name: name == "screenrecord" and least_age_s > FRAME_S)
        for name in names:
            if name == "screenrecord" and any(timing.age_s < least_age_s for timing in timings.values()):
                continue
            try:
                with ExitStack() as unless_chosen:
                    feed = unless_chosen.enter_context(closing(self.open_feed(name)))
                    if (rate := self._rate_of(feed)) >= FULL_RATE:
                        unless_chosen.pop_all()
                        return feed, Timing(rate, 0.5 / rate)
                timings[name] = Timing(rate, self._age_of(feed, rate))
            except (LinkError, OSError) as error:
                self._pass_over("frames", name, error, is_last=name == names[-1] and not timings)
        best = min(timings, key=lambda name: timings[name].age_s)
        return self.open_feed(best), timings[best]

    def first_feed(self, names: Sequence[str]) -> Feed:
        """For a round that is under way, and has no time for trials."""
        return self._first_that_works("frames", names, self.open_feed)[1]

    def first_toucher(self, names: Sequence[str]) -> tuple[str, Toucher]:
        return self._first_that_works("taps", names, self._open_toucher)

    def open_feed(self, name: str) -> Feed:
        """Once it has a picture that is not black."""
        with ExitStack() as on_failure:
            feed = on_failure.enter_context(closing(Feed(name, self._open_camera(name), self._untouched_s)))
            # A screenshot has a time limit of its own, and may be slow to cross the link.
            if not _wait_for(feed, lambda: feed.count > 0, TIMEOUT_S if feed.camera.is_stream else math.inf):
                raise LinkError("no picture comes")
            if not _wait_for(feed, lambda: feed.picture is not None and not is_black(feed.picture), BLACK_S):
                raise LinkError(
                    "its frames are black (wake the screen, or switch the emulator between OpenGL and DirectX)"
                )
            on_failure.pop_all()
            return feed

    def _rate_of(self, feed: Feed) -> float:
        if not feed.camera.is_stream:
            _wait_for(feed, lambda: feed.count >= 3, TIMEOUT_S)  # The first two choose between raw and packed.
            return 1 / feed.capture_s
        count, started_s = feed.count, time.perf_counter()
        _wait_for(feed, lambda: False, TRIAL_S)
        return (feed.count - count) / (time.perf_counter() - started_s)

    def _age_of(self, feed: Feed, rate: float) -> float:
        if not feed.camera.is_stream:
            return 1.5 / rate
        # A stream of a still screen sends nothing, so then only the link's speed tells.
        age_s = 0.5 / rate if rate else FRAME_S
        if isinstance(feed.camera, Screenrecord) and feed.picture is not None:
            age_s += self._crossing_s(feed.picture.nbytes)
        return age_s

    def _crossing_s(self, picture_bytes: int) -> float:
        """For a picture of a raw stream at 60 Hz."""
        is_too_much = picture_bytes > FRAME_S * self.link_bytes_per_s
        return (picture_bytes + QUEUED_BYTES * is_too_much) / self.link_bytes_per_s

    def _first_that_works[Method](
        self, what: str, names: Sequence[str], trial: Callable[[str], Method]
    ) -> tuple[str, Method]:
        for name in names:
            try:
                return name, trial(name)
            except (LinkError, OSError) as error:
                self._pass_over(what, name, error, is_last=name == names[-1])
        raise ValueError(names)

    def _pass_over(self, what: str, name: str, error: Exception, is_last: bool) -> None:
        display_sides(self.device)  # If the link itself has gone, the method is not to blame.
        if is_last:
            raise LinkError(f"no {what} by {name}, since {error}") from error
        self._say(f"No {what} by {name}, since {error}.")

    def _open_camera(self, name: str) -> Camera:
        if name == "scrcpy":
            return ScrcpyVideo(self.device, self.size, self._jar)
        if name == "screenrecord":
            return Screenrecord(self.device, self.size)
        return Screencap(self.device, self.link_bytes_per_s)

    def _open_toucher(self, name: str) -> Toucher:
        if name == "scrcpy":
            return ScrcpyTouch(self.device, self.size, self._jar)
        return (MaaTouch if name == "maatouch" else ShellInput)(self.device, self.size)


def _wait_for(feed: Feed, condition: Callable[[], bool], seconds: float) -> bool:
    deadline_s = time.perf_counter() + seconds
    while not condition() and time.perf_counter() < deadline_s:
        if feed.error:
            raise feed.error
        time.sleep(0.005)
    return condition()
