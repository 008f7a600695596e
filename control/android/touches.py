"""Taps by the two programs that every Android has."""

import random
import time
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from typing import Protocol

from ...basics.errors import TimbertapError
from ...basics.frame import Point
from .display import Display, pixel_at
from .link import TIMEOUT_S, Device, LinkError, Stream, first_words, read_until


class Toucher(Protocol):
    def touch(self, shares: Point, hold_s: float) -> None:
        """At shares of the screen's width and height. Returns once the touch is released."""
        ...

    def release(self, shares: Point) -> None:
        """Android ignores this while nothing is pressed."""
        ...

    def close(self) -> None: ...


def check_permission(output: str) -> None:
    if "INJECT_EVENTS" in output:
        raise TimbertapError(
            'The device refuses taps (INJECT_EVENTS): turn on "USB debugging (Security Settings)" in its developer'
            " options, and restart it."
        )


def open_when_offered(
    device: Device, service: str, greet: Callable[[Stream], object], has_died: Callable[[], bool]
) -> Stream:
    """A program that has just been started takes a while to listen."""
    deadline_s = time.perf_counter() + TIMEOUT_S
    while not has_died() and time.perf_counter() < deadline_s:
        with suppress(ConnectionRefusedError), ExitStack() as on_failure:
            stream = on_failure.enter_context(closing(device.open(service)))
            greet(stream)
            on_failure.pop_all()
            return stream
        time.sleep(0.02)
    raise LinkError("it did not start")


class ShellInput:
    _DONE = b"<done>\n"
    # A bare `exec:sh` would print prompts into the stream.
    _LOOP = "command -v input && echo '<done>' && while read x y; do input tap $x $y </dev/null; echo '<done>'; done"

    def __init__(self, device: Device, display: Display) -> None:
        self._display, self._stream = display, device.open(f"exec:{self._LOOP}")
        try:
            read_until(self._stream, self._DONE)
        except LinkError as error:
            self.close()
            raise LinkError("the device has no `input` program") from error

    def touch(self, shares: Point, hold_s: float) -> None:
        self._stream.sendall(b"%d %d\n" % pixel_at(shares, self._display.size))
        check_permission(read_until(self._stream, self._DONE))

    def release(self, shares: Point) -> None:
        """`input tap` presses and releases on the device, so the link cannot come between the two."""

    def close(self) -> None:
        self._stream.close()


class Monkey:
    def __init__(self, device: Device, display: Display) -> None:
        self._display, port = display, random.randrange(20_000, 30_000)
        with ExitStack() as on_failure:
            self._program = on_failure.enter_context(closing(device.open(f"exec:exec monkey --port {port}")))
            self._stream = open_when_offered(device, f"tcp:{port}", lambda _: None, lambda: False)
            on_failure.pop_all()

    def touch(self, shares: Point, hold_s: float) -> None:
        self._ask("touch down {} {}".format(*pixel_at(shares, self._display.size)))
        time.sleep(hold_s)
        self.release(shares)

    def release(self, shares: Point) -> None:
        self._ask("touch up {} {}".format(*pixel_at(shares, self._display.size)))

    def close(self) -> None:
        with closing(self._program), closing(self._stream), suppress(OSError, LinkError):
            self._stream.settimeout(0.5)
            self._ask("quit")

    def _ask(self, line: str) -> None:
        self._stream.sendall(f"{line}\n".encode())
        if not (answer := read_until(self._stream, b"\n")).startswith("OK"):
            raise LinkError(f"`monkey` answers {first_words(answer.encode())!r}")
