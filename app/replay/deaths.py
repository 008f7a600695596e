"""Keeps the last seconds before each death by branch, as a short recording of its own."""

import shutil
import time
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from ...basics.ending import Ending
from ...datasets.recording import NoPicture, write_death
from ...perception.reading import Screen
from ..terminal import messages
from .log_lines import line_of
from .vetting import Vetted

FRAMES_BEFORE = 120
FRAMES_AFTER, AFTER_PERIOD_S = 15, 0.1
"""A few frames of the tombstone are enough."""


class Deaths:
    def __init__(self, folder: Path, most: int | None = None) -> None:
        """Past `most` deaths in the folder, the oldest go."""
        self._folder, self._most = folder, most
        self._play: deque[list[Vetted]] = deque(maxlen=FRAMES_BEFORE)
        """For each new picture of play, it and the taps that followed."""
        self._after: list[Vetted] = []
        self._rounds = 0
        # Lossless pictures take most of a second to write, and the next round has begun by then.
        self._scribe = ThreadPoolExecutor(1, "deaths")
        self._writing: Future[None] | None = None
        self.saved: list[Path] = []

    def __call__(self, entry: Vetted) -> None:
        moment = entry.moment
        if moment.ended:
            self._rounds += 1
            if moment.ended.end is Ending.BRANCH and self._play:
                self._save([*(each for turns in self._play for each in turns), *self._after, entry])
            self._play.clear()
            self._after.clear()
        elif moment.screen is Screen.PLAY and moment.sight and moment.sight.changed:
            self._play.append([*self._after[:1], entry])
            self._after.clear()
        elif moment.tap and self._play and not self._after:
            self._play[-1].append(entry)
        elif moment.screen in (Screen.OVER, Screen.OTHER) and self._is_due(entry):
            self._after.append(entry)

    def close(self) -> None:
        self._scribe.shutdown()

    def _is_due(self, entry: Vetted) -> bool:
        after = self._after
        return not after or (
            len(after) < FRAMES_AFTER and entry.moment.time_s - after[-1].moment.time_s > AFTER_PERIOD_S
        )

    def _save(self, entries: list[Vetted]) -> None:
        if self._writing and not self._writing.done():  # Or a stalled disk would fill the memory with pictures.
            entries = [Vetted(each.moment, each.picture and NoPicture.BEHIND) for each in entries]
        self._writing = self._scribe.submit(self._write, entries, self._rounds)

    def _write(self, entries: list[Vetted], round_number: int) -> None:
        folder = self._folder / f"{time.strftime('%Y-%m-%d-%H%M%S')}-{len(self.saved) + 1}"
        try:
            lines = [(line_of(each.moment), each.picture) for each in entries]
            write_death(folder, round_number, lines)
            self.saved.append(folder)
            for old in sorted(self._folder.glob("????-??-??-??????-*"))[: -self._most] if self._most else ():
                shutil.rmtree(old)
        except OSError as error:
            messages.print(f"This death was not saved ({error.strerror}): free some space in {self._folder}.")
