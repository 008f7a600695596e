"""Reads one picture on its own, with no tracker."""

from typing import NamedTuple

from ..basics.frame import Frame
from ..basics.side import State
from .boxes import Box
from .detector import Detector
from .finder import find_game
from .grid import Grid, fit_grid, read_state
from .reading import SURE, Reading, Screen


class Still(NamedTuple):
    reading: Reading
    grid: Grid | None = None
    state: State | None = None


def read_still(detector: Detector, frame: Frame) -> Still:
    return still_of(find_game(detector, frame))


def still_of(reading: Reading) -> Still:
    if reading.trunk is None:
        return Still(reading)
    grid = fit_grid(reading.trunk, reading.branches)
    if reading.screen is not Screen.PLAY:
        return Still(reading, grid)
    believed = [box for box in reading.branches if box.confidence >= SURE or _fits(box, reading, grid)]
    return Still(reading, grid, read_state(believed, grid))


def _fits(box: Box, reading: Reading, grid: Grid) -> bool:
    """A doubtful box is a half-hidden branch if it lies on a row, and no surer branch is in the next."""
    height = grid.height_of(box.y)
    crowded = any(
        other.confidence > box.confidence and abs(grid.height_of(other.y) - height) < 1.5 for other in reading.branches
    )
    return abs(height - round(height)) < 0.25 and not crowded
