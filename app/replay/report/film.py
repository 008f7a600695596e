"""The report's pictures as one video, which is a tenth the size of separate pictures."""

import io
from functools import partial

import av
import cv2
import numpy as np

from ....basics.ahead import Behind
from ....basics.frame import Pixels

SIZE = (272, 480)
"""Every picture is stretched to fill this, a wide one on its side. The page gives it back its shape."""

RATE = 25
"""It is never played: the page seeks to the middle of a picture."""

BYTES_A_PICTURE, KEY_PERIOD = 2200, 20
"""Twenty seconds of play then take 3.5 MB as text, and a seek decodes at most that many pictures."""


def fitted(pixels: Pixels) -> Pixels:
    is_wide = pixels.shape[1] > pixels.shape[0]
    is_large = max(pixels.shape[:2]) > 2 * SIZE[1]
    small = cv2.resize(
        pixels, SIZE[::-1] if is_wide else SIZE, interpolation=cv2.INTER_AREA if is_large else cv2.INTER_LINEAR
    )
    return np.asarray(cv2.transpose(small) if is_wide else small, np.uint8)


class Film:
    """VP8, since a Linux browser may lack H.264."""

    def __init__(self) -> None:
        self._data, self._count, self._behind = io.BytesIO(), 0, Behind()
        self._file = av.open(self._data, "w", "webm")
        options = {"deadline": "realtime", "cpu-used": "-8", "lag-in-frames": "0", "qmax": "63"}
        self._stream = self._file.add_stream("libvpx", RATE, options)
        encoder = self._stream.codec_context
        assert isinstance(encoder, av.VideoCodecContext)
        encoder.width, encoder.height = SIZE
        encoder.bit_rate, encoder.gop_size, encoder.thread_count = BYTES_A_PICTURE * 8 * RATE, KEY_PERIOD, 1

    def add(self, picture: Pixels) -> float:
        """Returns the time to seek to."""
        self._behind.do(partial(self._encode, picture, self._count))
        self._count += 1
        return round((self._count - 0.5) / RATE, 3)

    def _encode(self, picture: Pixels, number: int) -> None:
        frame = av.VideoFrame.from_ndarray(cv2.cvtColor(fitted(picture), cv2.COLOR_BGR2YUV_I420), "yuv420p")  # pyright: ignore
        frame.pts = number
        self._file.mux(self._stream.encode(frame))  # pyright: ignore

    def finish(self) -> bytes:
        with self._file:
            self._behind.close()
            if self._count:
                self._file.mux(self._stream.encode(None))  # pyright: ignore
        return self._data.getvalue()
