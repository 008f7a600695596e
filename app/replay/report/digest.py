"""Boils a run of any length down to what the report holds, in bounded memory."""

import base64
from collections import Counter, deque
from dataclasses import asdict, dataclass

import cv2

from ....basics.ending import Ending
from ....basics.frame import Pixels
from ....datasets.recording import Picture
from ..account import Account, Entry
from .film import Film, fitted
from .frames import Json, described, described_tap
from .series import Series

FIRST_FRAMES = 3600
"""A minute. Of a longer run, every frame is held only around what matters."""

ALLOWANCES = {"branch": 2400, "end": 1200, "doubt": 1200, "difference": 1500, "death": 2000, "screenshot": 300}
"""The most frames held for each reason. With the samples of an hour, they come to under 50 MB."""

BEFORE_END, AFTER_END, AROUND_DOUBT = 120, 20, 4
WAITING = BEFORE_END + 180
"""Frames that wait for their fate, since a round is closed up to three seconds after its death."""

FIRST_STRIDE, SAMPLES_A_STRIDE = 30, 300
"""The rest is sampled, half as often after each so many samples."""

SCREENSHOT_SIDE, SCREENSHOT_QUALITY = 800, 65


@dataclass
class _Candidate:
    frame: Json
    picture: _Shot | None
    is_held: bool = False


@dataclass
class _Shot:
    """Repeated frames share one."""

    pixels: Pixels
    fields: Json
    """How the page finds it, once it is encoded."""


class Digest:
    def __init__(self) -> None:
        self._film, self._series = Film(), Series()
        self._waiting: deque[_Candidate] = deque()
        self._frames: list[Json] = []
        self._spent: Counter[str] = Counter()
        self._last: tuple[Picture, _Shot] | None = None
        self._doubt_until, self._samples = -1, 0

    def __call__(self, entry: Entry) -> None:
        if not entry.is_still:
            self._series(entry)
        if ended := entry.ended:
            reason = "branch" if ended.end is Ending.BRANCH else "end"
            self._hold(reason, ended.end_frame - BEFORE_END, ended.end_frame + AFTER_END)
            self._hold(None, ended.end_frame - 1, ended.end_frame)
        if entry.moment.sight is None:
            return
        number = entry.number
        self._waiting.append(self._candidate(entry))
        if number < FIRST_FRAMES or number % (FIRST_STRIDE << self._samples // SAMPLES_A_STRIDE) == 0:
            self._samples += number >= FIRST_FRAMES
            self._hold(None, number, number)
        self._doubt_until = number + AROUND_DOUBT if entry.is_new_doubt else self._doubt_until
        for reason, is_due, before in (
            ("death", entry.may_be_end, 1),
            ("difference", entry.moment.trial, 0),
            ("doubt", number <= self._doubt_until, AROUND_DOUBT),
        ):
            if is_due:
                self._hold(reason, number - before, number)
        if len(self._waiting) > WAITING:
            self._settle(self._waiting.popleft())

    def finish(self, account: Account) -> Json:
        self._hold(None, account.frames - 1, account.frames)
        while self._waiting:
            self._settle(self._waiting.popleft())
        # Only now is it known what became of each tap.
        taps = {id(tap): tap for frame in self._frames for tap in frame["taps"]}
        places = {key: place for place, key in enumerate(taps)}
        return {
            "frames": [frame | {"taps": [places[id(tap)] for tap in frame["taps"]]} for frame in self._frames],
            "taps": [described_tap(tap) for tap in taps.values()],
            "film": self._film.finish(),
            "series": self._series.as_json(),
            "frameCount": account.frames,
            "duration": account.time_s,
            "doubts": account.doubts,
            "differences": account.differences,
            "verdict": account.verdict,
            "notes": account.notes,
            "rounds": [asdict(each) | {"headline": each.headline} for each in account.rounds],
        }

    def _candidate(self, entry: Entry) -> _Candidate:
        moment = entry.moment
        assert moment.sight
        if picture := moment.picture:
            # A recording's picture is small already. Any other would keep its whole frame in memory while it waits.
            shot = _Shot(fitted(picture.pixels) if moment.frame else picture.pixels, {})
            # The user's own screenshots get more detail, above all those in which no game was found.
            is_wanted = not moment.sight.reading.figure or entry.number < ALLOWANCES["screenshot"] / 2
            if moment.index is None and is_wanted and self._spent["screenshot"] < ALLOWANCES["screenshot"]:
                self._spent["screenshot"] += 1
                shot.fields["jpeg"] = _as_jpeg(picture.pixels)
            self._last = picture, shot
        elif moment.sight.changed:
            self._last = None
        picture, shot = self._last or (None, None)
        frame = described(entry, picture and picture.area)
        if picture is None and not moment.sight.changed and self._waiting:
            frame["noPicture"] = self._waiting[-1].frame.get("noPicture", frame["noPicture"])
        return _Candidate(frame, shot, is_held=bool(shot and "jpeg" in shot.fields))

    def _hold(self, reason: str | None, first: int, last: int) -> None:
        """Those frames, as far as they still wait and the reason's allowance lasts."""
        if not self._waiting or (reason and self._spent[reason] >= ALLOWANCES[reason]):
            return
        start = self._waiting[0].frame["number"]
        for place in range(max(0, first - start), min(len(self._waiting), last + 1 - start)):
            if reason:
                self._spent[reason] += not self._waiting[place].is_held
            self._waiting[place].is_held = True

    def _settle(self, candidate: _Candidate) -> None:
        if not candidate.is_held:
            return
        shot = candidate.picture
        if shot and not shot.fields:
            shot.fields["seekS"] = self._film.add(shot.pixels)
        self._frames.append(candidate.frame | (shot.fields if shot else {}))


def _as_jpeg(pixels: Pixels) -> str:
    scale = min(1, SCREENSHOT_SIDE / max(pixels.shape[:2]))
    size = [max(1, round(side * scale)) for side in pixels.shape[1::-1]]
    small = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)
    return base64.b64encode(
        cv2.imencode(".jpg", small, (cv2.IMWRITE_JPEG_QUALITY, SCREENSHOT_QUALITY))[1].tobytes()
    ).decode()
