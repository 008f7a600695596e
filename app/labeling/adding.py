"""Pre-labels the frames of whatever `replay` takes."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from ...basics.side import ROWS, Side
from ...datasets.labels.duplicates import Duplicates
from ...datasets.labels.meaning import counts
from ...datasets.labels.store import Dataset, Label, Origin
from ...perception.boxes import Box, Kind
from ...perception.reading import SURE, Screen
from ...perception.tracking.evidence import DEBRIS_HEIGHT
from ..replay.moments import Moment

FOLLOWED_FRAMES = 4
"""The tracker is believed once it has followed this many frames running, a row at a time at most."""

HIDDEN_CONFIDENCE = 0.3


class Adder:
    def __init__(self, dataset: Dataset) -> None:
        self._dataset, self._duplicates = dataset, Duplicates()
        self.counts: Counter[str] = Counter()
        self._followed, self._position = 0, 0.0
        self._clear_branches: dict[Side, Box] = {}

    def __call__(self, moment: Moment) -> None:
        frame, sight, file = moment.frame, moment.sight, moment.file
        if not (frame and sight and file):
            return
        self._follow(moment)
        reading = sight.reading
        if not self._duplicates.is_new(frame, moment.game_area if reading.figure else None, reading, moment.raw_state):
            self.counts["near-duplicates"] += 1
            return
        hidden = list(self._hidden_branches(moment))
        seen = [box for box in _seen(moment) if not _is_cut(box, hidden, moment)]
        size = frame.area.width, frame.area.height
        boxes = (box.seen_from(frame.area, 1).clipped(*size) for box in (*seen, *hidden))
        label = Label(
            "",
            size,
            _origin(file, moment),
            tuple(box for box in boxes if box.width and box.height),
            doubt=_doubt(moment, hidden),
        )
        stored = self._dataset.add(frame.pixels, file if moment.index is None else None, label)
        self.counts["added" if stored else "already there"] += 1

    def _follow(self, moment: Moment) -> None:
        position = moment.chops - moment.lift
        follows = moment.state and not moment.misread and -0.5 < position - self._position < 1.5
        clear = {}
        if moment.sight and (grid := moment.grid):
            sure = (box for box in moment.sight.reading.branches if box.confidence > 0.7)
            clear = {Side.of(box.x - grid.x): box for box in sure if 2.5 < grid.height_of(box.y) < 4.6}
        self._clear_branches |= clear
        # A bare trunk shows no chop, so the tracker may fall behind there.
        self._followed, self._position = self._followed + 1 if follows and clear else 0, position

    def _hidden_branches(self, moment: Moment) -> Iterator[Box]:
        grid = moment.grid
        if self._followed < FOLLOWED_FRAMES or not (grid and moment.state):
            return
        seen = [box for box in _seen(moment) if box.kind is Kind.BRANCH]
        for height in range(3):
            row, y = moment.state[ROWS - 1 - height], grid.y_of(height + moment.lift)
            model = self._clear_branches.get(Side(row)) if row else None
            # While the tree falls, its lowest log may already have been cut.
            if model and not (moment.falling and height == 0):
                box = model._replace(
                    top=y - model.height / 2, bottom=y + model.height / 2, confidence=HIDDEN_CONFIDENCE
                )
                if not any(box.iou(other) > 0.3 for other in seen):
                    yield box


def _seen(moment: Moment) -> list[Box]:
    assert moment.sight
    reading = moment.sight.reading
    if not (reading.trunk and reading.figure):
        return [box for box in reading.boxes if box.confidence >= SURE]
    others = (Kind.PLAY_BUTTON, Kind.PROMPT, Kind.MENU, Kind.SMOKE)
    sure = (box for box in (*reading.branches, *(b for b in reading.boxes if b.kind in others)) if counts(box, reading))
    return [reading.trunk, reading.figure, *filter(None, [reading.timer_bar]), *sure]


def _is_cut(box: Box, hidden: list[Box], moment: Moment) -> bool:
    """Branches are never in adjacent rows, so one next to a tracked branch is on a log that has just been cut."""
    grid = moment.grid
    if box.kind is not Kind.BRANCH or grid is None or grid.height_of(box.y) > DEBRIS_HEIGHT:
        return False
    return any(abs(box.y - other.y) < 1.4 * grid.row_height for other in hidden)


def _origin(file: Path, moment: Moment) -> Origin:
    if moment.index is None:
        return Origin.of_picture(file, file.parent)
    return Origin(f"{file.resolve().name}, frame {moment.index}", file.resolve().name, round(moment.time_s, 3))


def _doubt(moment: Moment, hidden: list[Box]) -> float:
    """From 0 to 1. A box is most doubtful at the confidence that decides whether it counts."""
    assert moment.sight
    reading = moment.sight.reading
    if reading.screen is Screen.OTHER:
        return 1.0 if reading.trunk else 0.7
    boxes = [*reading.branches, *filter(None, [reading.figure])]
    wavering = max(1 - abs(box.confidence - SURE) / (1 - SURE) for box in boxes)
    return round(max(0.8 * wavering, 0.9 * bool(hidden)), 2)
