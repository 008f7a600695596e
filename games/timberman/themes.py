"""The built-in game's places and people."""

from ..art.backdrops import BackdropStyle
from ..art.characters import CharacterStyle
from ..art.tree_style import TreeStyle

THEMES = {
    "day": (
        BackdropStyle(
            ((88, 160, 235), (205, 236, 250)), (52, 104, 110), (96, 172, 72), ("clouds", "mountains", "pines")
        ),
        TreeStyle((158, 104, 60), (70, 168, 74)),
    ),
    "sunset": (
        BackdropStyle(((96, 62, 124), (255, 186, 116)), (120, 62, 84), (160, 116, 58), ("sun", "bushes", "woods")),
        TreeStyle((150, 84, 58), (232, 150, 48)),
    ),
    "night": (
        BackdropStyle(((10, 14, 44), (66, 78, 148)), (22, 32, 70), (34, 92, 96), ("stars", "sun", "pines", "bushes")),
        TreeStyle((108, 100, 132), (66, 150, 138), texture="streaks"),
    ),
    "winter": (
        BackdropStyle(
            ((112, 150, 196), (226, 238, 246)), (88, 122, 150), (228, 238, 246), ("stars", "mountains", "pines")
        ),
        TreeStyle((122, 100, 92), (62, 124, 112), branch="frond"),
    ),
    "desert": (
        BackdropStyle(
            ((72, 170, 204), (252, 228, 170)), (196, 112, 70), (230, 188, 112), ("sun", "clouds", "mountains")
        ),
        TreeStyle((76, 156, 82), (236, 96, 140), texture="ribs", branch="arm", stump="plain", grain=0.18),
    ),
    "neon": (
        BackdropStyle(((22, 10, 58), (182, 60, 150)), (40, 22, 86), (54, 44, 104), ("stars", "city")),
        TreeStyle((150, 160, 184), (255, 208, 64), "plates", "pipe", "plinth", branch_size=(56, 20)),
    ),
    "candy": (
        BackdropStyle(((170, 150, 240), (255, 220, 232)), (238, 148, 190), (150, 220, 186), ("clouds", "bushes")),
        TreeStyle((250, 240, 236), (228, 58, 86), "stripes", "slab", "plain", branch_size=(56, 18), roundness=0.25),
    ),
}

CHARACTERS = {
    "woodcutter": CharacterStyle((44, 140, 84), (54, 70, 128), (246, 196, 160), (196, 100, 40), (226, 62, 52)),
    "ranger": CharacterStyle(
        (236, 176, 52), (92, 70, 48), (150, 100, 68), (40, 30, 30), (208, 214, 222),
        cloth="bib", hat="brim", beard=False, size=(36, 60),
    ),
    "wizard": CharacterStyle(
        (110, 70, 190), (70, 44, 130), (240, 200, 176), (236, 236, 240), (250, 214, 80),
        build="cone", cloth="spots", hat="point", size=(42, 64), head_share=0.42, leg_share=0.1,
    ),
    "bear": CharacterStyle(
        (150, 96, 56), (120, 74, 44), (176, 120, 74), (90, 56, 34), (240, 214, 170),
        build="round", cloth="bib", hat="ears", beard=False, size=(48, 58), head_share=0.42, leg_share=0.14,
    ),
    "sailor": CharacterStyle(
        (240, 244, 250), (36, 60, 130), (226, 170, 126), (60, 44, 40), (60, 120, 220), cloth="stripes",
    ),
}  # fmt: skip
