"""Boils a run of any length down to what the report shows, in bounded memory."""

import base64
from collections import deque
from dataclasses import dataclass, replace
from typing import Any

import cv2

from ....basics.ending import Ending
from ....basics.frame import Area, Pixels
from ....basics.side import Side
from ....bot.rounds import RoundTally
from ....datasets.recording import picture_size
from ....perception.boxes import Kind
from ....perception.reading import Screen
from ..annotation import shrunk
from ..moments import Moment

ALL_UP_TO = 700
"""Frames. A longer run keeps every frame only around what matters."""

BEFORE_END, AROUND_DOUBT = 130, 6
MOST_DOUBTS_PICTURED, MOST_ENDS_PICTURED, MOST_SAMPLES = 60, 12, 300
MOST_MARKS = 2000
TAPS_SHOWN = 6

type Json = dict[str, Any]


@dataclass
class _Seen:
    number: int
    time_s: float
    moment: Moment
    picture: Pixels | None
    area: Area | None
    taps: list[Json]


class Digest:
    def __init__(self) -> None:
        self._recent: deque[_Seen] = deque(maxlen=BEFORE_END)
        self._kept: dict[int, Json] = {}
        self._samples: dict[int, Json] = {}
        self._sample_every, self._frames, self._keep_until = 30, 0, 0
        self._seconds: list[list[float]] = []
        """For each: chops, the slowest frame's milliseconds, and the delay's."""
        self._marks: list[Json] = []
        self._rounds: list[Json] = []
        self._taps: deque[Json] = deque(maxlen=12)
        self._last = self._last_play = Moment(0, None)
        self._time_s = self._lost_s = self._doubted_s = float("-inf")
        self._doubts = 0
        self._tapped = False

    def __call__(self, moment: Moment) -> None:
        last = self._last
        # Several inputs follow each other on one timeline.
        self._time_s = max(0.0, self._time_s + min(5.0, max(0.0, moment.time_s - last.time_s)))
        self._last = replace(moment, frame=None)
        chops = max(0, moment.chops - last.chops)
        self._follow_taps(moment, chops, moment.lost_taps - last.lost_taps)
        self._plot(moment, chops)
        if moment.sight is None or not (moment.sight.changed or moment.ended):
            return
        self._add_frame(moment)
        if doubt := self._doubt(moment, moment.lost_taps > last.lost_taps):
            self._mark_doubt(doubt)
        if moment.ended:
            self._end_round(moment, moment.ended)
        if moment.screen is Screen.PLAY:
            self._last_play = self._last

    def finish(self, tallies: list[RoundTally]) -> Json:
        if tallies and tallies[-1].end is Ending.STOPPED and self._recent:
            self._end_round(self._last, tallies[-1])
        frames = self._samples | self._kept | {seen.number: _describe(seen) for seen in list(self._recent)[-1:]}
        return {
            "frames": [frames[number] for number in sorted(frames)],
            "frameCount": self._frames,
            "seconds": self._seconds,
            "duration": max(0.0, self._time_s),
            "marks": self._marks,
            "doubtCount": self._doubts,
            "rounds": self._rounds,
        }

    def _follow_taps(self, moment: Moment, chops: int, lost: int) -> None:
        """Chops prove taps in the order that they were sent."""
        waiting = [tap for tap in self._taps if tap["delayMs"] is None]
        for tap in waiting[:chops]:
            tap["delayMs"] = round((self._time_s - tap["t"]) * 1000)
        for tap in waiting[chops : chops + lost] if lost > 0 else ():
            tap["delayMs"], self._lost_s = "lost", self._time_s
        if moment.ended:
            self._taps.clear()
        if moment.tap and moment.tap.side:
            self._tapped = True
            self._taps.append({"t": round(self._time_s, 3), "side": moment.tap.side.label, "delayMs": None})

    def _plot(self, moment: Moment, chops: int) -> None:
        while len(self._seconds) <= self._time_s:
            self._seconds.append([0, 0, 0])
        second = self._seconds[-1]
        second[0] += chops
        if moment.screen is Screen.PLAY:
            second[1:] = max(second[1], round(moment.work_s * 1000, 1)), round((moment.delay_s or 0) * 1000)

    def _add_frame(self, moment: Moment) -> None:
        picture = area = None
        if moment.frame and moment.game_area and moment.grid:
            part = moment.frame.cropped(moment.game_area)
            picture, area = shrunk(part, picture_size(part.area)), part.area
        seen = _Seen(self._frames, self._time_s, self._last, picture, area, list(self._taps)[-TAPS_SHOWN:])
        self._recent.append(seen)
        self._frames += 1
        if seen.number < max(ALL_UP_TO, self._keep_until):
            self._keep(1)
        elif seen.number % self._sample_every == 0:
            self._samples[seen.number] = _describe(seen)
            if len(self._samples) > MOST_SAMPLES:
                self._sample_every *= 2
                self._samples = {n: frame for n, frame in self._samples.items() if n % self._sample_every == 0}

    def _keep(self, count: int) -> None:
        for seen in list(self._recent)[-count:]:
            if seen.number not in self._kept:
                self._kept[seen.number] = _describe(seen)

    def _doubt(self, moment: Moment, lost: bool) -> str:
        if lost:
            return "A tap was given up as lost."
        if moment.misread:
            return "This frame and the tracker disagree about rows 2 to 4."
        return (
            f"Not recognised: {moment.sight.reading.doubt}." if moment.sight and moment.screen is Screen.OTHER else ""
        )

    def _mark_doubt(self, doubt: str) -> None:
        """A stretch of doubtful frames is one doubt."""
        is_new = self._time_s - self._doubted_s > 0.09
        self._doubted_s = self._time_s
        self._doubts += is_new
        if is_new and len(self._marks) < MOST_MARKS:
            self._marks.append({"kind": "doubt", "frame": self._frames - 1, "t": self._time_s, "text": doubt})
            pictured = self._doubts <= MOST_DOUBTS_PICTURED
            self._keep_until = self._frames + AROUND_DOUBT * pictured
            self._keep(AROUND_DOUBT if pictured else 1)

    def _end_round(self, moment: Moment, tally: RoundTally) -> None:
        last_play = next((seen for seen in reversed(self._recent) if seen.moment.state), self._recent[-1])
        branch_ends = sum(each["end"] == Ending.BRANCH for each in self._rounds)
        in_full = (branch_ends if tally.end is Ending.BRANCH else len(self._rounds)) < MOST_ENDS_PICTURED
        self._keep(BEFORE_END if in_full else 1)
        self._kept[last_play.number] = _describe(last_play)
        where = {"frame": last_play.number, "t": last_play.time_s, "text": self._why(moment, tally)}
        self._rounds.append({"score": tally.score, "rate": round(tally.chops_per_s, 1), "end": tally.end, **where})

    def _why(self, moment: Moment, tally: RoundTally) -> str:
        stone = moment.sight.reading.tombstone if moment.sight else None
        if tally.end is Ending.TIMER:
            return f"The timer ran out: {tally.chops_per_s:.1f} chops a second no longer refilled it."
        if tally.end is not Ending.BRANCH:
            stopped = tally.end is Ending.STOPPED
            return "The recording stops before the round does." if stopped else "Row 6 was hidden at the end."
        if not self._tapped:
            return "The player met a branch."
        before = self._last_play
        near = (before.state or ())[-(before.in_flight + 2) :]
        known = stone and moment.grid and Side.of(stone.x - moment.grid.x) in near
        if known or self._time_s - self._lost_s < 2:
            return "A branch, after a lost or late tap: the tree was not where the taps should have put it."
        return "A branch that was misread: the tracker had that side as clear."


def _describe(seen: _Seen) -> Json:
    moment, area = seen.moment, seen.area
    assert moment.sight and moment.file
    reading = moment.sight.reading
    frame: Json = {
        "number": seen.number,
        "t": round(seen.time_s, 3),
        "name": moment.file.resolve().name + ("" if moment.index is None else f", frame {moment.index}"),
        "screen": reading.screen,
        "doubt": reading.doubt,
        "raw": moment.raw_state,
        "state": moment.state,
        "falling": moment.falling,
        "right": moment.chance_of_right,
        "chops": moment.chops,
        "inFlight": moment.in_flight,
        "taps": seen.taps,
    }
    if seen.picture is None or area is None or moment.grid is None:
        return frame
    jpeg = cv2.imencode(".jpg", seen.picture, (cv2.IMWRITE_JPEG_QUALITY, 60))[1]
    scale, grid = seen.picture.shape[1] / area.width, moment.grid

    def place(x: float, y: float) -> list[int]:
        return [round((x - area.left) * scale), round((y - area.top) * scale)]

    boxes = [box for box in reading.boxes if box.kind is not Kind.TRUNK]
    return frame | {
        "picture": base64.b64encode(jpeg.tobytes()).decode(),
        "size": seen.picture.shape[1::-1],
        "grid": [*place(grid.x, grid.row6_y), round(grid.row_height * scale, 1)],
        "boxes": [[b.kind.label, *place(b.left, b.top), *place(b.right, b.bottom), b.confidence] for b in boxes],
    }
