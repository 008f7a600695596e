"""Fine-tunes the detector on a user's frames, and shows whether that helped."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from rich import box
from rich.table import Table
from supervision.metrics import MeanAveragePrecision

from ...basics.errors import InputError
from ...basics.frame import Frame, Pixels
from ...datasets.labels.exporting import as_detections
from ...datasets.labels.meaning import completed, detected, labelled_reading
from ...datasets.labels.splits import split
from ...datasets.labels.store import Dataset, Label
from ...datasets.labels.views import Mixed, Patch
from ...datasets.media.writing import write_png
from ...perception.boxes import Box
from ...perception.detector import Detector
from ...perception.lens import Lens
from ...perception.reading import Reading
from ...perception.survey import game_area
from ...policy.actor import Actor
from ..replay.annotation import annotated
from ..replay.moments import Moment, still_moment
from ..terminal import messages, progress_bar, results

MISSES_SHOWN, MISSES_ACROSS, MISS_SIZE = 18, 6, (200, 370)
MISS_HEIGHT = 4.7
"""Trunk widths above the foot, to take in all of row 1."""

LOSS_OF_MAP = 0.02
"""Less than this is noise."""


@dataclass(frozen=True)
class Score:
    states: float
    mean_precision: float
    misses: list[Pixels]


class FineTuning:
    def __init__(self, dataset: Dataset, shipped: Detector, actor: Actor) -> None:
        self._dataset, self._shipped, self._actor = dataset, shipped, actor
        labels, unreviewed = dataset.reviewed()
        self._training, self._held = split(labels)
        if not self._held:
            raise InputError(f"{dataset.folder} has too few reviewed frames to train and test on: review at least 3.")
        messages.print(
            f"{len(self._training)} frames to train on, {len(self._held)} to test on, {unreviewed} unreviewed."
        )

    def examples(self) -> Mixed:
        patches = []
        with progress_bar("Reading", len(self._training)) as progress:
            for label in self._training:
                patches.append(Patch.of(*self._completed(label)))
                progress(len(patches), "")
        return Mixed(patches)

    def compare(self, trained: Path) -> None:
        before, after = self._score(self._shipped), self._score(Detector(trained))
        table = Table(f"On {len(self._held)} unseen frames", "Before", "After", box=box.SIMPLE_HEAD)
        table.add_row("Six rows and player right", f"{before.states:.1%}", f"{after.states:.1%}")
        table.add_row("mAP at 50% overlap", f"{before.mean_precision:.3f}", f"{after.mean_precision:.3f}")
        results.print(table)
        if after.misses:
            write_png(trained.with_name("misses.png"), _sheet(after.misses))
            results.print(f"The remaining misses are in {trained.with_name('misses.png')}")
        if (after.states, after.mean_precision) < (before.states, before.mean_precision - LOSS_OF_MAP):
            results.print("The result is worse than the shipped detector: run `timbertap label check`, and label more.")

    def _completed(self, label: Label) -> tuple[Frame, list[Box]]:
        frame = self._dataset.frame_of(label)
        return frame, completed(label, detected(self._shipped, frame, label))

    def _score(self, detector: Detector) -> Score:
        metric, misses, wrong = MeanAveragePrecision(), [], 0
        for label in self._held:
            frame, boxes = self._completed(label)
            moment, truth = still_moment(detector, self._actor, frame), labelled_reading(boxes)
            assert moment.sight
            found = [each.clipped(*label.size) for each in moment.sight.reading.boxes if each.kind in label.covers]
            metric.update(as_detections(found), as_detections(label.boxes))
            if (moment.state, moment.sight.reading.player) != (truth.state, truth.player):
                wrong += 1
                misses += [_miss(frame, moment, truth)] if wrong <= MISSES_SHOWN else []
        return Score(1 - wrong / len(self._held), max(0.0, float(metric.compute().map50)), misses)


def _miss(frame: Frame, moment: Moment, truth: Reading) -> Pixels:
    trunk = truth.trunk
    lens = Lens.fitting(game_area(trunk, trunk.bottom - MISS_HEIGHT * trunk.width) if trunk else frame.area, MISS_SIZE)
    picture = np.pad(annotated(lens.view(frame), lens.area, moment), ((0, 28), (0, 0), (0, 0)))
    words = f"labelled {' '.join(map(str, truth.state))}" if truth.state else f"labelled {truth.screen}"
    cv2.putText(picture, words, (6, len(picture) - 9), cv2.FONT_HERSHEY_SIMPLEX, 0.52, (240, 240, 240), 1, cv2.LINE_AA)
    return picture


def _sheet(pictures: list[Pixels]) -> Pixels:
    across = min(MISSES_ACROSS, len(pictures))
    padded = pictures + [np.zeros_like(pictures[0])] * (-len(pictures) % across)
    return np.vstack([np.hstack(padded[start : start + across]) for start in range(0, len(padded), across)])
