"""Finds the game anywhere in a picture, at any size."""

from collections.abc import Iterator

from ..basics.frame import Frame
from .boxes import TRUNK_PIXELS, Box, Kind
from .detector import Detector
from .lens import Lens
from .reading import SURE, Reading, Screen, read_screen

NARROWEST_TRUNK = 48
"""Pixels. A game 400 pixels high has a trunk of 55 or more."""

SCALE_STEP = 1.6
"""Well inside the range of sizes that the detector is trained on."""

TALLEST_GAME = 7.0
"""Trunk widths from the foot to the top of the longest phones, where the timer bar is."""


def find_game(detector: Detector, frame: Frame) -> Reading:
    """The reading of the first tree that has a player or a tombstone beside it, and more of the game around it."""
    nearest_miss = read_screen([], None)
    for glimpse in _glimpses(detector, frame):
        reading = look_closely(detector, frame, glimpse)
        if reading.is_convincing:
            return reading
        if reading.trunk:
            doubt = "something like the game, but too little of it" if reading.figure else reading.doubt
            nearest_miss = Reading(Screen.OTHER, reading.boxes, doubt, reading.trunk)
    return nearest_miss


def look_closely(detector: Detector, frame: Frame, glimpse: Box) -> Reading:
    """Centre the lens on a trunk that is roughly known, until the detector agrees about its width."""
    trunk, boxes = glimpse, []
    for _ in range(3):
        lens = Lens.on_tree(trunk, max(frame.area.top, trunk.bottom - TALLEST_GAME * trunk.width))
        boxes = lens.boxes(detector, lens.view(frame))
        seen = next((box for box in boxes if box.kind is Kind.TRUNK and trunk.contains(box.x, box.y)), None)
        if seen is None or seen.width < NARROWEST_TRUNK / 3:
            break
        if abs(seen.width / trunk.width - 1) < 0.05 and abs(seen.x - trunk.x) < 0.1 * trunk.width:
            return read_screen(boxes, seen if seen.confidence >= SURE else None)
        trunk = seen
    return read_screen(boxes, None)


def _glimpses(detector: Detector, frame: Frame) -> Iterator[Box]:
    """Likely trunks, the large ones first: those passes are the cheap ones."""
    width = min(frame.area.height / 5.2, frame.area.width / 2.9)
    while width >= NARROWEST_TRUNK / 3:
        lens = Lens.over(frame.area, TRUNK_PIXELS / width)
        trunks = [box for box in lens.boxes(detector, lens.view(frame)) if box.kind is Kind.TRUNK]
        yield from (trunk for trunk in trunks[:4] if 0.5 < trunk.width / width < 2)
        if width < NARROWEST_TRUNK * 1.3:
            return
        width /= SCALE_STEP
