"""Logs, stumps and branches."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from random import Random

import numpy as np
import pygame
from pygame import Surface, draw

from .paint import INK, UNIT, Colour, blank, dapple, mirrored, outlined, shade, trimmed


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


def _scales(log: Surface, style: TreeStyle, rng: Random) -> None:
    width, height = rng.randint(3, 7), rng.randint(4, 10)
    for x in range(0, UNIT, width):
        for y in range(-rng.randrange(height), log.height, height):
            tone = shade(style.bark, rng.uniform(-1, 1) * style.grain)
            log.fill(shade(tone, -style.grain), (x, y, width, height))
            log.fill(tone, (x + rng.randint(0, 1), y + 1, width - 1, height - 1))


def _streaks(log: Surface, style: TreeStyle, rng: Random) -> None:
    dapple(log, rng, rng.randint(10, 60), (3, 26), style.grain)


def _ribs(log: Surface, style: TreeStyle, rng: Random) -> None:
    for x in range(rng.randint(3, 8), UNIT, rng.randint(7, 18)):
        log.fill(shade(style.bark, -style.grain * 1.5), (x, 0, 2, log.height))
    dapple(log, rng, 20, (2, 2), style.grain * 2)


def _plates(log: Surface, style: TreeStyle, rng: Random) -> None:
    seam, step = shade(style.bark, -style.grain * 1.5), log.height // rng.randint(1, 4)
    for y in range(0, log.height, step):
        log.fill(seam, (0, y, UNIT, rng.randint(1, 2)))
        for x in range(rng.randint(5, 20), UNIT, rng.randint(14, 40)):
            log.fill(seam, (x, y, 1, step))


def _stripes(log: Surface, style: TreeStyle, rng: Random) -> None:
    step, slant = log.height / rng.randint(1, 3), rng.choice((0, 14, 22, -22))
    for turn in range(-2, 6):
        draw.line(log, style.leaves, (0, turn * step), (UNIT, turn * step + slant), int(step / 2.5))


TEXTURES: dict[str, Callable[[Surface, TreeStyle, Random], None]] = {
    "scales": _scales,
    "streaks": _streaks,
    "ribs": _ribs,
    "plates": _plates,
    "stripes": _stripes,
}


def draw_log(style: TreeStyle, rng: Random) -> Surface:
    log = blank(UNIT, style.row_height)
    log.fill(style.bark)
    TEXTURES[style.texture](log, style, rng)
    from_light = np.abs(np.linspace(-1, 1, UNIT) - rng.uniform(-0.3, 0.3))
    light = 1 + style.roundness * (0.45 - 1.3 * np.round(from_light**1.5 * 6) / 6)
    colours = pygame.surfarray.pixels3d(log)
    colours[:] = np.clip(colours * light[:, None, None], 0, 255)
    del colours  # The view locks the surface.
    for x in (0, UNIT - style.outline):
        log.fill(style.outline_colour, (x, 0, style.outline, log.height))
    return log


def draw_stump(style: TreeStyle, log: Surface, rng: Random) -> Surface:
    """What stays on the ground under the lowest log."""
    height = round(style.row_height * 0.2)
    if style.stump == "plinth":
        plinth = blank(UNIT * rng.uniform(1.1, 1.5), height * rng.uniform(1, 2.2))
        plinth.fill(shade(style.bark, rng.uniform(-0.6, 0.2)))
        dapple(plinth, rng, 6, (14, 14), style.grain)
        return outlined(plinth, style.outline, style.outline_colour)
    flare = rng.randint(3, 8) if style.stump == "roots" else 0
    stump = blank(UNIT + 2 * flare, height)
    for y in range(height):
        spread = round(flare * (y / (height - 1)) ** 2)
        line = pygame.transform.scale(log.subsurface(0, y, UNIT, 1), (UNIT + 2 * spread, 1))
        stump.blit(line, (flare - spread, y))
    stump.fill(style.outline_colour, (0, height - style.outline, stump.width, style.outline))
    return stump


def _leafy(sprite: Surface, style: TreeStyle, rng: Random) -> None:
    width, height = sprite.size
    root_y, bare = height * rng.uniform(0.5, 0.8), rng.uniform(0.15, 0.42)
    rise, clump = rng.uniform(0, 0.3) * height, rng.uniform(0.16, 0.3) * height
    crown = blank(width, height)
    for _ in range(rng.randint(9, 20)):
        along = rng.uniform(bare, 1) * (width - clump)
        spot = pygame.FRect(0, 0, clump * rng.uniform(1.4, 3), clump * rng.uniform(1, 1.9))
        spot.center = (along, root_y - rise * along / width + rng.uniform(-0.42, 0.16) * height)
        draw.ellipse(crown, shade(style.leaves, rng.uniform(-0.2, 0.15)), spot.clamp(crown.get_rect()))
    edge = pygame.mask.from_surface(crown).outline(rng.randint(4, 7))
    for x, y in edge if rng.random() < 0.75 else ():
        crown.fill(style.leaves, (x - 1, y - 1, 3, 3))
    dapple(crown, rng, 45, (4, 3), style.grain * 1.4)
    twig, thickness = blank(width, height), rng.randint(2, 6)
    wood = shade(style.bark, rng.uniform(-0.4, 0.1))
    elbow = (width * rng.uniform(0.25, 0.5), root_y - rise * 0.4 + rng.uniform(-2, 2))
    draw.line(twig, wood, (0, root_y), elbow, thickness)
    for _ in range(rng.randint(1, 3)):
        draw.line(twig, wood, elbow, (width * rng.uniform(0.6, 0.88), height * rng.uniform(0.25, 0.7)), 2)
    twig = outlined(twig, min(1, style.outline), style.outline_colour)
    for layer in (crown, twig) if rng.random() < 0.6 else (twig, crown):
        sprite.blit(layer, layer.get_rect(center=sprite.get_rect().center))


def _pipe(sprite: Surface, style: TreeStyle, rng: Random) -> None:
    width, height = sprite.size
    colour, tip = rng.choice((style.bark, style.bark, style.leaves)), rng.randint(0, height // 2)
    draw.rect(sprite, colour, (0, 2, width, height - 4), 0, 0, 0, tip, 0, tip)
    if rng.random() < 0.4:
        draw.rect(sprite, shade(colour, 0.15), (width - 10, 0, 10, height), border_radius=2)
    sprite.fill((45, 45, 45), (0, height * 0.25, width, height * 0.2), pygame.BLEND_RGB_ADD)
    sprite.fill((45, 45, 45), (0, height * 0.68, width, height), pygame.BLEND_RGB_SUB)
    for _ in range(rng.randint(0, 4)):
        sprite.fill((35, 35, 35), (rng.randrange(width), 0, 2, height), pygame.BLEND_RGB_SUB)


def _slab(sprite: Surface, style: TreeStyle, rng: Random) -> None:
    width, height = sprite.size
    point, taper = rng.choice((0, 0, 5, 10)), rng.choice((0, 0, 0, 0.2, 0.4)) * height
    corners = [(0, 0), (width - point, taper), (width, height / 2), (width - point, height - taper), (0, height)]
    draw.polygon(sprite, shade(rng.choice((style.bark, style.leaves)), rng.uniform(-0.2, 0.1)), corners)
    dapple(sprite, rng, rng.choice((0, 4, 12)), (width // 2, 2), style.grain)


def _arm(sprite: Surface, style: TreeStyle, rng: Random) -> None:
    width, height = sprite.size
    thick = round(height * rng.uniform(0.35, 0.6))
    draw.rect(sprite, style.bark, (0, height - thick, width, thick), border_bottom_right_radius=thick)
    draw.rect(sprite, style.bark, (width - thick - 2, 0, thick + 2, height - 3), border_radius=thick // 2)
    sprite.fill((35, 35, 35), (0, height - thick // 3, width, thick), pygame.BLEND_RGB_SUB)
    dapple(sprite, rng, 40, (2, 2), style.grain * 2)


def _bough(sprite: Surface, style: TreeStyle, rng: Random) -> None:
    width, height = sprite.size
    thick, middle = rng.uniform(0.12, 0.3) * height, height * rng.uniform(0.45, 0.65)
    tip = height * rng.uniform(0.25, 0.6)
    outline = [(0, middle - thick), (width - 3, tip - 2), (width - 3, tip + 2), (0, middle + thick)]
    draw.polygon(sprite, style.bark, outline)
    radius = rng.choice((0, 0.15, 0.25, 0.45)) * height
    for _ in range(rng.randint(1, 5)):
        x, angle = rng.uniform(0.35, 0.8) * width, rng.uniform(-1.3, 1.3)
        end = (x + math.cos(angle) * height * 0.45, middle + math.sin(angle) * (height * 0.5 - radius))
        draw.line(sprite, style.bark, (x, (middle + tip) / 2), end, 3)
        draw.circle(sprite, style.leaves, end, radius)


def _frond(sprite: Surface, style: TreeStyle, rng: Random) -> None:
    width, height = sprite.size
    draw.line(sprite, style.bark, (0, height / 2), (width, height / 2), 4)
    for x in range(rng.randint(0, 12), width - 4, rng.randint(3, 8)):
        reach = height / 2 * (1 - 0.6 * x / width)
        needle = [(x + 9, height / 2 - reach), (x + 7, height / 2), (x + 9, height / 2 + reach), (x, height / 2)]
        draw.polygon(sprite, shade(style.leaves, rng.uniform(-0.2, 0.2)), needle)


BRANCHES: dict[str, Callable[[Surface, TreeStyle, Random], None]] = {
    "leafy": _leafy,
    "pipe": _pipe,
    "slab": _slab,
    "arm": _arm,
    "bough": _bough,
    "frond": _frond,
}


def draw_branch(style: TreeStyle, rng: Random) -> Surface:
    """A branch that points right, with its root at the left edge."""
    sprite = blank(*style.branch_size)
    BRANCHES[style.branch](sprite, style, rng)
    return outlined(trimmed(sprite), style.outline, style.outline_colour)


class Tree:
    """One tree's sprites, and how they fit together."""

    def __init__(self, style: TreeStyle, rng: Random) -> None:
        self.row_height = style.row_height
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
            place = branch.get_rect(center=(round(x + side * ((UNIT + branch.width) / 2 - 2)), round(y)))
            canvas.blit(branch, place)
        canvas.blit(self.log, self.log.get_rect(center=(round(x), round(y))))
        return place

    def draw_flying(self, canvas: Surface, x: float, y: float, side: int, degrees: float) -> None:
        spun = pygame.transform.rotate(self._cut_logs[side], degrees)
        canvas.blit(spun, spun.get_rect(center=(round(x), round(y))))

    def _cut_log(self, side: int, style: TreeStyle) -> Surface:
        # Centred on the log, so that it spins about the log and not about the branch.
        branch = self.branches[1]
        piece = blank(UNIT + 2 * branch.width * abs(side), max(self.row_height, branch.height) + 2)
        self.draw_row(piece, piece.width / 2, piece.height / 2, side)
        if style.outline:
            ends = self.log.get_rect(center=piece.get_rect().center)
            draw.rect(piece, shade(style.bark, -0.6), ends, 1)
        return piece
