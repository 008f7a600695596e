from dataclasses import replace
from random import Random

import pytest

from timbertap.perception.boxes import Box, Kind
from timbertap.perception.grid import read_state
from timbertap.perception.reading import read_screen
from timbertap.perception.survey import Survey

TRUNK = Box(Kind.TRUNK, 450, 1350, 550, 1500)


def picture(rng, rows, row_height, rise=0.6, player_rows=1.2):
    """`rows` run from the ground up."""
    player = Box(Kind.PLAYER, 360, 1500 - player_rows * row_height, 440, 1500)
    places = [(side, 1500 - (row + rise + rng.gauss(0, 0.03)) * row_height) for row, side in enumerate(rows) if side]
    branches = [Box(Kind.BRANCH, 450 + 100 * side, y - 15, 550 + 100 * side, y + 15, 0.85) for side, y in places]
    return read_screen([TRUNK, player, *branches], TRUNK, timed=False)


def surveyed(pictures):
    survey = None
    for reading in pictures:
        survey = survey or Survey(TRUNK, reading)
        survey.add(reading)
        if survey.done or survey.doubt:
            break
    return survey, reading


@pytest.mark.parametrize("seed", range(60))
def test_rows_of_half_a_trunk_width_to_two_are_measured_in_a_few_chops(seed):
    rng = Random(seed)
    height, rise, player_rows = 50 * 4 ** rng.random(), rng.uniform(0.45, 0.8), rng.uniform(0.8, 1.6)
    tree = [0, 0, *(rng.choice((-1, 0, 0, 1)) for _ in range(30))]
    survey, last = surveyed(picture(rng, tree[chops : chops + 6], height, rise, player_rows) for chops in range(20))
    assert (survey.done, survey.doubt) == (True, "")
    assert read_state(last.branches, survey.grid)[::-1] == tuple(tree[survey.pictures - 1 :][:6])


@pytest.mark.parametrize("chops_apart", [1, 2])
def test_the_fall_tells_what_the_spacing_cannot(chops_apart):
    """Branches 146 apart are the original's every other row. Here they are next to each other."""
    rng, tree = Random(0), [0, 0, 1, -1, -1, 1, 1, -1, 1, 1, -1, -1, 1, -1, 1, 1]
    chops = range(0, 10, chops_apart)
    survey, _ = surveyed(replace(picture(rng, tree[at : at + 6], 146, 0.35, 0.62), score=at) for at in chops)
    assert (survey.done, survey.grid.row_height) == (True, pytest.approx(146, rel=0.04))


def test_branches_that_keep_to_no_rows_are_a_doubt():
    rng = Random(1)

    def scattered():
        while True:
            yield picture(rng, [0, 0, 1, 0, -1, 1], rng.uniform(55, 110), rng.uniform(0.3, 1.3))

    # Now and then the first few pictures agree with some lattice by chance.
    assert sum("rows" in surveyed(scattered())[0].doubt for _ in range(20)) >= 17
