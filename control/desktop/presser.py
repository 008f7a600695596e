"""Presses and releases the mouse's button and keys, by pyautogui."""

import importlib
import sys
import warnings
from typing import Any

type Pixel = tuple[int, int]


class Presser:
    def __init__(self) -> None:
        sys.modules.setdefault("mouseinfo", None)  # pyright: ignore[reportArgumentType]  # It exits without tkinter.
        with warnings.catch_warnings(action="ignore", category=SyntaxWarning):  # Its source has stray backslashes.
            self._gui: Any = importlib.import_module("pyautogui")
        # Its own corner check also raises in a release, and so would leave the button down.
        self._gui.FAILSAFE, self._gui.PAUSE, self._gui.DARWIN_CATCH_UP_TIME = False, 0, 0
        self.corners: list[Pixel] = self._gui.FAILSAFE_POINTS

    @property
    def pointer(self) -> Pixel:
        x, y = self._gui.position()
        return x, y

    def knows(self, key: str) -> bool:
        return self._gui.isValidKey(key)

    def button(self, pixel: Pixel, down: bool) -> None:
        (self._gui.mouseDown if down else self._gui.mouseUp)(*pixel)

    def key(self, name: str, down: bool) -> None:
        (self._gui.keyDown if down else self._gui.keyUp)(name)

    def flush(self) -> None:
        """Send what has been gathered, where presses do not go at once."""
