"""Where the user says that the game is."""

from dataclasses import dataclass
from pathlib import Path

from ...basics.errors import InputError
from ...basics.frame import Area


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

    def __post_init__(self) -> None:
        if (self.region or self.window or self.keys) and self.adb and not self.screen:
            raise InputError("--region, --window and --keys are for a game on this screen: add --screen.")
        if self.names_android and (self.screen or self.keys) and not self.adb:
            raise InputError("--device, --scrcpy-server, --frames and --taps are for Android: add --adb.")
        if self.region and self.window:
            raise InputError("--region and --window both say where to look: give one of them.")
        if self.frames and (self.screen or self.region or self.window):
            raise InputError("--frames and --screen both say where frames come from: give one of them.")
        if self.keys and self.adb:
            raise InputError("--keys and --adb both say how to tap: give one of them.")

    @property
    def names_android(self) -> bool:
        return bool(self.device or self.scrcpy_server or self.frames or self.taps)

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
