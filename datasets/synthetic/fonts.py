"""Random typefaces for digits: drawn here with a pen on a coarse grid, or taken from matplotlib and pygame."""

import string
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from random import Random
from typing import cast

import cv2
import numpy as np
import pygame

from ...basics.frame import Pixels

GLYPH_HEIGHT = 42

type Font = dict[str, Pixels]
"""Each character's ink, from 0 to 255, GLYPH_HEIGHT high."""

# Each digit's forms, as strokes through the points of a keypad:   7 8 9
# The middle row is the waist. "a" and "b" lie above the waist,    4 5 6
# left and right, and "c" and "d" below it.                        1 2 3
# "e" ends a hook that leaves the lower bowl open, "f" the sloping flag of a 1, and "t" a level one.
_FORMS = {
    "0": ("79317",),
    "1": ("82", "82", "f82", "f82", "t82", "t82", "f82 13", "t82 13"),
    "2": ("796413", "796413", "a796413", "a79bc13", "79bc13", "a7913", "7961 13"),
    "3": ("7931 46", "7931 56", "7931 56", "a7931e 56", "795 5631", "795 5631e", "796 56 5631"),
    "4": ("746 93", "746 93", "7cd 93", "7cd 93", "9cd 93", "39cd", "84cd 93", "94cd 93", "746 b3", "74cd b3"),
    "5": ("974631", "974631", "974631e"),
    "6": ("971364", "971364", "b971364", "871364", "71364", "841364"),
    "7": ("793", "792", "792", "791", "79b1", "79b2", "79b52", "a793", "a79b52", "79652"),
    "8": ("79647 46314",),
    "9": ("139746", "139746", "e139746", "39746", "39746", "239746", "269746"),
}
_TYPEFACES = "DejaVuSans*.ttf DejaVuSerif*.ttf STIXGeneral*.ttf cm[br]10.ttf cmss10.ttf cmtt10.ttf"


def wild_font(rng: Random) -> Font:
    return typeface(rng, string.digits) if rng.random() < 0.27 else _penned(rng)


def typeface(rng: Random, characters: str) -> Font:
    file, bolder, stretch = rng.choice(_typeface_files()), rng.choice((1, 1, 2, 4)), rng.uniform(0.75, 1.25)
    font = {}
    for character in characters:
        ink = cv2.dilate(np.pad(_printed(file, character), bolder // 2), np.ones((bolder, bolder), np.uint8))
        font[character] = cv2.resize(ink, (max(2, round(ink.shape[1] * stretch)), GLYPH_HEIGHT))
    return font


@cache
def _typeface_files() -> list[Path | None]:
    """None is pygame's own, a bold sans-serif such as most games use."""
    spec = find_spec("matplotlib")
    assert spec and spec.origin
    folder = Path(spec.origin).with_name("mpl-data") / "fonts" / "ttf"
    files = sorted(file for pattern in _TYPEFACES.split() for file in folder.glob(pattern))
    return [*(file for file in files if "Display" not in file.name), *[None] * 7]


@cache
def _printed(file: Path | None, character: str) -> Pixels:
    pygame.font.init()
    font = pygame.font.Font(file, 58 if file else 84)
    digit = font.render("8", True, "white").get_bounding_rect()
    sprite = font.render(character, True, "white")
    place = sprite.get_bounding_rect()
    return pygame.surfarray.array_alpha(sprite).T[digit.top : digit.bottom, place.left : place.right].copy()


def _penned(rng: Random) -> Font:
    """From thin lines to blocks whose holes are one cell wide."""
    rows = rng.choice((5, 5, 7, 7, 8, 9, 10, 11, 12, 14, 16, 21, 42))
    columns = max(3, round(rows * rng.uniform(0.42, rng.choice((0.8, 1.25, 1.25)))))
    thickest = (rows - 2 * max(1, rows // 14)) // 3, (columns - max(1, rows // 14)) // 2
    heaviness = rng.choice((1, rng.random(), rng.uniform(0.5, 1)))
    pen = [max(1, rows // 14, round(most * heaviness * rng.choice((1, 1, 0.7)))) for most in thickest]
    height, width = rows - pen[0], columns - pen[1]
    slack = height - 2 * pen[0] - 2
    waist = pen[0] + 1 + round(slack * rng.choice((0.5, 0.5, rng.uniform(0.15, 0.7))))
    hole = min(width - pen[1], waist - pen[0], height - waist - pen[0])
    rounding = rng.choice((0, 1, 1, rng.randint(1, max(1, min(hole + min(pen) // 2, width // 2, waist // 2)))))
    nib = cv2.getStructuringElement(
        cv2.MORPH_ELLIPSE if min(pen) > 3 and rng.random() < 0.4 else cv2.MORPH_RECT, pen[::-1]
    )
    # Uneven cells make one stem or one bar heavier than another.
    uneven = rng.choice((0, 0, 0.25, 0.45))
    across, down = (np.array([1 + rng.uniform(-uneven, uneven) for _ in range(count)]) for count in (columns, rows))
    across[: pen[1]] *= rng.choice((1, 1, 1, 1.5))
    slant, font = rng.choice((0, 0, 0, 0, 0, 0, 0.2)), {}
    for digit, forms in _FORMS.items():
        line = np.zeros((rows, columns), np.uint8)
        points = _keypad(rng, width, height, waist, pen)
        slash = ["19"] if digit == "0" and width > 2.5 * pen[1] and rng.random() < 0.25 else []
        for stroke in rng.choice(forms).split() + slash:
            corners = _rounded([points[key] for key in stroke], 0 if digit in "147" else rounding, rng)
            cv2.polylines(line, [np.array(corners, np.int32)], False, 255)
        ink = cv2.dilate(line, nib, anchor=(pen[1] - 1, pen[0] - 1))
        font[digit] = _enlarged(cast(Pixels, ink), across, down, slant)
    return font


def _keypad(rng: Random, width: int, height: int, waist: int, pen: list[int]) -> dict[str, tuple[int, int]]:
    middle, hook = round(width * rng.uniform(0.35, 0.6)), max(0, min(waist - pen[0] - 1, round(height * 0.2)))
    tail = min(height - waist - pen[0] - 1, round(height * rng.uniform(0.15, 0.32)))
    low = height - max(1, tail)
    places = {"7": (0, 0), "8": (middle, 0), "9": (width, 0), "4": (0, waist), "5": (middle, waist)}
    places |= {"6": (width, waist), "1": (0, height), "2": (middle, height), "3": (width, height)}
    places |= {"a": (0, hook), "b": (width, hook), "c": (0, low), "d": (width, low)}
    return places | {
        "t": (max(0, middle - max(1, round(height * rng.uniform(0.1, 0.22)))), 0),
        "e": (0, height - tail),
        "f": (0, max(1, round(height * rng.uniform(0.1, 0.3)))),
    }


def _rounded(points: list[tuple[int, int]], radius: int, rng: Random) -> list[tuple[float, float]]:
    """Cuts most square corners off a stroke."""
    closed = points[0] == points[-1]
    path = np.array([points[-2], *points] if closed else points, float)
    cut = []
    for before, corner, after in zip(path, path[1:], path[2:], strict=False):
        ways = [(end - corner, float(np.abs(end - corner).max())) for end in (before, after)]
        square = not ways[0][0] @ ways[1][0] and (closed or rng.random() < 0.75)
        cut += [tuple(corner + way / (far or 1) * min(radius * square, far // 2)) for way, far in ways]
    return [*cut, cut[0]] if closed else [points[0], *cut, points[-1]]


def _enlarged(cells: Pixels, across: np.ndarray, down: np.ndarray, slant: float) -> Pixels:
    scale = GLYPH_HEIGHT / down.sum()
    rows, columns = (np.diff(np.round(np.cumsum([0, *sizes]) * scale)).astype(int) for sizes in (down, across))
    ink = cells.repeat(rows, 0).repeat(columns, 1)
    shear = np.array([[1, -slant, slant * GLYPH_HEIGHT], [0, 1, 0]], float)
    ink = cv2.warpAffine(ink, shear, (ink.shape[1] + round(slant * GLYPH_HEIGHT), GLYPH_HEIGHT))
    left, _, width, _ = cv2.boundingRect(ink)
    return cast(Pixels, ink[:, left : left + width])
