"""Clicks and keys, only ever into the game's window, and never against the user's own hand."""

import importlib
import sys
import time
import warnings
from collections import deque
from typing import Any

from ...basics.errors import InputError, Stopped
from ...basics.frame import Area
from ...basics.side import Side
from ...basics.tap import Tap
from ..finger import Finger
from .sentry import Sentry
from .windows import open_windows

PAUSE_S = 1.5
"""After the user last moved the mouse."""

NO_EFFECT = (
    "Taps have no effect. Likely causes: the game takes keys, not clicks (try --keys left,right); the emulator"
    " runs as administrator (run timbertap so too); macOS has not granted Accessibility to this terminal."
)


class Hand:
    def __init__(self, sentry: Sentry, keys: tuple[str, str] | None) -> None:
        self._sentry, self._gui = sentry, _pyautogui()
        for key in keys or ():
            if not self._gui.isValidKey(key):
                raise InputError(f"{key!r} is not a key here: use names such as left, right, a or space for --keys.")
        self._keys = dict(zip(Side, keys, strict=True)) if keys else {}
        self._windows = open_windows()
        # macOS reports the pointer late, so a place where the bot had it a tap ago is no move of the user's.
        self._pointers = deque([tuple(self._gui.position())], maxlen=4)
        self._moved_s = float("-inf")
        self._had_focus = self._lost_focus = False
        self._finger = Finger(self._perform, self._watch_user)
        self.tap = self._finger.tap

    @property
    def busy(self) -> bool:
        return self._finger.busy

    def obstacle(self, game_area: Area | None) -> str:
        if self._finger.error:
            raise self._finger.error
        if covered := self._sentry.obstacle(game_area):
            return covered
        if self._user_is_busy():
            return "the mouse was moved"
        return "another window has the keyboard: click the game" if self._lost_focus else ""

    def close(self) -> None:
        self._finger.close()
        self._windows.close()

    def _user_is_busy(self) -> bool:
        return time.perf_counter() - self._moved_s < PAUSE_S

    def _watch_user(self) -> bool:
        """Returns whether a key would reach the game."""
        pointer = tuple(self._gui.position())
        if pointer not in self._pointers:
            self._pointers.append(pointer)
            self._moved_s = time.perf_counter()
            if pointer in self._gui.FAILSAFE_POINTS:
                raise Stopped("the mouse reached a corner")
        focused = bool(self._keys) and self._windows.focused() == self._sentry.game_window
        self._had_focus |= focused
        self._lost_focus = self._had_focus and not focused
        return focused

    def _perform(self, tap: Tap) -> None:
        gui, focused = self._gui, self._watch_user()
        if self._user_is_busy() or self._lost_focus or self._windows.at(tap.point) != {self._sentry.game_window}:
            return
        if focused and tap.side:
            press, release, what = gui.keyDown, gui.keyUp, (self._keys[tap.side],)
        else:  # With --keys, this first click gives the game the keyboard.
            press, release, what = gui.mouseDown, gui.mouseUp, (round(tap.point[0]), round(tap.point[1]))
            self._pointers.append(what)
        press(*what)
        try:
            time.sleep(tap.hold_s)
            self._watch_user()  # The release moves the pointer back, which would hide the user's move.
        finally:
            release(*what)
            if (pointer := tuple(gui.position())) not in self._pointers:  # Scaling may round it to another pixel.
                self._pointers.append(pointer)


def _pyautogui() -> Any:  # noqa: ANN401
    sys.modules.setdefault("mouseinfo", None)  # pyright: ignore[reportArgumentType]  # It exits without tkinter.
    with warnings.catch_warnings(action="ignore", category=SyntaxWarning):  # Its source has stray backslashes.
        gui: Any = importlib.import_module("pyautogui")
    # Its own corner check also raises in a release, and so would leave the button down.
    gui.FAILSAFE, gui.PAUSE, gui.DARWIN_CATCH_UP_TIME = False, 0, 0
    return gui
