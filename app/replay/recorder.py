"""Stores a run, and the last seconds before each death by branch, without holding up the loop."""

import json
import queue
import shutil
import threading
import time
from collections import deque
from dataclasses import replace
from pathlib import Path

from ...basics.ending import Ending
from ...basics.files import write_atomically
from ...basics.folders import state_folder
from ...basics.frame import Pixels
from ...datasets.media.writing import write_png
from ...datasets.recording import LogLine, RecordingWriter, picture_size
from ...perception.reading import Screen
from ..terminal import messages
from .annotation import shrunk
from .log_lines import line_of
from .moments import Moment

PICTURES_BEFORE_DEATH = 120
DEATHS_KEPT = 10
COVER_NOTICED_S = 0.15
"""A window over the game shows in pictures for this long before the guard knows of it, so they wait."""

MOST_WAITING_PICTURES = 8
"""When the disk falls this far behind, pictures are left out. Lines never are."""


def deaths_folder() -> Path:
    return state_folder() / "deaths"


class Recorder:
    def __init__(self, writer: RecordingWriter | None) -> None:
        self._writer = writer
        self._deaths_folder = writer.folder / "deaths" if writer else deaths_folder()
        self._bounded = writer is None
        self._recent: deque[tuple[LogLine, Pixels]] = deque(maxlen=PICTURES_BEFORE_DEATH)
        self._waiting: queue.SimpleQueue[Moment | None] = queue.SimpleQueue()
        self.deaths: list[Path] = []
        self._thread = threading.Thread(target=self._work, name="recorder", daemon=True)
        self._thread.start()

    def __call__(self, moment: Moment) -> None:
        if moment.sight or moment.tap:
            behind = self._waiting.qsize() > MOST_WAITING_PICTURES
            self._waiting.put(replace(moment, frame=None) if behind else moment)

    def close(self) -> None:
        self._waiting.put(None)
        self._thread.join()

    def _work(self) -> None:
        unvetted: deque[Moment] = deque()
        while moment := self._waiting.get():
            if moment.obstructed:
                unvetted = deque(replace(each, frame=None) for each in unvetted)
            unvetted.append(moment)
            while moment.time_s - unvetted[0].time_s > COVER_NOTICED_S:
                self._try_to_store(unvetted.popleft())
        for moment in unvetted:
            self._try_to_store(moment)
        self._close_writer()

    def _try_to_store(self, moment: Moment) -> None:
        try:
            self._store(moment)
        except OSError as error:
            messages.print(f"Recording has stopped ({error.strerror}): free some space. The game goes on.")
            self._close_writer()

    def _store(self, moment: Moment) -> None:
        sight, area, picture = moment.sight, moment.game_area, None
        # Anything but play and game over may be some other window, an advert or a message.
        if moment.frame and area and sight and sight.changed and sight.reading.screen is not Screen.OTHER:
            part = moment.frame.cropped(area)
            area, picture = part.area, shrunk(part, picture_size(part.area))
        line = line_of(moment) if self._writer or picture is not None else {}
        if picture is not None and (moment.screen is Screen.PLAY or self._is_due(moment)):
            self._recent.append((line, picture))
        if self._writer:
            self._writer.write(line, picture, area)
        if moment.ended:
            if moment.ended.end is Ending.BRANCH:
                self._keep_death()
            self._recent.clear()

    def _is_due(self, moment: Moment) -> bool:
        """A few pictures of the tombstone are enough. The rest of the room is for what led to it."""
        return bool(self._recent) and moment.time_s - self._recent[-1][0]["t"] > 0.1

    def _keep_death(self) -> None:
        folder = self._deaths_folder / f"{time.strftime('%Y-%m-%d-%H%M%S')}-{len(self.deaths) + 1}"
        for index, (_, picture) in enumerate(self._recent):
            write_png(folder / f"{index:03}.png", picture)
        write_atomically(folder / "notes.jsonl", "".join(json.dumps(line) + "\n" for line, _ in self._recent).encode())
        self.deaths.append(folder)
        if self._bounded:
            for old in sorted(self._deaths_folder.glob("????-??-??-??????-*"))[:-DEATHS_KEPT]:
                shutil.rmtree(old)

    def _close_writer(self) -> None:
        if self._writer:
            self._writer.close()
        self._writer = None
