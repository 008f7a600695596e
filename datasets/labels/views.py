"""Labelled frames as training pictures: framed as play frames them, and mixed with drawn scenes."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import cast

import cv2
import numpy as np

from ...basics.frame import Area, Frame, Pixels
from ...perception.boxes import TRUNK_PIXELS, Box, Kind
from ...perception.lens import Lens, unit_of
from ..synthetic.damage import damaged
from ..synthetic.scenes import LEAST_VISIBLE, SCENE_SIZE, Scenes
from .meaning import first_of

DRAWN_SHARE = 0.6
PATCH_UNIT = 2 * TRUNK_PIXELS
PATCH_WIDTH, PATCH_ABOVE, PATCH_BELOW = 6, 9, 2
"""In the lens's units, around the trunk's foot."""

SEARCHING_SHARE, HIGH_SHARE = 0.25, 0.25
"""Of the views, those that a search of the screen might have, and those of the top of a tree taller than one view."""


@dataclass(frozen=True)
class Patch:
    """The part of a frame around its tree, small enough that ten thousand fit in memory."""

    jpeg: bytes
    boxes: list[Box]

    @classmethod
    def of(cls, frame: Frame, boxes: Sequence[Box], row_height: float) -> Patch:
        """`row_height` is 0 where it is not known."""
        area, scale = frame.area, PATCH_UNIT * (PATCH_ABOVE + PATCH_BELOW) / max(frame.area[2:])
        if trunk := first_of(Kind.TRUNK, boxes):
            unit = unit_of(trunk, row_height)
            left, top = trunk.x - PATCH_WIDTH / 2 * unit, max(-unit, trunk.bottom - PATCH_ABOVE * unit)
            place = left, top, PATCH_WIDTH * unit, trunk.bottom + PATCH_BELOW * unit - top
            area, scale = Area(*map(round, place)), PATCH_UNIT / unit
        size = max(1, round(area.width * scale)), max(1, round(area.height * scale))
        jpeg = cv2.imencode(".jpg", Lens(area, size).view(frame), (cv2.IMWRITE_JPEG_QUALITY, 95))[1]
        return cls(jpeg.tobytes(), [box.seen_from(area, scale) for box in boxes])

    def view(self, rng: Random) -> tuple[Pixels, list[Box]]:
        frame = Frame(cast(Pixels, cv2.imdecode(np.frombuffer(self.jpeg, np.uint8), cv2.IMREAD_COLOR)))
        trunk, searching = first_of(Kind.TRUNK, self.boxes), rng.random() < SEARCHING_SHARE
        # A search knows only the trunk's width, and so sees a thin tree too large.
        unit = rng.choice((trunk.width, PATCH_UNIT)) if trunk and searching else PATCH_UNIT
        scale = TRUNK_PIXELS / unit * math.exp(rng.uniform(-0.4, 0.3) if searching else rng.gauss(0, 0.05))
        width, height = (side / scale for side in SCENE_SIZE)
        x, bottom = rng.uniform(0, frame.area.width), rng.uniform(min(height, frame.area.height), frame.area.height)
        if trunk:
            x = trunk.x + unit * rng.uniform(-1, 1) * (0.8 if searching else 0.12)
            bottom = trunk.bottom + unit * (rng.uniform(0.1, 2) if searching else rng.uniform(0.55, 1.2))
            bottom = rng.uniform(min(height, bottom), bottom) if rng.random() < HIGH_SHARE else bottom
        area = Area(*map(round, (x - width / 2, bottom - height, width, height)))
        picture = Lens(area, SCENE_SIZE).view(frame)
        if rng.random() < 0.4:
            picture = damaged(cast(Pixels, cv2.cvtColor(picture, cv2.COLOR_BGR2BGRA)), SCENE_SIZE, rng)
        boxes = []
        for whole in (box.seen_from(area, scale) for box in self.boxes):
            part = whole.clipped(*SCENE_SIZE)
            if part.width * part.height > LEAST_VISIBLE * whole.width * whole.height:
                boxes.append(part)
        if rng.random() < 0.5:
            return picture, boxes
        mirrored = [box._replace(left=SCENE_SIZE[0] - box.right, right=SCENE_SIZE[0] - box.left) for box in boxes]
        # A play button's triangle points right in every game.
        return (picture, boxes) if first_of(Kind.PLAY_BUTTON, boxes) else (picture[:, ::-1], mirrored)


@dataclass(frozen=True)
class Mixed:
    patches: Sequence[Patch]

    def __call__(self, seed: int) -> Iterator[tuple[Pixels, list[Box]]]:
        rng, drawn = Random(seed), iter(Scenes(seed))
        while True:
            yield next(drawn) if rng.random() < DRAWN_SHARE else rng.choice(self.patches).view(rng)
