"""Puts another tool's boxes on the upright picture, whatever size and rotation they were drawn for."""

import math
from collections import Counter
from collections.abc import Callable, Sequence

from ...perception.boxes import Box, Kind
from .classes import Classes
from .formats import Corners, Sheet

SAME_PIXELS = 1.5
"""VOC holds whole numbers, and tools disagree by one about where they start."""

SAME_SHAPE = 0.02
OVERHANG = 0.1
"""How far a box may reach outside its picture, as a share of it, before it is likely to be for another size."""

TURNS: dict[int, Callable[[float, float], tuple[float, float]]] = {
    2: lambda x, y: (1 - x, y),
    3: lambda x, y: (1 - x, 1 - y),
    4: lambda x, y: (x, 1 - y),
    5: lambda x, y: (y, x),
    6: lambda x, y: (1 - y, x),
    7: lambda x, y: (1 - y, 1 - x),
    8: lambda x, y: (y, 1 - x),
}
"""Where a point of the stored picture lies on the upright one, in shares, by EXIF's orientation."""


def placed(
    sheet: Sheet, classes: Classes, size: tuple[int, int], turn: int, skipped: Counter[str]
) -> tuple[tuple[Box, ...], str]:
    """The boxes in the upright picture's pixels, and a warning."""
    warning, boxes = sheet.warning, []
    in_shares = sheet.in_shares or all(max(box.corners) <= 1 for box in sheet.boxes)
    width, height = sheet.declared_size or size
    drawn_unturned = turn >= 5 and not _same_shape((width, height), size) and _same_shape((height, width), size)
    if sheet.boxes and not (drawn_unturned or _same_shape((width, height), size)):
        warning = "its label file declares a size of another shape than the picture's"
    for name, corners in sheet.boxes:
        if (kind := classes[name]) is None:
            skipped[f"boxes of class {name!r}"] += 1
            continue
        left, top, right, bottom = corners
        if not (right > left and bottom > top and math.isfinite(sum(corners))):
            skipped["zero-area boxes"] += 1
            continue
        shares = corners if in_shares else (left / width, top / height, right / width, bottom / height)
        if max(shares) > 1 + OVERHANG:
            warning = "a box reaches far outside the picture, so the labels may be for another size"
        box = _box(kind, _turned(shares, turn) if drawn_unturned else shares, size)
        boxes += [box] if box.width and box.height else []
        skipped["boxes that lie outside their picture"] += not (box.width and box.height)
    return tuple(boxes), warning


def _box(kind: Kind, shares: Corners, size: tuple[int, int]) -> Box:
    return Box(kind, *(share * side for share, side in zip(shares, size * 2, strict=True))).clipped(*size)


def _turned(shares: Corners, turn: int) -> Corners:
    (left, right), (top, bottom) = map(sorted, zip(TURNS[turn](*shares[:2]), TURNS[turn](*shares[2:]), strict=True))
    return left, top, right, bottom


def turned_box(box: Box, turn: int, size: tuple[int, int]) -> Box:
    width, height = size
    shares = box.left / width, box.top / height, box.right / width, box.bottom / height
    return _box(box.kind, _turned(shares, turn), size)


def _same_shape(one: tuple[float, float], other: tuple[float, float]) -> bool:
    return math.isclose(one[0] / one[1], other[0] / other[1], rel_tol=SAME_SHAPE)


def same_boxes(ours: Sequence[Box], theirs: Sequence[Box]) -> bool:
    def is_among(box: Box, others: Sequence[Box]) -> bool:
        alike = (other for other in others if other.kind is box.kind)
        return any(all(abs(a - b) <= SAME_PIXELS for a, b in zip(box[1:5], each[1:5], strict=True)) for each in alike)

    return len(ours) == len(theirs) and all(is_among(box, theirs) for box in ours)
