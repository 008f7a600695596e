"""`replay --video`: every frame with its boxes and grid."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from ...basics.ahead import Behind
from ...basics.files import MAKERS_MARK, replacing
from ...basics.frame import Area
from ...datasets.media.writing import VideoWriter
from ...perception.lens import Lens
from .account import Entry
from .annotation import PANEL_WIDTH, annotated
from .moments import Moment

SIZE = (360, 640)
LONGEST_FRAME_S = 0.5
STILL_S = 0.5
"""How long a picture that was read on its own is shown."""


@contextmanager
def annotated_video(path: Path) -> Iterator[Callable[[Entry], None]]:
    """A frame whose picture was not stored has its boxes drawn on black."""
    played_s = last_s = 0.0

    def film(entry: Entry) -> None:
        nonlocal played_s, last_s
        moment, picture = entry.moment, entry.moment.picture
        if moment.sight is None or not (picture or moment.sight.changed):
            return
        is_screenshot = entry.is_still and moment.index is None
        played_s += STILL_S if is_screenshot else min(LONGEST_FRAME_S, entry.time_s - last_s)
        last_s = entry.time_s
        behind.do(partial(write, moment, played_s))

    def write(moment: Moment, time_s: float) -> None:
        picture, view = moment.picture, np.zeros((SIZE[1], SIZE[0], 3), np.uint8)
        area = Lens.fitting(picture.area if picture else moment.game_area or Area(0, 0, *SIZE), SIZE).area
        if picture:
            width, height = (
                min(most, max(1, round(side * most / whole)))
                for side, whole, most in zip(picture.area[2:], area[2:], SIZE, strict=True)
            )
            view[-height:, :width] = cv2.resize(picture.pixels, (width, height))
        writer.write(annotated(view, area, moment), time_s)

    with (
        replacing(path) as hidden,
        closing(VideoWriter(hidden, (SIZE[0] + PANEL_WIDTH, SIZE[1]), MAKERS_MARK)) as writer,
        closing(Behind()) as behind,
    ):
        yield film
