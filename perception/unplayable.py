"""Pictures that show the game, and must not be played."""

from ..basics.frame import Area, Frame
from .boxes import TRUNK_PIXELS, Box, Kind
from .detector import Detector
from .lens import Lens
from .reading import SURE, Reading, Screen, stands_beside

LEAST_SIDE = 0.9
"""Trunk widths from the trunk's centre that the picture must show, to take in enough of a branch on each side."""

LEAST_ROWS = 3.3
"""Rows above row 6 that it must show. Only up there is a branch read clear of flying logs."""

RIVALS_REACH = 8
"""Trunk widths to each side in which other players are looked for. Online, the trees stand about 3.5 apart."""


def why_unplayable(detector: Detector, frame: Frame, reading: Reading) -> str:
    """In words for the user, or nothing."""
    trunk, grid, area = reading.trunk, reading.grid, frame.area
    assert trunk and grid
    cut_off = {
        "left side": trunk.x - area.left < LEAST_SIDE * trunk.width,
        "right side": area.right - trunk.x < LEAST_SIDE * trunk.width,
        "top": reading.screen is Screen.PLAY and grid.height_of(area.top) < LEAST_ROWS,
    }
    if parts := [part for part, is_cut in cut_off.items() if is_cut]:
        return f"the tree is cut off at its {' and '.join(parts)}: bring the whole game into the picture"
    if area.width > 5 * trunk.width and _has_rivals(detector, frame, reading, trunk):
        return "several players at several trees, as in the online mode: timbertap is for single-player use only"
    return ""


def _has_rivals(detector: Detector, frame: Frame, reading: Reading, trunk: Box) -> bool:
    """Is another player at another tree on the same ground? With a timer bar each, those are two games."""
    width = trunk.width
    place = trunk.x - RIVALS_REACH * width, trunk.bottom - 6 * width, 2 * RIVALS_REACH * width, 7 * width
    lens = Lens.over(Area(*map(round, place)).intersection(frame.area), TRUNK_PIXELS / width)
    boxes = [box for box in lens.boxes(detector, lens.view(frame)) if box.confidence >= SURE]
    for other in boxes:
        is_alike = abs(other.bottom - trunk.bottom) < 0.2 * width and abs(other.width / width - 1) < 0.2
        if other.kind is Kind.TRUNK and is_alike and abs(other.x - trunk.x) > 2 * width:
            is_manned = any(stands_beside(box, other) and abs(box.x - trunk.x) > 1.6 * width for box in boxes)
            has_bar = any(box.kind is Kind.TIMER and abs(box.x - other.x) < width / 2 for box in boxes)
            if is_manned and not (has_bar or (reading.timer_bar and abs(reading.timer_bar.x - trunk.x) < width / 2)):
                return True
    return False
