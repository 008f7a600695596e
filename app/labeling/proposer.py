"""Proposes boxes in the background, while a person goes on labeling."""

import threading

from ...basics.errors import TimbertapError
from ...datasets.labels.proposing import moved_with_the_tree, proposals
from ...datasets.labels.store import Dataset, Label
from ...perception.detector import Detector
from .catalogue import Catalogue


class Proposer:
    def __init__(self, dataset: Dataset, catalogue: Catalogue, detector: Detector) -> None:
        self._dataset, self._catalogue, self._detector = dataset, catalogue, detector
        self._asked = threading.Event()
        self.looked_at: int | None = None
        """Frames so far. None while there is nothing to do."""
        self.runs_done, self.failure = 0, ""
        threading.Thread(target=self._work, daemon=True).start()

    def ask(self) -> None:
        """Starts afresh, with the examples that there are now."""
        with self._catalogue.lock:
            self.looked_at, self.failure = 0, ""
            self._asked.set()

    def _work(self) -> None:
        while self._asked.wait():
            self._asked.clear()
            try:
                self._propose()
            except (OSError, TimbertapError) as error:
                self.failure = f"No more boxes could be proposed: {error}"
            with self._catalogue.lock:
                self.looked_at = 0 if self._asked.is_set() else None
                self.runs_done += 1

    def _propose(self) -> None:
        for count, label in enumerate(proposals(self._dataset, self._catalogue.kept(), self._detector), 1):
            if self._asked.is_set():
                return
            self._save(label)
            self.looked_at = count
        for label in moved_with_the_tree(self._catalogue.kept()):
            self._save(label)

    def _save(self, label: Label) -> None:
        with self._catalogue.lock:
            if self._dataset.save_proposal(label):
                self._catalogue.read(label.id)
