"""What other programs lay over a game: dialogs, notifications, banners and windows."""

from random import Random

from pygame import BLEND_RGB_MULT, FRect, Rect, Surface, draw

from ...games.art import widgets
from ...games.art.paint import INK, UNIT, WHITE, any_colour, blank, blit_centred, faded, gradient, lettering, shade
from .clutter import any_word

BANNER, DIALOG, WINDOW = ((1.5, 4.5), (0.45, 1.3)), ((1.2, 4.5), (0.8, 4)), ((0.6, 4), (0.5, 3.5))
"""The ranges of their widths and heights, in units. Only a window lies off centre."""


def draw_cover(canvas: Surface, rng: Random, game: Rect, clutter: Surface) -> FRect:
    """Draw one anywhere over the game, and return its place."""
    widths, heights = rng.choice((BANNER, DIALOG, WINDOW))
    width, height = UNIT * rng.uniform(*widths), UNIT * rng.uniform(*heights)
    x = game.centerx + rng.uniform(-10, 10) if widths != WINDOW[0] else rng.uniform(game.left, game.right)
    paper = rng.choice((WHITE, (232, 232, 232), (36, 37, 42), (0, 0, 0), *(any_colour(rng, 0) for _ in range(5))))
    panel, radius = blank(width, height), rng.choice((0, 0, 0, 4, 10, 24))
    draw.rect(panel, paper, panel.get_rect(), border_radius=radius)
    if rng.random() < 0.2:
        panel.blit(gradient(*panel.size, WHITE, shade(WHITE, -rng.uniform(0.1, 0.4))), special_flags=BLEND_RGB_MULT)
    ink = INK if sum(paper) > 380 else WHITE
    content = rng.choices(("nothing", "text", "picture"), (4, 6, 2))[0]
    if content == "picture":
        panel.blit(clutter, (-rng.randint(0, clutter.width - panel.width), -rng.randint(0, 300)))
    if content == "text":
        size, left = rng.randint(9, 22), rng.choice((6, 10, 30))
        for y in range(rng.randint(6, 18), panel.height - size, size + rng.randint(0, 24)):
            panel.blit(lettering(" ".join(any_word(rng) for _ in range(rng.randint(1, 4))), size, ink), (left, y))
        icon = widgets.draw_icon(rng.choice(widgets.ICONS), min(left - 4, 20), any_colour(rng))
        blit_centred(panel, icon, left / 2, min(height / 2, 20))
    if content != "nothing" and rng.random() < 0.4:
        face = rng.choice((lettering(any_word(rng, 5), 16, ink), widgets.draw_icon("play", 14, ink)))
        button = widgets.draw_button(face, (44, 20), any_colour(rng), rng.choice((0, 4)), rng.randint(0, 1))
        blit_centred(panel, button, width * rng.choice((0.5, 0.75)), height - 15)
    if not radius and rng.random() < 0.4:
        panel.fill(any_colour(rng), (0, 0, width, rng.randint(5, 14)))
    if rng.random() < 0.5:
        rim = rng.choice((shade(paper, -0.5), any_colour(rng)))
        draw.rect(panel, rim, panel.get_rect(), rng.randint(1, 2), radius)
    y = rng.uniform(game.top, game.bottom - 0.5 * UNIT)
    return FRect(blit_centred(canvas, faded(panel, rng.choice((1, 1, 1, 1, 1, 0.9, 0.8))), x, y))
