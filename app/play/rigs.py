"""Connects the bot to the game that the user points at."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from ...basics.errors import InputError
from ...basics.frame import Area
from ...bot.loop import RealClock, Rig, Source
from ...control.desktop.sentry import Sentry
from ...control.desktop.windows import STOP_KEY
from ...perception.detector import Detector
from ..terminal import messages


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
    frames: str | None = None
    taps: str | None = None
    back_after_s: float | None = None

    def __post_init__(self) -> None:
        if not (self.screen or self.adb):
            raise InputError("Say where the game is: --screen for a window here, --adb for an Android device.")
        if (self.region or self.window or self.keys) and not self.screen:
            raise InputError("--region, --window and --keys are for a game on this screen: add --screen.")
        if (self.device or self.scrcpy_server or self.frames or self.taps or self.back_after_s) and not self.adb:
            raise InputError("--device, --scrcpy-server, --frames, --taps and --back-after are for Android: add --adb.")
        if self.region and self.window:
            raise InputError("--region and --window both say where to look: give one of them.")
        if self.frames and self.screen:
            raise InputError("--frames and --screen both say where frames come from: give one of them.")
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
def open_rig(place: Place, detector: Detector) -> Iterator[Rig]:
    with ExitStack() as stack:
        yield _android_rig(place, detector, stack) if place.adb else _desktop_rig(place, stack)


def _desktop_rig(place: Place, stack: ExitStack) -> Rig:
    from ...control.desktop.hand import NO_EFFECT, Hand

    keys, (source, sentry) = place.key_pair, _open_screen(place, stack)
    hand = stack.enter_context(closing(Hand(sentry, keys)))
    messages.print(f"To stop: {STOP_KEY}, Ctrl-C, or the mouse into a corner. Moving the mouse pauses.")
    return Rig(RealClock(), source, hand, NO_EFFECT, hand.obstacle)


def _android_rig(place: Place, detector: Detector, stack: ExitStack) -> Rig:
    from ...control.android.android import NO_EFFECT, Android
    from ...control.android.methods import Choices
    from .android_helps import WRONG_DEVICE, BackKey, Mirror

    choices = Choices.asked(place.frames, place.taps, place.scrcpy_server)
    choices = replace(choices, frames=()) if place.screen else choices
    screen = _open_screen(place, stack) if place.screen else None
    android = stack.enter_context(closing(Android(place.device, choices, messages.print)))
    back_key = BackKey(place.back_after_s or float("inf"), android.press_back)
    if screen is None:
        messages.print("To stop: Ctrl-C.")
        return Rig(RealClock(), android, android, NO_EFFECT, android.obstacle, back_key)
    source, sentry = screen
    mirror = Mirror(android, detector, sentry.obstacle)
    messages.print(f"To stop: {STOP_KEY} or Ctrl-C.")
    return Rig(RealClock(), source, mirror, f"{NO_EFFECT} {WRONG_DEVICE}", mirror.obstacle, back_key)


def _open_screen(place: Place, stack: ExitStack) -> tuple[Source, Sentry]:
    from ...control.desktop.screen import ScreenSource

    source = stack.enter_context(closing(ScreenSource(place.area, place.window, messages.print)))
    return source, stack.enter_context(closing(Sentry()))
