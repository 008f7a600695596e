"""Keeps an Android device in the game: forbids taps on other apps, wakes the screen, presses Back and restarts."""

import math
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress

from ...basics.errors import TimbertapError
from ...basics.frame import Area
from ...bot.pilot import Pilot
from ...control.rig import App, Apps, UnreachableError
from ...perception.reading import Screen
from ..replay.moments import Moment

DEFAULT_WAIT_S = 10.0
"""Most adverts take Back only after five seconds or more."""

MOST_BACK_PRESSES, MOST_RESTARTS = 3, 3

WAITS_FOR_START = 3
"""An app that has just been started gets this many waits to load, since Back would close it."""

ASK_AGAIN_S = 1.0

_CHECKING, _NOT_IN_FRONT = "the app in front is being checked", "an advert or another app is in front"
_NO_FRONT = "The device does not tell which app is in front, so the game cannot be restarted."


class Keeper:
    """An observer. It talks to the device on a thread of its own."""

    def __init__(self, apps: Apps, pilot: Pilot, wait_s: float, may_restart: bool, say: Callable[[str], None]) -> None:
        self._apps, self._pilot, self._wait_s, self._may_restart, self._say = apps, pilot, wait_s, may_restart, say
        self._pool = ThreadPoolExecutor(1, "keeper")
        self._asking: Future[App | None] | None = None
        self._recovering: Future[None] | None = None
        self._game: App | None = None
        self._has_played = self._has_noted = self._is_obstructed = self._is_at_game = False
        self._chops = self._back_presses = self._restarts = 0
        self._since_s: float | None = None
        self._checking: tuple[object, Future[App | None]] | None = None
        self._checked_place: object = None
        self._now_s, self._refused_s = 0.0, -math.inf

    @property
    def can_restart(self) -> bool:
        return self._may_restart and self._game is not None

    def obstacle(self, game_area: Area | None) -> str:
        """An advert can look like the game. So wherever that is found anew, its own activity must be in front."""
        place = game_area and game_area.footing
        if self._checking and self._checking[1].done():
            (asked_place, answer), self._checking, self._refused_s = self._checking, None, self._now_s
            with suppress(UnreachableError):
                if answer.result() in (self._game, None):
                    self._checked_place, self._refused_s = asked_place, -math.inf
        if self._game is None or place == self._checked_place:
            self._checked_place = place
            return ""
        if self._checking is None and self._now_s - self._refused_s >= ASK_AGAIN_S:
            self._checking = place, self._pool.submit(self._apps.front)
        return _NOT_IN_FRONT if self._refused_s > -math.inf else _CHECKING

    def __call__(self, moment: Moment) -> None:
        self._now_s = moment.time_s
        has_chopped, self._chops = moment.chops > self._chops, moment.chops
        if sight := moment.sight:
            self._is_obstructed = moment.obstructed and sight.reading.doubt not in (_CHECKING, _NOT_IN_FRONT)
            self._is_at_game = sight.reading.screen is Screen.PLAY or sight.reading.play_button is not None
            if sight.reading.screen is Screen.OTHER:
                self._asking = None
        if has_chopped:
            self._has_played, self._back_presses, self._restarts = True, 0, 0
            self._note_game()
        if has_chopped or moment.ended or self._pilot.is_resting or self._since_s is None:
            self._since_s = moment.time_s
        waits = WAITS_FOR_START if self._restarts and not self._back_presses else 1
        if self._recovering is None and moment.time_s - self._since_s > waits * self._wait_s:
            self._recovering = self._pool.submit(self._recover)
        elif self._recovering and self._recovering.done():
            done, self._recovering, self._since_s = self._recovering, None, moment.time_s
            with suppress(UnreachableError):
                done.result()

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)

    def _note_game(self) -> None:
        """The app in front is the game only if it took a chop both before and after the device was asked."""
        if self._asking is None and not self._has_noted:
            self._asking = self._pool.submit(self._apps.front)
        elif self._asking and self._asking.done():
            answer, self._asking = self._asking, None
            with suppress(UnreachableError):
                self._game, self._has_noted = answer.result(), True
                if self._may_restart:
                    self._say(f"The game is {self._game.package}." if self._game else _NO_FRONT)

    def _recover(self) -> None:
        if self._may_restart and self._apps.wake():
            self._say("The screen had gone to sleep, and has been woken.")
            return
        if self._is_obstructed:  # The game may be well, behind a window or a dropped link.
            return
        front, game = self._apps.front(), self._game
        # Back goes to the game's own app alone, where its adverts and offers are too.
        is_ours = game is not None and front is not None and front.package == game.package
        may_press = is_ours or (front is None and self._has_played)
        if may_press and not self._is_at_game and self._back_presses < MOST_BACK_PRESSES:
            self._say("Pressing Back.")
            self._apps.press_back()
            self._back_presses += 1
        elif game and self._may_restart:
            self._restart(game, "it is not in front" if front and not is_ours else "no round starts in it")

    def _restart(self, game: App, reason: str) -> None:
        if self._restarts == MOST_RESTARTS:
            raise TimbertapError(
                f"{game.package} was restarted {MOST_RESTARTS} times with no chop, and {reason}: look at the device"
                " for a lock screen, an update or a question that needs you."
            )
        self._say(f"Restarting {game.package}, since {reason}.")
        self._apps.restart(game)
        self._restarts, self._back_presses = self._restarts + 1, 0
