"""Sky, distance and ground."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from pygame import Surface, draw

from .paint import WHITE, Colour, any_colour, blend, gradient, shade


@dataclass(frozen=True)
class BackdropStyle:
    sky: tuple[Colour, Colour]
    distance: Colour
    ground: Colour
    layers: tuple[str, ...]


def _stars(canvas: Surface, style: BackdropStyle, rng: Random, horizon: int) -> None:
    for _ in range(canvas.width // 3):
        size = rng.choice((1, 1, 2))
        canvas.fill(shade(style.sky[1], 0.8), (rng.randrange(canvas.width), rng.randrange(horizon), size, size))


def _sun(canvas: Surface, style: BackdropStyle, rng: Random, horizon: int) -> None:
    centre, radius = (rng.randrange(canvas.width), horizon - rng.randint(60, 220)), rng.randint(12, 30)
    draw.circle(canvas, shade(style.sky[1], 0.3), centre, radius + 5)
    draw.circle(canvas, (255, 240, 190), centre, radius)


def _clouds(canvas: Surface, style: BackdropStyle, rng: Random, horizon: int) -> None:
    colour = blend(style.sky[1], WHITE, rng.uniform(0.5, 1))
    for _ in range(canvas.width * horizon // 9000):
        place = rng.randrange(canvas.width), rng.randrange(horizon - 40)
        draw_cloud(canvas, rng, place, colour)


def draw_cloud(canvas: Surface, rng: Random, place: tuple[float, float], colour: Colour) -> None:
    size = rng.uniform(6, 17)
    for _ in range(5):
        puff = place[0] + rng.uniform(-1.6, 1.6) * size, place[1] - rng.uniform(0, 0.7) * size, size * 2, size * 1.2
        draw.ellipse(canvas, colour, puff)


def _mountains(canvas: Surface, style: BackdropStyle, rng: Random, horizon: int) -> None:
    for haze, height in ((0.55, 120), (0.25, 75)):
        ridge = [(x, horizon - rng.uniform(0.3, 1) * height) for x in range(-30, canvas.width + 60, 34)]
        colour = blend(style.distance, style.sky[1], haze)
        draw.polygon(canvas, colour, [(-30, horizon), *ridge, (canvas.width + 60, horizon)])


def _woods(canvas: Surface, style: BackdropStyle, rng: Random, horizon: int) -> None:
    for haze, widest in ((0.45, 11), (rng.uniform(0, 0.2), rng.randint(14, 34))):
        colour, x = blend(style.distance, style.sky[1], haze), rng.randint(-20, 10)
        while x < canvas.width:
            width = rng.randint(widest // 2, widest)
            draw.rect(canvas, colour, (x, 0, width, horizon))
            draw.rect(canvas, shade(colour, 0.08), (x, 0, 2, horizon))
            if rng.random() < 0.3:
                y = rng.randrange(horizon)
                draw.line(canvas, colour, (x, y), (x + rng.choice((-12, width + 12)), y - 7), 3)
            x += width + rng.randint(8, 42)


def _pines(canvas: Surface, style: BackdropStyle, rng: Random, horizon: int) -> None:
    for _ in range(canvas.width // 16):
        x, height = rng.randrange(canvas.width), rng.randint(35, 110)
        colour = blend(style.distance, style.sky[1], rng.uniform(0, 0.3))
        for tier in range(4):
            top, half = horizon - height * (1 - tier * 0.2), height * (0.1 + tier * 0.045)
            draw.polygon(canvas, colour, [(x, top), (x - half, top + height * 0.4), (x + half, top + height * 0.4)])


def _firs(canvas: Surface, style: BackdropStyle, rng: Random, horizon: int) -> None:
    """Near and boldly drawn, with tiers that reach out like branches."""
    green, wood = any_colour(rng), any_colour(rng)
    for x in range(rng.randrange(40), canvas.width, rng.randint(55, 150)):
        haze, half, step = rng.choice((0, 0, 0.4)), rng.uniform(25, 60), rng.randint(20, 42)
        needles, skirt, tiers = blend(green, style.distance, haze), horizon - rng.randint(20, 190), rng.randint(3, 6)
        bole = (x - half / 5, skirt - step, half / 2.5, horizon - skirt + step + 2)
        draw.rect(canvas, blend(wood, style.distance, haze), bole)
        draw.rect(canvas, shade(wood, -0.6), bole, 1)
        for tier in range(tiers):
            reach, y, teeth = half * (1 - tier / (tiers + 0.7)), skirt - tier * step, rng.choice((1, 7, 11))
            hem = [(x + reach * (2 * at / (teeth + 1) - 1), y - 7 * (at % 2)) for at in range(teeth + 2)]
            corners = [(x, y - 1.9 * step), *hem]
            draw.polygon(canvas, shade(needles, rng.uniform(-0.25, 0.15)), corners)
            draw.polygon(canvas, shade(needles, -0.6), corners, rng.randint(1, 2))


def _city(canvas: Surface, style: BackdropStyle, rng: Random, horizon: int) -> None:
    for haze, tallest in ((0.5, 170), (0.1, 100)):
        colour = blend(style.distance, style.sky[1], haze)
        for left in range(-10, canvas.width, 24):
            width, top = rng.randint(12, 30), horizon - rng.randint(20, tallest)
            draw.rect(canvas, colour, (left, top, width, horizon - top))
            for _ in range(14):
                window = (left + rng.randrange(2, width - 3, 4), rng.randrange(top + 3, horizon, 6), 2, 3)
                draw.rect(canvas, shade(style.sky[1], 0.3), window)


def _bushes(canvas: Surface, style: BackdropStyle, rng: Random, horizon: int) -> None:
    colour = blend(style.distance, style.ground, rng.uniform(0.2, 0.6))
    for x in range(0, canvas.width + 12, 12):
        centre, radius = (x, horizon - rng.randint(0, 12)), rng.randint(8, 18)
        draw.circle(canvas, shade(colour, 0.12), centre, radius)
        draw.circle(canvas, colour, (x + 1, centre[1] + 3), radius)


LAYERS: dict[str, Callable[[Surface, BackdropStyle, Random, int], None]] = {
    "stars": _stars,
    "sun": _sun,
    "clouds": _clouds,
    "mountains": _mountains,
    "city": _city,
    "pines": _pines,
    "firs": _firs,
    "bushes": _bushes,
    "woods": _woods,
}
"""From far to near."""


def draw_backdrop(style: BackdropStyle, rng: Random, size: tuple[int, int], horizon: int) -> Surface:
    width, height = size
    canvas = Surface(size, depth=32)
    canvas.blit(gradient(width, horizon, *style.sky))
    for layer in style.layers:
        LAYERS[layer](canvas, style, rng, horizon)
    canvas.blit(gradient(width, height - horizon, style.ground, shade(style.ground, -0.3)), (0, horizon))
    rim = shade(style.ground, 0.25)
    for x in range(0, width, 3):
        canvas.fill(rim, (x, horizon - rng.randint(0, 1), 3, rng.randint(2, 4)))
    for _ in range(width * (height - horizon) // 260):
        tuft = (rng.randrange(width), rng.randrange(horizon + 6, height), rng.randint(1, 5), 1)
        canvas.fill(shade(style.ground, rng.choice((-0.35, 0.18))), tuft)
    return canvas
