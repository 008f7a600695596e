"""A dataset's labels in memory, kept in step with the disk, where other programs may change them too."""

import os
import secrets
import threading
from contextlib import suppress

from ...basics.errors import InputError
from ...datasets.labels.footage import Footage, recording_of
from ...datasets.labels.store import FRAME_ID, Dataset, Label


class Catalogue:
    def __init__(self, dataset: Dataset) -> None:
        self._dataset = dataset
        self.lock = threading.RLock()
        """Held from reading a label until its change is saved. Windows cannot replace a file that is being read."""
        self.labels: dict[str, Label] = {}
        self.damaged: set[str] = set()
        self.edition = ""
        """Changes whenever a label does."""
        self._stamps: dict[str, tuple[int, int]] = {}
        self._folder_stamp: int | None = None
        self._footage: dict[object, Footage] = {}
        self.refresh()

    def refresh(self) -> None:
        with self.lock:
            folder = self._dataset.label_folder
            if not folder.is_dir() or (stamp := folder.stat().st_mtime_ns) == self._folder_stamp:
                return
            self._folder_stamp, stamps = stamp, {}
            with os.scandir(folder) as files:
                for file in files:
                    if FRAME_ID.fullmatch(frame_id := file.name.removesuffix(".json")) and frame_id != file.name:
                        with suppress(FileNotFoundError):
                            stamps[frame_id] = file.stat().st_mtime_ns, file.inode()
            for frame_id in {frame_id for frame_id, _ in stamps.items() ^ self._stamps.items()}:
                with suppress(InputError):
                    self.read(frame_id)
            self._stamps = stamps

    def read(self, frame_id: str) -> Label:
        """From the disk."""
        with self.lock:
            try:
                label = self._dataset.label(frame_id)
            except InputError:
                self._note(frame_id, None, damaged=True)
                raise
            self._note(frame_id, label)
        if label is None:
            raise InputError("This frame is no longer in the dataset: its label file has been deleted.")
        return label

    def save(self, label: Label) -> None:
        with self.lock:
            self._dataset.save(label)
            self._note(label.id, label)

    def kept(self) -> list[Label]:
        with self.lock:
            return [label for label in self.labels.values() if not label.dropped]

    def footage(self, label: Label) -> Footage | None:
        """None for a dropped frame."""
        with self.lock:
            if (recording := recording_of(label)) not in self._footage:
                self._footage[recording] = Footage([each for each in self.kept() if recording_of(each) == recording])
            return self._footage[recording] if label in self._footage[recording] else None

    def _note(self, frame_id: str, label: Label | None, damaged: bool = False) -> None:
        if (label, damaged) == (self.labels.get(frame_id), frame_id in self.damaged):
            return
        for each in filter(None, (self.labels.pop(frame_id, None), label)):
            self._footage.pop(recording_of(each), None)
        self.labels |= {frame_id: label} if label else {}
        self.damaged = self.damaged | {frame_id} if damaged else self.damaged - {frame_id}
        self.edition = secrets.token_hex(8)
