"""Android's Back key, for what stands between two rounds."""

from collections.abc import Callable

from ...perception.reading import Screen
from ..replay.moments import Moment

MOST_BACK_PRESSES = 3


class BackKey:
    """Presses Back when something has stood between two rounds for too long."""

    def __init__(self, after_s: float, press: Callable[[], None]) -> None:
        self._after_s, self._press = after_s, press
        self._since_s: float | None = None
        self._presses = 0

    def __call__(self, moment: Moment) -> None:
        if moment.sight is None:
            return
        if moment.sight.reading.screen is Screen.PLAY or moment.sight.reading.play_button:
            self._since_s, self._presses = moment.time_s, 0
        elif moment.obstructed:  # The game may be well, behind a cover or a dropped link.
            self._since_s = None
        elif (
            self._since_s is not None
            and self._presses < MOST_BACK_PRESSES
            and moment.time_s - self._since_s > self._after_s
        ):
            self._press()
            self._since_s, self._presses = moment.time_s, self._presses + 1
