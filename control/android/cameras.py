"""Frames from the two programs that every Android has."""

import re
import struct
from collections.abc import Callable
from typing import NamedTuple, Protocol

import cv2
import numpy as np

from ...basics.frame import Pixels
from .link import MOST_PIXELS, TIMEOUT_S, Device, LinkError, Stream, first_words, read_exactly, run

LONGEST_SIDE = 800
"""Of a stream that the device scales. The trunk is then four times as wide as the detector needs."""

# Android's pixel formats: bytes a pixel, and the way to BGR.
_FORMATS = {
    1: (4, cv2.COLOR_RGBA2BGR),
    2: (4, cv2.COLOR_RGBA2BGR),
    3: (3, cv2.COLOR_RGB2BGR),
    4: (2, cv2.COLOR_BGR5652BGR),
    5: (4, cv2.COLOR_BGRA2BGR),
}


class Picture(NamedTuple):
    size: tuple[int, int]
    pixels: Callable[[], Pixels]
    """Converts on demand, since a picture that a newer one replaces is never looked at."""


class Camera(Protocol):
    is_stream: bool
    """It sends a picture whenever the screen changes, and not only when asked."""
    shows_turns: bool
    """Its pictures change shape when the screen turns."""

    def read(self, patient: bool) -> Picture:
        """The next picture. A stream may be silent while the screen is still, which only the patient wait out."""
        ...

    def close(self) -> None: ...


class Screencap:
    is_stream, shows_turns = False, True

    def __init__(self, device: Device) -> None:
        self._device = device

    def read(self, patient: bool = False) -> Picture:
        return parse_screencap(run(self._device, "screencap"))

    def close(self) -> None:
        """Nothing runs between pictures."""


class Screenrecord:
    is_stream, shows_turns = True, False

    def __init__(self, device: Device, display_size: tuple[int, int]) -> None:
        scale = min(1, LONGEST_SIDE / max(display_size))
        width, height = (round(side * scale / 2) * 2 for side in display_size)
        self._stream = device.open(f"exec:exec screenrecord --output-format=frames --size {width}x{height} -")

    def read(self, patient: bool) -> Picture:
        self._stream.settimeout(None if patient else TIMEOUT_S)
        return read_screenrecord_frame(self._stream)

    def close(self) -> None:
        self._stream.close()


def parse_screencap(data: bytes | bytearray) -> Picture:
    """Lines of warnings may come before the picture. Its header has 12 bytes, or 16 with a colour space."""
    for start in (0, *(line.end() for line in re.finditer(b"\n", data[:4096]))):
        width, height, kind = struct.unpack("<3I", data[start : start + 12].ljust(12, b"\0"))
        if kind in _FORMATS and 0 < width * height <= MOST_PIXELS:
            stride = width * _FORMATS[kind][0]
            header = len(data) - start - stride * height
            if header == 12 or header >= 16:
                return _picture(data, start + min(header, 16), (width, height), stride, kind)
    raise LinkError(f"`screencap` gives no picture: {first_words(data) or f'{len(data)} bytes'}")


def read_screenrecord_frame(stream: Stream) -> Picture:
    header = read_exactly(stream, 20)
    length, width, height, stride, kind = struct.unpack("<5I", header)
    if not (kind in _FORMATS and 0 < width * _FORMATS[kind][0] <= stride and 16 < length == 16 + stride * height):
        words = first_words(header) and first_words(header + stream.recv(180))
        raise LinkError(f"`screenrecord` gives no frames: {words or 'an unknown header'}")
    if length > 4 * MOST_PIXELS:
        raise LinkError("`screenrecord` gives an oversized frame")
    return _picture(read_exactly(stream, length - 16), 0, (width, height), stride, kind)


def _picture(data: bytes | bytearray, offset: int, size: tuple[int, int], stride: int, kind: int) -> Picture:
    depth, conversion = _FORMATS[kind]
    rows = np.ndarray((size[1], size[0], depth), np.uint8, data, offset, (stride, depth, 1))
    return Picture(size, lambda: np.asarray(cv2.cvtColor(rows, conversion), np.uint8))
