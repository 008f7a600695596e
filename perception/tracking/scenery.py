"""Learns where a cloud or a hill passes for a branch: in one place, while the real branches fall past it."""

import math
from collections import deque
from collections.abc import Sequence

from .evidence import Measurement
from .tuning import TUNING as T

SAME_PLACE = 0.06
"""Rows by which the box of something that stands still may stray."""

PLACES_KEPT = 4


class Scenery:
    def __init__(self) -> None:
        self._places = deque[Measurement](maxlen=PLACES_KEPT)

    def discounted(self, measurements: Sequence[Measurement]) -> list[Measurement]:
        """A doubtful box off the rows of a sure one marks such a place. Boxes there speak for nothing."""
        surest = max(measurements, key=lambda seen: seen.confidence, default=None)
        if surest and surest.confidence >= T.surer_than_scenery and surest.height > T.launch_height:
            doubtful = (seen for seen in measurements if seen.confidence < T.surer_than_scenery)
            self._places.extend([seen for seen in doubtful if _is_stray(seen, surest) and not self._is_scenery(seen)])
        return [seen._replace(confidence=0) if self._is_scenery(seen) else seen for seen in measurements]

    def _is_scenery(self, seen: Measurement) -> bool:
        # A branch only passes between two rows, so to ignore even a sure box there costs no more than one look.
        return (_is_between_rows(seen) or seen.confidence < T.surer_than_scenery) and any(
            each.side is seen.side and abs(each.height - seen.height) < SAME_PLACE for each in self._places
        )


def _is_stray(seen: Measurement, surest: Measurement) -> bool:
    # A low box may be a flying log. Its word is not enough against one that lies where a branch would rest.
    is_judged = seen.height > T.debris_height and (surest.height > T.debris_height or _is_between_rows(seen))
    return is_judged and abs(math.remainder(seen.height - surest.height, 1)) > T.smoothest


def _is_between_rows(seen: Measurement) -> bool:
    return abs(math.remainder(seen.height, 1)) > T.smoothest
