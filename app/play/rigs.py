"""Connects the bot to the game that the user points at."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace

from ...basics.errors import InputError
from ...basics.frame import Area
from ...control.clocks import RealClock
from ...control.desktop.screen import ScreenSource, screen_area
from ...control.desktop.sentry import Sentry
from ...control.desktop.windows import STOP_KEY
from ...control.rig import Rig, Source
from ...perception.detector import Detector
from ...perception.finder import find_game
from ..terminal import messages
from .place import Place

FIRST_FRAME_S = 5.0


@contextmanager
def open_rig(place: Place, detector: Detector, search_s: float = float("inf")) -> Iterator[Rig]:
    """`search_s` limits the wait for a game, where the user has not said where it is."""
    if not (place.screen or place.adb):
        from .scout import find_place

        place = find_place(place, detector, search_s)
    with ExitStack() as stack:
        yield _android_rig(place, detector, stack) if place.adb else _desktop_rig(place, stack)


def _desktop_rig(place: Place, stack: ExitStack) -> Rig:
    from ...control.desktop.hand import Hand

    keys, (source, sentry) = place.key_pair, _open_screen(place, stack)
    _check_points(place, screen_area(), "screen")
    hand = stack.enter_context(closing(Hand(sentry, keys, place.restart_key)))
    messages.print(f"To stop: {STOP_KEY}, Ctrl-C, or the mouse into a corner. Moving the mouse pauses.")
    return Rig(
        RealClock(), source, hand, hand.no_effect, hand.obstacle, is_local=True, name="keys" if keys else "mouse"
    )


def _android_rig(place: Place, detector: Detector, stack: ExitStack) -> Rig:
    from ...control.android.android import NO_EFFECT, Android
    from ...control.android.apps import AndroidApps
    from ...control.android.methods import Choices
    from .mirror import WRONG_DEVICE, Mirror

    clock, choices = RealClock(), Choices.asked(place.frames, place.taps, place.scrcpy_server)
    choices = replace(choices, frames=()) if place.screen else choices
    screen = _open_screen(place, stack) if place.screen else None
    android = stack.enter_context(closing(Android(place.device, choices, messages.print)))
    _check_points(place, Area(0, 0, *android.size), "device's screen")
    if android.other_display:
        frame = android.screenshot() if screen else android.next_frame(None, FIRST_FRAME_S)
        if not (frame and find_game(detector, frame).figure):
            raise InputError(f"{android.name} does not show the game. {android.other_display}")
    messages.print(f"{android.name}: {android.summary}. {android.advice}".strip())
    apps = AndroidApps(android.name)
    if screen is None:
        messages.print("To stop: Ctrl-C.")
        return Rig(clock, android, android, NO_EFFECT, android.obstacle, apps, name=android.name)
    source, sentry = screen
    mirror = Mirror(source, sentry.obstacle, android, detector)
    messages.print(f"To stop: {STOP_KEY} or Ctrl-C.")
    return Rig(clock, mirror, mirror, f"{NO_EFFECT} {WRONG_DEVICE}", mirror.obstacle, apps, name=android.name)


def _open_screen(place: Place, stack: ExitStack) -> tuple[Source, Sentry]:
    source = stack.enter_context(closing(ScreenSource(place.area, place.window, messages.print)))
    return source, stack.enter_context(closing(Sentry()))


def _check_points(place: Place, screen: Area, name: str) -> None:
    for x, y in place.points:
        if not screen.contains((x, y)):
            raise InputError(
                f"The point {x},{y} is not on the {screen.width}x{screen.height} {name}: give one that is."
            )
