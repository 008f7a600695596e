"""scrcpy's bytes, as its `Streamer` writes them and its `Controller` reads them."""

import struct
from collections.abc import Iterator
from typing import Any

import av
from av.error import FFmpegError
from av.video.reformatter import VideoReformatter

from ...basics.frame import Pixels
from .link import MOST_PIXELS, LinkError, Stream, read_exactly

LARGEST_PACKET = 2**23
_TOUCH, _MOUSE_POINTER, _PRIMARY_BUTTON = 2, -1, 1


def touch_message(down: bool, pixel: tuple[int, int], size: tuple[int, int]) -> bytes:
    """The server silently drops a touch whose `size` is not the video's, if there is a video."""
    action, pressure, buttons = (0, 0xFFFF, _PRIMARY_BUTTON) if down else (1, 0, 0)
    return struct.pack(">BBqiiHHHii", _TOUCH, action, _MOUSE_POINTER, *pixel, *size, pressure, _PRIMARY_BUTTON, buttons)


def read_packets(stream: Stream, major_version: int) -> Iterator[bytes]:
    """H.264 packets, each a whole picture."""
    if read_exactly(stream, 4 if major_version >= 4 else 12)[:4] != b"h264":
        raise LinkError("the device has no H.264 encoder that works")
    session_flag, config_flag = (1 << 63, 1 << 62) if major_version >= 4 else (0, 1 << 63)
    config = b""
    while True:
        flags, size = struct.unpack(">QI", read_exactly(stream, 12))
        if flags & session_flag:  # A new size, which the pictures themselves will tell.
            continue
        if not 0 < size <= LARGEST_PACKET:
            raise LinkError(f"scrcpy announced a packet of {size} bytes")
        payload = bytes(read_exactly(stream, size))
        if flags & config_flag:
            config = payload
        else:
            yield config + payload
            config = b""


def decode(packets: Iterator[bytes]) -> Iterator[Pixels]:
    decoder: Any = av.CodecContext.create("h264", "r")
    # With more threads, or without this flag, the decoder holds pictures back.
    decoder.thread_count, decoder.options = 1, {"flags": "low_delay", "max_pixels": str(MOST_PIXELS)}
    converter = VideoReformatter()

    def pixels(frame: av.VideoFrame) -> Pixels:
        return converter.reformat(frame, format="bgr24", interpolation="FAST_BILINEAR").to_ndarray()  # pyright: ignore

    for packet in packets:
        try:
            frames = decoder.decode(av.Packet(packet))
        except FFmpegError as error:
            raise LinkError("scrcpy's video is damaged") from error
        yield from map(pixels, frames)
