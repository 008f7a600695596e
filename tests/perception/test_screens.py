from dataclasses import replace
from random import Random

import cv2
import numpy as np
import pytest
from footage import at_rest

from timbertap.basics.frame import Frame
from timbertap.games.art import widgets
from timbertap.games.art.paint import CREAM, WHITE, blit_centred, lettering, pixels_of
from timbertap.games.timberman.machine import Machine
from timbertap.games.timberman.renderer import RED, Renderer
from timbertap.games.timberman.themes import THEMES
from timbertap.perception.boxes import Box, Kind
from timbertap.perception.finder import read_still
from timbertap.perception.reading import Screen, read_screen
from timbertap.perception.watcher import Watcher


def without_hud(look, **changes):
    renderer = Renderer()
    renderer._draw_hud = lambda snapshot: None
    return renderer.draw(replace(Machine(look).tick(), score=1, **changes))


def frame_of(canvas):
    return Frame(cv2.resize(pixels_of(canvas), (360, 640), interpolation=cv2.INTER_NEAREST))


@pytest.mark.parametrize("look", range(len(THEMES)))
def test_a_bare_tree_with_no_timer_bar_is_played(detector, look):
    assert Watcher(detector).look(frame_of(without_hud(look, rows=(0,) * 8))).reading.screen is Screen.PLAY


@pytest.mark.parametrize("look", range(len(THEMES)))
def test_a_title_screens_play_button_may_be_pressed(detector, look):
    canvas = without_hud(look)
    blit_centred(canvas, lettering("TIMBER", 58, WHITE, 3), 90, 70)
    button = blit_centred(canvas, widgets.draw_button(widgets.draw_icon("play", 19, RED), (68, 38), CREAM), 90, 291)
    reading = read_still(detector, frame_of(canvas))
    assert reading.is_title
    assert button.collidepoint(reading.play_button.x / 2, reading.play_button.y / 2)


@pytest.mark.parametrize("seed", range(14))
def test_a_plain_dialog_stops_play_or_is_known_to_cover_it(detector, seed):
    rng, (picture, _, _) = Random(seed), next(at_rest(seed, 1))
    x, y, width, height = rng.randint(100, 260), rng.randint(150, 480), rng.randint(60, 160), rng.randint(40, 90)
    cv2.rectangle(picture, (x - width, y - height), (x + width, y + height), [rng.randrange(256) for _ in "bgr"], -1)
    reading = read_still(detector, Frame(picture))
    assert reading.screen is not Screen.PLAY or any(cover.contains(x, y) for cover in reading.covers)


def test_the_first_instant_of_a_death_shows_in_the_hud_leaving(detector):
    watcher, before = Watcher(detector), next(at_rest(0, 1))[0]
    sliding = before.copy()
    sliding[:220, 80:280] = before[20:240, 80:280]
    assert [watcher.look(Frame(each)).reading.screen for each in (before, sliding)] == [Screen.PLAY, Screen.OVER]


@pytest.mark.parametrize(("part", "kept"), [("left", np.s_[:, 110:]), ("right", np.s_[:, :250]), ("top", np.s_[250:])])
def test_a_tree_that_is_cut_off_is_not_played(detector, part, kept):
    picture = next(picture for picture, _, player in at_rest(0, 30) if player == (1 if part == "left" else -1))
    reading = read_still(detector, Frame(picture[kept]))
    assert (reading.screen, f"cut off at its {part}" in reading.doubt) == (Screen.OTHER, True)


def test_several_players_at_several_trees_are_refused_but_two_games_are_not(detector):
    games = np.hstack([picture for picture, _, _ in at_rest(0, 3)])
    assert read_still(detector, Frame(games)).screen is Screen.PLAY
    watched = Watcher(detector).look(Frame(games[70:])).reading
    assert (watched.screen, "single-player" in watched.doubt) == (Screen.OTHER, True)


@pytest.mark.parametrize(("logo", "button", "is_title"), [(0.6, 0.12, True), (0.25, 0.6, True), (0.25, 0.12, False)])
def test_a_title_screen_needs_a_sure_logo_or_a_sure_button(logo, button, is_title):
    trunk, player = Box(Kind.TRUNK, 100, 350, 200, 500), Box(Kind.PLAYER, 10, 400, 90, 500)
    signs = Box(Kind.LOGO, 50, 50, 250, 150, logo), Box(Kind.PLAY_BUTTON, 110, 250, 190, 300, button)
    assert read_screen([trunk, player, *signs], trunk).is_title is is_title
