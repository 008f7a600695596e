from collections import Counter
from itertools import pairwise
from random import Random

import pytest
from blind_game import ScriptedPolicy

from timbertap.basics.ending import Ending
from timbertap.basics.side import Side
from timbertap.games.timberman.machine import Machine
from timbertap.games.timberman.rules import Round


def test_branches_follow_the_real_games_statistics():
    game, rows = Round(Random(0), drain=0), []
    for _ in range(30_000):
        rows.append(game.chop(ScriptedPolicy().choose(game.state)))
    places = [index for index, row in enumerate(rows) if row]
    gaps = Counter(upper - lower for lower, upper in pairwise(places))
    assert game.end is None
    assert gaps[1] == 0
    assert (gaps[2] / len(places), gaps[3] / len(places)) == pytest.approx((0.82, 0.145), abs=0.012)
    assert rows.count(-1) == pytest.approx(rows.count(1), rel=0.04)


@pytest.mark.parametrize(("rate", "score"), [(2, 22), (3, 56), (4, 149), (5, 307)])
def test_the_timer_gives_the_real_games_scores(rate, score):
    game = Round(Random(0))
    while not game.end:
        game.chop(ScriptedPolicy().choose(game.state))
        game.wait(1 / rate)
    assert (game.end, game.score) == (Ending.TIMER, pytest.approx(score, rel=0.05))


@pytest.mark.parametrize(
    ("row6", "row5", "end"), [(-1, 0, Ending.BRANCH), (0, -1, Ending.BRANCH), (1, 0, None), (0, 1, None)]
)
def test_a_branch_on_his_side_in_row_5_or_6_kills(row6, row5, end):
    game = Round(Random(0))
    game.rows[0], game.rows[1] = row6, row5
    game.chop(Side.LEFT)
    assert game.end is end


def test_the_machine_takes_one_tap_a_frame():
    machine = Machine(0)
    machine.tap(0.2, 0.6)
    machine.tap(0.2, 0.6)
    assert [machine.tick().score for _ in range(3)] == [1, 2, 2]
