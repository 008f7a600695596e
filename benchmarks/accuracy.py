"""Reads real frames one by one, as they are, padded and pasted on a desktop; pictures with no game; and endings.

python benchmarks/accuracy.py FRAMES [DETECTOR.onnx]
"""

import csv
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path
from random import Random

import cv2
import numpy as np
from common import heading, row

from timbertap import weights
from timbertap.basics.ending import Ending
from timbertap.basics.frame import Frame, Pixels
from timbertap.datasets.media.reading import read_picture
from timbertap.datasets.synthetic.clutter import draw_clutter
from timbertap.games.art.paint import pixels_of
from timbertap.perception.detector import Detector
from timbertap.perception.ending import looked_behind_tombstone, read_ending
from timbertap.perception.finder import find_game, read_still
from timbertap.perception.reading import Screen

FIGURES = "rows_2_to_4", "all_rows", "player", "score", "score_not_wrong", "game_over", "no_chop_outside_play"


def truths(folder: Path) -> Iterable[dict[str, str]]:
    return csv.DictReader((folder / "truth.csv").read_text().splitlines())


def score(detector: Detector, folder: Path, title: str, change: Callable[[Pixels], Pixels] = np.asarray) -> None:
    marks: dict[str, list[bool]] = defaultdict(list)
    for truth in truths(folder):
        reading = read_still(detector, Frame(change(read_picture(folder / truth["file"]))))
        state = reading.state
        if truth["screen"] != "play":
            marks["no_chop_outside_play"].append(state is None)
            marks["game_over"] += [reading.screen is Screen.OVER] * (truth["screen"] == "over")
            continue
        marks["player"].append(reading.player == int(truth["player"]))
        if truth.get("score"):
            marks["score"].append(reading.score == int(truth["score"]))
            marks["score_not_wrong"].append(reading.score in (None, int(truth["score"])))
        if truth["moving"] != "1":
            right = [truth[f"row{index + 1}"] in ("", state and str(state[index])) for index in range(6)]
            marks["rows_2_to_4"].append(all(right[1:4]))
            marks["all_rows"].append(all(right))
    cells = (f"{np.mean(marks[name]):.1%} of {len(marks[name])}" if marks[name] else "" for name in FIGURES)
    row(title, *cells)


def padded(picture: Pixels) -> Pixels:
    extra = round(picture.shape[1] * 20 / 9) - picture.shape[0]
    return np.pad(picture, ((extra // 2, extra - extra // 2), (0, 0), (0, 0)))


def pasted(picture: Pixels, rng: Random) -> Pixels:
    width, height = rng.choice(((1366, 768), (1920, 1080), (1920, 1080), (2560, 1440), (3840, 2160)))
    desktop = cv2.resize(pixels_of(draw_clutter(rng, (1280, 720)))[..., :3].copy(), (width, height))
    tall = rng.randint(400, height)
    wide = tall * picture.shape[1] // picture.shape[0]
    top, left = rng.randint(0, height - tall), rng.randint(0, width - wide)
    desktop[top : top + tall, left : left + wide] = cv2.resize(picture, (wide, tall), interpolation=cv2.INTER_AREA)
    return desktop


def without_a_game(kind: str, rng: Random, real: list[Path]) -> Pixels:
    """Drawn desktops, and real frames made into something else: shuffled in tiles, turned over, or cut to a corner."""
    if kind == "desktop":
        return pixels_of(draw_clutter(rng, rng.choice(((1280, 720), (540, 960), (800, 600)))))[..., :3].copy()
    picture = cv2.resize(read_picture(rng.choice(real)), (540, 960))
    if kind == "tiles":
        tiles = [tile for row in np.vsplit(picture, 16) for tile in np.hsplit(row, 9)]
        rng.shuffle(tiles)
        return np.vstack([np.hstack(tiles[start : start + 9]) for start in range(0, 144, 9)])
    return picture[::-1].copy() if kind == "upside down" else cv2.resize(picture[:480, :270], (540, 960))


def endings(detector: Detector, folder: Path) -> Counter[Ending]:
    """Of the pictures with a tombstone. Their truth does not say how the round ended."""
    counts: Counter[Ending] = Counter()
    for truth in truths(folder):
        if truth["screen"] == "over":
            frame = Frame(read_picture(folder / truth["file"]))
            reading = find_game(detector, frame)
            grid = reading.grid
            if reading.tombstone and grid:
                counts[read_ending(looked_behind_tombstone(detector, frame, reading), grid)] += 1
    return counts


def main(frames: Path, model: Path = weights.DETECTOR) -> None:
    detector, rng = Detector(model), Random(0)
    folders = [truth.parent for truth in sorted(frames.glob("*/truth.csv"))]
    heading("Frames", *FIGURES)
    for folder in folders:
        score(detector, folder, folder.name)
    score(detector, frames / "android", "android, padded to 20:9", padded)
    score(detector, frames / "android", "android, on a desktop", lambda picture: pasted(picture, rng))
    score(detector, frames / "android", "android, at 180x320", lambda picture: cv2.resize(picture, (180, 320)))
    read_as = Ending.BRANCH, Ending.TIMER, Ending.UNKNOWN
    heading("Tombstones", *read_as)
    for folder in folders:
        counts = endings(detector, folder)
        row(folder.name, *(counts[ending] for ending in read_as))
    real = sorted(frames.glob("*/*.jpg"))
    heading("No game", "Pictures", "Would be tapped")
    for kind, count in (("desktop", 500), ("tiles", 100), ("upside down", 100), ("corner", 100)):
        readings = (find_game(detector, Frame(without_a_game(kind, rng, real))) for _ in range(count))
        row(kind, count, sum(each.screen is Screen.PLAY or each.play_button is not None for each in readings))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
