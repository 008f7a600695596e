import pytest
from hypothesis import given
from hypothesis import strategies as st

from timbertap.games.timberman.rules import reachable_states
from timbertap.perception.boxes import Box, Kind
from timbertap.perception.grid import Grid, fit_grid, read_state
from timbertap.perception.reading import Screen, read_screen
from timbertap.perception.survey import game_area

TRUNK = Box(Kind.TRUNK, 300, 850, 600, 1300)
PLAYER = Box(Kind.PLAYER, 20, 1020, 290, 1310)
TIMER = Box(Kind.TIMER, 200, 50, 700, 150)
STONE = PLAYER._replace(kind=Kind.TOMBSTONE)
BUTTON = Box(Kind.PLAY_BUTTON, 300, 1380, 600, 1540)
LOGO = Box(Kind.LOGO, 100, 100, 800, 450)


def branch(side, y, confidence=1.0):
    return Box(Kind.BRANCH, 450 + side * 300 - 150, y - 70, 450 + side * 300 + 150, y + 70, confidence)


def test_rows_run_from_the_top_down_to_the_players_level():
    branches = [branch(1, 80), branch(-1, 730), branch(1, 1170), branch(-1, 1390), branch(-1, -140)]
    assert read_state(branches, Grid(450, 1170, 219)) == (1, 0, 0, -1, 0, 1)


def test_the_surer_of_two_boxes_takes_the_row():
    assert read_state([branch(1, 1170, 0.9), branch(-1, 1170, 0.5)], Grid(450, 1170, 219))[-1] == 1


@given(st.sampled_from(reachable_states()), st.floats(0.69, 0.77), st.floats(0.45, 0.85))
def test_the_fitted_grid_is_never_a_row_off(state, row_height, rise):
    truth = Grid(450, 1300 - rise * row_height * 300, row_height * 300)
    branches = [branch(side, truth.y_of(5 - row)) for row, side in enumerate(state) if side]
    assert read_state(branches, fit_grid(TRUNK, branches)) == state


@pytest.mark.parametrize(
    ("boxes", "screen", "presses"),
    [
        ([PLAYER, TIMER], Screen.PLAY, False),
        ([STONE, BUTTON], Screen.OVER, True),
        ([STONE, BUTTON._replace(left=620, right=880)], Screen.OVER, False),
        ([STONE, BUTTON, Box(Kind.MENU, 100, 900, 800, 1580)], Screen.OVER, False),
        ([PLAYER, BUTTON], Screen.OTHER, False),
        ([PLAYER, TIMER, Box(Kind.MENU, 100, 300, 800, 900)], Screen.OTHER, False),
        ([PLAYER._replace(top=800, bottom=1090), TIMER], Screen.OTHER, False),
        ([TIMER], Screen.OTHER, False),
        ([PLAYER, LOGO, BUTTON], Screen.OTHER, True),
        ([PLAYER, LOGO, BUTTON, Box(Kind.MENU, 100, 500, 800, 900)], Screen.OTHER, False),
        ([STONE, BUTTON, Box(Kind.COVER, 100, 1350, 800, 1580)], Screen.OVER, False),
        ([PLAYER, TIMER, Box(Kind.COVER, 500, 900, 800, 1100)], Screen.OTHER, False),
        ([PLAYER, TIMER, Box(Kind.COVER, 100, 0, 800, 300)], Screen.PLAY, False),
    ],
    ids=[
        "play",
        "over",
        "arrow off centre",
        "revive offer",
        "shop",
        "pause",
        "ground a row off",
        "no player",
        "title",
        "logo and board",
        "advert",
        "low cover",
        "high cover",
    ],
)
def test_screens(boxes, screen, presses):
    reading = read_screen(boxes, TRUNK)
    assert (reading.screen, reading.play_button is not None) == (screen, presses)


def test_a_timer_bar_below_the_ground_leaves_the_games_area_whole():
    trunk = Box(Kind.TRUNK, 200, 450, 300, 600)
    assert game_area(trunk, top=630).height > 3 * trunk.width
