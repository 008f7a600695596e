"""Takes another tool's export into a dataset. Classes go by name, never by position."""

import math
import shlex
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from ...basics.errors import InputError
from ...perception.boxes import CLASS_NAMES, Box, Kind
from ..media.reading import read_picture
from .layouts import Export, Foreign
from .store import Dataset, Label, Origin

SKIP = "skip"

Mapping = dict[str, Kind | None]


def map_classes(export: Export, rules: list[str]) -> Mapping:
    """Ours for each of their classes that has boxes, or None to skip it. `rules` are THEIRS=OURS, as typed."""
    ours: Mapping = {kind.label: kind for kind in Kind}
    chosen: Mapping = {}
    for rule in rules:
        theirs, _, name = (part.strip() for part in rule.rpartition("="))
        if not theirs or _plain(name) not in (*ours, SKIP):
            raise InputError(f"--class {rule} is not THEIRS=OURS: OURS is one of {', '.join(CLASS_NAMES)} or {SKIP}.")
        chosen[_plain(export.ids.get(theirs, theirs))] = ours.get(_plain(name))
    counts = Counter(name for frame in export.frames for name, _ in frame.boxes or ())
    known = ours | chosen
    if (unknown := [name for name in counts if _plain(name) not in known]) and "*" not in chosen:
        listed = ", ".join(f"{name!r} ({counts[name]} boxes)" for name in unknown)
        flags = " ".join(f"--class {shlex.quote(f'{name}=OURS')}" for name in unknown)
        raise InputError(
            f"No class of ours is known for {listed}: add {flags}, with OURS one of {', '.join(CLASS_NAMES)} or {SKIP}."
        )
    return {name: known.get(_plain(name), chosen.get("*")) for name in counts}


def import_frames(
    export: Export, mapping: Mapping, source: Path, dataset: Dataset, complain: Callable[[str], None]
) -> Iterator[Label | None]:
    """Each frame as stored, or None if it was not. What is left out is counted in `export.skipped`."""
    covers = frozenset(kind for kind in mapping.values() if kind is not None)
    for frame in export.frames:
        try:
            pixels = read_picture(frame.picture)
        except InputError as error:
            complain(str(error))
            export.skipped["unreadable pictures"] += 1
            yield None
            continue
        size = pixels.shape[1], pixels.shape[0]
        boxes = tuple(_boxes(frame, size, mapping, export.skipped))
        label = Label("", size, Origin.of_picture(frame.picture, source), boxes, covers, frame.boxes is not None)
        stored = dataset.add(pixels, frame.picture, label)
        export.skipped["pictures that the dataset already has"] += not stored
        yield label if stored else None


def _boxes(frame: Foreign, size: tuple[int, int], mapping: Mapping, skipped: Counter[str]) -> Iterator[Box]:
    scales = size * 2 if frame.in_shares else (1, 1, 1, 1)
    for name, corners in frame.boxes or ():
        kind = mapping[name]
        if kind is None:
            skipped[f"boxes of class {name!r}"] += 1
            continue
        box = Box(kind, *(value * scale for value, scale in zip(corners, scales, strict=True))).clipped(*size)
        if box.width > 0 and box.height > 0 and all(map(math.isfinite, corners)):
            yield box
        else:
            skipped["zero-area boxes"] += 1


def _plain(name: str) -> str:
    return "_".join(name.casefold().replace("-", " ").split())
