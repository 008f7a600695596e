"""How one tree looks."""

from dataclasses import dataclass

from .paint import INK, UNIT, Colour


@dataclass(frozen=True)
class TreeStyle:
    bark: Colour
    leaves: Colour
    texture: str = "scales"
    branch: str = "leafy"
    stump: str = "roots"
    row_height: int = 43
    branch_size: tuple[int, int] = (58, 27)
    outline: int = 1
    outline_colour: Colour = INK
    roundness: float = 0.45
    """How much darker the trunk's edges are than its middle."""
    grain: float = 0.25
    width: int = UNIT
    stump_share: float = 0.2
    """The stump's height in rows."""
    branch_drop: int = 0
    """How far below the middle of its log a branch grows."""
