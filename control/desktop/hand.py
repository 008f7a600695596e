"""Clicks and keys, only ever into the game's window, and never against the user's own hand."""

import time
from collections import deque
from functools import partial

from ...basics.errors import InputError, Stopped
from ...basics.frame import FRAME_S, Area
from ...basics.side import Side
from ...basics.tap import Tap
from ..finger import Finger
from .sentry import Sentry
from .systems import open_presser, open_windows

PAUSE_S = 1.5
"""After the user last moved the mouse."""

_SWALLOWED = (
    "the emulator runs as administrator (run timbertap so too); macOS has not granted Accessibility to this terminal"
)


class Hand:
    def __init__(self, sentry: Sentry, keys: tuple[str, str] | None, restart_key: str | None = None) -> None:
        self._sentry, self._presser = sentry, open_presser()
        for key in filter(None, (*(keys or ()), restart_key)):
            if not self._presser.knows(key):
                raise InputError(f"{key!r} is not a key here: use names such as left, right, a, enter or space.")
        self._has_keys = bool(keys or restart_key)
        self._played_in: int | None = None
        self._keys = dict(zip(Side, keys, strict=True)) if keys else {}
        cause = "the game takes other keys, or only clicks" if keys else "the game takes keys (try --keys left,right)"
        self.no_effect = f"Taps have no effect. Likely causes: {cause}; {_SWALLOWED}."
        self._windows = open_windows()
        # macOS reports the pointer late, so a place where the bot had it a tap ago is no move of the user's.
        self._pointers = deque([self._presser.pointer], maxlen=4)
        self._moved_s = self._pressed_s = float("-inf")
        self._clicked = self._had_focus = self._lost_focus = False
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
        pointer, window = self._presser.pointer, self._sentry.game_window
        if pointer not in self._pointers:
            self._pointers.append(pointer)
            self._moved_s = time.perf_counter()
            if pointer in self._presser.corners:
                raise Stopped("the mouse reached a corner")
        # A window may have the keyboard for something else than the game, such as a browser's address bar. So keys
        # wait for a click into the game.
        focused = bool(self._has_keys and self._clicked and window and self._windows.has_keyboard(window))
        self._had_focus |= focused
        self._lost_focus = self._had_focus and not focused
        return focused

    def _perform(self, tap: Tap) -> None:
        focused = self._watch_user()
        if self._user_is_busy() or self._lost_focus or self._windows.at(tap.point) != {self._sentry.game_window}:
            return
        if tap.side:
            self._played_in = self._sentry.game_window
        elif (tap.key or tap.is_named) and self._played_in not in (None, self._sentry.game_window):
            return  # It is sent with no sight of the game, whose window may have closed.
        if focused and (key := self._keys.get(tap.side) if tap.side else tap.key):
            press = partial(self._presser.key, key)
        else:
            pixel = round(tap.point[0]), round(tap.point[1])
            press, self._clicked = partial(self._presser.button, pixel), True
            self._pointers.append(pixel)
        # No game can tell a brief hold from none, and under load it would stretch into the next tap's frame.
        hold_s = tap.hold_s if tap.hold_s > FRAME_S / 2 else 0
        time.sleep(max(0, self._pressed_s + tap.gap_s - time.perf_counter()))
        self._pressed_s = time.perf_counter()
        press(True)
        try:
            if hold_s:
                self._presser.flush()
                time.sleep(hold_s)
                self._watch_user()  # The release moves the pointer back, which would hide the user's move.
        finally:
            press(False)
            self._presser.flush()
            if (pointer := self._presser.pointer) not in self._pointers:  # Scaling may round it to another pixel.
                self._pointers.append(pointer)
