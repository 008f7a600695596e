"""Fine-tunes the detector on a user's frames, and shows whether that helped."""

from pathlib import Path

from rich import box
from rich.table import Table

from ...basics.errors import InputError
from ...datasets.labels.footage import footage_of
from ...datasets.labels.meaning import as_trained, completed, detected, labelled_reading, trunk_hint
from ...datasets.labels.splits import split
from ...datasets.labels.store import Dataset, Label
from ...datasets.labels.views import Mixed, Patch
from ...datasets.media.writing import write_png
from ...perception.boxes import Box
from ...perception.detector import Detector
from ..terminal import messages, progress_bar, results
from .contact_sheet import contact_sheet
from .trial import Score, Truth, least_accuracy, score, truth_of

LOSS_OF_MAP = 0.02
"""Less than this is noise."""

ENOUGH_TEST_FRAMES = 100
"""A round lasts hundreds of chops, and fewer frames than this cannot show a miss in every thirty."""


class FineTuning:
    def __init__(self, dataset: Dataset, shipped: Detector) -> None:
        self._dataset, self._shipped = dataset, shipped
        labels, unreviewed = dataset.reviewed()
        for label in labels:
            dataset.path_of(label)  # Now, and not after minutes of training.
        self._training, self._held = split(labels)
        self._footage = footage_of(dataset.labels())
        if not self._held:
            raise InputError(f"{dataset.folder} has too few reviewed frames to train and test on: review at least 3.")
        messages.print(
            f"{len(self._training)} frames to train on, {len(self._held)} to test on, {unreviewed} unreviewed."
        )

    def examples(self) -> Mixed:
        patches = []
        with progress_bar("Reading", len(self._training)) as progress:
            for label in self._training:
                boxes = self._completed(label)
                rows = self._footage[label.id].lattice or labelled_reading(boxes).grid
                patches.append(Patch.of(self._dataset.frame_of(label), boxes, rows.row_height if rows else 0))
                progress(len(patches), "")
        return Mixed(patches)

    def compare(self, trained: Path) -> None:
        lattices = (self._footage[label.id].lattice for label in self._held)
        truths = list(map(truth_of, self._held, map(self._completed, self._held), lattices, strict=True))
        before, after = (score(each, self._dataset, truths) for each in (self._shipped, Detector(trained)))
        results.print(_table(before, after))
        for caveat in _caveats(truths, after):
            results.print(caveat)
        write_png(trained.with_name("tested.png"), contact_sheet(self._dataset, [*after.misses, *after.hits]))
        results.print(f"Test frames, with their labelled rows beside those read: {trained.with_name('tested.png')}")
        if after.misses:
            write_png(trained.with_name("misses.png"), contact_sheet(self._dataset, after.misses))
            results.print(f"The remaining misses are in {trained.with_name('misses.png')}")
        if (len(after.hits), after.mean_precision) < (len(before.hits), before.mean_precision - LOSS_OF_MAP):
            results.print("The result is worse than the shipped detector: run `timbertap label check`, and label more.")

    def _completed(self, label: Label) -> list[Box]:
        reading = detected(self._shipped, self._dataset.frame_of(label), trunk_hint(label.boxes))
        return [as_trained(box).clipped(*label.size) for box in completed(label, reading)]


def _table(before: Score, after: Score) -> Table:
    table = Table(f"On {len(after.hits) + len(after.misses)} unseen frames", "Before", "After", box=box.SIMPLE_HEAD)
    counts = (f"{len(each.hits)} of {len(each.hits) + len(each.misses)}" for each in (before, after))
    table.add_row("Rows and player right", *counts)
    table.add_row("mAP at 50% overlap", f"{before.mean_precision:.3f}", f"{after.mean_precision:.3f}")
    return table


def _caveats(truths: list[Truth], after: Score) -> list[str]:
    caveats, playing = [], [truth for truth in truths if truth.reading.player]
    if len(truths) < ENOUGH_TEST_FRAMES:
        least = least_accuracy(len(after.hits), len(truths))
        caveats.append(
            f"So few frames prove little: they show only that {least:.0%} or more of such frames are read right, "
            "and a round needs nearly all. Playing is the test."
        )
    if unplaced := sum(truth.state is None for truth in playing):
        caveats.append(
            f"In {unplaced} of them the labels do not tell the rows, as the tree is falling or branches are few. "
            "There the branches' boxes were compared instead."
        )
    if misplaced := sum(truth.state not in (None, truth.reading.state) for truth in playing):
        caveats.append(
            f"In {misplaced} of them the bot's grid gives other rows than the labels' own spacing, even from the "
            "labelled boxes. Training cannot mend that: see that the trunk's box ends at its foot."
        )
    return caveats
