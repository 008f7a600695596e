"""The recording format: a folder of ordinary files. docs/formats.md describes it."""

import itertools
import json
import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np

from ..basics.errors import InputError
from ..basics.files import write_atomically
from ..basics.frame import Area, Frame, Pixels
from ..basics.program import program
from ..perception.boxes import Box
from ..perception.survey import game_area
from .media.reading import MOST_PIXELS, Complain, read_picture, read_video
from .media.writing import VideoWriter, write_png

FORMAT_KEY = "timbertap_recording"
FORMAT_VERSION = 2
LOG, POLICY = "log.jsonl", "policy.safetensors"
_NOTES = "notes.jsonl"
"""In version 1, a death's lines: one for each picture, and no header."""

PICTURE_WIDTH = 272
"""The trunk is then 97 pixels wide: nearly three times what the detector reads."""

LEAST_VIDEO_HEIGHT = 496
"""Room for a 9:16 game, so that one video holds the run however the game's area changes."""

type LogLine = dict[str, Any]


class Picture(NamedTuple):
    pixels: Pixels
    """At any scale. A recording stores them at `picture_size`."""
    area: Area
    """What it shows of the source."""

    def as_frame(self, time_s: float) -> Frame:
        """At the place and size that it had in the source."""
        return Frame(np.asarray(cv2.resize(self.pixels, self.area[2:]), np.uint8), time_s, self.area[:2])


class NoPicture(StrEnum):
    """Why a new frame of the game was not stored."""

    UNASKED = "unasked"
    COVERED = "covered"
    UNCHECKED = "unchecked"
    """The run ended before a cover could have been noticed."""
    BEHIND = "behind"


def picture_size(area: Area) -> tuple[int, int]:
    return PICTURE_WIDTH, max(1, round(area.height * PICTURE_WIDTH / area.width))


def is_recording(path: Path) -> bool:
    return _log_in(path).is_file()


def recordings_in(path: Path) -> list[Path]:
    """A recording itself, or those under a folder. A recording's own deaths are part of it."""
    if is_recording(path):
        return [path]
    folders = (each for each in path.glob("[!.]*/") if not each.is_symlink())
    return [found for folder in folders for found in recordings_in(folder)]


def count_frames(folder: Path) -> int:
    with _log_in(folder).open("rb") as log:
        return sum(b'"sight"' in line for line in log)


def _log_in(folder: Path) -> Path:
    return folder / LOG if (folder / LOG).is_file() else folder / _NOTES


class RecordingWriter:
    def __init__(self, folder: Path, header: LogLine, policy: Path) -> None:
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise InputError(f"{folder} is not empty, and a recording never overwrites: choose a new folder.")
        self.folder = folder
        write_atomically(folder / POLICY, policy.read_bytes())
        self._log = (folder / LOG).open("x", encoding="utf-8", buffering=1)
        self._video: VideoWriter | None = None
        self._videos = self._pictures = 0
        self.write(_header(header))

    def write(self, line: LogLine, picture: Picture | NoPicture | None = None) -> None:
        where = self._film(picture.pixels, line["t"]) if isinstance(picture, Picture) else {}
        self._log.write(_text(line, picture, where))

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


def write_death(folder: Path, round_number: int, lines: Sequence[tuple[LogLine, Picture | NoPicture | None]]) -> None:
    """The end of a round, with lossless pictures if any."""
    texts, count = [_text(_header({"round": round_number}), None, {})], 0
    for line, picture in lines:
        texts.append(_text(line, picture, {"index": count}))
        if isinstance(picture, Picture):
            write_png(folder / _png_name(count), picture.pixels)
            count += 1
    write_atomically(folder / LOG, "".join(texts).encode())


class Recording:
    def __init__(self, folder: Path) -> None:
        self.folder, self.policy = folder, folder / POLICY
        self.log = _log_in(folder)
        self._is_notes = self.log.name == _NOTES
        self.header: LogLine = {FORMAT_KEY: 1, "round": None}
        if not self._is_notes:
            self.header = next(self._lines(lambda _: None), {})
        if FORMAT_KEY not in self.header:
            raise InputError(f"{self.log} is not a timbertap log: give a folder made by --record.")
        if (version := self.header[FORMAT_KEY]) not in range(1, FORMAT_VERSION + 1):
            raise InputError(f"{folder} is in recording format {version}: upgrade timbertap to open it.")

    @property
    def other_program(self) -> str | None:
        """The one that wrote it, unless that is this one."""
        written_by = str(self.header.get("program", "0.1.0"))
        return None if written_by == program() else written_by

    @property
    def is_death(self) -> bool:
        """It holds only the end of a round."""
        return "round" in self.header

    def entries(self, complain: Complain, pictures: bool = True) -> Iterator[tuple[LogLine, Frame | None]]:
        """Each line after the header, with its picture as a frame of the source."""
        for line, picture in self.pictured(complain, pictures):
            yield line, picture and picture.as_frame(line.get("t", 0))

    def pictured(self, complain: Complain, pictures: bool = True) -> Iterator[tuple[LogLine, Picture | None]]:
        """Each line after the header, with its picture as it is stored."""
        reel = _Reel(self.folder, complain)
        for number, line in enumerate(itertools.islice(self._lines(complain), not self._is_notes, None)):
            picture = None
            # A line that has lost its picture's place is still good for its readings.
            with suppress(LookupError, TypeError, ValueError):
                if pictures and self._is_notes:
                    picture = reel.beside_notes(number, line)
                elif pictures and "picture" in line:
                    picture = reel.picture(line["picture"])
            yield line, picture

    def _lines(self, complain: Complain) -> Iterator[LogLine]:
        with self.log.open(encoding="utf-8-sig", errors="replace") as log:
            for number, text in enumerate(log, 1):
                try:
                    line = json.loads(text)
                except ValueError:
                    line = None
                if isinstance(line, dict):
                    yield line
                elif text.strip():
                    fault = "damaged" if text.endswith("\n") else "cut off"
                    complain(f"{self.log} is {fault} at line {number}: the other lines were read.")


class _Reel:
    """Fetches a recording's pictures, in order."""

    def __init__(self, folder: Path, complain: Complain) -> None:
        self._folder, self._complain = folder, complain
        self._video, self._frames = 0, enumerate(())

    def picture(self, where: LogLine) -> Picture | None:
        area, index = Area(*map(int, where["area"])), int(where["index"])
        if not (min(area.width, area.height) > 0 and area.size <= MOST_PIXELS):
            raise ValueError(area)
        if "video" not in where:
            pixels = self._png(index)
        else:
            if where["video"] != self._video:
                self._video = int(where["video"])
                self._frames = enumerate(self._decoded(self._video))
            pixels = next((frame.pixels for number, frame in self._frames if number >= index), None)
        return None if pixels is None else Picture(pixels[-picture_size(area)[1] :], area)

    def beside_notes(self, index: int, line: LogLine) -> Picture | None:
        """Version 1 did not store where a death's picture lay, but its sides and bottom follow from the trunk."""
        if (pixels := self._png(index)) is None:
            return None
        area = game_area(Box.of_row(line["sight"]["trunk"]), top=0)
        height = round(area.width * len(pixels) / PICTURE_WIDTH)
        return Picture(pixels, area._replace(top=area.bottom - height, height=height))

    def _png(self, index: int) -> Pixels | None:
        try:
            return read_picture(self._folder / _png_name(index))
        except InputError as error:
            self._complain(str(error))
            return None

    def _decoded(self, number: int) -> Iterator[Frame]:
        try:
            yield from read_video(self._folder / _video_name(number), self._complain)
        except InputError as error:
            self._complain(str(error))


def _header(facts: LogLine) -> LogLine:
    return {FORMAT_KEY: FORMAT_VERSION, "program": program(), **facts}


def _text(line: LogLine, picture: Picture | NoPicture | None, where: LogLine) -> str:
    if isinstance(picture, Picture):
        line = line | {"picture": where | {"area": picture.area}}
    elif picture and "sight" in line:
        line = line | {"no_picture": picture}
    return json.dumps(line, separators=(",", ":")) + "\n"


def _video_name(number: int) -> str:
    return f"video-{number}.mp4"


def _png_name(index: int) -> str:
    return f"{index:03}.png"
