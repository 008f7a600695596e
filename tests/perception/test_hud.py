import itertools
from dataclasses import replace
from random import Random

import av
import cv2
import numpy as np
import pytest
from footage import played, write_video

from timbertap.basics.frame import Frame
from timbertap.games.timberman.machine import Machine
from timbertap.games.timberman.renderer import Renderer
from timbertap.games.timberman.themes import THEMES
from timbertap.perception.finder import read_still
from timbertap.perception.hud import BLANK, chance_of_spelling
from timbertap.perception.watcher import Watcher


def shown(look, size=(360, 640), **changes):
    return Renderer().pixels(replace(Machine(look).tick(), **changes), size)[..., :3].copy()


@pytest.mark.parametrize("digits", [[3], [3, 3], [3, 5]])
def test_the_chance_of_a_number_is_that_of_all_its_spellings(digits):
    columns = np.random.default_rng(0).dirichlet(np.ones(BLANK + 1), 5)
    paths = itertools.product((3, 5, BLANK), repeat=5)
    spellings = [path for path in paths if [each for each, _ in itertools.groupby(path) if each != BLANK] == digits]
    total = sum(columns[range(5), path].prod() for path in spellings)
    assert chance_of_spelling(digits, columns.tolist()) == pytest.approx(total)


@pytest.mark.parametrize("look", range(len(THEMES)))
def test_score_and_timer_are_read_from_one_picture_at_any_size(detector, look):
    rng = Random(look)
    for digits, height in zip((1, 2, 3, 4), rng.sample((320, 640, 900, 1600), 4), strict=True):
        score, timer = rng.randrange(10 ** (digits - 1), 10**digits), rng.random()
        reading = read_still(detector, Frame(shown(look, (height * 9 // 16, height), score=score, timer=timer)))
        assert (reading.score, reading.timer) == (score, pytest.approx(timer, abs=0.03))


@pytest.mark.slow
def test_the_score_is_read_on_the_frame_in_which_it_changes_after_h264_too(detector, tmp_path):
    pictures, truths = zip(*((picture, (game.score, game.timer)) for picture, game in played(3, 120, 2)), strict=True)
    watcher = Watcher(detector)
    with av.open(str(write_video(tmp_path / "a.mp4", pictures))) as video:
        for index, (frame, (score, timer)) in enumerate(zip(video.decode(video=0), truths, strict=True)):
            reading = watcher.look(Frame(frame.to_ndarray(format="bgr24"), index / 60)).reading
            assert (reading.score, reading.timer) == (score, pytest.approx(timer, abs=0.03))


@pytest.mark.parametrize("seed", range(12))
def test_a_counter_that_is_partly_covered_is_not_misread(detector, seed):
    rng = Random(seed)
    picture, left = shown(seed, score=180), rng.randint(170, 200)
    cv2.rectangle(picture, (left, rng.randint(120, 205)), (left + 150, 260), [rng.randrange(256) for _ in "bgr"], -1)
    assert read_still(detector, Frame(picture)).score in (None, 180)
