"""Stores a run and its deaths without holding up the loop. Unless asked to record, it stores no pixels."""

import queue
import threading
from dataclasses import replace
from pathlib import Path

from ...basics.folders import state_folder
from ...datasets.recording import NoPicture, RecordingWriter
from ..terminal import messages
from .deaths import Deaths
from .log_lines import line_of
from .moments import Moment
from .vetting import Vetted, vetted

DEATHS_KEPT = 10
MOST_WAITING_PICTURES = 8
"""When the disk falls this far behind, pictures are left out. Lines never are."""


class Recorder:
    def __init__(self, writer: RecordingWriter | None) -> None:
        self._writer, self._is_recording = writer, writer is not None
        self._deaths = Deaths(writer.folder / "deaths") if writer else Deaths(state_folder() / "deaths", DEATHS_KEPT)
        self._waiting: queue.SimpleQueue[Moment | None] = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._work, name="recorder", daemon=True)
        self._thread.start()

    @property
    def deaths(self) -> list[Path]:
        return self._deaths.saved

    def __call__(self, moment: Moment) -> None:
        if moment.sight or moment.tap or moment.ended:
            keeps_frame = self._is_recording and self._waiting.qsize() <= MOST_WAITING_PICTURES
            self._waiting.put(moment if keeps_frame else replace(moment, frame=None))

    def close(self) -> None:
        self._waiting.put(None)
        self._thread.join()
        self._deaths.close()

    def _work(self) -> None:
        moments = iter(self._waiting.get, None)
        for entry in vetted(moments) if self._is_recording else (Vetted(each, NoPicture.UNASKED) for each in moments):
            self._write(entry)
            self._deaths(entry)
        self._close_writer()

    def _write(self, entry: Vetted) -> None:
        try:
            if self._writer:
                self._writer.write(line_of(entry.moment), entry.picture)
        except OSError as error:
            messages.print(f"Recording has stopped ({error.strerror}): free some space. The game goes on.")
            self._close_writer()

    def _close_writer(self) -> None:
        if self._writer:
            self._writer.close()
        self._writer = None
