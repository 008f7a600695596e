"""Writing video."""

import io
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path

import av
import cv2
from PIL import Image

from ...basics.files import MAKERS_MARK, write_atomically
from ...basics.frame import Pixels

_MILLISECOND = Fraction(1, 1000)


class VideoWriter:
    """H.264 in a fragmented MP4, which any player opens, and which a crash only cuts short."""

    def __init__(self, path: Path, size: tuple[int, int], comment: str = "") -> None:
        """Both sides must be even."""
        options = {"movflags": "empty_moov+default_base_moof", "frag_duration": "200000", "flush_packets": "1"}
        self._file = av.open(str(path), "w", "mp4", options)
        self._file.metadata["comment"] = comment
        self._stream = self._file.add_stream("libx264", 60, {"preset": "ultrafast", "tune": "zerolatency", "crf": "23"})
        encoder = self._stream.codec_context
        encoder.width, encoder.height = self.size = size
        encoder.time_base, encoder.thread_count = _MILLISECOND, 1
        self._start_s: float | None = None
        self._last_ms = -1

    def write(self, picture: Pixels, time_s: float) -> None:
        self._start_s = time_s if self._start_s is None else self._start_s
        frame = av.VideoFrame.from_ndarray(cv2.cvtColor(picture, cv2.COLOR_BGR2YUV_I420), "yuv420p")  # pyright: ignore
        self._last_ms = max(self._last_ms + 1, round((time_s - self._start_s) * 1000))
        frame.pts, frame.time_base = self._last_ms, _MILLISECOND
        self._file.mux(self._stream.encode(frame))

    def close(self) -> None:
        with self._file:
            self._file.mux(self._stream.encode(None))


def write_gif(path: Path, pictures: Sequence[Pixels], period_s: float) -> None:
    first, *rest = (
        Image.fromarray(picture[..., ::-1]).quantize(128, Image.Quantize.FASTOCTREE) for picture in pictures
    )
    data = io.BytesIO()
    first.save(
        data, "GIF", save_all=True, append_images=rest, duration=round(period_s * 1000), loop=0, comment=MAKERS_MARK
    )
    write_atomically(path, data.getvalue())


def write_png(path: Path, picture: Pixels) -> None:
    write_atomically(path, cv2.imencode(".png", picture)[1].tobytes())
