"""The recording format: a folder of ordinary files. docs/formats.md describes it."""

import json
import math
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from ..basics.errors import InputError
from ..basics.files import write_atomically
from ..basics.frame import Area, Frame, Pixels
from .media.reading import Complain, read_video
from .media.writing import VideoWriter

FORMAT_KEY = "timbertap_recording"
FORMAT_VERSION = 1
LOG, POLICY = "log.jsonl", "policy.safetensors"

PICTURE_WIDTH = 272
"""The trunk is then 97 pixels wide: nearly three times what the detector reads."""

LEAST_VIDEO_HEIGHT = 496
"""Room for a 9:16 game, so that one video holds the run however the game's area changes."""

type LogLine = dict[str, Any]


def picture_size(area: Area) -> tuple[int, int]:
    return PICTURE_WIDTH, max(1, round(area.height * PICTURE_WIDTH / area.width))


def is_recording(path: Path) -> bool:
    return (path / LOG).is_file()


class RecordingWriter:
    def __init__(self, folder: Path, header: LogLine, policy: Path) -> None:
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise InputError(f"{folder} is not empty, and a recording never overwrites: choose a new folder.")
        self.folder = folder
        write_atomically(folder / POLICY, policy.read_bytes())
        self._log = (folder / LOG).open("x", encoding="utf-8", buffering=1)
        self._video: VideoWriter | None = None
        self._videos = self._pictures = 0
        self.write({FORMAT_KEY: FORMAT_VERSION, **header})

    def write(self, line: LogLine, picture: Pixels | None = None, area: Area | None = None) -> None:
        """A picture shows `area`, at `picture_size`."""
        if picture is not None:
            line = line | {"picture": {**self._film(picture, line["t"]), "area": area}}
        self._log.write(json.dumps(line, separators=(",", ":")) + "\n")

    def close(self) -> None:
        with suppress(OSError), self._log:
            if self._video:
                self._video.close()

    def _film(self, picture: Pixels, time_s: float) -> LogLine:
        if self._video is None or len(picture) > self._video.size[1]:
            if self._video:
                self._video.close()
            self._videos, self._pictures = self._videos + 1, 0
            height = max(LEAST_VIDEO_HEIGHT, math.ceil(len(picture) / 16) * 16)
            self._video = VideoWriter(self.folder / _video_name(self._videos), (PICTURE_WIDTH, height))
        self._video.write(np.pad(picture, ((self._video.size[1] - len(picture), 0), (0, 0), (0, 0))), time_s)
        self._pictures += 1
        return {"video": self._videos, "index": self._pictures - 1}


class Recording:
    def __init__(self, folder: Path) -> None:
        self.folder, self.policy = folder, folder / POLICY
        header = next(self._lines(lambda _: None), {})
        if FORMAT_KEY not in header:
            raise InputError(f"{folder / LOG} is not a timbertap log: give a folder made by --record.")
        if header[FORMAT_KEY] != FORMAT_VERSION:
            raise InputError(f"{folder} is in recording format {header[FORMAT_KEY]}: upgrade timbertap to open it.")
        self.header = header

    def entries(self, complain: Complain, pictures: bool = True) -> Iterator[tuple[LogLine, Frame | None]]:
        """Each line after the header, with its picture at the place and size that it had in the source."""
        lines, number, frames = self._lines(complain), 0, iter(())
        next(lines)
        for line in lines:
            frame, where = None, line.get("picture")
            if where and pictures:
                if where["video"] != number:
                    number, frames = where["video"], self._frames(where["video"], complain)
                frame = next(frames, None)
            yield line, _in_place(frame, Area(*where["area"]), line["t"]) if frame and where else None

    def _frames(self, number: int, complain: Complain) -> Iterator[Frame]:
        try:
            yield from read_video(self.folder / _video_name(number), complain)
        except InputError as error:
            complain(str(error))

    def _lines(self, complain: Complain) -> Iterator[LogLine]:
        with (self.folder / LOG).open(encoding="utf-8-sig", errors="replace") as log:
            for number, text in enumerate(filter(str.strip, log), 1):
                try:
                    yield dict(json.loads(text))
                except ValueError, TypeError:
                    complain(f"{self.folder / LOG} is cut off at line {number}: the lines before it were read.")
                    return


def _video_name(number: int) -> str:
    return f"video-{number}.mp4"


def _in_place(frame: Frame, area: Area, time_s: float) -> Frame:
    pixels = cv2.resize(frame.pixels[-picture_size(area)[1] :], (area.width, area.height))
    return Frame(np.asarray(pixels, np.uint8), time_s, (area.left, area.top))
