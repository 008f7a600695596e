"""Branches in several shapes."""

import math
from collections.abc import Callable
from random import Random

import pygame
from pygame import Surface, draw

from .paint import blank, blit_centred, dapple, outlined, shade, trimmed
from .tree_style import TreeStyle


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


def _blob(sprite: Surface, style: TreeStyle, rng: Random) -> None:
    width, height = sprite.size
    start = rng.choice((0, rng.uniform(0.2, 0.6))) * width
    draw.line(sprite, style.bark, (0, height * 0.55), (width * 0.7, height * 0.55), rng.randint(3, 9))
    if rng.random() < 0.5:
        draw.ellipse(sprite, style.leaves, (start, 0, width - start, height))
        return
    for _ in range(rng.randint(3, 6)):
        radius = height * rng.uniform(0.28, 0.48)
        centre = rng.uniform(start + radius / 2, width - radius), rng.uniform(radius, height - radius)
        draw.circle(sprite, shade(style.leaves, rng.uniform(-0.2, 0.2)), centre, radius)


def _block(sprite: Surface, style: TreeStyle, rng: Random) -> None:
    sprite.fill(rng.choice((style.leaves, style.leaves, style.bark)))
    dapple(sprite, rng, rng.choice((0, 60, 250)), (rng.randint(3, 9), rng.randint(3, 9)), 0.2 + style.grain)


def _sprig(sprite: Surface, style: TreeStyle, rng: Random) -> None:
    """A thick limb that bends up into a few large leaves."""
    width, height = sprite.size
    thick, low, rim = height * rng.uniform(0.14, 0.32), height * rng.uniform(0.66, 0.88), shade(style.leaves, -0.7)
    wood = shade(style.bark, rng.uniform(-0.2, 0.15))
    limb, tuft = blank(width, height), pygame.Vector2(width * rng.uniform(0.5, 0.72), height * rng.uniform(0.28, 0.5))
    elbow = (width * rng.uniform(0.3, 0.5), low - height * rng.uniform(-0.05, 0.15))
    draw.line(limb, wood, (0, low), elbow, round(thick))
    for end in (tuft, (width * rng.uniform(0.7, 1), low - height * rng.uniform(0, 0.3))):
        draw.line(limb, wood, elbow, end, round(thick * 0.7))
    dapple(limb, rng, 12, (14, 2), 0.4)
    blit_centred(sprite, outlined(limb, 1, shade(style.bark, -0.7)), width / 2, height / 2)
    leaves, spread = rng.randint(4, 9), rng.uniform(80, 160)
    for leaf in range(leaves):
        along = pygame.Vector2(0, -tuft.y * rng.uniform(0.9, 1.15)).rotate(spread * (2 * leaf / (leaves - 1) - 1))
        along.x *= 1.2
        across = along.rotate(90) * rng.uniform(0.18, 0.3)
        corners = [tuft, tuft + along * 0.6 + across, tuft + along, tuft + along * 0.6 - across]
        draw.polygon(sprite, shade(style.leaves, rng.uniform(-0.1, 0.35)), corners)
        draw.polygon(sprite, rim, corners, 1)


BRANCHES: dict[str, Callable[[Surface, TreeStyle, Random], None]] = {
    "leafy": _leafy,
    "pipe": _pipe,
    "slab": _slab,
    "arm": _arm,
    "bough": _bough,
    "frond": _frond,
    "blob": _blob,
    "block": _block,
    "sprig": _sprig,
}


def draw_branch(style: TreeStyle, rng: Random) -> Surface:
    """A branch that points right, with its root at the left edge."""
    sprite = blank(*style.branch_size)
    BRANCHES[style.branch](sprite, style, rng)
    return outlined(trimmed(sprite), style.outline, style.outline_colour)
