"""Games' names in large letters, in random styles."""

import string
from random import Random

import numpy as np
import pygame
from pygame import Surface

from ...games.art.paint import (
    CREAM,
    INK,
    UNIT,
    WHITE,
    any_colour,
    blank,
    blit_centred,
    dapple,
    gradient,
    lettering,
    outlined,
    shade,
    trimmed,
)
from .fonts import typeface


def wild_logo(rng: Random) -> Surface:
    width, lines = UNIT * rng.uniform(1.6, rng.choice((3, 3.8))), rng.choice((1, 2))
    heights = [min(width / 3, UNIT * rng.uniform(0.45, 0.95))]
    heights += [heights[0] * rng.uniform(0.6, 1.1)] * (lines - 1)
    top = rng.choice((WHITE, CREAM, (250, 190, 30), any_colour(rng, 0.6), any_colour(rng, 0.6)))
    bottom = rng.choice((top, shade(top, -rng.uniform(0.1, 0.4)), any_colour(rng, 0.6)))
    rims = [(rng.choice((0, 1, 2, 2, 3, 4)), rng.choice((INK, shade(top, -0.6), any_colour(rng))))]
    rims += [(rng.randint(1, 3), rng.choice((WHITE, INK, any_colour(rng))))] * (rng.random() < 0.4)
    logo, y = blank(width + 16, sum(heights) + 16), 8
    for line, height in enumerate(heights):
        letters = pygame.transform.scale(_word(rng), (width * (rng.uniform(0.4, 1) if line else 1), height - 6))
        letters.blit(gradient(*letters.size, top, bottom), special_flags=pygame.BLEND_RGB_MULT)
        dapple(letters, rng, rng.choice((0, 0, 60)), (12, 3), 0.4)
        for thickness, colour in rims:
            letters = outlined(letters, thickness, colour)
        blit_centred(logo, letters, logo.width / 2, y + height / 2)
        y += height
    return trimmed(logo)


def _word(rng: Random) -> Surface:
    """In white, and in a smooth typeface or in one of coarse blocks."""
    made_up = "".join(rng.choices(string.ascii_uppercase, k=rng.randint(3, 9)))
    word = rng.choice(("TIMBER", "Timberman", "MAN", made_up, made_up, made_up.title()))
    if rng.random() < 0.4:
        font = typeface(rng, word)
        ink = np.hstack([np.pad(font[each], ((0, 0), (0, 3))) for each in word])
        return pygame.image.frombytes(
            np.dstack([np.full_like(ink, 255)] * 3 + [ink]).tobytes(), ink.shape[::-1], "RGBA"
        )
    size, is_heavy = rng.choice((14, 18, 40)), rng.random() < 0.5
    letters = pygame.transform.scale_by(lettering(word, size), 80 / size)
    return outlined(letters, 2 * is_heavy, WHITE)
