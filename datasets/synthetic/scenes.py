"""Random scenes with their boxes: all that the shipped detector is trained on."""

import math
from collections.abc import Iterator
from random import Random

from pygame import FRect, Rect, Surface, draw

from ...basics.frame import Pixels
from ...games.art.backdrops import draw_cloud
from ...games.art.characters import Pose, draw_smoke
from ...games.art.paint import UNIT, any_colour, blank, blit_centred, faded, pixels_of, shade
from ...games.art.trees import Tree
from ...perception.boxes import TRUNK_BOX_WIDTHS, TRUNK_PIXELS, Box, Kind
from . import wild_art
from .clutter import draw_clutter
from .covers import draw_cover
from .damage import damaged, jumbled, pixelated
from .fonts import wild_font
from .hud_art import any_score, wild_number
from .overlays import Overlays

SCENE_SIZE = (128, 192)
LEAST_VISIBLE = 0.35
"""The share of a box that must be in the picture for it to be labelled."""

SCREENS = {
    "play": 90,
    "start": 6,
    "title": 9,
    "dying": 9,
    "over": 13,
    "shop": 3,
    "dialog": 4,
    "empty": 3,
    "no game": 5,
    "jumble": 8,
}
COVERED_SHARE, PIXELATED_SHARE = 0.2, 0.12

type Placed = tuple[Kind, FRect]


def _hides(cover: FRect, place: FRect, share: float) -> bool:
    hidden = place.clip(cover)
    return hidden.width * hidden.height > share * place.width * place.height


class Scenes:
    """An endless, seeded supply of (BGR picture, boxes)."""

    def __init__(self, seed: int) -> None:
        self._rng = rng = Random(seed)
        self._worlds = wild_art.Pool(wild_art.wild_world, rng, uses=15)
        self._characters = wild_art.Pool(wild_art.wild_character, rng, uses=10)
        self._tombstones = wild_art.Pool(wild_art.wild_tombstone, rng, uses=4)
        self._fonts = wild_art.Pool(wild_font, rng, uses=30)
        self._clutter = wild_art.Pool(lambda rng: draw_clutter(rng, wild_art.BACKDROP_SIZE), rng, uses=50)

    def __iter__(self) -> Iterator[tuple[Pixels, list[Box]]]:
        while True:
            yield self.draw(self._rng.choices(list(SCREENS), list(SCREENS.values()))[0])

    def draw(self, screen: str) -> tuple[Pixels, list[Box]]:
        rng = self._rng
        if screen == "jumble":
            return jumbled(self.draw(rng.choice(("play", "play", "over", "empty")))[0], rng), []
        # Most scenes are framed as play frames them. The rest are what a search of a whole screen meets.
        searching = rng.random() < 0.3
        backdrop, tree = self._worlds.pick()
        # A search knows only the trunk's width, and so sees a thin tree too large.
        unit = rng.uniform(tree.width, UNIT) if searching else UNIT
        zoom = TRUNK_PIXELS / unit * math.exp(rng.uniform(-0.45, 0.35) if searching else rng.gauss(0, 0.06))
        stretch = math.exp(rng.gauss(0, 0.04))
        canvas = Surface((round(SCENE_SIZE[0] / zoom), round(SCENE_SIZE[1] / zoom * stretch)), depth=32)
        if screen == "no game" or rng.random() < 0.5:
            self._blit_anywhere(canvas, self._clutter.pick())
        if screen == "no game":
            return damaged(pixels_of(canvas), SCENE_SIZE, rng), []
        x = canvas.width / 2 + rng.uniform(-1, 1) * (0.8 * UNIT if searching else 8)
        foot_y = canvas.height - UNIT * (rng.uniform(0.1, 2) if searching else rng.uniform(0.55, 1.2))
        game = self._game_area(x, foot_y).clip(canvas.get_rect())
        canvas.set_clip(game)
        labels = self._draw_game(canvas, screen, game, (backdrop, tree), x, foot_y)
        if rng.random() < COVERED_SHARE:
            canvas.set_clip(None)
            cover = draw_cover(canvas, rng, game, self._clutter.pick())
            labels = [*(label for label in labels if not _hides(cover, label[1], 0.75)), (Kind.COVER, cover)]
        scale_x, scale_y = SCENE_SIZE[0] / canvas.width, SCENE_SIZE[1] / canvas.height
        boxes = []
        for kind, place in labels:
            part = place.clip(game)
            if kind is Kind.COVER:
                place = part = place.clip(canvas.get_rect())
            if part.width * part.height >= LEAST_VISIBLE * place.width * place.height:
                corners = part.left * scale_x, part.top * scale_y, part.right * scale_x, part.bottom * scale_y
                boxes.append(Box(kind, *corners))
        picture = pixelated(pixels_of(canvas), rng) if rng.random() < PIXELATED_SHARE else pixels_of(canvas)
        return damaged(picture, SCENE_SIZE, rng), boxes

    def _game_area(self, x: float, foot_y: float) -> Rect:
        rng = self._rng
        half = UNIT * rng.choice((1.47, 1.47, rng.uniform(1.4, 2.6), 5))
        above = UNIT * rng.choice(
            (rng.uniform(4.1, 4.6), rng.uniform(4.1, 4.6), rng.uniform(4.1, 4.6), rng.uniform(3.4, 6), 7)
        )
        return Rect(x - half, foot_y - above, 2 * half, above + UNIT * rng.uniform(0.7, 1.5))

    def _blit_anywhere(self, canvas: Surface, picture: Surface) -> None:
        left, top = (self._rng.randint(0, max(0, a - b)) for a, b in zip(picture.size, canvas.size, strict=True))
        canvas.blit(picture, (-left, -top))

    def _draw_game(
        self, canvas: Surface, screen: str, game: Rect, world: tuple[Surface, Tree], x: float, foot_y: float
    ) -> list[Placed]:
        rng = self._rng
        backdrop, tree = world
        if rng.random() < 0.3:
            backdrop = self._worlds.pick()[0]
        horizon = foot_y - UNIT * rng.uniform(-0.05, 0.5)
        canvas.blit(backdrop, (-rng.randint(0, backdrop.width - canvas.width), horizon - wild_art.BACKDROP_HORIZON))
        for _ in range(rng.choice((0, 0, 0, 2, 6))):
            litter = FRect(rng.randrange(canvas.width), rng.randrange(canvas.height), rng.randint(6, 40), 10)
            canvas.blit(self._clutter.pick(), litter, litter.move(100, 100))
        for _ in range(rng.choice((0, 0, 0, 1, 2))):
            # One that touches the trunk is easily taken for a branch.
            place = x + rng.choice((-1, 1)) * UNIT * rng.uniform(0.6, 1.2) - 12, foot_y - UNIT * rng.uniform(1.5, 4.5)
            draw_cloud(canvas, rng, place, shade(any_colour(rng), rng.uniform(0.7, 1)))
        is_usual = wild_art.is_like_the_original(tree)
        side, chopping = rng.choice((-1, 1)), screen in ("play", "dying") and rng.random() < 0.85
        lift = rng.choice((0, 0, 0, 0, rng.random(), rng.random(), rng.uniform(0, 3))) if chopping else 0
        # In some games he may stand in front of a branch.
        stands_clear = screen in ("play", "start", "title") and lift < 0.5 and rng.random() < (0.9 if is_usual else 0.5)
        rows = self._branch_sides(side if stands_clear else 0, crowded=rng.random() < (0.15 if is_usual else 0.6))
        if screen in ("dying", "over") and rng.random() < 0.5:
            rows[:2] = side, 0
        elif chopping and is_usual and lift == 0 and rng.random() < 0.35:
            # The hardest to read: a branch in one of the two lowest rows, where the logs fly.
            rows[:3] = rng.choice(((-side, 0, rng.choice((-1, 0, 1))), (0, -side, 0)))
        elif screen == "play" and not is_usual and rng.random() < 0.3:
            rows[0] = rng.choice((side, side, -side))
        labels = self._draw_tree(canvas, tree, rows, x, foot_y, lift)
        if game.width > 5 * UNIT and rng.random() < 0.5:
            decoy_x = x + rng.choice((-1, 1)) * UNIT * rng.uniform(3.2, 4)
            labels += self._draw_tree(
                canvas, tree, self._branch_sides(0, crowded=False), decoy_x, foot_y + rng.uniform(0, 30), 0
            )
        if rng.random() < ((0.92 if is_usual else 0.7) if chopping else 0.2 * (screen == "over")):
            self._draw_debris(canvas, tree, x, foot_y, side)
        if screen != "empty":
            dead = screen == "over" or (screen == "dialog" and rng.random() < 0.4)
            labels += self._draw_figure(
                canvas, x + side * tree.width / 2, foot_y, side, dead, smoking=screen == "dying"
            )
        overlays = Overlays(canvas, rng, game, (x, foot_y))
        self._draw_overlays(overlays, screen, foot_y, [place for kind, place in labels if kind is Kind.BRANCH])
        # A branch behind debris keeps its box, so the detector learns to infer it. One behind a board does not.
        boards = [place.inflate(UNIT / 2, 0) for kind, place in overlays.labels if kind is Kind.MENU]
        labels = [label for label in labels if not any(board.contains(label[1]) for board in boards)]
        if screen == "dialog":
            brightness = rng.choice((1, rng.uniform(0.5, 0.8), rng.uniform(0.15, 0.45)))
            overlays.dim(brightness)
            dialog = overlays.dialog()
            behind = labels + overlays.labels if brightness > 0.5 else []
            return [*(label for label in behind if not dialog.collidepoint(label[1].center)), (Kind.MENU, dialog)]
        return labels + [
            (kind, place)
            for kind, place in overlays.labels
            if kind is Kind.MENU or not any(_hides(board, place, 0.5) for board in boards)
        ]

    def _branch_sides(self, free_side: int, crowded: bool) -> list[int]:
        """From the ground up. A `crowded` tree may have branches in adjacent rows."""
        rng = self._rng
        density, rows = rng.choice((0.82, 0.82, 0.82, 0.82, 0.5, 0.5, 0.2)), [rng.choice((0, 0, 1))]
        for _ in range(13):
            rows.append(rng.choice((-1, 1)) if (crowded or not rows[-1]) and rng.random() < density else 0)
        return [0 if rows[1] == free_side else rows[1], *rows[2:]]

    def _draw_tree(
        self, canvas: Surface, tree: Tree, rows: list[int], x: float, foot_y: float, lift: float
    ) -> list[Placed]:
        stump = tree.stump.get_rect(midbottom=(round(x), round(foot_y)))
        height = TRUNK_BOX_WIDTHS * tree.width
        labels = [(Kind.TRUNK, FRect(round(x) - tree.width / 2, round(foot_y) - height, tree.width, height))]
        lowest = round(stump.top + 1 - (0.5 + lift) * tree.row_height)
        for row, side in enumerate(rows):
            if place := tree.draw_row(canvas, round(x), lowest - row * tree.row_height, side):
                labels.append((Kind.BRANCH, FRect(place)))
        canvas.blit(tree.stump, stump)
        return labels

    def _draw_debris(self, canvas: Surface, tree: Tree, x: float, foot_y: float, player: int) -> None:
        rng = self._rng
        climb, spin = (
            rng.uniform(-0.4, rng.choice((0.2, 0.9, 0.9))),
            rng.uniform(8, rng.choice((45, 110))) * rng.choice((1, 1, -1)),
        )
        for _ in range(rng.choice((1, 1, 1, 2, 2, 2, 2, 3, 4, 7, 12))):
            way = -player if rng.random() < 0.8 else player
            flown = rng.choice((rng.uniform(0.1, 2.1), rng.uniform(0.5, 1.5)))
            y = foot_y - 0.7 * tree.row_height - UNIT * (climb * flown * (1 - flown / 4) + rng.uniform(-0.1, 0.2))
            branch = rng.choice((0, 0, way, way, way, -way))
            tree.draw_flying(canvas, x + way * flown * UNIT, y, branch, way * (spin * flown + rng.uniform(-8, 8)))
        chips = any_colour(rng)
        for _ in range(rng.choice((0, 0, 0, 25))):
            canvas.fill(chips, (x + rng.gauss(0, 30), foot_y - abs(rng.gauss(30, 40)), rng.randint(1, 4), 2))

    def _draw_figure(
        self, canvas: Surface, bark_x: float, foot_y: float, side: int, dead: bool, smoking: bool
    ) -> list[Placed]:
        rng = self._rng
        foot_y += UNIT * rng.uniform(-0.2, 0.12)
        if dead:
            stone = self._tombstones.pick()
            place = stone.get_frect(midbottom=(bark_x + side * UNIT * rng.uniform(-0.05, 0.9), foot_y))
            canvas.blit(faded(stone, rng.choice((1, 1, 1, 0.7))), place)
        else:
            character = self._characters.pick()
            away = character.width / 2 + UNIT * rng.uniform(-0.08, rng.choice((0.3, 0.65)))
            place = character.draw(canvas, bark_x + side * away, foot_y, side, rng.choice(list(Pose)))
        labels = [(Kind.TOMBSTONE if dead else Kind.PLAYER, place)]
        if rng.random() < (0.95 if smoking else 0.25 * dead):
            smoke = draw_smoke(canvas, rng, *place.center, rng.uniform(18, 36), rng.uniform(0.25, 0.75))
            if rng.random() < 0.6:  # A haze that pales the figure itself.
                haze = blank(*(side * rng.uniform(0.6, 1.1) for side in place.size))
                draw.ellipse(haze, (230, 226, 228, rng.randint(50, 150)), haze.get_rect())
                blit_centred(canvas, haze, place.centerx + rng.uniform(-6, 6), place.centery + rng.uniform(-6, 6))
            labels.append((Kind.SMOKE, FRect(smoke)))
        return labels

    def _draw_overlays(self, overlays: Overlays, screen: str, foot_y: float, branches: list[FRect]) -> None:
        rng = self._rng
        # Some games leave the bar up after a death, so it must not decide between player and tombstone.
        timer_odds = {"play": 0.85, "start": 0.6, "dialog": 0.7, "dying": 0.25, "over": 0.6, "empty": 0.5}
        if screen in timer_odds and (screen != "over" or rng.random() < 0.45):
            counter = wild_number(rng, self._fonts.pick(), any_score(rng), UNIT * rng.uniform(0.16, 0.42))
            shown = counter if rng.random() < 0.85 else None
            overlays.hud(rng.random() < timer_odds[screen], shown, screen in ("dying", "over"), branches)
        if screen == "title":
            under = overlays.logo()
            if rng.random() < 0.9:
                overlays.play_button(max(under, foot_y - UNIT * rng.uniform(0.6, 3)))
        if screen == "start":
            overlays.prompts()
        if rng.random() < {"over": 0.3, "play": 0.04, "start": 0.1}.get(screen, 0):
            overlays.notices()
        if screen == "over":
            under = overlays.board() if rng.random() < 0.6 else foot_y - 2 * UNIT
            if rng.random() < 0.75:
                overlays.play_button(under)
        if screen == "shop":
            if rng.random() < 0.85:
                overlays.board()
            overlays.shop_buttons()
        if screen == "dialog" and rng.random() < 0.15:
            overlays.play_button(foot_y - rng.uniform(1, 2) * UNIT)
