"""Decides which frames of a run may be stored as pictures."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from ...datasets.recording import NoPicture, Picture, picture_size
from ...perception.boxes import Box, Kind
from ...perception.reading import Screen
from .annotation import shrunk
from .moments import Moment

SLIDE_S = 0.5
"""A notification slides in for up to this long before it is recognised, and out for as long after it no longer is."""

GUARD_LAG_S = 0.15
"""A window may lie over the game for this long before the guard knows of it."""


@dataclass
class Vetted:
    moment: Moment
    picture: Picture | NoPicture | None
    """None where the line itself tells why: the frame is a repeat, or is not of the game."""


def vetted(moments: Iterable[Moment]) -> Iterator[Vetted]:
    """Each comes SLIDE_S late, once it is known what followed."""
    waiting: deque[Vetted] = deque()
    covered_s = now_s = float("-inf")
    for moment in moments:
        now_s = moment.time_s
        while waiting and now_s - waiting[0].moment.time_s > SLIDE_S:
            yield waiting.popleft()
        waiting.append(Vetted(replace(moment, frame=None), _picture_of(moment)))
        if _is_covered(moment):
            covered_s = now_s
        if now_s - covered_s <= SLIDE_S:
            for each in waiting:
                each.picture = each.picture and NoPicture.COVERED
    for each in waiting:
        if now_s - each.moment.time_s < GUARD_LAG_S and isinstance(each.picture, Picture):
            each.picture = NoPicture.UNCHECKED
        yield each


def _picture_of(moment: Moment) -> Picture | NoPicture | None:
    sight, area = moment.sight, moment.game_area
    # Anything but play and game over may be some other window, an advert or a message.
    if not (area and sight and sight.changed) or moment.screen is Screen.OTHER:
        return None
    if moment.frame is None:
        return NoPicture.BEHIND
    part = moment.frame.cropped(area)
    return Picture(shrunk(part, picture_size(part.area)), part.area)


def _is_covered(moment: Moment) -> bool:
    """A game that was found and has no tree any more is under something, such as a phone's notification shade."""
    if moment.obstructed:
        return True
    if not (moment.sight and (area := moment.game_area)):
        return False
    reading, stored = moment.sight.reading, Box(Kind.COVER, area.left, area.top, area.right, area.bottom)
    return reading.trunk is None or any(cover.iou(stored) for cover in reading.covers)
