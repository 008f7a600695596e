"""Test frames side by side, each with the rows that its labels give and those that the detector reads."""

from collections.abc import Sequence

import cv2
import numpy as np

from ...basics.frame import Area, Pixels
from ...basics.side import ROWS, Side, State
from ...datasets.labels.store import Dataset
from ...perception.boxes import Kind
from ...perception.lens import Lens
from ...perception.reading import SURE, Reading
from ..replay.annotation import BRANCH, DIM, FIGURE, INK, PAPER
from .trial import Outcome

MOST_SHOWN, ACROSS = 20, 5
PICTURE_SIZE, COLUMN_WIDTH, ROW_HEIGHT, CAPTION_HEIGHT = (190, 380), 70, 34, 26
WRONG = (97, 107, 255)


def contact_sheet(dataset: Dataset, outcomes: Sequence[Outcome]) -> Pixels:
    cards = [_card(dataset, outcome) for outcome in outcomes[:MOST_SHOWN]]
    across = min(ACROSS, len(cards))
    cards += [np.full_like(cards[0], PAPER)] * (-len(cards) % across)
    return np.vstack([np.hstack(cards[start : start + across]) for start in range(0, len(cards), across)])


def _card(dataset: Dataset, outcome: Outcome) -> Pixels:
    truth, seen, (width, height) = outcome.truth, outcome.reading, PICTURE_SIZE
    frame, trunk = dataset.frame_of(truth.label), truth.reading.trunk
    area = frame.area
    if trunk:
        top, bottom = min(box.top for box in truth.reading.boxes), trunk.bottom + trunk.width / 2
        half = max(2 * trunk.width, (bottom - top) * width / height / 2)
        area = Area(*map(round, (trunk.x - half, top, 2 * half, bottom - top)))
    lens = Lens.fitting(area, PICTURE_SIZE)
    picture = lens.view(frame)
    for box in (box.seen_from(lens.area, height / lens.area.height) for box in seen.boxes if box.confidence >= SURE):
        corners = (round(box.left), round(box.top)), (round(box.right), round(box.bottom))
        cv2.rectangle(picture, *corners, BRANCH if box.kind is Kind.BRANCH else FIGURE, 2)
    card = np.full((height + CAPTION_HEIGHT, width + 2 * COLUMN_WIDTH + 10, 3), PAPER, np.uint8)
    card[:height, :width] = picture
    _draw_rows(card, width, "labelled", truth.state, truth.reading)
    _draw_rows(card, width + COLUMN_WIDTH, "read", seen.state, seen)
    verdict, colour = ("right", BRANCH) if outcome.is_right else ("wrong", WRONG)
    _write(card, f"{verdict}  #{truth.label.id}", 6, height + 17, colour)
    return card


def _draw_rows(card: Pixels, left: int, title: str, state: State | None, reading: Reading) -> None:
    _write(card, title, left + 8, 24, INK)
    if reading.player is None:
        _write(card, reading.screen, left + 8, 24 + ROW_HEIGHT, DIM)
        return
    middle = left + COLUMN_WIDTH // 2 + 2
    for row, value in enumerate(state or ()):
        for side in Side:
            x, y, filled = middle + side * 15, 20 + (row + 1) * ROW_HEIGHT, value == side
            cv2.rectangle(card, (x - 13, y - 9), (x + 13, y + 9), BRANCH if filled else DIM, -1 if filled else 1)
    cv2.circle(card, (middle + reading.player * 15, 20 + (ROWS + 1) * ROW_HEIGHT), 9, FIGURE, -1, cv2.LINE_AA)


def _write(card: Pixels, text: str, x: int, y: int, colour: tuple[int, int, int]) -> None:
    cv2.putText(card, text, (x, y), cv2.FONT_HERSHEY_SIMPLEX, 0.46, colour, 1, cv2.LINE_AA)
