"""Draws the first cat of a flight."""

from random import Random

import numpy as np
import pygame
from pygame import FRect, Surface, draw

from ..art.backdrops import draw_cloud
from ..art.paint import INK, WHITE, Colour, blank, blit_centred, gradient, lettering, outlined, shade
from . import rules

SCALE = 20
"""Pixels to a unit."""

LEFT, RIGHT = -7.0, rules.ENTRY_X - rules.PIPE_WIDTH / 2
SIZE = round((RIGHT - LEFT) * SCALE), 2 * round((rules.CEILING - rules.FLOOR) * SCALE / 2)
FUR: Colour = (240, 160, 60)
BRICK: Colour = (176, 84, 66)


class Renderer:
    def __init__(self) -> None:
        rng = Random(0)
        self._sky, self._cat = gradient(*SIZE, (70, 110, 190), (250, 205, 170)), _cat()
        for _ in range(6):
            draw_cloud(self._sky, rng, (rng.randrange(SIZE[0]), rng.randrange(SIZE[1] * 2 // 3)), (255, 240, 235))
        self._canvas = Surface(SIZE, depth=32)

    def draw(self, flight: rules.Flight) -> Surface:
        canvas, score = self._canvas, int(flight.scores[0])
        canvas.blit(self._sky)
        for number in range(max(0, score - 1), score + 2):
            pipe = np.full_like(flight.scores, number)
            middle = flight.origin(pipe)[0] - rules.GAP_BELOW_ORIGIN
            x, top = _place(rules.pipe_x(pipe, flight.ticks)[0] - rules.PIPE_WIDTH / 2, middle + rules.GAP / 2)
            for y in (top - SIZE[1], top + rules.GAP * SCALE):
                _chimney(canvas, FRect(x, y, rules.PIPE_WIDTH * SCALE, SIZE[1]))
        cat = pygame.transform.rotate(self._cat, 2 * flight.speed[0])
        blit_centred(canvas, cat, *_place(rules.CAT_X, flight.y[0]))
        blit_centred(canvas, lettering(str(score), 36, WHITE, 1), SIZE[0] / 2, 24)
        return canvas


def _place(x: float, y: float) -> tuple[float, float]:
    return (x - LEFT) * SCALE, (rules.CEILING - y) * SCALE


def _chimney(canvas: Surface, place: FRect) -> None:
    canvas.fill(shade(BRICK, -0.35), place)
    for row, y in enumerate(range(0, round(place.height), 8)):
        for x in range(-(row % 2) * 7, round(place.width), 14):
            canvas.fill(BRICK, FRect(place.left + x, place.top + y, 13, 7).clip(place))
    for y in (place.top, place.bottom - 8):
        canvas.fill((205, 195, 185), (place.left, y, place.width, 8))
    draw.rect(canvas, INK, place, 1)


def _cat() -> Surface:
    cat = blank(52, 32)
    draw.lines(cat, FUR, False, [(8, 18), (3, 13), (3, 5)], 4)
    draw.ellipse(cat, FUR, (5, 10, 34, 18))
    for x in (12, 19, 26):
        draw.line(cat, shade(FUR, -0.3), (x, 11), (x + 1, 17), 2)
    for x in (11, 29):
        draw.rect(cat, WHITE, (x, 25, 6, 5), border_radius=2)
    for x in (33, 42):
        draw.polygon(cat, FUR, [(x, 10), (x + 3, 1), (x + 7, 10)])
    draw.circle(cat, FUR, (41, 15), 10)
    for x in (39, 46):
        draw.rect(cat, INK, (x, 11, 2, 4))
    draw.circle(cat, (235, 110, 130), (44, 18), 2)
    return outlined(cat, 1)
