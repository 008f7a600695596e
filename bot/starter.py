"""Starts the next round: by the game's play button, or by the key or point that the user has named."""

import math

from ..basics.frame import Point
from ..basics.tap import Tap
from ..perception.boxes import Box
from ..perception.reading import Reading

BUTTON_STILL_S, AGAIN_S, HOLD_S = 0.25, 1.5, 0.05
"""The play button slides in, may ignore an early press, and may be polled like any button."""

FLICKER_S = 0.5
"""A button that the detector misses for no longer than this has stayed in its place."""

MOST_BLIND_PRESSES = 5
"""Of the user's key or point, with no sight of play between them."""


class Starter:
    def __init__(self, named: str | Point | None) -> None:
        self._named = named
        self._button: tuple[Box, float] | None = None
        self._in_game: Point | None = None
        self._pressed_s = self._seen_s = self._titled_s = -math.inf
        self._presses, self._is_in_sight = 0, False

    def may_be_title(self, now_s: float) -> bool:
        """A title screen passes for play in each picture in which its button is missed."""
        return now_s - self._titled_s < FLICKER_S

    def see(self, reading: Reading, now_s: float) -> None:
        button = reading.play_button
        self._is_in_sight, self._titled_s = button is not None, now_s if reading.is_title else self._titled_s
        if button:
            self._seen_s = now_s
            if self._button is None or abs(button.y - self._button[0].y) > 0.1 * button.height:
                self._button = button, now_s
        elif now_s - self._seen_s > FLICKER_S:
            self._button = None
        if reading.trunk and reading.figure:
            self._in_game = reading.trunk.x, reading.figure.y
        if reading.player:
            self._presses = 0

    def press_button(self, now_s: float, still_s: float) -> Tap | None:
        if (
            not (self._button and self._is_in_sight)
            or now_s - self._button[1] < still_s
            or now_s - self._pressed_s < AGAIN_S
        ):
            return None
        self._pressed_s, (button, _) = now_s, self._button
        return Tap((button.x, button.y), None, HOLD_S)

    def press_named(self, now_s: float) -> Tap | None:
        """Only where the game has been seen."""
        named, point = self._named, self._in_game
        if not (named and point) or now_s - self._pressed_s < AGAIN_S or self._presses >= MOST_BLIND_PRESSES:
            return None
        self._pressed_s, self._presses = now_s, self._presses + 1
        return (
            Tap(point, None, HOLD_S, key=named) if isinstance(named, str) else Tap(named, None, HOLD_S, is_named=True)
        )
