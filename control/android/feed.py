"""Reads a camera on a thread of its own, and keeps the newest picture."""

import threading
import time
from collections.abc import Callable

import cv2
import numpy as np

from ...basics.frame import Pixels
from ..newest import Newest
from .cameras import Camera, Screenrecord
from .link import LinkError

SLOW_CAPTURE_S = 0.12
"""A screenshot that takes longer is worth far more if it waits for the taps that the last one led to."""

THINKING_S = 0.02
"""For the bot to start tapping on a new picture."""

TAPS_SHOW_S = 0.12
"""From a tap's release until the tree has stopped falling."""

TURNING_S = 0.3
"""Android stills the screen for longer than this while it turns."""

THUMBNAIL_SIZE, DIFFERENT_LEVELS, DIFFERENT_SHARE = (45, 80), 40, 0.002
"""Two methods' pictures of one screen differ by less than this, through any scaling and compression."""


class Feed:
    def __init__(self, name: str, camera: Camera, untouched_s: Callable[[], float]) -> None:
        """`untouched_s` gives the time since the last tap, and 0 during one."""
        self.name, self.camera, self._untouched_s = name, camera, untouched_s
        self.newest = Newest[tuple[Pixels, float]]()
        """With the time at which it was asked for, if it waited for the taps, and else 0."""
        self.picture: Pixels | None = None
        self.count = 0
        self.possible_turns = 0
        """`screenrecord` keeps its size when the screen turns, so a pause is the only sign of that."""
        self.capture_s = 0.0
        """How long the last picture took to come."""
        self.changed_s = time.perf_counter()
        self.error: Exception | None = None
        self._closed = False
        self._thread = threading.Thread(target=self._read, name="adb-frames", daemon=True)
        self._thread.start()

    def shows(self, screenshot: Pixels) -> bool:
        assert self.picture is not None
        ours, theirs = (
            cv2.resize(picture, THUMBNAIL_SIZE, interpolation=cv2.INTER_AREA) for picture in (self.picture, screenshot)
        )
        return bool((cv2.absdiff(ours, theirs).max(axis=2) > DIFFERENT_LEVELS).mean() < DIFFERENT_SHARE)

    def close(self) -> None:
        self._closed = True
        self.camera.close()

    def _read(self) -> None:
        try:
            while not self._closed:
                started_s, taps_had_shown = time.perf_counter(), self._untouched_s() >= TAPS_SHOW_S
                picture = self.camera.read()
                last_s, self.capture_s = self.capture_s, time.perf_counter() - started_s
                self.possible_turns += isinstance(self.camera, Screenrecord) and last_s < TURNING_S < self.capture_s
                is_slow = not self.camera.is_stream and self.capture_s > SLOW_CAPTURE_S
                self.newest.put((picture, started_s if is_slow and taps_had_shown else 0.0))
                if self.picture is None or not np.array_equal(picture, self.picture):
                    self.changed_s = time.perf_counter()
                self.picture, self.count = picture, self.count + 1
                if is_slow:
                    self._wait_for_taps()
        except (LinkError, OSError) as error:
            self.error = error
        except Exception as error:
            self.newest.fail(error)

    def _wait_for_taps(self) -> None:
        time.sleep(THINKING_S)
        while not self._closed and self._untouched_s() < TAPS_SHOW_S:
            time.sleep(0.005)
