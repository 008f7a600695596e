"""Tells the frames of a film from screenshots that are seconds apart, which the tracker would only spoil."""

from collections.abc import Callable, Sequence
from pathlib import Path

from ...perception.reading import SURE, Reading, Screen

PAIRS_TRIED = 12
FOLLOWING_SHARE = 0.75
"""Unrelated pictures pass for neighbours about one time in three."""

MOST_CHOPS, LONGEST_FALL_ROWS = 1, 1.3
"""Between two frames, by the counter or else by the branches. Past that, the tracker would be guessing."""

CLEAR_ROWS, SAME_HEIGHT = (2.5, 4.2), 0.25
"""Rows above row 6 that neither debris nor the picture's top hides, and how far a box may be off there."""


def is_film(files: Sequence[Path], read: Callable[[Path], Reading | None]) -> bool:
    starts = range(0, len(files) - 1, max(1, len(files) // PAIRS_TRIED))
    readings = {index: read(files[index]) for index in {start + step for start in starts for step in (0, 1)}}
    played = {index: each for index, each in readings.items() if each and each.screen is Screen.PLAY}
    follow = [_follows(played[start], played[start + 1]) for start in starts if {start, start + 1} <= played.keys()]
    return bool(follow) and sum(follow) >= FOLLOWING_SHARE * len(follow)


def _follows(before: Reading, after: Reading) -> bool:
    if before.score is not None and after.score is not None:
        return 0 <= after.score - before.score <= MOST_CHOPS
    old, new = _branches(before), _branches(after)

    def are_in(branches: list[tuple[bool, float]], others: list[tuple[bool, float]], rise: float) -> bool:
        return all(
            any(side == other_side and abs(height + rise - other) < SAME_HEIGHT for other_side, other in others)
            for side, height in branches
            if CLEAR_ROWS[0] < height + rise < CLEAR_ROWS[1]
        )

    falls = (tenths / 10 for tenths in range(round(10 * LONGEST_FALL_ROWS) + 1))
    return any(are_in(old, new, -fall) and are_in(new, old, fall) for fall in falls)


def _branches(reading: Reading) -> list[tuple[bool, float]]:
    """Whether each is on the right, and its height in rows, which a falling tree does not shift."""
    trunk, grid = reading.trunk, reading.grid
    assert trunk and grid
    sure = (box for box in reading.branches if box.confidence >= SURE)
    return [(box.x > trunk.x, (trunk.bottom - box.y) / grid.row_height - 0.5) for box in sure]
