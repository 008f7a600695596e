"""What scaling, colour handling and compression do to a picture on its way to the bot."""

from random import Random
from typing import cast

import cv2
import numpy as np

from ...basics.frame import Pixels


def damaged(bgra: Pixels, size: tuple[int, int], rng: Random, least_contrast: float = 0.7) -> Pixels:
    """A BGR picture of the given size."""
    picture = cv2.cvtColor(bgra, cv2.COLOR_BGRA2BGR)
    if rng.random() < 0.25:
        # JPEG has the blocks, ringing and halved colour resolution of H.264, at a tenth of the cost.
        encoded = cv2.imencode(".jpg", picture, (cv2.IMWRITE_JPEG_QUALITY, rng.randint(20, 85)))[1]
        picture = cast(Pixels, cv2.imdecode(encoded, cv2.IMREAD_COLOR))
    if rng.random() < 0.7:
        doubled = cv2.resize(picture, (2 * size[0], 2 * size[1]))
        picture = cv2.resize(doubled, size, interpolation=cv2.INTER_AREA)
    else:
        picture = cv2.resize(picture, size)
    if rng.random() < 0.15:
        picture = cv2.GaussianBlur(picture, (3, 3), rng.uniform(0.4, 0.9))
    # Art is reused, so shuffling its colours makes it new again.
    channels = rng.sample(range(3), 3) if rng.random() < 0.5 else [0, 1, 2]
    saturation, contrast = rng.uniform(0.6, 1.15), rng.uniform(least_contrast, 1.15)
    mix = (np.eye(3)[channels] * saturation + (1 - saturation) / 3) * contrast
    return cast(Pixels, cv2.transform(picture, np.hstack([mix, np.full((3, 1), rng.uniform(-15, 20))])))


def pixelated(picture: Pixels, rng: Random) -> Pixels:
    """With the stepped edges of pixel art."""
    share = rng.uniform(0.4, 0.7)
    coarse = cv2.resize(picture, None, fx=share, fy=share, interpolation=cv2.INTER_NEAREST_EXACT)
    return cast(Pixels, cv2.resize(coarse, picture.shape[1::-1], interpolation=cv2.INTER_NEAREST_EXACT))


def jumbled(picture: Pixels, rng: Random) -> Pixels:
    """A scene's own art, made into something that is no game: in tiles, turned over, or far too close."""
    height, width = picture.shape[:2]
    way = rng.choice(("tiles", "tiles", "turned", "close", "close"))
    if way == "turned":
        picture = np.rot90(picture, rng.choice((1, 2, 3)))
    if way == "tiles":
        side = rng.choice((8, 16, 16, 32))
        tiles = picture.reshape(height // side, side, width // side, side, 3).swapaxes(1, 2)
        shuffled = np.random.default_rng(rng.getrandbits(32)).permutation(tiles.reshape(-1, side, side, 3))
        picture = shuffled.reshape(tiles.shape).swapaxes(1, 2).reshape(picture.shape)
    zoom = rng.uniform(2.4, 6) if way == "close" else rng.uniform(1, 2.5)
    rows, columns = (round(side / zoom) for side in picture.shape[:2])
    top, left = rng.randint(0, picture.shape[0] - rows), rng.randint(0, picture.shape[1] - columns)
    part = picture[top : top + rows, left : left + columns]
    smoothing = rng.choice((cv2.INTER_NEAREST, cv2.INTER_CUBIC))
    return cast(Pixels, cv2.resize(part, (width, height), interpolation=smoothing))
