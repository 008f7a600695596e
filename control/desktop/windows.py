"""What the bot needs to know about the desktop's windows."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

from ...basics.errors import InputError
from ...basics.frame import Area, Point

STOP_KEY = "F8"

INSIDE = 0.9
"""The share of an overlay that lies within its window. Its shadow may not."""


class Stacking(NamedTuple):
    """A window, where it lies, and where those in front of it do."""

    window: int
    area: Area
    in_front: Sequence[Area]


class Windows(Protocol):
    """Windows are top-level ones, known by number. Each thread needs an object of its own."""

    def at(self, *points: Point) -> set[int]: ...

    def stacking_at(self, point: Point) -> Stacking | None:
        """Of the window that would take a click there."""
        ...

    def has_keyboard(self, window: int) -> bool:
        """Or the window over which it is an overlay has."""
        ...

    def titled(self) -> list[tuple[str, Area]]: ...

    def watch_stop_key(self) -> Callable[[], bool]:
        """Returns a function that says whether it is pressed. Ask it several times in one press."""
        ...

    def lacking_permissions(self) -> list[str]: ...

    def close(self) -> None: ...


def area_of_window(windows: Windows, title: str) -> Area | None:
    """The window with that very title, or else the one that has it as part of its own."""
    titled = windows.titled()
    # A terminal's title often quotes the command line, and so the title that is looked for.
    partial = [entry for entry in titled if title.casefold() in entry[0].casefold() and "--window" not in entry[0]]
    matches = [entry for entry in partial if entry[0].casefold() == title.casefold()] or partial
    # An emulator's overlay lies within its window, and has a title like it.
    largest = max((area for _, area in matches), key=lambda area: area.size, default=None)
    if largest and not all(area.intersection(largest).size >= INSIDE * area.size for _, area in matches):
        names = ", ".join(repr(name) for name, _ in matches)
        raise InputError(f"Several windows match {title!r} ({names}): give more of the title, or use --region.")
    return largest
