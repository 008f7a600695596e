"""Tries a detector on labelled frames. The truth never passes through the bot's grid, which may be what is wrong."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from supervision import Detections
from supervision.metrics import MeanAveragePrecision

from ...basics.side import State
from ...datasets.labels.lattice import LabelLattice
from ...datasets.labels.meaning import has_match, labelled_reading
from ...datasets.labels.store import Dataset, Label
from ...perception.boxes import Box
from ...perception.detector import Detector
from ...perception.finder import read_still
from ...perception.reading import SURE, Reading

Z_95 = 1.645
"""Standard deviations for a one-sided bound that holds 19 times in 20."""


@dataclass(frozen=True)
class Truth:
    label: Label
    reading: Reading
    """As the bot would read the labelled boxes."""
    state: State | None
    """By the labels' own lattice, where that tells."""


@dataclass(frozen=True)
class Outcome:
    truth: Truth
    reading: Reading

    @property
    def is_right(self) -> bool:
        labelled, seen = self.truth.reading, self.reading
        if seen.player != labelled.player or labelled.player is None:
            return seen.player == labelled.player
        if self.truth.state is not None:
            return seen.state == self.truth.state
        sure = [box for box in seen.branches if box.confidence >= SURE]
        all_found = all(has_match(box, seen.branches) for box in labelled.branches)
        return all_found and all(has_match(box, labelled.branches) for box in sure)


@dataclass(frozen=True)
class Score:
    hits: list[Outcome]
    misses: list[Outcome]
    mean_precision: float


def truth_of(label: Label, boxes: Sequence[Box], lattice: LabelLattice | None) -> Truth:
    reading = labelled_reading(boxes)
    state = lattice.state(reading.trunk, reading.branches) if lattice and reading.trunk and reading.player else None
    return Truth(label, reading, state)


def score(detector: Detector, dataset: Dataset, truths: Sequence[Truth]) -> Score:
    metric, outcomes = MeanAveragePrecision(), []
    for truth in truths:
        label, reading = truth.label, read_still(detector, dataset.frame_of(truth.label))
        found, wanted = (
            [box.clipped(*label.size) for box in each.boxes if box.kind in label.labelled_kinds]
            for each in (reading, truth.reading)
        )
        metric.update(_as_detections(found), _as_detections(wanted))
        outcomes.append(Outcome(truth, reading))
    hits, misses = [each for each in outcomes if each.is_right], [each for each in outcomes if not each.is_right]
    return Score(hits, misses, max(0.0, float(metric.compute().map50)))


def least_accuracy(right: int, count: int) -> float:
    """The lower end of Wilson's score interval."""
    spread = Z_95 * math.sqrt(right * (count - right) / count + Z_95**2 / 4)
    return max(0.0, (right + Z_95**2 / 2 - spread) / (count + Z_95**2))


def _as_detections(boxes: Sequence[Box]) -> Detections:
    table = np.array(boxes, float).reshape(-1, len(Box._fields))
    return Detections(table[:, 1:5], class_id=table[:, 0].astype(int), confidence=table[:, 5])
