"""Colours and brushes that all the art shares."""

import colorsys
from functools import cache
from random import Random

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import Surface

UNIT = 60
"""A trunk's width in art pixels. Every sprite is sized from it."""

type Colour = tuple[int, int, int]
INK: Colour = (22, 16, 22)
WHITE: Colour = (255, 255, 255)
CREAM: Colour = (252, 240, 208)


def any_colour(rng: Random, darkest: float = 0.15) -> Colour:
    red, green, blue = colorsys.hsv_to_rgb(rng.random(), rng.random() ** 0.8, rng.uniform(darkest, 1))
    return int(red * 255), int(green * 255), int(blue * 255)


def blend(start: Colour, end: Colour, share: float) -> Colour:
    red, green, blue = (int(a + (b - a) * share) for a, b in zip(start, end, strict=True))
    return red, green, blue


def shade(colour: Colour, amount: float) -> Colour:
    """Towards black for a negative amount, towards white for a positive one."""
    return blend(colour, WHITE if amount > 0 else (0, 0, 0), min(1, abs(amount)))


def blank(width: float, height: float) -> Surface:
    return Surface((max(1, round(width)), max(1, round(height))), pygame.SRCALPHA)


def mirrored(sprite: Surface) -> Surface:
    return pygame.transform.flip(sprite, True, False)


def trimmed(sprite: Surface) -> Surface:
    return sprite.subsurface(sprite.get_bounding_rect()).copy()


def faded(sprite: Surface, opacity: float) -> Surface:
    copy = sprite.copy()
    copy.set_alpha(round(255 * opacity))
    return copy


def outlined(sprite: Surface, width: int, colour: Colour = INK) -> Surface:
    """The sprite inside a border, which makes it `width` larger on every side."""
    if not width:
        return sprite
    shadow = pygame.mask.from_surface(sprite).to_surface(setcolor=colour, unsetcolor=(0, 0, 0, 0))
    result = blank(sprite.width + 2 * width, sprite.height + 2 * width)
    result.fblits([(shadow, (x, y)) for x in (0, width, 2 * width) for y in (0, width, 2 * width)])
    result.blit(sprite, (width, width))
    return result


def dapple(sprite: Surface, rng: Random, count: int, size: tuple[int, int], strength: float) -> None:
    """Scatter lighter and darker patches, leaving the sprite's shape as it is."""
    for _ in range(count):
        step = int(rng.uniform(0.3, 1) * strength * 100)
        patch = (rng.randrange(sprite.width), rng.randrange(sprite.height), *(rng.randint(1, n) for n in size))
        sprite.fill((step, step, step), patch, rng.choice((pygame.BLEND_RGB_ADD, pygame.BLEND_RGB_SUB)))


def gradient(width: int, height: int, *stops: Colour) -> Surface:
    """Colours from top to bottom."""
    strip = Surface((1, len(stops)), depth=32)
    for y, colour in enumerate(stops):
        strip.set_at((0, y), colour)
    return pygame.transform.scale(pygame.transform.smoothscale(strip, (1, height)), (width, height))


@cache
def _font(size: int) -> pygame.font.Font:
    pygame.font.init()
    return pygame.font.Font(None, size)


def lettering(text: str, size: int, colour: Colour = WHITE, outline: int = 0) -> Surface:
    glyphs = _font(size).render(text, False, colour)
    sprite = blank(*glyphs.size)
    sprite.blit(glyphs)
    return outlined(trimmed(sprite), outline)


def blit_centred(canvas: Surface, sprite: Surface, x: float, y: float) -> pygame.Rect:
    """Draw the sprite and return where it lies, the parts outside the canvas included."""
    place = sprite.get_rect(center=(round(x), round(y)))
    canvas.blit(sprite, place)
    return place


def pixels_of(canvas: Surface) -> NDArray[np.uint8]:
    """A BGRA copy of a 32-bit canvas."""
    return np.frombuffer(canvas.get_buffer().raw, np.uint8).reshape(canvas.height, canvas.width, 4)
