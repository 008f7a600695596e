"""Connects the bot to the game that the user points at."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from ..basics.errors import InputError, TimbertapError
from ..basics.frame import Area
from .loop import RealClock, Rig
from .pilot import TapsHaveNoEffectError
from .terminal import messages


@dataclass(frozen=True)
class Place:
    """The options that say where the game is, as typed."""

    screen: bool = False
    region: str | None = None
    window: str | None = None
    keys: str | None = None
    adb: bool = False
    device: str | None = None
    scrcpy_server: Path | None = None
    monkey: bool = False
    back_after_s: float | None = None

    def __post_init__(self) -> None:
        if not (self.screen or self.adb):
            raise InputError("Say where the game is: --screen for a window here, --adb for an Android device.")
        if (self.region or self.window or self.keys) and not self.screen:
            raise InputError("--region, --window and --keys are for a game on this screen: add --screen.")
        if (self.device or self.scrcpy_server or self.monkey or self.back_after_s) and not self.adb:
            raise InputError("--device, --scrcpy-server, --monkey and --back-after are for Android: add --adb.")
        if self.region and self.window:
            raise InputError("--region and --window both say where to look: give one of them.")
        if self.keys and self.adb:
            raise InputError("--keys and --adb both say how to tap: give one of them.")

    @property
    def area(self) -> Area | None:
        if self.region is None:
            return None
        try:
            area = Area(*map(int, self.region.split(",")))
        except (ValueError, TypeError):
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


@contextmanager
def open_rig(place: Place) -> Iterator[Rig]:
    with ExitStack() as stack:
        rig, no_effect = _android_rig(place, stack) if place.adb else _desktop_rig(place, stack)
        try:
            yield rig
        except TapsHaveNoEffectError as error:
            raise TimbertapError(no_effect) from error


def _desktop_rig(place: Place, stack: ExitStack) -> tuple[Rig, str]:
    from ..control.desktop.hand import NO_EFFECT, Hand
    from ..control.desktop.screen import ScreenSource
    from ..control.desktop.sentry import Sentry
    from ..control.desktop.windows import STOP_KEY

    area, keys = place.area, place.key_pair
    source = stack.enter_context(closing(ScreenSource(area, place.window)))
    hand = stack.enter_context(closing(Hand(stack.enter_context(closing(Sentry())), keys)))
    messages.print(f"To stop: {STOP_KEY}, Ctrl-C, or the mouse into a corner. Moving the mouse pauses.")
    return Rig(RealClock(), source, hand, hand.obstacle), NO_EFFECT


def _android_rig(place: Place, stack: ExitStack) -> tuple[Rig, str]:
    raise NotImplementedError
