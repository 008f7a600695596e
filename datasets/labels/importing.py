"""Takes another tool's export into a dataset.

What cannot be taken at face value is put right where the files say how. Otherwise the frame comes in unreviewed, with
the cause as its warning, so that nothing is trained on it unseen.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
from PIL import Image

from ...basics.ahead import map_ahead
from ...basics.errors import InputError
from ...basics.frame import Frame, Pixels
from ...perception.boxes import Box, Kind
from ...perception.detector import Detector
from ...perception.finder import find_game
from ...perception.reading import CONVINCING, Reading
from ..media.reading import read_picture
from .classes import Classes
from .layouts import Export
from .meaning import MATCHING_IOU, has_match
from .metadata import orientation_of
from .placing import TURNS, placed, same_boxes, turned_box
from .store import FRAME_ID, Dataset, Label, Origin, id_of

SAMPLED = 40
MISFIT_SHARE = 0.1
"""Of the sampled pictures. One list names the classes of all, so beyond this the rest are in doubt as well."""

MISFIT = "the boxes do not fit their class names: the list of classes may be in another order"
TURNED = "the picture has an EXIF rotation, and the boxes do not fit their class names on it"
MAYBE_TURNED = "the picture has an EXIF rotation, and nothing tells whether the boxes were drawn before or after it"
UNLABELLED = "the picture has no labels"


@dataclass(frozen=True)
class _Candidate:
    file: Path
    pixels: Pixels
    id: str
    label: Label
    skipped: Counter[str]


class Importer:
    def __init__(self, export: Export, classes: Classes, detector: Detector) -> None:
        self._export, self._classes, self._detector = export, classes, detector
        self.pictures = self.boxes = self.replaced = 0
        self.warnings: Counter[str] = Counter()

    def run(self, dataset: Dataset, replacing: bool, complain: Callable[[str], None]) -> Iterator[None]:
        """Yields after each picture. What is left out is counted in the export's `skipped`."""
        misnamed = self._is_misnamed()
        for file, coming in zip(self._export.sheets, map_ahead(self._read, self._export.sheets, 2), strict=True):
            try:
                candidate = coming.result()
            except InputError as error:
                complain(str(error).replace(str(file), str(Origin.of_picture(file, self._export.folder))))
                self._export.skipped["unreadable pictures"] += 1
            else:
                label = _doubted(candidate.label, MISFIT) if misnamed and candidate.label.reviewed else candidate.label
                self._store(replace(candidate, label=label), dataset, replacing)
            yield

    def _store(self, candidate: _Candidate, dataset: Dataset, replacing: bool) -> None:
        label, skipped = candidate.label, self._export.skipped
        known = dataset.label(candidate.id) or self._older_self(candidate, dataset)
        if known is None:
            dataset.add(candidate.id, candidate.pixels, candidate.file, label)
        elif not label.boxes and not label.reviewed:
            skipped["pictures that the dataset already has"] += 1
            return
        elif known.is_untouched:
            dataset.save(_corrected(known, label, label.covers))
        elif same_boxes(known.boxes, label.boxes):
            skipped["pictures that the dataset already has"] += 1
            return
        elif not replacing:
            skipped["pictures that the dataset has with other boxes: add --replace to take the export's"] += 1
            return
        elif known.reviewed and not label.reviewed:
            skipped[f"replacements of accepted frames, since {label.warning}"] += 1
            return
        else:
            dataset.save(_corrected(known, label, label.covers & known.labelled_kinds))
            self.replaced += 1
        self.pictures, self.boxes = self.pictures + 1, self.boxes + len(label.boxes)
        self.warnings[label.warning] += not label.reviewed
        skipped.update(candidate.skipped)

    def _older_self(self, candidate: _Candidate, dataset: Dataset) -> Label | None:
        """A tool may save our picture again, with other pixels, but it keeps our id in the name."""
        named = FRAME_ID.search(candidate.file.stem.partition(".rf.")[0])
        known = dataset.label(named[0]) if named else None
        if known is None or known.size != candidate.label.size:
            return None
        return known if _look_alike(dataset.frame_of(known).pixels, candidate.pixels) else None

    def _is_misnamed(self) -> bool:
        labelled = [file for file, sheets in self._export.sheets.items() if any(sheet.boxes for sheet in sheets)]
        sample = labelled[:: math.ceil(len(labelled) / SAMPLED) or 1]
        coming = map_ahead(lambda file: self._read(file, sampled=True).label.warning, sample, 2)
        warnings = [each.result() for each in coming if not isinstance(each.exception(), InputError)]
        return warnings.count(MISFIT) > MISFIT_SHARE * len(warnings)

    def _read(self, file: Path, sampled: bool = False) -> _Candidate:
        pixels, skipped = read_picture(file), Counter[str]()
        size, entry = (pixels.shape[1], pixels.shape[0]), self._export.entries.get(file.stem)
        origin = Origin.of_picture(file, self._export.folder)
        label = Label(
            "",
            size,
            replace(origin, recording=entry.recording, order=entry.order) if entry else origin,
            covers=self._classes.kinds(entry.covers) if entry else self._classes.with_boxes,
            reviewed=True,
        )
        sheets = [each for each in self._export.sheets[file] if each.boxes or entry or not each.empty_means_unlabelled]
        if not sheets:
            return _Candidate(file, pixels, id_of(pixels), _doubted(label, UNLABELLED), skipped)
        with Image.open(file) as picture:
            turn = orientation_of(picture)
        sheet, *others = sorted(sheets, key=lambda sheet: -len(sheet.boxes))
        boxes, warning = placed(sheet, self._classes, size, turn, skipped)
        if not all(same_boxes(boxes, placed(other, self._classes, size, turn, Counter())[0]) for other in others):
            warning = "two label files say different things about it"
        turn_unknown = turn in TURNS and not (turn >= 5 and sheet.declared_size)
        if not (warning or entry) and (sampled or turn_unknown or not sheet.boxes or self._is_crowded(boxes)):
            reading = find_game(self._detector, Frame(pixels))
            warning = self._warning(boxes, reading, turn_unknown) if sheet.boxes else _emptiness_warning(reading)
            if warning == TURNED and self._fit(turned := tuple(turned_box(box, turn, size) for box in boxes), reading):
                boxes, warning = turned, f"{TURNED}, so they were turned with it"
        label = replace(label, boxes=boxes)
        return _Candidate(file, pixels, id_of(pixels), _doubted(label, warning) if warning else label, skipped)

    def _warning(self, boxes: Sequence[Box], reading: Reading, turn_unknown: bool) -> str:
        fit = self._fit(boxes, reading)
        if turn_unknown:
            return {True: "", False: TURNED, None: MAYBE_TURNED}[fit]
        return MISFIT if fit is False or self._is_crowded(boxes) else ""

    def _fit(self, boxes: Sequence[Box], reading: Reading) -> bool | None:
        """Whether the boxes lie on what they are named after. None where the detector cannot tell."""
        seen = [box for box in (reading.figure, *reading.branches) if box and box.confidence >= CONVINCING]
        ours = [box for box in boxes if box.kind in {each.kind for each in seen} - self._classes.lumped]
        if not (reading.is_convincing and ours):
            return None
        fitting = [box for box in boxes if box.kind not in self._classes.lumped and has_match(box, reading.boxes)]
        swapped = any(box.iou(other) > 2 * MATCHING_IOU for box in ours if box not in fitting for other in seen)
        return bool(fitting) and not swapped

    def _is_crowded(self, boxes: Sequence[Box]) -> bool:
        """Several players and one branch are the mark of swapped names, even in a game that the detector misses."""
        counts = Counter(box.kind for box in boxes if box.kind not in self._classes.lumped)
        return counts[Kind.PLAYER] > 1 and counts[Kind.BRANCH] == 1


def _emptiness_warning(reading: Reading) -> str:
    return "its label file is empty, though the picture shows a game in play" if reading.player else ""


def _doubted(label: Label, warning: str) -> Label:
    return replace(label, reviewed=False, warning=warning, doubt=1.0)


def _corrected(known: Label, new: Label, covers: frozenset[Kind]) -> Label:
    kept = {"picture": known.picture, "origin": known.origin, "dropped": known.dropped}
    return replace(new, **kept, covers=covers, revision=known.revision + 1)


def _look_alike(one: Pixels, other: Pixels) -> bool:
    """Compression leaves more than this, and an augmented twin less."""
    return cv2.PSNR(one, other) > 27
