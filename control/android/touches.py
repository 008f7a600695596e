"""Taps by MaaTouch, and by the `input` that every Android has."""

import time
from contextlib import ExitStack, closing
from importlib.resources import files
from typing import Protocol

from ...basics.errors import TimbertapError
from ...basics.frame import Point
from .cameras import Size
from .display import pixel_at
from .link import START_S, Device, LinkError, read_until
from .resident import pushed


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


class ShellInput:
    _DONE = b"<done>\n"
    # A bare `exec:sh` would print prompts into the stream.
    _LOOP = "command -v input && echo '<done>' && while read x y; do input tap $x $y </dev/null; echo '<done>'; done"

    def __init__(self, device: Device, size: Size) -> None:
        self._size, self._stream = size, device.open(f"exec:{self._LOOP}")
        try:
            read_until(self._stream, self._DONE)
        except LinkError as error:
            self.close()
            raise LinkError("the device has no `input` program") from error

    def touch(self, shares: Point, hold_s: float) -> None:
        self._stream.sendall(b"%d %d\n" % pixel_at(shares, self._size))
        check_permission(read_until(self._stream, self._DONE))

    def release(self, shares: Point) -> None:
        """`input tap` presses and releases on the device, so the link cannot come between the two."""

    def close(self) -> None:
        self._stream.close()


class MaaTouch:
    """MaaAssistantArknights' small touch server, which stays resident where `input` starts Java for every tap."""

    def __init__(self, device: Device, size: Size) -> None:
        self._size = size
        jar = files("MaaAgentBinary").joinpath("maatouch/universal/maatouch").read_bytes()
        with ExitStack() as on_failure:
            with pushed(device, jar, "com.shxyke.MaaTouch.App") as command:
                self._stream = on_failure.enter_context(closing(device.open(f"exec:{command}")))
                self._stream.settimeout(START_S)
                read_until(self._stream, rb"(?m)^\$ \d+\s")  # The last line of its greeting.
            on_failure.pop_all()

    def touch(self, shares: Point, hold_s: float) -> None:
        try:
            self._stream.sendall(b"d 0 %d %d 1\nc\n" % pixel_at(shares, self._size))
            time.sleep(hold_s)
            self.release(shares)
        finally:  # A refusal may also have ended the program.
            check_permission(self._stream.recv_ready().decode(errors="replace"))

    def release(self, shares: Point) -> None:
        self._stream.sendall(b"u 0\nc\n")

    def close(self) -> None:
        self._stream.close()
