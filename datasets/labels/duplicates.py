"""Tells a frame that adds nothing to the ones before it."""

from collections import defaultdict, deque

import cv2
import numpy as np

from ...basics.frame import Area, Frame, Pixels
from ...perception.boxes import Kind
from ...perception.lens import Lens
from ...perception.reading import SURE, Reading

THUMBNAIL_PIXELS = 6000
CHANGED_BY = 24
MOST_CHANGED_CELLS = 6
"""A thin branch of a portrait game in a wide picture covers three times as many."""

COMPARED = 30


class Duplicates:
    """Goes by pixels, since the frames that matter are those that the detector misreads."""

    def __init__(self) -> None:
        self._kept: defaultdict[object, deque[Pixels]] = defaultdict(lambda: deque(maxlen=COMPARED))

    def is_new(self, frame: Frame, game_area: Area | None, reading: Reading) -> bool:
        area = game_area or frame.area
        scale = (THUMBNAIL_PIXELS / (area.width * area.height)) ** 0.5
        thumbnail = Lens(area, (max(1, round(area.width * scale)), max(1, round(area.height * scale)))).view(frame)
        # The timer drains, prompts sway and the player breathes in frames that are otherwise the same.
        matters = np.ones(thumbnail.shape[:2], np.uint8)
        for box in (reading.timer_bar, reading.figure, *(box for box in reading.boxes if box.kind is Kind.PROMPT)):
            if box and box.kind is not Kind.TOMBSTONE:
                left, right = (round((x - area.left) * scale) for x in (box.left, box.right))
                top, bottom = (round((y - area.top) * scale) for y in (box.top, box.bottom))
                cv2.rectangle(matters, (left - 3, top - 2), (right + 3, bottom + 2), 0, cv2.FILLED)
        # Frames that look alike and are read differently are worth having.
        branch_count = sum(box.confidence >= SURE for box in reading.branches)
        kept = self._kept[thumbnail.shape, reading.screen, reading.player, branch_count]
        for other in reversed(kept):
            calm = cv2.inRange(cv2.absdiff(thumbnail, other), (0, 0, 0), (CHANGED_BY,) * 3)  # pyright: ignore
            if np.count_nonzero(matters > calm) <= MOST_CHANGED_CELLS:
                return False
        kept.append(thumbnail)
        return True
