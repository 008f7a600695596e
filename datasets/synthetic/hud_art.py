"""Counters and timer bars in random styles."""

from random import Random
from typing import NamedTuple

import cv2
import numpy as np
import pygame
from pygame import Surface, draw

from ...games.art.paint import CREAM, INK, UNIT, WHITE, Colour, any_colour, blank, blend, gradient, outlined, shade
from .fonts import GLYPH_HEIGHT, Font


def any_score(rng: Random) -> str:
    digits = rng.choices((1, 2, 3, 4, 5), (22, 36, 26, 14, 2))[0]
    return str(rng.randrange(10 ** (digits - 1) * (digits > 1), 10**digits))


def wild_number(rng: Random, font: Font, text: str, height: float) -> Surface:
    """`height` is that of the ink, without its outline."""
    rim = rng.choice((0, 0, 2, 3, 3, 4, 4, 5))
    gap, widest = rng.randint(2, 8) + rng.randint(0, rim), max(font[digit].shape[1] for digit in "08")
    even = rng.random() < 0.35
    cells = [max(widest * even, font[each].shape[1]) + gap for each in text]
    ink, left = np.zeros((GLYPH_HEIGHT + 16, sum(cells) + 16), np.uint8), 8
    for character, cell in zip(text, cells, strict=True):
        glyph = font[character]
        start = left + (cell - glyph.shape[1]) // 2
        ink[8:-8, start : start + glyph.shape[1]] = glyph
        left += cell
    shape = cv2.dilate(ink, np.ones((2 * rim + 1, 2 * rim + 1), np.uint8))
    if rng.random() < 0.3:
        shape = np.maximum(shape, np.roll(shape, (rng.randint(1, 3), rng.randint(0, 3)), (0, 1)))
    colour = rng.choice((WHITE, WHITE, WHITE, WHITE, WHITE, CREAM, (250, 200, 40), any_colour(rng, 0.7), INK))
    edge = WHITE if colour == INK else rng.choice(((0, 0, 0), INK, shade(any_colour(rng), -0.6)))
    tones = np.linspace(edge, colour, 256).astype(np.uint8)
    rgba = cv2.merge([*(cv2.LUT(ink, tones[:, channel].copy()) for channel in range(3)), shape])
    if not rim and not (shape > ink).any():
        rgba[..., :3] = colour
    left, top, width, tall = cv2.boundingRect(shape)
    size = max(1, round(width * height / GLYPH_HEIGHT)), round(tall * height / GLYPH_HEIGHT)
    small = cv2.resize(rgba[top : top + tall, left : left + width], size, interpolation=cv2.INTER_AREA)
    return pygame.image.frombytes(small.tobytes(), size, "RGBA")


class Bar(NamedTuple):
    sprite: Surface
    well: tuple[int, int, int]
    """From the sprite's left: where the full part starts, where it ends, and where the empty part ends."""
    has_track: bool
    """Without one, nothing shows how long a full bar is."""


def wild_timer(rng: Random, framed: bool) -> Bar:
    width = round(UNIT * (rng.uniform(1.2, 2.2) if framed else rng.uniform(rng.choice((1.3, 2.8)), 4.2)))
    height = round(UNIT * (rng.uniform(0.24, 0.48) if framed else rng.uniform(0.1, 0.34)))
    border = rng.randint(2, min(6, height // 3 - 1)) if framed else rng.choice((0, 0, 1))
    radius = rng.choice((0, rng.randint(0, 7), height // 2))
    frame, empty, full = _bar_colours(rng)
    bar = blank(width, height)
    draw.rect(bar, frame, bar.get_rect(), border_radius=radius)
    well = bar.get_rect().inflate(-2 * (border + (framed and rng.choice((0, 0, 0, 2, 4)))), -2 * border)
    inner = max(0, radius - border)
    if framed and rng.random() < 0.7:
        lining = rng.choice((INK, INK, shade(frame, -0.4), WHITE if full == WHITE else INK))
        draw.rect(bar, lining, well.inflate(2, 2), border_radius=inner)
    draw.rect(bar, empty, well, border_radius=inner)
    has_track = framed or rng.random() < 0.9
    share = rng.choices((rng.random(), rng.uniform(0.85, 1), rng.uniform(0, 0.12), 1, 0), (55, 14, 14, 10, 7 * framed))[
        0
    ]
    if min(empty) > 170:  # Empty, so pale a bar would look like a full one that flashes.
        share = max(share, 0.04)
    filled = round(well.width * share) if has_track else well.width
    paint = blank(*well.size)
    draw.rect(paint, WHITE, (0, 0, rng.choice((filled, well.width)), well.height), border_radius=inner)
    hues = [full] * 2 if rng.random() < 0.75 else [full, *(_vivid(rng) for _ in range(rng.randint(1, 2)))]
    rainbow = pygame.transform.rotate(gradient(well.height, well.width, *hues), 90)
    paint.blit(rainbow, special_flags=pygame.BLEND_RGB_MULT)
    bar.blit(paint, well, (0, 0, filled, well.height))
    if rng.random() < 0.6:
        shine, length = (rng.randint(10, 45),) * 3, rng.choice((filled, well.width))
        bar.fill(shine, (*well.topleft, length, well.height // 3), pygame.BLEND_RGB_ADD)
        bar.fill(shine, (well.left, well.bottom - well.height // 3, length, well.height // 3), pygame.BLEND_RGB_SUB)
    rim = rng.randint(1, 2) if framed else rng.choice((0, 0, 1))
    left = well.left + rim
    return Bar(outlined(bar, rim), (left, left + filled, left + well.width), has_track)


def _vivid(rng: Random) -> Colour:
    red, green, blue, _ = pygame.Color.from_hsva(rng.uniform(0, 359), rng.uniform(50, 100), rng.uniform(68, 100), 100)
    return red, green, blue


def _bar_colours(rng: Random) -> tuple[Colour, Colour, Colour]:
    """The frame's, the empty part's and the full part's. The empty part is the darker or the duller."""
    frame = rng.choice(((240, 190, 20), any_colour(rng, 0.5), any_colour(rng, 0)))
    dark = rng.choice((shade(frame, -rng.uniform(0.62, 0.85)), shade(any_colour(rng), -rng.uniform(0.6, 1))))
    if rng.random() < 0.22:
        return frame, dark, rng.choice((WHITE, WHITE, CREAM, blend(_vivid(rng), WHITE, rng.random())))
    grey = rng.randint(70, 245)
    pale = blend((grey, grey, grey), any_colour(rng), 0.18)
    return frame, pale if rng.random() < 0.25 else dark, rng.choice(((215, 25, 40), _vivid(rng), _vivid(rng)))
