"""Finds the game anywhere in a picture, at any size."""

from collections.abc import Iterator
from dataclasses import replace

from ..basics.frame import Frame
from ..basics.side import ROWS
from .boxes import TRUNK_PIXELS, Box, Kind
from .detector import Detector
from .hud import Hud
from .lens import Lens, unit_of
from .reading import SURE, Reading, Screen, dying, read_screen
from .unplayable import why_unplayable

NARROWEST_TRUNK = 48
"""Pixels. A game 400 pixels high has a trunk of 55 or more."""

SCALE_STEP = 1.6
"""Well inside the range of sizes that the detector is trained on."""

TALLEST_GAME = 7.0
"""Units from the foot to the top of the longest phones, where the timer bar is."""

SAME_UNIT = 0.12
"""The detector reads as well through a lens whose scale is off by this share."""

LEAST_ROWS_CHANCE = 0.6

FAINTEST_TRACE, BEHIND_PLAYER = 0.015, 0.65
"""A branch behind a dying player: its confidence, and its IoU with him. Traces beside a living one overlap less."""


def read_still(detector: Detector, frame: Frame) -> Reading:
    """All that one picture tells on its own."""
    reading = Hud(frame).added_to(find_game(detector, frame))
    if reading.screen is not Screen.PLAY:
        return reading
    if reading.score is None:
        reading = Hud(frame).added_to(replace(reading, counter=_counter_close_up(detector, frame, reading)))
    lattice = reading.lattice
    if (
        lattice
        and lattice.chance_of_rows([box for box in reading.branches if box.confidence >= SURE], ROWS)
        < LEAST_ROWS_CHANCE
    ):
        return replace(reading, screen=Screen.OTHER, doubt="one picture does not tell how high this tree's rows are")
    return reading


def find_game(detector: Detector, frame: Frame) -> Reading:
    """The reading of the first tree that has a player or a tombstone beside it, and more of the game around it."""
    nearest_miss = read_screen([], None)
    for glimpse in _glimpses(detector, frame):
        reading = look_closely(detector, frame, glimpse)
        if reading.is_convincing:
            if doubt := why_unplayable(detector, frame, reading):
                return Reading(Screen.OTHER, reading.boxes, doubt, reading.trunk)
            return dying(reading) if _is_struck(detector, frame, reading) else with_whole_bar(detector, frame, reading)
        if reading.trunk:
            doubt = "something like the game, but too little of it" if reading.figure else reading.doubt
            nearest_miss = Reading(Screen.OTHER, reading.boxes, doubt, reading.trunk)
    return nearest_miss


def look_closely(detector: Detector, frame: Frame, glimpse: Box) -> Reading:
    """Centre and scale the lens on a trunk that is roughly known, until the detector agrees about trunk and rows."""
    trunk, unit, boxes, agreed = glimpse, glimpse.width, [], None
    for _ in range(4):
        lens = _lens_on_game(frame, trunk, unit)
        boxes = lens.boxes_within(frame.area, detector, lens.view(frame))
        seen = next((box for box in boxes if box.kind is Kind.TRUNK and trunk.contains(box.x, box.y)), None)
        if seen is None or seen.width < NARROWEST_TRUNK / 3:
            break
        reading = read_screen(boxes, seen if seen.confidence >= SURE else None)
        fitting_unit = unit_of(seen, reading.grid.row_height if reading.grid and reading.figure else 0)
        if abs(seen.width - trunk.width) < 0.05 * unit and abs(seen.x - trunk.x) < 0.1 * unit:
            agreed = reading if reading.figure or not agreed else agreed
            if abs(fitting_unit / unit - 1) < SAME_UNIT:
                break
        trunk, unit = seen, fitting_unit
    return agreed or read_screen(boxes, None)


def _lens_on_game(frame: Frame, trunk: Box, unit: float, zoom: float = 1) -> Lens:
    """As high as any game reaches, within the frame."""
    return Lens.on_tree(trunk, max(frame.area.top, trunk.bottom - TALLEST_GAME * unit), unit / zoom)


def _is_struck(detector: Detector, frame: Frame, reading: Reading) -> bool:
    """At a death the bar leaves before the counter, and the player hides nearly all of the branch that hit him."""
    trunk, player, grid = reading.trunk, reading.figure, reading.grid
    if not (trunk and player and grid and reading.screen is Screen.PLAY and reading.counter) or reading.timer_bar:
        return False
    unit = unit_of(trunk, grid.row_height)
    lens = _lens_on_game(frame, trunk, unit)
    traces = lens.boxes(detector, lens.view(frame), FAINTEST_TRACE)
    return any(box.kind is Kind.BRANCH and box.iou(player) > BEHIND_PLAYER for box in traces)


def _counter_close_up(detector: Detector, frame: Frame, reading: Reading) -> Box | None:
    """At the usual scale a lone digit is a few pixels, and may be missed or boxed badly."""
    trunk, grid = reading.trunk, reading.grid
    assert trunk and grid
    unit = unit_of(trunk, grid.row_height)
    lens = _lens_on_game(frame, trunk, unit, zoom=1.35)
    return read_screen(lens.boxes(detector, lens.view(frame)), trunk).counter


def with_whole_bar(detector: Detector, frame: Frame, reading: Reading) -> Reading:
    """A timer bar that is as long as the lens is wide may go on beyond it. A wider look finds its ends."""
    trunk, bar, grid = reading.trunk, reading.timer_bar, reading.grid
    if not (trunk and bar and grid):
        return reading
    unit = unit_of(trunk, grid.row_height)
    if max(trunk.x - bar.left, bar.right - trunk.x) < 1.6 * unit:
        return reading
    lens = Lens.on_tree(trunk, bar.top - unit, 1.7 * unit)
    wider = (box for box in lens.boxes(detector, lens.view(frame)) if box.kind is Kind.TIMER and box.iou(bar) > 0.2)
    return replace(reading, timer_bar=stretched(bar, next(wider, bar)))


def stretched(bar: Box, whole: Box) -> Box:
    return bar._replace(left=min(bar.left, whole.left), right=max(bar.right, whole.right))


def _glimpses(detector: Detector, frame: Frame) -> Iterator[Box]:
    """Likely trunks, the large ones first: those passes are the cheap ones."""
    width = min(frame.area.height / 5.2, frame.area.width / 2.9)
    while width >= NARROWEST_TRUNK / 3:
        trunks = [
            box
            for lens, own_part in Lens.tiles(frame.area, TRUNK_PIXELS / width)
            for box in lens.boxes(detector, lens.view(frame))
            if box.kind is Kind.TRUNK and own_part.contains((box.x, box.y))
        ]
        trunks.sort(key=lambda box: -box.confidence)
        yield from (trunk for trunk in trunks[:4] if 0.5 < trunk.width / width < 2)
        if width < NARROWEST_TRUNK * 1.3:
            return
        width /= SCALE_STEP
