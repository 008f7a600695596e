"""Pictures with no game in them: desktops, pages, home screens and adverts."""

import string
from random import Random

import cv2
import numpy as np
import pygame
from pygame import Rect, Surface, draw

from ...games.art import widgets
from ...games.art.paint import INK, WHITE, Colour, any_colour, gradient, lettering, shade


def any_word(rng: Random, longest: int = 8) -> str:
    word = "".join(rng.choices(string.ascii_lowercase, k=rng.randint(2, longest)))
    return rng.choice((word, word.upper(), word.upper(), word.title(), str(rng.randrange(2000))))


def draw_clutter(rng: Random, size: tuple[int, int]) -> Surface:
    canvas = _wallpaper(rng, size)
    for _ in range(rng.randint(1, 3 + size[0] * size[1] // 30_000)):
        width, height = rng.randint(30, max(300, size[0] // 3)), rng.randint(30, max(300, size[1] // 2))
        place = Rect(rng.randint(-30, size[0]), rng.randint(-30, size[1]), width, height)
        canvas.set_clip(place)
        rng.choice((_window, _window, _icons, _shapes, _columns))(canvas, rng, place)
    canvas.set_clip(None)
    return canvas


def _wallpaper(rng: Random, size: tuple[int, int]) -> Surface:
    if rng.random() < 0.5:
        return gradient(*size, any_colour(rng, 0), any_colour(rng, 0))
    # Noise at three scales has the soft blobs and fine grain of a photograph.
    noise = np.random.default_rng(rng.getrandbits(32))
    photo = np.zeros((size[1], size[0], 3), np.uint8)
    for cells, level in ((4, 170), (rng.randint(8, 30), 70), (rng.randint(40, 200), 40)):
        octave = noise.integers(0, level, (cells, cells, 3), np.uint8)
        photo = cv2.add(photo, cv2.resize(octave, size, interpolation=cv2.INTER_CUBIC))
    canvas = Surface(size, depth=32)
    canvas.blit(pygame.image.frombuffer(photo.tobytes(), size, "RGB"))
    return canvas


def _window(canvas: Surface, rng: Random, place: Rect) -> None:
    paper: Colour = rng.choice((WHITE, (236, 236, 236), (32, 33, 38), any_colour(rng)))
    ink, size = INK if sum(paper) > 380 else WHITE, rng.randint(9, 22)
    canvas.fill(paper, place)
    for y in range(place.top + 20, place.bottom, size + rng.randint(0, 12)):
        line = " ".join(any_word(rng) for _ in range(rng.randint(1, 6)))
        canvas.blit(lettering(line, size, ink), (place.left + 6, y))
    canvas.fill(any_colour(rng), (*place.topleft, place.width, rng.randint(6, 18)))
    draw.rect(canvas, shade(paper, -0.5), place, 1)


def _icons(canvas: Surface, rng: Random, place: Rect) -> None:
    size = rng.randint(14, 48)
    for x in range(place.left, place.right, size * 3 // 2):
        for y in range(place.top, place.bottom, size * 3 // 2):
            icon = widgets.draw_icon(rng.choice(widgets.ICONS[1:]), size * 0.55, any_colour(rng))
            canvas.blit(widgets.draw_button(icon, (size, size), any_colour(rng), size // 4, 0), (x, y))


def _shapes(canvas: Surface, rng: Random, place: Rect) -> None:
    for _ in range(rng.randint(3, 25)):
        corners = [(rng.randint(place.left, place.right), rng.randint(place.top, place.bottom)) for _ in range(4)]
        spot = Rect(corners[0], (rng.randint(5, 90), rng.randint(5, 90)))
        match rng.randrange(4):
            case 0:
                draw.polygon(canvas, any_colour(rng), corners)
            case 1:
                draw.ellipse(canvas, any_colour(rng), spot, rng.choice((0, 0, 2)))
            case 2:
                draw.lines(canvas, any_colour(rng), False, corners, rng.randint(1, 5))
            case _:
                draw.rect(canvas, any_colour(rng), spot, rng.choice((0, 0, 2)))


def _columns(canvas: Surface, rng: Random, place: Rect) -> None:
    width, colour = rng.randint(8, 70), any_colour(rng)
    for x in range(place.left, place.right, width + rng.randint(4, 60)):
        canvas.fill(colour, (x, place.top + rng.randrange(place.height), width, place.height))
