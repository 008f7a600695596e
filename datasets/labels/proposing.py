"""Proposes boxes for untouched frames from those that a person has accepted, by matching and by motion."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from ...basics.errors import InputError
from ...basics.frame import Pixels
from ...perception.boxes import Box, Kind
from ...perception.detector import Detector
from ...perception.finder import find_game
from ...perception.reading import LIKELY
from .footage import Footage, footage_of
from .lattice import LabelLattice, fit_lattice
from .matching import TRUNK_PIXELS, Example, Sprite, shrunk
from .meaning import FIGURES, LOOKED_FOR, as_trained, figure_of, first_of, has_match, is_among_debris, pre_labels
from .store import Dataset, Label

MOST_EXAMPLES, SAMPLED_FRAMES = 8, 40
BRANCH_SCORE, FIGURE_SCORE = 0.55, 0.3
"""From which a match counts. A player changes his pose, and is nearly always there."""

ROW_SLACK = 0.1
"""Rows by which a match may miss its row."""

SAME_IOU = 0.8
MISREAD_SHARE = 1 / 3
"""Of the examples. A class that the detector gets wrong less often is left to it."""

PLAINLY_THERE = 0.9
"""Motion removes no box as sure as this: a new round's tree may pass for the old one, a row lower."""

HIDDEN_DOUBT, MISSED_DOUBT = 0.3, 0.9
"""Of a frame in which motion finds a branch behind debris, which is common, or in the open, which is a real miss."""


def proposals(dataset: Dataset, labels: Sequence[Label], detector: Detector) -> Iterator[Label]:
    """By matching. Yields each untouched frame that has the size of an example, with its new boxes if it got any."""
    by_size: defaultdict[tuple[int, int], list[Label]] = defaultdict(list)
    for label in labels:
        by_size[label.size].append(label)
    for frames in by_size.values():
        accepted = [label for label in frames if label.reviewed and first_of(Kind.TRUNK, label.boxes)]
        untouched = [label for label in frames if label.is_untouched]
        if not (accepted and untouched):
            continue
        # Frames that a person had to correct teach most.
        accepted.sort(key=lambda label: -label.revision)
        matcher = _Matcher(dataset, accepted[:MOST_EXAMPLES], frames, detector)
        if matcher.is_needed or not all(figure_of(label.boxes) for label in untouched):
            yield from map(matcher.proposal, untouched)


def moved_with_the_tree(labels: Sequence[Label]) -> Iterator[Label]:
    """By motion. Yields the untouched frames that gain a hidden branch, or lose one that was never on the tree."""
    footage = footage_of(labels)
    for label in labels:
        missing, strays = footage[label.id].compare(label) if label.is_untouched else ([], [])
        if missing or strays:
            boxes = (
                *(box for box in label.boxes if box not in strays or _is_plainly_there(box, footage[label.id])),
                *(each.box.clipped(*label.size) for each in missing),
            )
            odd = [each.in_the_open for each in missing]
            odd += [box in boxes or not is_among_debris(box, boxes) for box in strays]
            doubt = MISSED_DOUBT if any(odd) else HIDDEN_DOUBT
            yield replace(label, boxes=boxes, doubt=max(label.doubt, doubt))


def _is_plainly_there(branch: Box, footage: Footage) -> bool:
    """A stack of branches looks the same a row lower, which misleads motion. Flying logs seldom lie just on a row."""
    on_a_row = footage.lattice is not None and footage.lattice.rests_at(branch.y, ROW_SLACK)
    return branch.confidence >= (LIKELY if on_a_row else PLAINLY_THERE)


class _Matcher:
    def __init__(self, dataset: Dataset, accepted: list[Label], frames: list[Label], detector: Detector) -> None:
        self._dataset, trunks = dataset, [first_of(Kind.TRUNK, label.boxes) for label in accepted]
        self._scale = min(1.0, TRUNK_PIXELS / min(trunk.width for trunk in trunks if trunk))
        spread = sorted(frames, key=lambda label: label.id)[:SAMPLED_FRAMES]  # Ids are hashes, so this is a fair draw.
        sample = [picture for label in spread if (picture := self._picture(label)) is not None]
        self._examples: list[Example] = []
        mistakes: list[Kind] = []
        for label, trunk in zip(accepted, trunks, strict=True):
            if trunk and (picture := self._picture(label)) is not None:
                self._examples.append(Example(picture, label.boxes, trunk, sample, self._scale))
                mistakes += _misread_kinds(label, pre_labels(find_game(detector, dataset.frame_of(label))))
        self._misread = {kind for kind in mistakes if mistakes.count(kind) >= MISREAD_SHARE * len(self._examples)}
        self._lattice: LabelLattice | None = None
        self._lattice = fit_lattice([self._match(picture)[0] for picture in sample])

    @property
    def is_needed(self) -> bool:
        return bool(self._misread)

    def proposal(self, label: Label) -> Label:
        # All rows are counted from the trunk's foot, so the person's trunk is taken along with anything else.
        kinds = self._misread | {Kind.TRUNK} if figure_of(label.boxes) else set(Kind)
        picture = self._picture(label) if kinds != {Kind.TRUNK} or self._misread else None
        matched, doubt = ([], 0) if picture is None else self._match(picture)
        if not matched:  # Another screen, or another theme, of which a person should give an example.
            return label if figure_of(label.boxes) else replace(label, doubt=1.0)
        if not figure_of(matched):  # Perhaps the round is over, and what the detector saw of that should stay.
            kinds = kinds & {box.kind for box in matched}
        if not first_of(Kind.TIMER, matched):  # In some games the bar moves.
            kinds = kinds - {Kind.TIMER}
        kept = (box for box in label.boxes if box.kind not in kinds)
        boxes = *kept, *(box.clipped(*label.size) for box in matched if box.kind in kinds)
        return replace(label, boxes=boxes, doubt=round(doubt, 2))

    def _picture(self, label: Label) -> Pixels | None:
        with suppress(InputError):  # The page reports it.
            return shrunk(self._dataset.frame_of(label).pixels, self._scale)
        return None

    def _match(self, picture: Pixels) -> tuple[list[Box], float]:
        """The boxes, and how doubtful they are."""
        examples = [example for example in self._examples if example.shows_same_scene(picture)]
        if not examples:
            return [], 1.0
        sprites = [sprite for example in examples for sprite in example.sprites]
        fixtures: list[Box] = []
        found = (box for example in examples for box in example.fixtures_in(picture) if box.kind in LOOKED_FOR)
        for box in sorted(found, key=lambda box: -box.confidence):
            if not (first_of(box.kind, fixtures) if box.kind in (Kind.TRUNK, Kind.TIMER) else has_match(box, fixtures)):
                fixtures.append(box)
        # He is taken out of the picture first, or his colours might pass for a branch.
        figures = (sprite.found_in_place(picture) for sprite in sprites if sprite.box.kind in FIGURES)
        figure, cleared = max(figures, key=lambda found: found[0].confidence, default=(None, picture))
        tried = self._branches(cleared, [sprite for sprite in sprites if sprite.box.kind is Kind.BRANCH])
        boxes = [*fixtures, *(box for box in tried if box.confidence >= BRANCH_SCORE)]
        if figure is None or figure.confidence < FIGURE_SCORE:
            return boxes, 1.0
        # A score is most doubtful where it decides whether the box counts.
        wavering = (1 - abs(box.confidence - BRANCH_SCORE) / (1 - BRANCH_SCORE) for box in tried)
        return [*boxes, figure], 0.8 * max(0, (1 - figure.confidence) / (1 - FIGURE_SCORE), *wavering)

    def _branches(self, picture: Pixels, sprites: list[Sprite]) -> list[Box]:
        """The best match in each row, however poor."""
        if not sprites:
            return []
        table = np.stack([sprite.scores(picture) for sprite in sprites])
        best, foot = table.max(0), self._examples[0].trunk.bottom * self._scale
        best[round(foot) :] = 0
        lines = self._rows(best, self._lattice) if self._lattice else self._peaks(best, sprites[0])
        return [sprites[int(table[:, line].argmax())].at(line, best[line]) for line in lines]

    def _peaks(self, scores: np.ndarray, sprite: Sprite) -> list[int]:
        lines: list[int] = []
        for line in np.argsort(-scores)[: np.count_nonzero(scores > BRANCH_SCORE / 2)].tolist():
            if all(abs(line - other) > 0.8 * sprite.box.height * self._scale for other in lines):
                lines.append(line)
        return lines

    def _rows(self, scores: np.ndarray, lattice: LabelLattice) -> list[int]:
        """All branches fall together, so one offset places every row. That also parts branches that touch."""
        row = lattice.row_height * self._scale
        choices = (np.arange(offset, len(scores) - 0.5, row).round().astype(int) for offset in range(round(row)))
        lines = max(choices, key=lambda lines: float((scores[lines] ** 4).sum()))
        slack = max(1, round(ROW_SLACK * row))
        starts = (max(0, line - slack) for line in lines.tolist())
        return [start + int(scores[start : start + 2 * slack + 1].argmax()) for start in starts]


def _misread_kinds(label: Label, seen: Sequence[Box]) -> set[Kind]:
    labelled = list(map(as_trained, label.boxes))
    odd = [box for box in seen if not has_match(box, labelled)] + [box for box in labelled if not has_match(box, seen)]
    placed = (box for box in labelled if box.confidence == 1)  # A person took the trouble, so near is not enough.
    odd += [box for box in placed if all(box.iou(other) < SAME_IOU for other in seen)]
    kinds = {box.kind for box in odd} & label.labelled_kinds
    return kinds.union(FIGURES) if kinds.intersection(FIGURES) else kinds
