import csv
from random import Random

import numpy as np
import onnx
import pytest
from blind_game import ScriptedPolicy
from command import in_process
from footage import at_rest

from timbertap import weights
from timbertap.basics.ending import Ending
from timbertap.basics.frame import Frame
from timbertap.datasets.media.reading import read_picture
from timbertap.datasets.synthetic.clutter import draw_clutter
from timbertap.games.art.paint import pixels_of
from timbertap.games.timberman.machine import Machine
from timbertap.games.timberman.renderer import Renderer
from timbertap.games.timberman.themes import THEMES
from timbertap.perception import lens
from timbertap.perception.ending import read_ending
from timbertap.perception.finder import find_game
from timbertap.perception.reading import Screen
from timbertap.perception.watcher import Watcher

NIGHT = 2


@pytest.mark.parametrize("look", range(len(THEMES)))
@pytest.mark.slow
def test_the_game_is_found_at_any_size_and_place_on_a_cluttered_desktop(detector, look):
    rng = Random(look)
    height = rng.randrange(400, 1080)
    for picture, state, player in at_rest(look, 4, (height * 9 // 16, height)):
        desktop = pixels_of(draw_clutter(rng, (1920, 1080)))[..., :3].copy()
        top, left = (rng.randint(0, room - size) for room, size in zip(desktop.shape[:2], picture.shape, strict=False))
        desktop[top : top + height, left : left + picture.shape[1]] = picture
        reading = find_game(detector, Frame(desktop))
        assert (reading.state[1:], reading.player) == (state[1:], player)


@pytest.mark.slow
def test_nothing_is_played_or_pressed_where_there_is_no_game(detector):
    pictures = [pixels_of(draw_clutter(Random(seed), (800, 600))).copy() for seed in range(40)]
    pictures += [np.zeros((1, 1, 3), np.uint8), np.zeros((900, 500, 3), np.uint8)]
    assert {find_game(detector, Frame(picture)).screen for picture in pictures} == {Screen.OTHER}


@pytest.mark.parametrize(
    ("folder", "least"),
    [("android", 0.995), ("desktop", 0.97), ("emulator-window", 0.97), ("clone-phaser", 0.97), ("clone-js", 0.97)],
)
@pytest.mark.slow
def test_real_frames(detector, frames, folder, least):
    rows, players = [], []
    for truth in csv.DictReader((frames / folder / "truth.csv").read_text().splitlines()):
        reading = find_game(detector, Frame(read_picture(frames / folder / truth["file"])))
        state = reading.state
        if truth["screen"] != "play":
            assert state is None, truth["file"]
            continue
        players.append(reading.player == int(truth["player"]))
        if truth["moving"] != "1":
            rows.append(bool(state) and all(truth[f"row{row}"] in ("", str(state[row - 1])) for row in (2, 3, 4)))
    assert min(np.mean(rows), np.mean(players)) >= least


def test_bad_weights_get_one_line(tmp_path):
    damaged, foreign = tmp_path / "damaged.onnx", tmp_path / "foreign.onnx"
    damaged.write_bytes(weights.DETECTOR.read_bytes()[:5000])
    model = onnx.load(weights.DETECTOR)
    onnx.helper.set_model_props(model, {"classes": "cat,dog"})
    onnx.save(model, foreign)
    in_process("demo", "--detector", tmp_path / "absent.onnx").refused("absent.onnx", "no detector")
    in_process("demo", "--detector", damaged).refused(damaged, "damaged")
    in_process("demo", "--detector", foreign).refused(foreign, "other classes")
    in_process("demo", "--policy", damaged).refused(damaged)


@pytest.mark.parametrize("chops", range(5, 17))
def test_dark_bushes_behind_the_tombstone_are_no_branch(detector, chops):
    machine = Machine(NIGHT, drain=0)
    for _ in range(chops):
        machine.tap(0.5 + ScriptedPolicy().choose(machine.round.state) / 4, 0.6)
        machine.tick()
    machine.round.timer = 0
    frame = Frame(Renderer().pixels([machine.tick() for _ in range(45)][-1], (360, 640)))
    reading = Watcher(detector).look(frame).reading
    assert read_ending(reading, reading.grid) is Ending.TIMER


def test_a_huge_picture_is_searched_in_tiles_and_a_game_on_their_seam_is_found(detector, monkeypatch):
    monkeypatch.setattr(lens, "TILE_SIDE", 256)
    sizes, detect = [], detector.detect
    monkeypatch.setattr(detector, "detect", lambda view, *place: sizes.append(view.shape) or detect(view, *place))
    picture, state, _ = next(at_rest(0, 1, (225, 400)))
    for left in range(200, 520, 40):
        desktop = np.pad(picture, ((left // 2, 600 - left // 2), (left, 1400 - left), (0, 0)))
        assert find_game(detector, Frame(desktop)).state[1:] == state[1:]
    assert max(height * width for height, width, _ in sizes) <= (256 + 2 * lens.TILE_MARGIN + 32) ** 2
