"""Logs and stumps, and how they make a tree."""

from collections.abc import Callable
from random import Random

import numpy as np
import pygame
from pygame import Surface, draw

from .branches import draw_branch
from .paint import blank, dapple, mirrored, outlined, shade
from .tree_style import TreeStyle


def _scales(log: Surface, style: TreeStyle, rng: Random) -> None:
    width, height = rng.randint(3, 7), rng.randint(4, 10)
    for x in range(0, style.width, width):
        for y in range(-rng.randrange(height), log.height, height):
            tone = shade(style.bark, rng.uniform(-1, 1) * style.grain)
            log.fill(shade(tone, -style.grain), (x, y, width, height))
            log.fill(tone, (x + rng.randint(0, 1), y + 1, width - 1, height - 1))


def _streaks(log: Surface, style: TreeStyle, rng: Random) -> None:
    dapple(log, rng, rng.randint(10, 60), (3, 26), style.grain)


def _ribs(log: Surface, style: TreeStyle, rng: Random) -> None:
    for x in range(rng.randint(3, 8), style.width, rng.randint(7, 18)):
        log.fill(shade(style.bark, -style.grain * 1.5), (x, 0, 2, log.height))
    dapple(log, rng, 20, (2, 2), style.grain * 2)


def _plates(log: Surface, style: TreeStyle, rng: Random) -> None:
    seam, step = shade(style.bark, -style.grain * 1.5), log.height // rng.randint(1, 4)
    for y in range(0, log.height, step):
        log.fill(seam, (0, y, style.width, rng.randint(1, 2)))
        for x in range(rng.randint(5, 20), style.width, rng.randint(14, 40)):
            log.fill(seam, (x, y, 1, step))


def _stripes(log: Surface, style: TreeStyle, rng: Random) -> None:
    step, slant = log.height / rng.randint(1, 3), rng.choice((0, 14, 22, -22))
    for turn in range(-2, 6):
        draw.line(log, style.leaves, (0, turn * step), (style.width, turn * step + slant), int(step / 2.5))


def _speckles(log: Surface, style: TreeStyle, rng: Random) -> None:
    dapple(log, rng, rng.randint(60, 300), (rng.randint(2, 6), rng.randint(2, 8)), style.grain * 1.5)


def _furrows(log: Surface, style: TreeStyle, rng: Random) -> None:
    for x in range(3, style.width, rng.randint(5, 12)):
        bends = [(x + rng.uniform(-3, 3), y) for y in range(-rng.randrange(9), log.height + 12, 11)]
        draw.lines(log, shade(style.bark, rng.choice((-0.6, -0.4, 0.25))), False, bends, rng.randint(1, 2))


TEXTURES: dict[str, Callable[[Surface, TreeStyle, Random], None]] = {
    "scales": _scales,
    "streaks": _streaks,
    "ribs": _ribs,
    "plates": _plates,
    "stripes": _stripes,
    "speckles": _speckles,
    "furrows": _furrows,
}


def draw_log(style: TreeStyle, rng: Random) -> Surface:
    log = blank(style.width, style.row_height)
    log.fill(style.bark)
    TEXTURES[style.texture](log, style, rng)
    from_light = np.abs(np.linspace(-1, 1, style.width) - rng.uniform(-0.3, 0.3))
    light = 1 + style.roundness * (0.45 - 1.3 * np.round(from_light**1.5 * 6) / 6)
    colours = pygame.surfarray.pixels3d(log)
    colours[:] = np.clip(colours * light[:, None, None], 0, 255)
    del colours  # The view locks the surface.
    for x in (0, style.width - style.outline):
        log.fill(style.outline_colour, (x, 0, style.outline, log.height))
    return log


def draw_stump(style: TreeStyle, log: Surface, rng: Random) -> Surface:
    """What stays on the ground under the lowest log."""
    height = max(2, round(style.row_height * style.stump_share))
    if style.stump == "plinth":
        plinth = blank(style.width * rng.uniform(1.1, 1.5), height * rng.uniform(1, 2.2))
        plinth.fill(shade(style.bark, rng.uniform(-0.6, 0.2)))
        dapple(plinth, rng, 6, (14, 14), style.grain)
        return outlined(plinth, style.outline, style.outline_colour)
    flare = rng.randint(3, 8) if style.stump == "roots" else 0
    stump = blank(style.width + 2 * flare, height)
    for y in range(height):
        spread = round(flare * (y / (height - 1)) ** 2)
        line = pygame.transform.scale(log.subsurface(0, y, style.width, 1), (style.width + 2 * spread, 1))
        stump.blit(line, (flare - spread, y))
    stump.fill(style.outline_colour, (0, height - style.outline, stump.width, style.outline))
    return stump


class Tree:
    """One tree's sprites, and how they fit together."""

    def __init__(self, style: TreeStyle, rng: Random) -> None:
        self.width, self.row_height, self._drop = style.width, style.row_height, style.branch_drop
        self.branch_shape = style.branch
        self.log = draw_log(style, rng)
        self.stump = draw_stump(style, self.log, rng)
        right = draw_branch(style, rng)
        self.branches = {1: right, -1: mirrored(right)}
        self._cut_logs = {side: self._cut_log(side, style) for side in (-1, 0, 1)}

    def draw_row(self, canvas: Surface, x: float, y: float, side: int) -> pygame.Rect | None:
        """Draw a log centred on the point, and return its branch's place if it has one."""
        place = None
        if side:
            branch = self.branches[side]
            place = branch.get_rect(
                center=(round(x + side * ((self.width + branch.width) / 2 - 2)), round(y) + self._drop)
            )
            canvas.blit(branch, place)
        canvas.blit(self.log, self.log.get_rect(center=(round(x), round(y))))
        return place

    def draw_flying(self, canvas: Surface, x: float, y: float, side: int, degrees: float) -> None:
        spun = pygame.transform.rotate(self._cut_logs[side], degrees)
        canvas.blit(spun, spun.get_rect(center=(round(x), round(y))))

    def _cut_log(self, side: int, style: TreeStyle) -> Surface:
        # Centred on the log, so that it spins about the log and not about the branch.
        branch = self.branches[1]
        piece = blank(
            style.width + 2 * branch.width * abs(side), max(self.row_height, branch.height + 2 * abs(self._drop)) + 2
        )
        self.draw_row(piece, piece.width / 2, piece.height / 2, side)
        if style.outline:
            ends = self.log.get_rect(center=piece.get_rect().center)
            draw.rect(piece, shade(style.bark, -0.6), ends, 1)
        return piece
