"""Makes sense of one frame's boxes: which screen it is, and what belongs to the tree."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from ..basics.side import Side, State
from .boxes import Box, Kind
from .grid import Grid, fit_grid, read_state

SURE = 0.4
"""The confidence at which a box counts when nothing else speaks for it."""


THICK_SMOKE = 0.55
CONVINCING = 0.7


class Screen(StrEnum):
    PLAY = "play"
    OVER = "over"
    OTHER = "other"


@dataclass(frozen=True)
class Reading:
    screen: Screen
    boxes: list[Box]
    doubt: str = ""
    """Why the screen is not play, in words for the user."""
    trunk: Box | None = None
    figure: Box | None = None
    """The player or his tombstone."""
    branches: tuple[Box, ...] = ()
    timer_bar: Box | None = None
    play_button: Box | None = None
    """Only where it is safe to press: beside a tombstone, or on a title screen."""
    covers: tuple[Box, ...] = ()
    """What hides part of the game. Rows behind these are unknown."""
    counter: Box | None = None
    score: int | None = None
    """The number on the counter."""
    timer: float | None = None
    """How full the timer bar is, from 0 to 1."""

    @property
    def is_title(self) -> bool:
        """A title screen, with a `play_button` to press."""
        return self.screen is Screen.OTHER and self.play_button is not None

    @property
    def player(self) -> Side | None:
        if self.screen is not Screen.PLAY or self.figure is None or self.trunk is None:
            return None
        return Side.of(self.figure.x - self.trunk.x)

    @property
    def is_convincing(self) -> bool:
        """Enough to take a place for the game: many a picture has a post with a blob beside it."""
        if not (self.trunk and self.figure):
            return False
        overlays = [box for box in self.boxes if box.kind in (Kind.PROMPT, Kind.PLAY_BUTTON, Kind.MENU)]
        signs = sum(
            box.confidence >= CONVINCING for box in (*self.branches, *filter(None, [self.timer_bar]), *overlays)
        )
        # A board may hide most of the trunk, and then the rest has to make up for it.
        return (self.trunk.confidence >= CONVINCING and self.figure.confidence >= SURE and signs >= 1) or (
            self.figure.confidence >= CONVINCING and signs >= 2
        )

    @property
    def tombstone(self) -> Box | None:
        return self.figure if self.figure and self.figure.kind is Kind.TOMBSTONE else None

    @cached_property
    def grid(self) -> Grid | None:
        """Fitted to this frame alone."""
        return fit_grid(self.trunk, self.branches) if self.trunk else None

    @cached_property
    def state(self) -> State | None:
        """From this frame alone, with no tracker."""
        if self.screen is not Screen.PLAY or (grid := self.grid) is None:
            return None
        return read_state([box for box in self.branches if box.confidence >= SURE or self._fits(box, grid)], grid)

    def _fits(self, box: Box, grid: Grid) -> bool:
        """A doubtful box is a half-hidden branch if it lies on a row, and no surer branch is in the next."""
        height = grid.height_of(box.y)
        crowded = any(
            other.confidence > box.confidence and abs(grid.height_of(other.y) - height) < 1.5 for other in self.branches
        )
        return abs(height - round(height)) < 0.25 and not crowded


def read_screen(boxes: list[Box], trunk: Box | None) -> Reading:
    """`boxes` come surest first."""
    if trunk is None:
        return Reading(Screen.OTHER, boxes, "no tree in sight")
    width = trunk.width
    figure = next((box for box in boxes if stands_beside(box, trunk)), None)
    if figure is None:
        return Reading(Screen.OTHER, boxes, "a tree, but no player or tombstone beside it", trunk)
    near = [box for box in boxes if abs(box.x - trunk.x) < 1.5 * width]
    sure = [box for box in near if box.confidence >= SURE]
    menus = [box for box in sure if box.kind is Kind.MENU]
    # The shop's right arrow and a start screen's arrow keys look like play buttons, but lie off centre.
    button = next((box for box in sure if box.kind is Kind.PLAY_BUTTON and abs(box.x - trunk.x) < width / 4), None)
    branches = tuple(box for box in near if grows_from(box, trunk))
    timer = next((box for box in near if box.kind is Kind.TIMER and _is_placed_as_a_bar(box, trunk)), None)
    if figure.kind is Kind.TOMBSTONE:
        # A triangle inside a dialog may buy a revival.
        safe = button if button and not any(menu.contains(button.x, button.y) for menu in menus) else None
        return Reading(Screen.OVER, boxes, "game over", trunk, figure, branches, timer, safe)
    if menus or button:
        return Reading(Screen.OTHER, boxes, "a menu or dialog lies over the game", trunk, figure, branches, timer)
    # The bar leaves at the moment of death. Without it, a wisp of smoke or a branch on his head is enough.
    on_him = [box for box in near if box.iou(figure) > 0.2 and box.kind in (Kind.SMOKE, Kind.BRANCH)]
    if any(box.kind is Kind.SMOKE and box.confidence > THICK_SMOKE for box in on_him) or (on_him and not timer):
        return Reading(Screen.OVER, boxes, "the player is dying", trunk, figure, branches, timer)
    return Reading(Screen.PLAY, boxes, "", trunk, figure, branches, timer)


def stands_beside(box: Box, trunk: Box) -> bool:
    """Two separate boxes have to agree on the ground line, so that the grid cannot sit a row off."""
    return (
        box.kind in (Kind.PLAYER, Kind.TOMBSTONE)
        and 0.3 < abs(box.x - trunk.x) / trunk.width < 1.6
        and abs(box.bottom - trunk.bottom) < 0.35 * trunk.width
    )


def _is_placed_as_a_bar(box: Box, trunk: Box) -> bool:
    """High over the ground, or in a few games below it."""
    return not 0 < (trunk.bottom - box.y) / trunk.width < 2


def grows_from(box: Box, trunk: Box) -> bool:
    gap = abs(box.x - trunk.x) - (box.width + trunk.width) / 2
    return box.kind is Kind.BRANCH and abs(gap) < 0.3 * trunk.width and box.y < trunk.bottom
