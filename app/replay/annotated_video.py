"""`replay --video`: every frame with its boxes and grid."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np

from ...basics.files import MAKERS_MARK, replacing
from ...basics.frame import Area, Frame
from ...datasets.media.writing import VideoWriter
from ...perception.lens import Lens
from .account import Entry
from .annotation import PANEL_WIDTH, annotated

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
        lens = Lens.fitting(picture.area if picture else moment.game_area or Area(0, 0, *SIZE), SIZE)
        frame = picture.as_frame(0) if picture else Frame(np.zeros((0, 0, 3), np.uint8))
        writer.write(annotated(lens.view(frame), lens.area, moment), played_s)

    size = SIZE[0] + PANEL_WIDTH, SIZE[1]
    with replacing(path) as partial, closing(VideoWriter(partial, size, MAKERS_MARK)) as writer:
        yield film
