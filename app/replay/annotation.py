"""Draws a moment: the frame with its boxes and grid, and beside it what the bot made of them."""

import cv2
import numpy as np

from ...basics.frame import Area, Frame, Pixels
from ...basics.side import ROWS
from ...perception.boxes import Kind
from ...perception.reading import SURE, Screen
from .moments import Moment

PANEL_WIDTH = 120
# Blue, green, red.
INK, DIM, PAPER = (240, 240, 240), (150, 140, 130), (38, 30, 26)
BRANCH, FIGURE, OTHER, CHOICE = (90, 230, 110), (255, 200, 80), (220, 130, 250), (70, 200, 255)
_COLOURS = {Kind.BRANCH: BRANCH, Kind.PLAYER: FIGURE, Kind.TOMBSTONE: FIGURE}


def shrunk(frame: Frame, size: tuple[int, int]) -> Pixels:
    """A BGR copy."""
    small = cv2.resize(frame.pixels, size, interpolation=cv2.INTER_LINEAR)
    return np.asarray(cv2.cvtColor(small, cv2.COLOR_BGRA2BGR) if small.shape[2] == 4 else small, np.uint8)


def annotated(picture: Pixels, area: Area, moment: Moment) -> Pixels:
    """`picture` shows `area` of the source, at any size."""
    height, width = picture.shape[:2]
    canvas = np.asarray(cv2.copyMakeBorder(picture, 0, 0, 0, PANEL_WIDTH, cv2.BORDER_CONSTANT, value=PAPER), np.uint8)
    view, scale = canvas[:, :width], width / area.width

    def place(x: float, y: float) -> tuple[int, int]:
        return round((x - area.left) * scale), round((y - area.top) * scale)

    if moment.sight is None:
        return canvas
    reading, grid = moment.sight.reading, moment.grid
    if grid and reading.trunk:
        left, right = (grid.x + side * 1.5 * reading.trunk.width for side in (-1, 1))
        edges = grid.edges
        for y in edges:
            cv2.line(view, place(left, y), place(right, y), INK, 1)
        cv2.line(view, place(grid.x, edges[0]), place(grid.x, edges[-1]), INK, 1)
    for box in reading.boxes:
        if box.kind is not Kind.TRUNK and (box.confidence >= SURE or box in reading.branches):
            cv2.rectangle(
                view, place(box.left, box.top), place(box.right, box.bottom), _COLOURS.get(box.kind, OTHER), 2
            )
    if moment.tap:
        cv2.circle(view, place(*moment.tap.point), 12, CHOICE, 3, cv2.LINE_AA)
    if grid and moment.state:
        for row, value in enumerate(moment.state):
            y = min(height - 70, max(18, place(0, grid.y_of(ROWS - 1 - row))[1]))
            for side in (-1, 1):
                x = width + 38 + side * 14
                cv2.rectangle(
                    canvas, (x - 12, y - 8), (x + 12, y + 8), BRANCH if value == side else DIM, 1 - 2 * (value == side)
                )
            _write(canvas, f"{value:+d}" if value else " 0", width + 76, y + 6, INK if value else DIM)
    verdict = f"tap {moment.action.label}" if moment.action and reading.screen is Screen.PLAY else reading.screen
    _write(canvas, verdict, width + 12, height - 36, CHOICE)
    if moment.chops:
        _write(canvas, f"{moment.chops} chops", width + 12, height - 14, INK)
    return canvas


def _write(canvas: Pixels, text: str, x: int, y: int, colour: tuple[int, int, int]) -> None:
    cv2.putText(canvas, text, (x, y), cv2.FONT_HERSHEY_SIMPLEX, 0.52, colour, 1, cv2.LINE_AA)
