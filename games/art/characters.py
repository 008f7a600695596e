"""Woodcutters and their tombstones."""

from dataclasses import dataclass
from enum import Enum
from random import Random

import pygame
from pygame import FRect, Surface, draw

from .paint import INK, UNIT, WHITE, Colour, blank, blit_centred, dapple, lettering, mirrored, outlined, shade

BUILDS = ("block", "round", "cone", "stick")
CLOTHS = ("plain", "plaid", "stripes", "spots", "bib")
HATS = ("none", "cap", "brim", "point", "ears")


class Pose(Enum):
    """Where the hands are, in body widths and heights from the chest, and where the axe points."""

    RAISED = (-0.42, -0.25, 0.0, -1.0)
    BREATHING = (-0.42, -0.19, 0.0, -1.0)
    WOUND = (-0.1, 0.05, -1.0, 0.0)
    STRIKING = (0.75, 0.05, 1.0, 0.0)
    OVERHEAD = (-0.5, -0.42, 0.0, -1.0)
    LOWERED = (0.45, 0.2, 0.5, 0.6)
    RESTING = (0.5, 0.15, 0.7, -0.5)


@dataclass(frozen=True)
class CharacterStyle:
    shirt: Colour
    trousers: Colour
    skin: Colour
    hair: Colour
    trim: Colour
    build: str = "block"
    cloth: str = "plaid"
    hat: str = "cap"
    beard: bool = True
    size: tuple[int, int] = (42, 56)
    head_share: float = 0.34
    leg_share: float = 0.2
    neck_share: float = 0.7
    """How much of the head rises above the shoulders."""
    axe_length: int = 24
    outline: int = 1
    head_width: float = 1.0
    axe_scale: float = 1.0
    """Of the blade and the hand."""


class Character:
    """A woodcutter who faces the tree from either side."""

    def __init__(self, style: CharacterStyle, rng: Random) -> None:
        self._style = style
        self._body = (_draw_stick_figure if style.build == "stick" else _draw_body)(style, rng)
        self._sprites: dict[tuple[Pose, int], Surface] = {}
        self.width, self.height = style.size

    def draw(self, canvas: Surface, x: float, foot_y: float, side: int, pose: Pose, opacity: float = 1) -> FRect:
        """Stand him on the point and return the place of his body, less arms and axe."""
        if (pose, side) not in self._sprites:
            sprite = self._posed(pose)
            self._sprites[pose, side] = sprite if side < 0 else mirrored(sprite)
        sprite = self._sprites[pose, side]
        sprite.set_alpha(round(255 * opacity))
        canvas.blit(sprite, sprite.get_rect(midbottom=(round(x), round(foot_y))))
        return self._body.get_frect(midbottom=(x, foot_y))

    def _posed(self, pose: Pose) -> Surface:
        style = self._style
        width, height = style.size
        sprite, arm = blank(3 * UNIT, 2 * UNIT), blank(3 * UNIT, 2 * UNIT)
        sprite.blit(self._body, self._body.get_rect(midbottom=sprite.get_rect().midbottom))
        chest = pygame.Vector2(sprite.width / 2, sprite.height - height * 0.47)
        hand = chest + pygame.Vector2(pose.value[0] * width, pose.value[1] * height)
        blade = hand + pygame.Vector2(pose.value[2:]) * style.axe_length
        thickness = 1 if style.build == "stick" else max(3, min(height // 8, width // 4))
        if style.axe_length:
            draw.line(arm, shade(style.hair, 0.2), hand, blade, 3)
            across = pygame.Vector2((11, 9) if pose.value[3] else (12, 5)) * style.axe_scale
            arm.fill(style.trim, FRect(blade - across / 2, across))
        elbow = (hand.x if pose.value[3] else chest.x, chest.y + height * 0.05)
        draw.lines(arm, style.skin, False, [(chest.x + width * 0.15, elbow[1]), elbow, hand], thickness)
        draw.circle(arm, shade(style.skin, -0.1), hand, thickness * 0.7 * style.axe_scale)
        blit_centred(sprite, outlined(arm, min(1, style.outline)), *sprite.get_rect().center)
        return sprite


def _draw_stick_figure(style: CharacterStyle, rng: Random) -> Surface:
    width, height = style.size
    body, pen = blank(width + 4, height + 4), rng.choice((1, 1, 2, 2, 3, 4))
    x, radius, hip = body.width / 2, min(width / 2, height * style.head_share / 2.5), height * rng.uniform(0.58, 0.72)
    draw.circle(body, style.shirt, (x, radius + 2), radius, rng.choice((0, pen, pen)))
    draw.line(body, style.shirt, (x, 2 * radius), (x, hip), pen)
    for way in (-1, 1):
        draw.line(body, style.shirt, (x, hip), (x + way * width * rng.uniform(0.25, 0.5), height + 3), pen)
        draw.line(body, style.shirt, (x, 2.4 * radius), (x + way * width / 2, height * rng.uniform(0.3, 0.62)), pen)
    return body


def _draw_body(style: CharacterStyle, rng: Random) -> Surface:
    width, height = style.size
    head_size, legs = height * style.head_share, height * style.leg_share
    body = blank(width + 4, height + 4)
    stance, leg_width = width * rng.uniform(0.12, 0.3), width * rng.uniform(0.1, 0.26)
    if legs:
        trousers = blank(2 * stance + leg_width, legs + 2)
        trousers.fill(style.trousers, (0, 0, trousers.width, legs * 0.5))
        for x in (0, trousers.width - leg_width):
            trousers.fill(style.trousers, (x, 0, leg_width + 1, legs))
            trousers.fill(shade(style.hair, -0.4), (x - 1, legs - 1, leg_width + 3, 3))
        blit_centred(body, outlined(trousers, style.outline), body.width / 2, height + 1 - legs / 2)
    torso = _draw_torso(style, rng, width, height - legs - head_size * style.neck_share)
    blit_centred(body, torso, body.width / 2, height + 3 - legs - torso.height / 2)
    head = _draw_head(style, rng, min(width, head_size * rng.uniform(0.75, 1.2) * style.head_width), head_size)
    blit_centred(body, head, body.width / 2 + rng.uniform(0, 0.08) * width, head.height / 2 + 1)
    return body


def _draw_torso(style: CharacterStyle, rng: Random, width: float, height: float) -> Surface:
    torso = blank(width, height)
    if style.build == "cone":
        inset, flip = width * 0.22, rng.random() < 0.5
        draw.polygon(torso, style.shirt, [(inset, 0), (width - inset, 0), (width, height), (0, height)])
        torso = pygame.transform.flip(torso, False, flip)
    else:
        radius = rng.randint(0, 7) if style.build == "block" else round(width / 2)
        draw.rect(torso, style.shirt, torso.get_rect(), border_radius=radius)
    step = rng.randint(5, 10)
    for at in range(2, 2 * UNIT, step) if style.cloth in ("plaid", "stripes") else ():
        torso.fill((190, 190, 190), (0, at, width, step // 2), pygame.BLEND_RGB_MULT)
        if style.cloth == "plaid":
            torso.fill((200, 200, 200), (at, 0, step // 2, height), pygame.BLEND_RGB_MULT)
    if style.cloth == "spots":
        dapple(torso, rng, 18, (7, 7), 0.7)
    if style.cloth == "bib":
        bib = (width * 0.28, height * rng.uniform(0, 0.3), width * 0.44, height)
        draw.rect(torso, rng.choice((style.trousers, style.trim, WHITE)), bib, border_radius=4)
    if rng.random() < 0.5:
        torso.fill((90, 90, 90), (0, height - 4, width, 3), pygame.BLEND_RGB_MULT)
        torso.fill(style.trim, (width / 2 - 2, height - 5, 5, 4))
    return outlined(torso, style.outline)


def _draw_head(style: CharacterStyle, rng: Random, width: float, height: float) -> Surface:
    head = blank(width + 8, height)
    face = FRect(4, height * 0.2, width, height * 0.8)
    draw.rect(head, style.skin, face, border_radius=rng.choice((0, 3, 6, 20)))
    if style.beard:
        draw.rect(head, style.hair, (4, height * 0.66, width, height * 0.36), border_radius=3)
        head.fill(style.skin, (face.centerx - 1, height * 0.74, 4, 2))
    eye = max(2, round(width / 8))
    for x in (face.centerx - width * 0.2, face.centerx + width * 0.24):
        head.fill(WHITE, (x - eye, height * 0.46, eye * 1.6, eye + 1))
        head.fill(INK, (x - eye / 2, height * 0.47, eye, eye))
    top = style.hair if style.hat == "none" else rng.choice((style.trousers, style.trim))
    if style.hat == "point":
        draw.polygon(head, top, [(2, height * 0.38), (face.centerx, -3), (width + 6, height * 0.38)])
    elif style.hat == "ears":
        for x in (5, width + 3):
            draw.circle(head, style.skin, (x, height * 0.2), height * 0.2)
    else:
        draw.rect(head, top, (4, 0, width, height * 0.38), 0, 0, 5, 5)
    if style.hat == "brim":
        head.fill(top, (0, height * 0.28, width + 8, 3))
    return outlined(head, style.outline)


def draw_tombstone(rng: Random, stone: Colour, size: tuple[int, int], outline: int, shape: str) -> Surface:
    """`shape` is "slab" or "cross"."""
    width, height = size
    sprite, carving = blank(width, height), shade(stone, -rng.uniform(0.25, 0.7))
    if shape == "cross":
        sprite.fill(stone, (width * 0.36, 0, width * 0.3, height))
        sprite.fill(stone, (2, height * 0.22, width - 4, width * 0.28))
    else:
        arch, inset = rng.randint(width // 4, width // 2), rng.randint(0, 3)
        draw.rect(sprite, stone, (inset, 0, width - 2 * inset, height), 0, 0, arch, arch)
        sprite.fill((30, 30, 30), (rng.choice((0, width - 6)), 0, 6, height), pygame.BLEND_RGB_SUB)
        words = lettering(rng.choice(("RIP", "RIP", "R.I.P", "+")), round(width * rng.uniform(0.4, 0.6)), carving)
        blit_centred(sprite, words, width / 2, height * 0.36)
        for line in range(rng.randint(0, 3)):
            sprite.fill(carving, (width * 0.27, height * (0.56 + 0.1 * line), width * 0.46, rng.randint(1, 2)))
    draw.rect(sprite, shade(stone, rng.uniform(-0.25, 0)), (0, height - rng.randint(1, 5), width, 5))
    return outlined(sprite, outline, shade(stone, -rng.uniform(0.5, 0.9)))


def draw_smoke(canvas: Surface, rng: Random, x: float, y: float, spread: float, opacity: float) -> pygame.Rect:
    cloud = blank(2 * UNIT, 2 * UNIT)
    grey = rng.randint(195, 250)
    for _ in range(rng.randint(5, 11)):
        puff = pygame.Vector2(UNIT + rng.uniform(-1, 1) * spread, UNIT + rng.uniform(-1, 1) * spread)
        colour = (grey, grey - 4, grey, round(255 * opacity * rng.uniform(0.7, 1.2)))
        for _ in range(4):
            draw.circle(cloud, colour, puff + pygame.Vector2(6, 0).rotate(rng.uniform(0, 360)), rng.uniform(4, 9))
    place = blit_centred(canvas, cloud, x, y)
    return cloud.get_bounding_rect().move(place.topleft)
