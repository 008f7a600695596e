"""What connects the bot to one game: a clock, a source of frames and a tapper."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from ..basics.errors import TimbertapError
from ..basics.frame import Area, Frame
from ..basics.tap import Tap


class Clock(Protocol):
    def now(self) -> float: ...

    def sleep(self, seconds: float, /) -> None: ...


class Source(Protocol):
    def next_frame(self, area: Area | None, timeout_s: float) -> Frame | None:
        """The newest frame not yet given out, or None if there is none within the time.

        It may hold more than `area`, and holds everything for None. Later calls leave its pixels as they are.
        """
        ...


class Tapper(Protocol):
    @property
    def busy(self) -> bool:
        """The last tap is still under way. Another would wait behind it, and grow stale."""
        ...

    def tap(self, tap: Tap) -> None:
        """Returns at once."""
        ...


class App(NamedTuple):
    package: str
    activity: str


class UnreachableError(TimbertapError):
    """The device did not answer. It may later."""


class Apps(Protocol):
    """What a device offers beyond taps. Each call may take seconds, or raise `UnreachableError`."""

    def front(self) -> App | None:
        """None if the device does not tell."""
        ...

    def wake(self) -> bool:
        """Turns the screen on, and returns whether it was off."""
        ...

    def press_back(self) -> None: ...

    def restart(self, app: App) -> None: ...


type Guard = Callable[[Area | None], str]
"""Given the game's area, says what forbids tapping now, or nothing."""


@dataclass(frozen=True)
class Rig:
    clock: Clock
    source: Source
    tapper: Tapper
    no_effect: str = "Taps have no effect."
    """What to tell the user in that case."""
    guard: Guard = lambda _: ""
    apps: Apps | None = None
    may_be_video: bool = True
    """What the source shows has yet to prove that it answers taps. Only the built-in game need not."""
    is_local: bool = False
    """Taps go to a window on this computer, so even the first is soon seen or lost."""
    name: str = ""
    """Under which what is learned about its timing is remembered. Without one, nothing is."""
