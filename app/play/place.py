"""Where the user says that the game is."""

import re
from dataclasses import dataclass
from pathlib import Path

from ...basics.errors import InputError
from ...basics.frame import Area, Point


@dataclass(frozen=True)
class Place:
    """The options that say where the game is, as typed. With neither `screen` nor `adb`, it is looked for."""

    screen: bool = False
    region: str | None = None
    window: str | None = None
    keys: str | None = None
    adb: bool = False
    device: str | None = None
    scrcpy_server: Path | None = None
    frames: str | None = None
    taps: str | None = None
    restart: str | None = None
    tap_at: str | None = None
    needs_android: bool = False
    """For --unattended or --back-after."""

    def __post_init__(self) -> None:
        if (self.region or self.window or self.keys) and self.adb and not self.screen:
            raise InputError("--region, --window and --keys are for a game on this screen: add --screen.")
        if self.needs_android and (self.screen or self.keys) and not self.adb:
            raise InputError("--unattended and --back-after are for Android: add --adb.")
        if self.names_android and (self.screen or self.keys) and not self.adb:
            raise InputError("--device, --scrcpy-server, --frames and --taps are for Android: add --adb.")
        if self.region and self.window:
            raise InputError("--region and --window both say where to look: give one of them.")
        if self.frames and (self.screen or self.region or self.window):
            raise InputError("--frames and --screen both say where frames come from: give one of them.")
        if self.keys and self.adb:
            raise InputError("--keys and --adb both say how to tap: give one of them.")
        if self.restart_key and (self.adb or self.names_android):
            raise InputError("Android takes no key for --restart: give a point, as X,Y in the device's pixels.")
        if self.tap_at and self.keys:
            raise InputError("--keys and --tap-at both say how to chop: give one of them.")
        if self.points and not (self.screen or self.adb):
            raise InputError("A point may be on this screen or on a device: add --screen or --adb.")

    @property
    def names_android(self) -> bool:
        return bool(self.device or self.scrcpy_server or self.frames or self.taps or self.needs_android)

    @property
    def area(self) -> Area | None:
        if self.region is None:
            return None
        try:
            area = Area(*map(int, self.region.split(",")))
        except ValueError, TypeError:
            area = None
        if area is None or min(area.width, area.height) < 1:
            raise InputError(f"{self.region!r} is not a region: give X,Y,W,H in pixels, such as 0,0,540,960.")
        return area

    @property
    def key_pair(self) -> tuple[str, str] | None:
        if self.keys is None:
            return None
        left, _, right = (part.strip() for part in self.keys.lower().partition(","))
        if not (left and right) or left == right:
            raise InputError(f"{self.keys!r} is not a pair of keys: give two, such as --keys left,right.")
        return left, right

    @property
    def restart_by(self) -> str | Point | None:
        if self.restart is None:
            return None
        if self.restart.strip() and "," not in self.restart:
            return self.restart.strip().lower()
        return _points(self.restart, 1, "a key or a point: give --restart enter, or X,Y in pixels, such as 270,800")[0]

    @property
    def restart_key(self) -> str | None:
        return key if isinstance(key := self.restart_by, str) else None

    @property
    def tap_points(self) -> tuple[Point, Point] | None:
        if self.tap_at is None:
            return None
        left, right = _points(self.tap_at, 2, "two points: give left, then right, such as --tap-at 100,600,440,600")
        return left, right

    @property
    def points(self) -> list[Point]:
        """All that the user has named."""
        return [point for point in (self.restart_by, *(self.tap_points or ())) if isinstance(point, tuple)]


def _points(text: str, count: int, wanted: str) -> list[Point]:
    numbers = text.split(",")
    if len(numbers) != 2 * count or not all(re.fullmatch(r" *-?[0-9]{1,5} *", number) for number in numbers):
        raise InputError(f"{text!r} is not {wanted}.")
    return [(int(x), int(y)) for x, y in zip(numbers[::2], numbers[1::2], strict=True)]
