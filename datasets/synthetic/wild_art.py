"""Art in random styles, so that the detector learns shapes and places and not one theme."""

from collections.abc import Callable
from random import Random

import pygame
from pygame import Surface, draw

from ...games.art import backdrops, characters, trees
from ...games.art.branches import BRANCHES
from ...games.art.paint import INK, UNIT, WHITE, Colour, any_colour, blank, blend, dapple, faded, mirrored, shade
from ...games.art.tree_style import TreeStyle

BACKDROP_SIZE = (520, 640)
BACKDROP_HORIZON = 430
SKINS: tuple[Colour, ...] = ((250, 200, 170), (225, 170, 125), (140, 90, 60))
BRANCH_THICKNESS = {"pipe": (0.15, 0.75), "slab": (0.12, 0.75), "block": (0.5, 1.4), "sprig": (0.55, 0.95)}
"""In rows. Blocks often fill their row, and so touch the next."""


class Pool[Art]:
    """Art takes longer to draw than a scene to compose, so each piece serves in several scenes."""

    SIZE = 48

    def __init__(self, draw: Callable[[Random], Art], rng: Random, uses: int) -> None:
        self._draw, self._rng, self._uses = draw, rng, uses
        self._pieces: list[Art] = []

    def pick(self) -> Art:
        if len(self._pieces) < self.SIZE or self._rng.random() * self._uses < 1:
            self._pieces = [*self._pieces[1 - self.SIZE :], self._draw(self._rng)]
        return self._rng.choice(self._pieces)


def wild_tree(rng: Random, bark: Colour, leaves: Colour) -> trees.Tree:
    """Most have the proportions of the original game. A row is never higher than UNIT, nor a trunk wider."""
    usual = rng.random() < 0.57
    branch = rng.choice(
        (
            *BRANCHES,
            *["leafy"] * (14 if usual else 1),
            "slab",
            *(["pipe", "slab"] if usual else ["sprig", "sprig", "sprig", "block", "block", "slab", "slab"]),
        )
    )
    row_widths = rng.uniform(0.68, 0.78) if usual else rng.choice((rng.uniform(0.5, 1.1), rng.uniform(0.8, 2)))
    width = round(UNIT / max(1, row_widths))
    row_height = round(width * row_widths)
    thinnest, thickest = BRANCH_THICKNESS.get(branch, (0.5, 0.85))
    thickness = min(1, rng.uniform(thinnest, thickest))
    length = UNIT * (rng.uniform(0.8, 1.25) if usual else rng.uniform(0.65, 1.65))
    flat = rng.random() < (0.6 if branch in ("slab", "block", "blob") else 0.15)
    style = TreeStyle(
        bark=bark,
        leaves=leaves,
        texture=rng.choice((*trees.TEXTURES, "scales", "scales", "plates", "streaks")),
        branch=branch,
        stump=rng.choice(("roots", "roots" if usual else "plain", "roots", "plain", "plinth")),
        row_height=row_height,
        branch_size=(round(length), max(6, round(row_height * thickness))),
        outline=rng.choice((0, 0, 1)) if flat else rng.choice((1, 1, 2, 2, int(usual))),
        outline_colour=rng.choice((INK, INK, INK, shade(bark, -0.5), any_colour(rng))),
        roundness=rng.uniform(0, 0.15) if flat else rng.uniform(0.15, 0.75),
        grain=rng.choice((0, rng.uniform(0, 0.3))) if flat else rng.uniform(0.1, 0.4),
        width=width,
        stump_share=0.2 if usual else rng.uniform(0, 0.3),
        branch_drop=0 if usual else round(row_height * (1 - thickness) * rng.uniform(-0.25, 0.25)),
    )
    return trees.Tree(style, rng)


def is_like_the_original(tree: trees.Tree) -> bool:
    """Other trees are drawn under other rules: branches in adjacent rows, and behind the player."""
    return 0.67 < tree.row_height / tree.width < 0.79 and tree.branch_shape not in ("slab", "block")


def wild_world(rng: Random) -> tuple[Surface, trees.Tree]:
    """A backdrop and a tree. Often they share a tint, as in night and winter themes, which hides branches."""
    tint, unity = any_colour(rng), rng.choice((0, 0, 0.3, 0.5, 0.7))

    def colour(darkest: float = 0.15) -> Colour:
        return blend(any_colour(rng, darkest), tint, unity)

    leaves = shade(colour(0.3), rng.choice((0, 0, 0, 0.7)))
    tree = wild_tree(rng, shade(colour(0.3), rng.uniform(-0.1, 0.3)), leaves)
    plain = rng.random() < 0.13
    layers = tuple(
        name for name in backdrops.LAYERS if not plain and rng.random() < (0.42 if name in ("woods", "firs") else 0.28)
    )
    style = backdrops.BackdropStyle((colour(0), shade(colour(), rng.uniform(0, 0.6))), colour(), colour(), layers)
    backdrop = backdrops.draw_backdrop(style, rng, BACKDROP_SIZE, BACKDROP_HORIZON)
    if plain and rng.random() < 0.6:
        backdrop.fill(style.sky[1], (0, 0, backdrop.width, rng.choice((BACKDROP_HORIZON, backdrop.height))))
        return backdrop, tree
    if rng.random() < 0.3:
        _add_distant_trees(backdrop, rng, tree if rng.random() < 0.6 else wild_tree(rng, colour(), colour()))
    if rng.random() < 0.4:
        _add_undergrowth(backdrop, rng, (style.ground, leaves, colour()))
    if rng.random() < 0.3:
        dapple(backdrop, rng, 300, (rng.randint(2, 40), rng.randint(2, 16)), rng.uniform(0.1, 0.45))
    return backdrop, tree


def _add_distant_trees(backdrop: Surface, rng: Random, tree: trees.Tree) -> None:
    """Small, blurred or pale copies of a tree, whose branches are none of the player's concern."""
    scale, opacity, blur = rng.uniform(0.22, 0.55), rng.choice((1, 1, 0.7, 0.45)), rng.choice((0, 1, 2, 3))
    sprite = blank(5 * UNIT, BACKDROP_HORIZON)
    for y in range(tree.row_height // 2, sprite.height + UNIT, tree.row_height):
        tree.draw_row(sprite, sprite.width / 2, y, rng.choice((-1, 0, 0, 1)))
    sprite = pygame.transform.smoothscale_by(sprite, scale)
    sprite = faded(pygame.transform.box_blur(sprite, blur) if blur else sprite, opacity)
    for x in range(-rng.randrange(90), backdrop.width, rng.randint(60, 170)):
        for bottom in range(BACKDROP_HORIZON + 2, 0, -sprite.height):
            backdrop.blit(sprite, (x, bottom - sprite.height))
        sprite = mirrored(sprite)


def _add_undergrowth(backdrop: Surface, rng: Random, colours: tuple[Colour, ...]) -> None:
    """Tufts, flowers and fallen sticks along the ground, and a band of soil below it."""
    if rng.random() < 0.5:
        soil = backdrop.subsurface(0, BACKDROP_HORIZON + rng.randint(10, 70), backdrop.width, rng.randint(8, 120))
        soil.fill(any_colour(rng))
        dapple(soil, rng, rng.choice((0, 400)), (6, 5), 0.5)
        draw.line(soil, INK, (0, 0), (soil.width, 0), rng.randint(0, 2))
    for _ in range(rng.randint(10, 70)):
        x, y = rng.randrange(backdrop.width), BACKDROP_HORIZON + rng.uniform(-4, 35)
        colour = shade(rng.choice(colours), rng.uniform(-0.4, 0.3))
        match rng.randrange(5):
            case 0:
                end = x + rng.uniform(14, 36), y + rng.uniform(-6, 6)
                draw.line(backdrop, shade(colour, -0.7), (x, y), end, 6)
                draw.line(backdrop, any_colour(rng), (x, y), end, 3)
            case 1:
                draw.circle(backdrop, rng.choice((WHITE, any_colour(rng, 0.7))), (x, y), rng.uniform(1.5, 4))
            case 2:
                bush = x, y - 10, rng.uniform(10, 40), rng.uniform(6, 20)
                draw.ellipse(backdrop, colour, bush)
                draw.arc(backdrop, shade(colour, -0.6), bush, 0, 3.2)
            case _:
                for blade in range(rng.randint(2, 7)):
                    tip = x + 4 * blade + rng.uniform(-6, 6), y - rng.uniform(5, 18)
                    draw.polygon(backdrop, colour, [(x + 4 * blade - 2, y), tip, (x + 4 * blade + 3, y)])


def wild_character(rng: Random) -> characters.Character:
    build = rng.choice((*characters.BUILDS, "block", "block", "block", "round", "cone", "stick"))
    dark = rng.random() < (0.6 if build == "stick" else 0.12)
    shirt, creature = shade(any_colour(rng), -0.85 * dark), dark or rng.random() < 0.2
    height = UNIT * (rng.uniform(0.7, 1.35) if rng.random() < 0.85 else rng.uniform(0.45, 0.75))
    slim = build == "stick" or rng.random() < 0.35
    style = characters.CharacterStyle(
        shirt=shirt,
        trousers=shade(shirt, -0.2) if creature else any_colour(rng),
        skin=shirt if creature and rng.random() < 0.7 else rng.choice((*SKINS, any_colour(rng))),
        hair=shade(any_colour(rng), -0.85 if dark else -0.3),
        trim=shirt if dark and rng.random() < 0.5 else any_colour(rng, 0.5),
        build=build,
        cloth=rng.choice(characters.CLOTHS),
        hat=rng.choice(characters.HATS),
        beard=rng.random() < 0.5,
        size=(round(min(UNIT, height * (rng.uniform(0.25, 0.5) if slim else rng.uniform(0.5, 1)))), round(height)),
        head_share=rng.uniform(0.24, 0.5),
        leg_share=rng.choice((0.25, 0.32, 0.38) if slim else (0, 0.15, 0.2, 0.25, 0.32)),
        neck_share=rng.uniform(0.7 if slim else 0.3, 1),
        axe_length=0 if build == "stick" and rng.random() < 0.5 else rng.choice((0, 12, 18, 22, 26, 30, 36)),
        outline=0 if build == "stick" else rng.choice((0, 1, 1, 2)),
        head_width=rng.choice((1, 1, 1.3)),
        axe_scale=rng.choice((1, 1, rng.uniform(0.7, 2))),
    )
    return characters.Character(style, rng)


def wild_tombstone(rng: Random) -> Surface:
    grey = rng.choice((rng.randint(110, 215), rng.randint(60, 235)))
    stone = blend((grey, grey, grey), any_colour(rng), rng.choice((0, 0, 0.15, 0.4)))
    scale = UNIT * rng.choice((1, rng.uniform(0.7, 1.45)))
    size = (round(scale * rng.uniform(0.45, 0.8)), round(scale * rng.uniform(0.55, 0.9)))
    shape = "cross" if rng.random() < 0.12 else "slab"
    sprite = characters.draw_tombstone(rng, stone, size, rng.choice((0, 1, 1, 2)), shape)
    dapple(sprite, rng, rng.choice((0, 0, 30)), (5, 4), 0.35)
    return sprite
