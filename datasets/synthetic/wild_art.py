"""Art in random styles, so that the detector learns shapes and places and not one theme."""

from collections.abc import Callable
from random import Random
from typing import Generic, TypeVar

from ...games.art import backdrops, characters, trees
from ...games.art.paint import INK, UNIT, Colour, Surface, any_colour, blend, dapple, shade

BACKDROP_SIZE = (520, 640)
BACKDROP_HORIZON = 430
SKINS: tuple[Colour, ...] = ((250, 200, 170), (225, 170, 125), (140, 90, 60))

Art = TypeVar("Art")


class Pool(Generic[Art]):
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
    branch = rng.choice((*trees.BRANCHES, "leafy", "leafy", "leafy", "leafy", "slab"))
    row_height = round(UNIT * (rng.uniform(0.68, 0.78) if rng.random() < 0.7 else rng.uniform(0.52, 1.05)))
    thickness = rng.uniform(0.16, 0.55) if branch in ("pipe", "slab") else rng.uniform(0.36, 0.62)
    flat = rng.random() < (0.6 if branch == "slab" else 0.15)
    style = trees.TreeStyle(
        bark=bark,
        leaves=leaves,
        texture=rng.choice((*trees.TEXTURES, "scales", "scales", "plates", "streaks")),
        branch=branch,
        stump=rng.choice(("roots", "roots", "roots", "plain", "plinth")),
        row_height=row_height,
        branch_size=(round(UNIT * rng.uniform(0.8, 1.4)), round(min(UNIT * thickness, row_height * 0.85))),
        outline=rng.choice((0, 0, 1)) if flat else rng.choice((1, 1, 2, 2)),
        outline_colour=rng.choice((INK, INK, INK, shade(bark, -0.5), any_colour(rng))),
        roundness=rng.uniform(0, 0.15) if flat else rng.uniform(0.15, 0.75),
        grain=rng.uniform(0, 0.2) if flat else rng.uniform(0.1, 0.4),
    )
    return trees.Tree(style, rng)


def wild_world(rng: Random) -> tuple[Surface, trees.Tree]:
    """A backdrop and a tree. Often they share a tint, as in night and winter themes, which hides branches."""
    tint, unity = any_colour(rng), rng.choice((0, 0, 0.3, 0.5, 0.7))

    def colour(darkest: float = 0.15) -> Colour:
        return blend(any_colour(rng, darkest), tint, unity)

    layers = tuple(name for name in backdrops.LAYERS if rng.random() < (0.5 if name == "woods" else 0.3))
    style = backdrops.BackdropStyle((colour(0), shade(colour(), rng.uniform(0, 0.6))), colour(), colour(), layers)
    backdrop = backdrops.draw_backdrop(style, rng, BACKDROP_SIZE, BACKDROP_HORIZON)
    if rng.random() < 0.3:
        dapple(backdrop, rng, 300, (rng.randint(2, 40), rng.randint(2, 16)), rng.uniform(0.1, 0.45))
    leaves = shade(colour(0.3), rng.choice((0, 0, 0, 0.7)))
    return backdrop, wild_tree(rng, shade(colour(0.3), rng.uniform(-0.1, 0.3)), leaves)


def wild_character(rng: Random) -> characters.Character:
    shirt, creature = any_colour(rng), rng.random() < 0.2
    style = characters.CharacterStyle(
        shirt=shirt,
        trousers=shade(shirt, -0.2) if creature else any_colour(rng),
        skin=shirt if creature else rng.choice((*SKINS, any_colour(rng))),
        hair=shade(any_colour(rng), -0.3),
        trim=any_colour(rng, 0.5),
        build=rng.choice((*characters.BUILDS, "block")),
        cloth=rng.choice(characters.CLOTHS),
        hat=rng.choice(characters.HATS),
        beard=rng.random() < 0.5,
        size=(round(UNIT * rng.uniform(0.36, 0.95)), round(UNIT * rng.uniform(0.7, 1.3))),
        head_share=rng.uniform(0.24, 0.5),
        leg_share=rng.choice((0, 0.15, 0.2, 0.25, 0.32)),
        neck_share=rng.uniform(0.3, 1),
        axe_length=rng.choice((0, 12, 18, 22, 26, 30)),
        outline=rng.choice((0, 1, 1, 2)),
    )
    return characters.Character(style, rng)


def wild_tombstone(rng: Random) -> Surface:
    grey = rng.randint(110, 215)
    stone = blend((grey, grey, grey), any_colour(rng), rng.choice((0, 0, 0.15, 0.4)))
    size = (round(UNIT * rng.uniform(0.45, 0.75)), round(UNIT * rng.uniform(0.55, 0.9)))
    shape = "cross" if rng.random() < 0.12 else "slab"
    return characters.draw_tombstone(rng, stone, size, rng.choice((0, 1, 1, 2)), shape)
