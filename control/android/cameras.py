"""Frames from the two programs that every Android has."""

import math
import re
import struct
import time
import zlib
from collections.abc import Iterator
from contextlib import suppress
from typing import Protocol

import cv2
import numpy as np

from ...basics.frame import Pixels
from .link import MOST_BYTES, MOST_PIXELS, Device, LinkError, Stream, first_words, read_exactly, run

GAME_WIDTH = 180
"""Pixels across the game in a raw stream. That is enough to read it, and at 60 Hz needs 10 MB/s: half a usual link."""

LINK_TRIAL_BLOCKS, LINK_TRIAL_S = (128, 768), 0.3
"""Half a megabyte times a slow link. If that takes less than this, three are needed."""

_HEADER_BLOCKS = 4
"""Each warning before the picture may take one."""

_SHORTEST_S = 0.01

# Android's pixel formats: bytes a pixel, and the way to BGR.
_FORMATS = {
    1: (4, cv2.COLOR_RGBA2BGR),
    2: (4, cv2.COLOR_RGBA2BGR),
    3: (3, cv2.COLOR_RGB2BGR),
    4: (2, cv2.COLOR_BGR5652BGR),
    5: (4, cv2.COLOR_BGRA2BGR),
}

type Size = tuple[int, int]


class Camera(Protocol):
    is_stream: bool
    """It sends a picture whenever the screen changes, and not only when asked."""

    def read(self) -> Pixels:
        """The next picture. A stream may be silent for as long as the screen is still."""
        ...

    def close(self) -> None: ...


class Screencap:
    """Packed by the device's gzip, unless it has none or the second picture comes quicker raw."""

    is_stream = False

    def __init__(self, device: Device, link_bytes_per_s: float = 0.0) -> None:
        self._device, self._link_bytes_per_s = device, link_bytes_per_s
        self._packed_s: float | None = None
        self._packed = True

    def read(self) -> Pixels:
        started_s = time.perf_counter()
        if self._packed_s is None:
            self._packed_s, self._packed = math.inf, False
            with suppress(LinkError):
                picture = self._read_packed()
                self._packed_s = time.perf_counter() - started_s
                # Raw gets its trial only if it could win: a transfer that is given up clogs the link all the same.
                self._packed = self._packed_s * self._link_bytes_per_s < 4 * picture.shape[0] * picture.shape[1]
                return picture
        if self._packed:
            return self._read_packed()
        picture = parse_screencap(run(self._device, "screencap"))
        self._packed, self._packed_s = time.perf_counter() - started_s > self._packed_s, math.inf
        return picture

    def close(self) -> None:
        """Nothing runs between pictures."""

    def _read_packed(self) -> Pixels:
        # adbd's output is a terminal, to which gzip will not write.
        packed = run(self._device, "(screencap | gzip -1 | cat) 2>/dev/null")
        try:
            return parse_screencap(zlib.decompressobj(16 + zlib.MAX_WBITS).decompress(packed, MOST_BYTES))
        except zlib.error as error:
            raise LinkError("`gzip` gives a damaged picture") from error


class Screenrecord:
    is_stream = True

    def __init__(self, device: Device, display_size: Size) -> None:
        width, height = scaled_to(GAME_WIDTH, display_size)
        self._stream = device.open(f"exec:exec screenrecord --output-format=frames --size {width}x{height} -")
        self._stream.settimeout(None)

    def read(self) -> Pixels:
        return read_screenrecord_frame(self._stream)

    def close(self) -> None:
        self._stream.close()


def scaled_to(game_width: int, display_size: Size) -> Size:
    """The size at which a 9:16 game that fits the display is that wide. Even, as encoders want."""
    width, height = display_size
    scale = min(1, game_width / min(width, height * 9 / 16))
    return round(width * scale / 2) * 2, round(height * scale / 2) * 2


def is_landscape(device: Device) -> bool:
    """From a screenshot's header. Its pixels stay on the device."""
    data = _start_of_screenshot(device, _HEADER_BLOCKS)
    for _, (width, height), _ in _headers(data):
        return width > height
    raise LinkError(f"`screencap` gives no picture: {first_words(data) or f'{len(data)} bytes'}")


def time_link(device: Device) -> float:
    """Bytes a second: how much longer a part of a raw screenshot takes to come than its header."""
    times_s, size = [], 0
    for blocks in (_HEADER_BLOCKS, *LINK_TRIAL_BLOCKS):
        started_s = time.perf_counter()
        size = len(_start_of_screenshot(device, blocks))
        times_s.append(time.perf_counter() - started_s)
        if times_s[-1] - times_s[0] > LINK_TRIAL_S:
            break
    return size / max(times_s[-1] - min(times_s[:-1]), _SHORTEST_S)


def _start_of_screenshot(device: Device, blocks: int) -> bytearray:
    return run(device, f"(screencap | dd bs=4096 count={blocks}) 2>/dev/null")


def parse_screencap(data: bytes | bytearray) -> Pixels:
    """Its header has 12 bytes, or 16 with a colour space."""
    for start, size, kind in _headers(data):
        stride = size[0] * _FORMATS[kind][0]
        header = len(data) - start - stride * size[1]
        if header == 12 or header >= 16:
            return _pixels(data, start + min(header, 16), size, stride, kind)
    raise LinkError(f"`screencap` gives no picture: {first_words(data) or f'{len(data)} bytes'}")


def read_screenrecord_frame(stream: Stream) -> Pixels:
    header = read_exactly(stream, 20)
    length, width, height, stride, kind = struct.unpack("<5I", header)
    if not (kind in _FORMATS and 0 < width * _FORMATS[kind][0] <= stride and 16 < length == 16 + stride * height):
        words = first_words(header) and first_words(header + stream.recv(180))
        raise LinkError(f"`screenrecord` gives no frames: {words or 'an unknown header'}")
    if length > 4 * MOST_PIXELS:
        raise LinkError("`screenrecord` gives an oversized frame")
    return _pixels(read_exactly(stream, length - 16), 0, (width, height), stride, kind)


def _headers(data: bytes | bytearray) -> Iterator[tuple[int, Size, int]]:
    """Where a screenshot may start, with its size and format. Lines of warnings may come before it."""
    for start in (0, *(line.end() for line in re.finditer(b"\n", data[:4096]))):
        width, height, kind = struct.unpack("<3I", data[start : start + 12].ljust(12, b"\0"))
        if kind in _FORMATS and 0 < width * height <= MOST_PIXELS:
            yield start, (width, height), kind


def _pixels(data: bytes | bytearray, offset: int, size: Size, stride: int, kind: int) -> Pixels:
    depth, conversion = _FORMATS[kind]
    rows = np.ndarray((size[1], size[0], depth), np.uint8, data, offset, (stride, depth, 1))
    return np.asarray(cv2.cvtColor(rows, conversion), np.uint8)
