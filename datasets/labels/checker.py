"""Finds each frame's problems, and remembers the slow part: what the detector had to say."""

import hashlib
import itertools
import json
from array import array
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from ... import perception
from ...basics.ahead import map_ahead
from ...basics.errors import InputError
from ...basics.files import write_atomically
from ...basics.folders import cache_folder
from ...basics.frame import Frame
from ...perception.boxes import Box
from ...perception.detector import Detector
from ...perception.reading import Reading
from ..media.reading import read_picture
from .checks import Problem, problems_among, problems_within
from .footage import Footage, footage_of
from .meaning import detected, trunk_hint
from .store import Dataset, Label

REMEMBERED_READINGS = 500


class Checker:
    def __init__(self, dataset: Dataset, detector_file: Path) -> None:
        self._dataset, self.detector = dataset, Detector(detector_file)
        self._read = lru_cache(REMEMBERED_READINGS)(self._read_anew)
        self._cache = cache_folder() / "checks" / f"{dataset.key}.json"
        # Another detector, or other code, may find other problems.
        code = sorted([*Path(__file__).parent.glob("*.py"), *Path(perception.__file__).parent.rglob("*.py")])
        self._edition = hashlib.sha256(b"".join(path.read_bytes() for path in (detector_file, *code))).hexdigest()
        self._known: dict[str, tuple[str, list[Problem]]] = {}
        with suppress(OSError, ValueError, KeyError, TypeError):
            for frame_id, (digest, rows) in json.loads(self._cache.read_bytes())[self._edition].items():
                self._known[frame_id] = digest, [Problem(text, place and Box.of_row(place)) for text, place in rows]

    def reading(self, label: Label) -> Reading:
        """The detector's."""
        return self._read(self._dataset.path_of(label), trunk_hint(label.boxes))

    def check(self, labels: list[Label]) -> Iterator[tuple[Label, list[Problem]]]:
        """A whole dataset. What an interrupted run has found is remembered too."""
        footage, new = footage_of(labels), {label.id: label for label in labels if not self._knows(label)}
        ahead = map_ahead(self._look_at, new.values(), threads=2)
        try:
            for label in labels:
                if label.id in new:
                    next(ahead).exception()  # Only to wait. `problems` reports what went wrong.
                yield label, self.problems(label, footage[label.id])
        finally:
            if new:
                self.remember()

    def problems(self, label: Label, footage: Footage | None) -> list[Problem]:
        """Those not dismissed."""
        try:
            self._dataset.path_of(label)
            if not self._knows(label):
                self._look_at(label)
        except InputError as error:
            return [Problem(str(error))]
        found = [Problem(f"not accepted on import: {label.warning}")] if label.warning and not label.reviewed else []
        own = self._known[label.id][1]
        found += problems_among(label, footage, own) if footage else own
        return [problem for problem in dict.fromkeys(found) if problem.key not in label.dismissed]

    def remember(self) -> None:
        """For the next run. A cache that cannot be written only costs time."""
        rows = {
            frame_id: (digest, [(text, place and place.as_row()) for text, place in problems])
            for frame_id, (digest, problems) in self._known.copy().items()
        }
        with suppress(OSError):
            write_atomically(self._cache, json.dumps({self._edition: rows}).encode())

    def _knows(self, label: Label) -> bool:
        return self._known.get(label.id, ("",))[0] == _digest(label)

    def _look_at(self, label: Label) -> None:
        self._known[label.id] = _digest(label), problems_within(label, self.reading(label))

    def _read_anew(self, picture: Path, hint: Box | None) -> Reading:
        return detected(self.detector, Frame(read_picture(picture)), hint)


def _digest(label: Label) -> str:
    """Of all that `problems_within` goes by."""
    numbers = array("d", itertools.chain(label.size, [label.is_untouched], sorted(label.covers), *label.boxes))
    return hashlib.sha256(numbers).hexdigest()[:16]
