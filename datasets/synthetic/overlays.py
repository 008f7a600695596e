"""What a random game lays over its tree: the HUD, start prompts, boards and dialogs."""

from random import Random

import pygame
from pygame import FRect, Rect, Surface

from ...games.art import widgets
from ...games.art.paint import (
    CREAM,
    INK,
    UNIT,
    WHITE,
    Colour,
    any_colour,
    blit_centred,
    faded,
    lettering,
    shade,
)
from ...perception.boxes import Kind
from .clutter import any_word
from .hud_art import wild_timer
from .logos import wild_logo


class Overlays:
    """Draws on one scene, and notes in `labels` what the detector should find."""

    def __init__(self, canvas: Surface, rng: Random, game: Rect, foot: tuple[float, float]) -> None:
        self._canvas, self._rng, self._game = canvas, rng, game
        self._x, self._foot_y = foot
        self._plate: Colour = rng.choice((CREAM, CREAM, WHITE, any_colour(rng), any_colour(rng)))
        self._ink = shade(any_colour(rng), -0.3 if sum(self._plate) > 380 else 0.8)
        self._radius, self._outline = rng.choice((2, 4, 4, 6, 20)), rng.choice((0, 1, 1, 2))
        self.labels: list[tuple[Kind, FRect]] = []

    def hud(self, timer: bool, counter: Surface | None, leaving: bool, branches: list[FRect]) -> None:
        """After a death the HUD is `leaving`: it slides out of the picture. What is left of the bar is no timer."""
        rng = self._rng
        y = max(self._game.top, self._foot_y - 6 * UNIT) + UNIT * rng.uniform(0.15, 0.65)
        for _ in range(rng.choice((0, 1, 1, 1, 2, 5))):
            size = UNIT * rng.uniform(0.28, 0.48)
            x = self._x + rng.choice((1.17, 1.17, -1.17, rng.uniform(-1.5, 2.3))) * UNIT
            blit_centred(self._canvas, self._button(rng.choice(("pause", "gear")), size, size), x, y)
        # A long bar across the tree may hide just where a branch joins the trunk.
        high = [each for each in branches if self._game.top < each.top < self._foot_y - 2.4 * UNIT]
        hidden = rng.choice(high) if high else FRect(0, self._foot_y - 4 * UNIT, 0, UNIT)
        across = hidden.top + hidden.height * rng.uniform(0.35, 0.9)
        bar_y = rng.choices((y, y + rng.random() * 1.6 * UNIT, across, self._below(0.6)), (58, 15, 23, 4))[0]
        bar = wild_timer(rng, framed=rng.random() < (0.15 if bar_y == across else 0.72)).sprite
        if timer:
            self._put(Kind.TIMER, bar, self._x + rng.choice((0, 0, rng.uniform(-20, 20))), bar_y)
        elif leaving and rng.random() < 0.4:
            blit_centred(self._canvas, bar, self._x, self._game.top - rng.uniform(2, 8))
        heights = [self._foot_y - UNIT * rise / 10 for rise in range(22, 62, 4)]
        free = [each + rng.uniform(-4, 4) for each in heights if each > self._game.top and abs(each - bar_y) > 22]
        rng.shuffle(free)
        if counter and free:
            aside = rng.choice((0, 0, 0, 0, 0, rng.uniform(-0.4, 0.4), rng.uniform(-1.4, 1.4)))
            self._put(Kind.COUNTER, counter, self._x + aside * UNIT, free.pop())
        for height in free[: rng.choice((0, 0, 1, 1, 2))]:
            self._caption(height)

    def prompts(self) -> None:
        rng = self._rng
        width = round(UNIT * rng.uniform(0.45, 0.95))
        size, word = (width, round(width * rng.uniform(0.33, 0.5))), rng.choice(("TAP", "TAP", "CHOP", "CLICK"))
        tag = rng.choice(((200, 35, 45), any_colour(rng, 0.4)))
        colours = (tag, WHITE) if rng.random() < 0.75 else (WHITE, shade(tag, -0.2))
        away, y = width / 2 + rng.uniform(0.08, 0.6) * UNIT, self._below(0.7)
        facing, outline = rng.choice((1, -1)), rng.randint(0, 2)
        for side in (-1, 1):
            sprite = widgets.draw_prompt(word, size, colours, side * facing, outline)
            self._put(Kind.PROMPT, sprite, self._x + side * away, y)
        if rng.random() < 0.5:
            blit_centred(self._canvas, self._words(0.45), self._x, self._foot_y - rng.uniform(-0.4, 0.5) * UNIT)
        if rng.random() < 0.5:
            # A hint to use the arrow keys, which looks much like a play button.
            size, away = UNIT * rng.uniform(0.45, 0.85), UNIT * rng.uniform(0.45, 0.8)
            y = self._foot_y - rng.uniform(0.5, 2) * UNIT
            blit_centred(self._canvas, self._button("back", size, size), self._x - away, y)
            blit_centred(self._canvas, self._button("play", size, size), self._x + away, y)

    def board(self) -> float:
        """Hang a board over the tree, and return its lower edge."""
        rng = self._rng
        size = (round(UNIT * rng.uniform(1.9, 2.9)), round(UNIT * rng.uniform(1.4, 3.1)))
        colour = rng.choice(((232, 184, 100), any_colour(rng), any_colour(rng), CREAM))
        lines = [self._words(rng.choice((0.3, 0.4, 0.6, 0.9))) for _ in range(rng.randint(2, 5))]
        board = widgets.draw_board(size, colour, lines, self._outline)
        y = self._foot_y - UNIT * rng.uniform(0.5, 2.1) - size[1] / 2
        place = self._put(Kind.MENU, board, self._x, y)
        for x in (place.left + 14, place.right - 18) if rng.random() < 0.6 else ():
            pygame.draw.line(self._canvas, INK, (x, self._game.top), (x, place.top + 4), rng.randint(2, 7))
        if rng.random() < 0.5:
            blit_centred(self._canvas, self._words(1.0), self._x, place.top + rng.uniform(0, 20))
        return place.bottom

    def notices(self) -> None:
        """Bare words over the tree and the ground, which some games show in place of a board."""
        for _ in range(self._rng.randint(1, 4)):
            y = self._foot_y - UNIT * self._rng.uniform(-0.8, 3.2)
            blit_centred(self._canvas, self._words(self._rng.uniform(0.25, 0.55)), self._x, y)

    def play_button(self, under: float) -> None:
        rng = self._rng
        width, height = UNIT * rng.uniform(0.85, 1.45), UNIT * rng.uniform(0.5, 0.85)
        if rng.random() < 0.3:
            height = UNIT * rng.uniform(0.45, 1.25)
            width = height * rng.choice((1, 1, rng.uniform(1, 1.6)))
        in_strip = rng.random() < 0.45
        y = self._below(0.7, 0.35) if in_strip else min(under + height * rng.uniform(0.6, 1), self._foot_y)
        button = self._button("play", width, height)
        if rng.random() < 0.4:
            face = rng.choice(
                (
                    *(widgets.draw_icon(icon, height * 0.55, self._ink) for icon in ("play", "play", "again")),
                    lettering("PLAY", round(min(height * 0.8, width * 0.45)), self._ink),
                )
            )
            size = (width, height) if face.width > face.height else (height * rng.uniform(1, 1.3), height)
            button = widgets.draw_button(face, size, self._plate, rng.choice((0, 6, 40)), self._outline)
        self._put(Kind.PLAY_BUTTON, button, self._x, y)
        for side in (-1, 1) if in_strip else ():
            neighbour = self._button(rng.choice(("podium", "face", "gear", "cross")), height * 0.95, height)
            blit_centred(self._canvas, neighbour, self._x + side * (width / 2 + height * 0.6), y)

    def logo(self) -> float:
        """Hang the game's name over the tree, and return its lower edge."""
        logo = wild_logo(self._rng)
        top = max(self._game.top, self._foot_y - 5.5 * UNIT) + UNIT * self._rng.uniform(0.05, 1.5)
        return self._put(Kind.LOGO, logo, self._x, top + logo.height / 2).bottom

    def shop_buttons(self) -> None:
        rng = self._rng
        width, height, y = UNIT * rng.uniform(0.9, 1.4), UNIT * rng.uniform(0.45, 0.75), self._below(0.7, 0.3)
        place = blit_centred(self._canvas, self._worded_button(width, height), self._x, y)
        for side, icon in ((-1, "back"), (1, "play")):
            arrow = self._button(icon, height * rng.uniform(0.85, 1.1), height)
            place.union_ip(blit_centred(self._canvas, arrow, self._x + side * (width / 2 + height * 0.6), y))
        self.labels.append((Kind.MENU, FRect(place)))

    def dialog(self) -> FRect:
        """A heading and buttons, on a panel or bare: a pause menu, a revive offer, a title screen."""
        rng = self._rng
        rows, columns = rng.randint(1, 3), rng.randint(1, 2)
        width, height = UNIT * rng.uniform(0.9, 2.2 / columns + 0.4), UNIT * rng.uniform(0.35, 0.6)
        place = FRect(0, 0, columns * (width + 8) + 10, (rows + 1.5) * (height + 10))
        place.center = (self._x, self._foot_y - UNIT * rng.uniform(1.4, 3.2))
        if rng.random() < 0.5:
            panel = widgets.draw_plate(place.size, any_colour(rng, 0), self._radius, self._outline)
            self._canvas.blit(panel, place)
        blit_centred(self._canvas, self._words(0.6), self._x, place.top + height * 0.7)
        for row in range(rows):
            for column in range(columns):
                x = self._x + (column - (columns - 1) / 2) * (width + 8)
                y = place.bottom - (row + 0.6) * (height + 10)
                blit_centred(self._canvas, self._worded_button(width, height), x, y)
        return place

    def dim(self, brightness: float) -> None:
        level = round(255 * brightness)
        self._canvas.fill((level, level, level), self._game, pygame.BLEND_RGB_MULT)

    def _caption(self, y: float) -> None:
        """Words, with or without a number that is not the score."""
        rng = self._rng
        number, x = rng.randrange(10 ** rng.randint(1, 2)), self._x + rng.choice((0, 0, 0, rng.uniform(-1, 1))) * UNIT
        word = rng.choice(
            ("LEVEL", "LEVEL", "Level", "Best:", "COMBO", "Round", any_word(rng).strip("0123456789") + "x")
        )
        text = rng.choice((f"{word} {number}", f"{word} {number}", f"{word}  {number}", f"{number} {word}", word))
        caption = faded(self._lettered(text, rng.uniform(0.25, 0.6)), rng.choice((1, 1, 0.5)))
        if rng.random() < 0.12:
            caption = self._worded_button(UNIT * rng.uniform(0.4, 0.9), UNIT * rng.uniform(0.2, 0.32))
        blit_centred(self._canvas, caption, x, y)

    def _below(self, most: float, least: float = 0.2) -> float:
        return self._foot_y + UNIT * self._rng.uniform(least, most)

    def _words(self, size: float) -> Surface:
        return self._lettered(any_word(self._rng, 6), size)

    def _lettered(self, text: str, size: float) -> Surface:
        rng = self._rng
        colour = rng.choice((WHITE, CREAM, (250, 190, 30), any_colour(rng)))
        words = lettering(text, round(UNIT * size), colour, rng.randint(0, 2))
        return pygame.transform.scale_by(words, (rng.uniform(1, 1.4), 1))

    def _button(self, icon: str, width: float, height: float) -> Surface:
        face = widgets.draw_icon(icon, height * self._rng.uniform(0.42, 0.62), self._ink)
        return widgets.draw_button(face, (width, height), self._plate, self._radius, self._outline)

    def _worded_button(self, width: float, height: float) -> Surface:
        rng = self._rng
        colour = rng.choice((self._plate, any_colour(rng, 0.5)))
        face = lettering(any_word(rng), round(min(height * 0.7, 26)), self._ink if colour == self._plate else WHITE)
        button = widgets.draw_button(face, (width, height), colour, self._radius, self._outline)
        if rng.random() < 0.25:
            # "Watch an advert" buttons carry a triangle too.
            icon = widgets.draw_icon(rng.choice(("video", "play", "skip")), height * 0.5, self._ink)
            blit_centred(button, icon, height * 0.4, height / 2)
        return button

    def _put(self, kind: Kind, sprite: Surface, x: float, y: float) -> Rect:
        place = blit_centred(self._canvas, sprite, x, y)
        self.labels.append((kind, FRect(place)))
        return place
