"""Takes frames into a dataset, with the detector's boxes on them."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from ...basics.ahead import Behind, read_ahead
from ...basics.frame import Frame
from ...datasets.labels.duplicates import Duplicates
from ...datasets.labels.meaning import LOOKED_FOR, is_among_debris, pre_labels
from ...datasets.labels.proposing import moved_with_the_tree, proposals
from ...datasets.labels.store import Dataset, Label, Origin, folder_name, id_of
from ...datasets.media.reading import Complain, files_of, read_frames
from ...datasets.recording import Recording, is_recording
from ...perception.detector import Detector
from ...perception.finder import find_game
from ...perception.reading import SURE, Reading, Screen
from ...perception.watcher import SEARCH_AFTER_S, Watcher

type Shots = Iterator[tuple[Frame, Origin]]


def shots_in(path: Path, complain: Complain) -> Shots:
    """The frames of a recording, a video, a picture or a folder. A bad path is refused before any is read."""
    top = path if path.is_dir() and not is_recording(path) else path.parent
    if is_recording(path):
        recorded = filter(None, (frame for _, frame in Recording(path).entries(complain)))
        frames = (replace(frame, file=path, index=index) for index, frame in enumerate(recorded))
    else:
        frames = read_frames(files_of(path), complain)
    return read_ahead((frame, _origin(frame, top)) for frame in frames)


def _origin(frame: Frame, top: Path) -> Origin:
    file = frame.file
    assert file
    if frame.index is None:
        return replace(Origin.of_picture(file, file.parent), folder=folder_name(file, top))
    name = file.resolve().name
    return Origin(f"{name}, frame {frame.index}", name, round(frame.time_s, 3), folder_name(file, top))


class Adder:
    def __init__(self, dataset: Dataset, detector: Detector) -> None:
        self._dataset, self._detector, self._duplicates = dataset, detector, Duplicates()
        self.added: list[Label] = []
        self.left_out: Counter[str] = Counter()

    def take(self, shots: Iterable[tuple[Frame, Origin]]) -> Iterator[None]:
        """Yields after each frame."""
        watcher, area = None, None
        with closing(Behind()) as storing:
            for frame, origin in shots:
                if watcher is None or frame.area != area:
                    watcher = Watcher(self._detector, 0 if frame.index is None else SEARCH_AFTER_S)
                area, reading = frame.area, watcher.look(frame).reading
                if self._duplicates.is_new(frame, watcher.game_area if reading.figure else None, reading):
                    if reading.figure is None and frame.index is not None:  # Between searches it is an older frame's.
                        reading = find_game(self._detector, frame)
                    storing.do(partial(self._store, frame, _label(frame, origin, reading)))
                else:
                    self.left_out["near-duplicates"] += 1
                yield

    def propose(self) -> Iterator[None]:
        """Better boxes for the added frames, from the accepted ones and from each other. Yields after each."""
        added = {label.id: label for label in self.added}
        older = (self._dataset.label(file.stem) for file in self._dataset.label_files() if file.stem not in added)
        accepted = [label for label in older if label and label.reviewed and not label.dropped]
        for label in proposals(self._dataset, [*accepted, *self.added], self._detector):
            self._dataset.save_proposal(label)
            added[label.id] = label
            yield
        for label in moved_with_the_tree(list(added.values())):
            self._dataset.save_proposal(label)

    def _store(self, frame: Frame, label: Label) -> None:
        if self._dataset.label(frame_id := id_of(frame.pixels)):
            self.left_out["already there"] += 1
        else:
            file = frame.file if frame.index is None else None
            self.added.append(self._dataset.add(frame_id, frame.pixels, file, label))


def _label(frame: Frame, origin: Origin, reading: Reading) -> Label:
    size = frame.area.width, frame.area.height
    boxes = (box.seen_from(frame.area, 1).clipped(*size) for box in pre_labels(reading))
    return Label(
        "", size, origin, tuple(box for box in boxes if box.width and box.height), LOOKED_FOR, doubt=_doubt(reading)
    )


def _doubt(reading: Reading) -> float:
    """From 0 to 1. A box is most doubtful at the confidence that decides whether it counts."""
    if reading.screen is Screen.OTHER:
        return 1.0 if reading.trunk else 0.7
    figure = list(filter(None, [reading.figure]))
    # Debris makes every low branch doubtful, and those frames should not crowd out the real misses.
    weights = [0.8] * len(figure) + [0.4 if is_among_debris(box, figure) else 0.8 for box in reading.branches]
    wavering = (1 - abs(box.confidence - SURE) / (1 - SURE) for box in (*figure, *reading.branches))
    return round(max(weight * each for weight, each in zip(weights, wavering, strict=True)), 2)
