"""A game that no detector was trained on: striped tiles that touch, in rows of 1.3 trunk widths."""

from random import Random

import cv2
import numpy as np

from timbertap.perception.boxes import Box, Kind

SIZE, ROW, FOOT, LEFT, RIGHT = (300, 420), 52, 380, 130, 170


def blocks_game(seed, count):
    """Pictures that are one chop apart, each with its true boxes."""
    rng, noise = Random(seed), np.random.default_rng(seed)
    scenery = cv2.resize(noise.integers(60, 140, (12, 9, 3), np.uint8), SIZE, interpolation=cv2.INTER_CUBIC)
    scenery[:FOOT, LEFT:RIGHT] = scenery[:FOOT, LEFT:RIGHT] // 2 + 40
    rows = [0, 0, 1, 1, 0, -1, 0]
    for _ in range(count):
        picture, side = scenery.copy(), -rows[0] or -rows[1] or rng.choice((-1, 1))
        x = 150 + side * 45
        boxes = [Box(Kind.TRUNK, LEFT, FOOT - 60, RIGHT, FOOT), Box(Kind.PLAYER, x - 14, FOOT - 30, x + 14, FOOT)]
        cv2.circle(picture, (x, FOOT - 15), 14, (250, 250, 250), 3)
        for height, branch in enumerate(rows):
            if branch:
                left, top = RIGHT if branch > 0 else LEFT - 50, FOOT - (height + 1) * ROW
                picture[top : top + ROW, left : left + 50] = 200, 30, 220
                picture[top + 8 : top + 20, left : left + 50] = 20, 230, 240
                boxes.append(Box(Kind.BRANCH, left, top, left + 50, top + ROW))
        yield picture, boxes
        rows = [*rows[1:], rng.choice((-1, 0, 1))]
