"""Makes sense of one frame's boxes: which screen it is, and what belongs to the tree."""

from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

from ..basics.side import Side, State
from .boxes import LEAST_CONFIDENCE, Box, Kind
from .grid import Grid, read_state
from .lattice import ORIGINAL_ROW_HEIGHT, Lattice

SURE = 0.4
"""The confidence at which a box counts when nothing else speaks for it."""


THICK_SMOKE = 0.55
LIKELY = 0.5
CONVINCING = 0.7
PLAIN_TRUNK = 0.8

LOW_ROWS_TOP = 2.2
"""Trunk widths above the foot. With anything over the game below this, the rows that kill cannot be followed."""

HIGH_UP = 3.6
"""Trunk widths above the foot. No board or dialog that stops play ends as high as this."""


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
        others = Kind.PROMPT, Kind.PLAY_BUTTON, Kind.MENU, Kind.COUNTER
        signs = [*self.branches, *filter(None, [self.timer_bar]), *(box for box in self.boxes if box.kind in others)]
        clear, likely = (sum(box.confidence >= least for box in signs) for least in (CONVINCING, LIKELY))
        trunk, figure = self.trunk.confidence, self.figure.confidence
        return (
            (trunk >= CONVINCING and figure >= SURE and clear >= 1)
            or (trunk >= CONVINCING and figure >= LIKELY and likely >= 2)
            or (trunk >= PLAIN_TRUNK and figure >= CONVINCING)  # A round may start with a bare tree and no timer bar.
            or (max(trunk, figure) >= CONVINCING and clear >= 2)  # A board may hide the trunk, or smoke the player.
        )

    @property
    def tombstone(self) -> Box | None:
        return self.figure if self.figure and self.figure.kind is Kind.TOMBSTONE else None

    @cached_property
    def lattice(self) -> Lattice | None:
        """Fitted to this frame alone."""
        if self.trunk is None:
            return None
        player = None if self.tombstone else self.figure
        return Lattice.from_sizes(self.trunk, player, self.branches).with_branches(self.branches)

    @property
    def grid(self) -> Grid | None:
        return Grid.of(self.lattice) if self.lattice else None

    @cached_property
    def state(self) -> State | None:
        """From this frame alone, with no tracker."""
        if self.screen is not Screen.PLAY or (grid := self.grid) is None:
            return None
        sure = [box for box in self.branches if box.confidence >= SURE]
        rows = {round(grid.height_of(box.y)) for box in sure}
        return read_state([*sure, *(box for box in self.boxes if self._is_half_hidden(box, grid, rows))], grid)

    def _is_half_hidden(self, box: Box, grid: Grid, sure_rows: set[int]) -> bool:
        """Is a doubtful box a branch? It must lie on a row, and a mere hint also behind the timer bar."""
        trunk, height = self.trunk, grid.height_of(box.y)
        row = round(height)
        if not (trunk and grows_from(box, trunk)) or abs(height - row) > 0.25:
            return False
        # The original has no branches in adjacent rows.
        is_original = abs(grid.row_height / trunk.width / ORIGINAL_ROW_HEIGHT - 1) < 0.12
        if is_original and not any(each + 1 in sure_rows for each in sure_rows):
            surer = (grid.height_of(other.y) for other in self.branches if other.confidence > box.confidence)
            if any(abs(other - height) < 1.5 for other in surer):
                return False
        elif row == 0:
            return False  # The horizon may pass for a branch there, and this tree has no pattern to bear one out.
        return box in self.branches or bool(self.timer_bar and box.iou(self.timer_bar))


def read_screen(boxes: list[Box], trunk: Box | None, timed: bool = True) -> Reading:
    """`boxes` come surest first. A game that is not `timed` has no bar to lose when its player dies."""
    if trunk is None:
        return Reading(Screen.OTHER, boxes, "no tree in sight")
    covers = tuple(box for box in boxes if box.confidence >= SURE and _is_cover(box, trunk))
    figure = next((box for box in boxes if stands_beside(box, trunk)), None)
    if figure is None:
        return Reading(Screen.OTHER, boxes, "a tree, but no player or tombstone beside it", trunk, covers=covers)
    unit = _unit(trunk, figure)
    near = [box for box in boxes if abs(box.x - trunk.x) < 1.5 * unit]

    def sure(kind: Kind) -> list[Box]:
        return [box for box in near if box.kind is kind and box.confidence >= SURE]

    bar = next((box for box in near if box.kind is Kind.TIMER and _is_placed_as_a_bar(box, trunk)), None)
    limbs = [box for box in boxes if box.kind is Kind.BRANCH and box.confidence >= LEAST_CONFIDENCE]
    branches = tuple(box for box in limbs if grows_from(box, trunk) and not _may_be_his_axe(box, figure))
    counter = _only_counter([box for box in near if box.kind is Kind.COUNTER and box.y < trunk.bottom - unit])
    play = Reading(Screen.PLAY, boxes, "", trunk, figure, branches, bar, covers=covers, counter=counter)
    # The shop's right arrow and a start screen's arrow keys look like play buttons, but lie off centre.
    buttons = sure(Kind.PLAY_BUTTON)
    if sure(Kind.LOGO) and not bar and figure.kind is Kind.PLAYER:  # On a title screen a faint button is enough.
        buttons = [box for box in near if box.kind is Kind.PLAY_BUTTON]
    button = next((box for box in buttons if abs(box.x - trunk.x) < unit / 4), None)
    menus = sure(Kind.MENU)
    # A triangle inside a dialog may buy a revival, or open an advert.
    safe = button if button and not any(box.contains(button.x, button.y) for box in (*menus, *covers)) else None
    if figure.kind is Kind.TOMBSTONE:
        return replace(play, screen=Screen.OVER, doubt="game over", play_button=safe)
    # Button and player already speak for a title screen, so a faint logo is enough.
    if safe and any(box.kind is Kind.LOGO for box in near) and not menus:
        return replace(play, screen=Screen.OTHER, doubt="the title screen", play_button=safe)
    if button or any(menu not in covers for menu in menus):
        return replace(play, screen=Screen.OTHER, doubt="a menu or dialog lies over the game")
    low_rows = Box(
        Kind.BRANCH, trunk.x - 1.2 * unit, trunk.bottom - LOW_ROWS_TOP * unit, trunk.x + 1.2 * unit, trunk.bottom
    )
    if any(cover.iou(low_rows) for cover in covers):
        return replace(play, screen=Screen.OTHER, doubt="something covers the lower part of the tree")
    # The bar leaves at the moment of death. Without it, a wisp of smoke or a branch on his head is enough.
    on_him = [box for box in near if (box.kind is Kind.SMOKE or box in limbs) and box.iou(figure) > 0.2]
    has_bar = bar and bar.confidence >= SURE
    in_smoke = any(box.kind is Kind.SMOKE and box.confidence > THICK_SMOKE for box in on_him)
    return dying(play) if in_smoke or (on_him and timed and not has_bar and not covers) else play


def dying(reading: Reading) -> Reading:
    return replace(reading, screen=Screen.OVER, doubt="the player is dying")


def stands_beside(box: Box, trunk: Box) -> bool:
    """Two separate boxes have to agree on the ground line, so that the grid cannot sit a row off."""
    unit = _unit(trunk, box)
    return (
        box.kind in (Kind.PLAYER, Kind.TOMBSTONE)
        and 0.3 * trunk.width < abs(box.x - trunk.x) < trunk.width / 2 + 1.1 * unit
        and abs(box.bottom - trunk.bottom) < 0.35 * unit
    )


def _unit(trunk: Box, figure: Box) -> float:
    """The length that a game is built to: its trunk's width, or more where the trunk is thin beside the player."""
    return max(trunk.width, min(2 * trunk.width, 0.85 * figure.height))


def _may_be_his_axe(branch: Box, figure: Box) -> bool:
    return figure.kind is Kind.PLAYER and branch.confidence < SURE and figure.contains(branch.x, branch.y)


def _is_cover(box: Box, trunk: Box) -> bool:
    """The game's own notices, high on the tree, look like small menus."""
    return box.kind is Kind.COVER or (box.kind is Kind.MENU and trunk.bottom - box.bottom > HIGH_UP * trunk.width)


def _only_counter(boxes: list[Box]) -> Box | None:
    """Of two numbers that look alike, either may be the best score or the level."""
    if not boxes or any(box.confidence > 0.7 * boxes[0].confidence and not box.iou(boxes[0]) for box in boxes[1:]):
        return None
    return boxes[0]


def _is_placed_as_a_bar(box: Box, trunk: Box) -> bool:
    """High over the ground, or in a few games below it."""
    return not 0 < (trunk.bottom - box.y) / trunk.width < 2


def grows_from(box: Box, trunk: Box) -> bool:
    gap = abs(box.x - trunk.x) - (box.width + trunk.width) / 2
    return box.kind is Kind.BRANCH and abs(gap) < 0.3 * trunk.width and box.y < trunk.bottom
