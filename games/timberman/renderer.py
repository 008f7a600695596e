"""Draws a snapshot as pixel art, at the Android game's geometry."""

from functools import lru_cache
from random import Random
from typing import cast

import cv2
from pygame import Surface

from ...basics.frame import Pixels
from ..art import widgets
from ..art.backdrops import draw_backdrop
from ..art.characters import Character, Pose, draw_smoke, draw_tombstone
from ..art.paint import CREAM, UNIT, WHITE, Colour, blit_centred, faded, lettering, outlined, pixels_of
from ..art.trees import Tree
from .machine import BUTTONS_READY_S, PLAY_BUTTON, Snapshot
from .themes import CHARACTERS, THEMES

DEFAULT_SIZE = (900, 1600)
WIDTH, HEIGHT = 180, 320
CENTRE = WIDTH // 2
FOOT_Y, HORIZON_Y = 263, 248
GOLD: Colour = (246, 192, 48)
RED: Colour = (214, 44, 52)
BROWN: Colour = (84, 50, 30)
SMOKE_S = 0.5
SPIN_DEGREES_PER_S = 115
"""Of a cut log, as measured on the desktop edition."""

_lettering = lru_cache(maxsize=64)(lettering)


class Renderer:
    def __init__(self) -> None:
        self._canvas = Surface((WIDTH, HEIGHT), depth=32)
        self._pause = _button("pause", 20, 20)
        self._look: int | None = None

    def pixels(self, snapshot: Snapshot, size: tuple[int, int] = DEFAULT_SIZE) -> Pixels:
        """A BGRA picture."""
        return cast(Pixels, cv2.resize(pixels_of(self.draw(snapshot)), size, interpolation=cv2.INTER_NEAREST))

    def draw(self, snapshot: Snapshot) -> Surface:
        """The picture in art pixels, on a canvas that the next call draws over."""
        if snapshot.look != self._look:
            self._dress(snapshot.look)
        self._canvas.blit(self._backdrop)
        self._draw_tree(snapshot)
        self._draw_player(snapshot)
        if snapshot.is_title:
            self._draw_title()
            return self._canvas
        self._draw_hud(snapshot)
        if snapshot.dead_s is not None:
            self._draw_game_over(snapshot, snapshot.dead_s)
        elif not snapshot.score:
            sway = abs(snapshot.time_s % 0.8 - 0.4) * 16
            for side in (-1, 1):
                tag = widgets.draw_prompt("TAP", (46, 20), (RED, WHITE), -side, 1)
                blit_centred(self._canvas, tag, CENTRE + side * (44 + sway), 298)
        return self._canvas

    def _dress(self, look: int) -> None:
        self._look, rng = look, Random(look)
        backdrop, tree = list(THEMES.values())[look % len(THEMES)]
        self._backdrop = draw_backdrop(backdrop, rng, (WIDTH, HEIGHT), HORIZON_Y)
        self._tree = Tree(tree, rng)
        self._character = Character(list(CHARACTERS.values())[look % len(CHARACTERS)], rng)
        self._tombstone = draw_tombstone(rng, (176, 178, 186), (32, 38), 1, "slab")

    def _draw_tree(self, snapshot: Snapshot) -> None:
        canvas, tree = self._canvas, self._tree
        stump = tree.stump.get_rect(midbottom=(CENTRE, FOOT_Y))
        row6_y = stump.top + 1 - tree.row_height // 2
        lowest = row6_y - round(snapshot.lift * tree.row_height)
        for height, side in enumerate(snapshot.rows):
            tree.draw_row(canvas, CENTRE, lowest - height * tree.row_height, side)
        canvas.blit(tree.stump, stump)
        for chop in snapshot.chops:
            age = snapshot.time_s - chop.time_s
            x, y = CENTRE - chop.side * 340 * age, row6_y - 210 * age + 330 * age**2
            tree.draw_flying(canvas, x, y, chop.row, -chop.side * SPIN_DEGREES_PER_S * age)

    def _draw_player(self, snapshot: Snapshot) -> None:
        x, dead_s = CENTRE + snapshot.player * UNIT, snapshot.dead_s
        if dead_s is None or dead_s < SMOKE_S / 2:
            self._character.draw(self._canvas, x, FOOT_Y, snapshot.player, _pose(snapshot))
        else:
            self._canvas.blit(self._tombstone, self._tombstone.get_rect(midbottom=(x, FOOT_Y)))
        if dead_s is not None and dead_s < SMOKE_S:
            age = dead_s / SMOKE_S
            draw_smoke(self._canvas, Random(snapshot.score), x, FOOT_Y - 26, 16 + 20 * age, 0.8 * (1 - age))

    def _draw_hud(self, snapshot: Snapshot) -> None:
        canvas, rise = self._canvas, 500 * (snapshot.dead_s or 0)
        flashing = snapshot.chops and snapshot.time_s - snapshot.chops[-1].time_s < 0.03
        bar = widgets.draw_timer((98, 20), snapshot.timer, (GOLD, BROWN, CREAM if flashing else RED))
        blit_centred(canvas, bar, CENTRE, 20 - rise)
        blit_centred(canvas, self._pause, 160, 20 - rise)
        blit_centred(canvas, _lettering(str(snapshot.score), 30, WHITE, 1), CENTRE, 102 - rise)
        if snapshot.level > 1 and snapshot.level_age_s < 1.5:
            banner = faded(_lettering(f"LEVEL {snapshot.level}", 26, GOLD, 1), min(1, 4.5 - 3 * snapshot.level_age_s))
            blit_centred(canvas, banner, CENTRE, 52 - rise)

    def _draw_game_over(self, snapshot: Snapshot, dead_s: float) -> None:
        away = max(0.0, (BUTTONS_READY_S - dead_s) / 0.35)
        lines = [
            _lettering("GAME OVER", 30, CREAM, 2),
            _lettering("SCORE", 20, BROWN),
            _lettering(str(snapshot.score), 32, WHITE, 1),
            _lettering("BEST", 20, BROWN),
            _lettering(str(snapshot.best), 32, GOLD, 1),
        ]
        board = widgets.draw_board((140, 140), (226, 176, 104), lines)
        place = blit_centred(self._canvas, board, CENTRE, 116 - 220 * away)
        for x in (place.left + 20, place.right - 23):
            self._canvas.fill(BROWN, (x, 0, 3, max(0, place.top + 1)))
        self._draw_buttons(away)

    def _draw_title(self) -> None:
        for word, size, y in (("TIMBER", 54, 75), ("TAP", 46, 108)):
            blit_centred(self._canvas, outlined(_lettering(word, size, GOLD, 2), 2, WHITE), CENTRE, y)
        self._draw_buttons(away=0)

    def _draw_buttons(self, away: float) -> None:
        _, top, width, height = PLAY_BUTTON
        y = (top + height / 2) * HEIGHT + 70 * away
        blit_centred(self._canvas, _button("play", width * WIDTH, height * HEIGHT), CENTRE, y)
        for side, icon in ((-1, "podium"), (1, "face")):
            blit_centred(self._canvas, _button(icon, 36, height * HEIGHT), CENTRE + side * 59, y)


def _button(icon: str, width: float, height: float) -> Surface:
    return widgets.draw_button(widgets.draw_icon(icon, height / 2, RED), (width, height), CREAM)


def _pose(snapshot: Snapshot) -> Pose:
    since_chop = snapshot.time_s - snapshot.chops[-1].time_s if snapshot.chops else 1.0
    if since_chop < 0.14:
        return Pose.STRIKING if since_chop < 0.07 else Pose.WOUND
    return Pose.RAISED if snapshot.time_s % 0.6 < 0.3 else Pose.BREATHING
