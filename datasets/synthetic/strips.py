"""Close-ups of counters and timer bars, as `perception/hud.py` cuts them out: all that its networks are trained on."""

import math
import string
from collections.abc import Iterator
from random import Random

import numpy as np
import pygame
from pygame import FRect, Rect, Surface, draw

from ...games.art import widgets
from ...games.art.paint import UNIT, any_colour, blit_centred, lettering, pixels_of
from ...perception.hud import COUNTER_HEIGHT, COUNTER_STRIP_HEIGHT, TIMER_MARGINS, TIMER_STRIP_SIZE, Strip
from . import wild_art
from .clutter import any_word
from .damage import damaged
from .fonts import Font, typeface, wild_font
from .hud_art import any_score, wild_number, wild_timer

COUNTER_STRIP_WIDTH = 96
TIMER_COLUMNS = TIMER_STRIP_SIZE[0] // 2
EDGE = 7
"""Pixels of a strip. A number that comes nearer than this to one end may go on beyond it."""

LETTERS = "ACEFHKLMNPRUVWXYacehkmnrtuvx:"
"""Those that look like no digit."""


class _Strips:
    def __init__(self, seed: int) -> None:
        self._rng = Random(seed)
        self._grounds = wild_art.Pool(self._draw_ground, self._rng, uses=150)

    @staticmethod
    def _draw_ground(rng: Random) -> Surface:
        backdrop, tree = wild_art.wild_world(rng)
        for y in range(0, backdrop.height, tree.row_height):
            tree.draw_row(backdrop, backdrop.width / 2, y, rng.choice((-1, 0, 1)))
        return backdrop

    def _ground(self, size: tuple[int, int], zoom: float) -> Surface:
        """Mostly, the trunk is in the middle."""
        ground, rng = self._grounds.pick(), self._rng
        part = Rect(0, 0, math.ceil(size[0] / zoom), math.ceil(size[1] / zoom))
        part.center = round(ground.width / 2 + rng.gauss(0, rng.choice((3, 3, 50)))), rng.randrange(400)
        return pygame.transform.scale(ground.subsurface(part.clamp(ground.get_rect()).clip(ground.get_rect())), size)

    def _cover(self, canvas: Surface, place: FRect) -> None:
        """Hide at least a third of the place's height, or of a digit's width."""
        rng = self._rng
        cover = place.inflate(rng.uniform(0, 200), rng.uniform(0, 60))
        depth = place.height * rng.uniform(0.35, 0.8)
        edges = {"top": place.bottom - depth, "bottom": place.top + depth}
        edges |= {"left": place.right - depth / 2, "right": place.left + depth / 2}
        setattr(cover, *rng.choice(list(edges.items())))
        draw.rect(canvas, any_colour(rng, 0), cover)
        draw.rect(canvas, any_colour(rng, 0), cover, rng.randint(1, 3))


class CounterStrips(_Strips):
    def __iter__(self) -> Iterator[Strip]:
        rng = self._rng
        fonts = wild_art.Pool(wild_font, rng, uses=8)
        alphabets = wild_art.Pool(lambda rng: typeface(rng, LETTERS + string.digits), rng, uses=40)
        while True:
            if strip := self._draw(fonts.pick(), alphabets):
                yield strip

    def _draw(self, font: Font, alphabets: wild_art.Pool[Font]) -> Strip | None:
        rng = self._rng
        flaw = rng.choices((None, "letters", "covered", "cut", "absent"), (85, 5, 5, 3, 2))[0]
        text = any_score(rng)[:4] if rng.random() < 0.5 else "".join(rng.choices(string.digits, k=rng.randint(1, 3)))
        if flaw == "letters":
            word = "".join(rng.choices(LETTERS, k=rng.randint(1, 3)))
            font = alphabets.pick() | (font if rng.random() < 0.5 else {})
            font[" "] = np.zeros((len(font["0"]), rng.randint(1, 14)), np.uint8)
            text = rng.choice((word, f"{word} {text[:2]}", f"{text[:2]} {word}"))
        number = wild_number(rng, font, text, rng.choice((rng.uniform(10, 20), rng.uniform(18, 34))))
        scale = number.height / COUNTER_HEIGHT * math.exp(rng.gauss(0, 0.11))
        size = round(COUNTER_STRIP_WIDTH * scale), round(max(number.height + 1, COUNTER_STRIP_HEIGHT * scale))
        room = (size[0] - number.width) / 2 - (EDGE + 3) * scale
        if room < 0 and flaw is None:
            return None
        aside = rng.uniform(-1, 1) * min(room, 12 * scale)
        if flaw == "cut":
            aside = rng.choice((-1, 1)) * max(0, room + scale * rng.uniform(EDGE, EDGE + 10))
        canvas = self._ground(size, number.height / UNIT / rng.uniform(0.17, 0.45))
        leeway = (size[1] - number.height) / 2
        x, y = size[0] / 2 + aside, size[1] / 2 + max(-leeway, min(leeway, rng.gauss(0, 2 * scale)))
        if rng.random() < 0.12:  # Another line of the HUD, just above or below.
            words = lettering(any_word(rng), round(number.height * rng.uniform(0.8, 1.4)), any_colour(rng, 0.6), 1)
            blit_centred(canvas, words, x, y + rng.choice((-1, 1)) * ((number.height + words.height) / 2 + 2))
        if rng.random() < 0.06:  # A small badge beside it.
            face = lettering(any_word(rng, 4), round(number.height * 0.55))
            badge = widgets.draw_button(face, (face.width + 8, number.height * 0.65), any_colour(rng), 9, 0)
            blit_centred(
                canvas, badge, x + (number.width + badge.width) / 2 + rng.uniform(4, 12) * scale, y + 4 * scale
            )
        if flaw != "absent":
            place = blit_centred(canvas, number, x, y)
            if flaw == "covered":
                self._cover(canvas, FRect(place))
        picture = damaged(pixels_of(canvas), (COUNTER_STRIP_WIDTH, COUNTER_STRIP_HEIGHT), rng)
        return Strip(picture, None if flaw else np.array([int(digit) for digit in text]))


class TimerStrips(_Strips):
    def __iter__(self) -> Iterator[Strip]:
        while True:
            yield self._draw()

    def _draw(self) -> Strip:
        rng = self._rng
        sprite, well, has_track = wild_timer(rng, framed=rng.random() < 0.6)
        zoom = rng.choice((1, 2))
        sprite = pygame.transform.scale_by(sprite, zoom)
        across, down = TIMER_MARGINS
        left, right = (round(sprite.width * max(-0.06, rng.gauss(across, 0.035))) for _ in range(2))
        top, bottom = (round(max(0, sprite.height * rng.gauss(down, 0.13) + zoom * rng.gauss(0, 1))) for _ in range(2))
        canvas = self._ground((left + sprite.width + right, top + sprite.height + bottom), zoom)
        if rng.random() < 0.3:  # A button beside the bar, or the black beyond a picture's edge.
            x = rng.choice((left - 60 - rng.randint(1, 12), canvas.width - right + rng.randint(1, 12)))
            draw.rect(canvas, rng.choice(((0, 0, 0), any_colour(rng))), (x, 0, 60, canvas.height))
        flaw = rng.choices((None, "covered", "absent"), (93, 4, 3))[0]
        if flaw != "absent":
            canvas.blit(sprite, (left, top))
        if flaw == "covered":
            cover = (left + sprite.width * rng.uniform(0.1, 0.5), -2, sprite.width * rng.uniform(0.2, 0.7), 200)
            draw.rect(canvas, any_colour(rng, 0), cover)
        elif rng.random() < 0.06:
            blit_centred(canvas, lettering(any_word(rng, 4), round(sprite.height * 0.7)), *canvas.get_rect().center)
        edges = [(left + zoom * edge) / canvas.width * TIMER_COLUMNS for edge in well]
        before = [np.clip(edge - np.arange(TIMER_COLUMNS), 0, 1) for edge in edges]
        shares = np.stack([1 - before[2] + before[0], before[1] - before[0], before[2] - before[1]])
        is_legible = has_track and not flaw and edges[0] >= 0 and edges[2] <= TIMER_COLUMNS
        # Dimmed, a white flash would pass for a grey, empty bar.
        picture = damaged(pixels_of(canvas), TIMER_STRIP_SIZE, rng, least_contrast=0.92)
        return Strip(picture, shares if is_legible else None)
