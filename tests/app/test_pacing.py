"""Tracker and pacing together, without pixels."""

from statistics import median

import pytest
from blind_game import Link, hostile_link, play_blind

from timbertap.bot.pace import Pace
from timbertap.bot.shield import MOST_IN_FLIGHT


@pytest.mark.parametrize("seed", range(40))
def test_no_link_is_bad_enough_to_kill_at_the_default_pace(seed, actor):
    game, _ = play_blind(hostile_link(seed), 200, seed, policy=actor)
    assert (game.end, game.score) == (None, 200)


def test_several_taps_are_in_flight():
    game, pacer = play_blind(Link(delay_s=0.1), 300, 0)
    assert game.score / game.played_s > 2 / pacer.delay_s


def test_the_games_least_gap_is_learned():
    game, pacer = play_blind(Link(least_gap_s=0.12), 200, 0)
    assert game.end is None
    assert 0.11 < pacer.spacing.gap_s < 0.16


@pytest.mark.parametrize("polls", [False, True])
def test_taps_stay_down_for_a_frame_only_where_the_game_needs_it(polls):
    game, pacer = play_blind(Link(polls=polls), 100, 0)
    assert (game.end, pacer.spacing.hold_s > 1 / 60) == (None, polls)


def test_flat_out_is_faster():
    careful, flat_out = (play_blind(Link(), 400, 0, pace)[0] for pace in (Pace.CAREFUL, Pace.FLAT_OUT))
    assert flat_out.end is None
    assert flat_out.played_s < 0.75 * careful.played_s


@pytest.mark.parametrize("seed", range(8))
def test_flat_out_keeps_its_place_over_bare_stretches(seed, actor):
    game, _ = play_blind(Link(delay_s=0.1), 600, seed, Pace.FLAT_OUT, actor)
    assert (game.end, game.score) == (None, 600)


def test_flat_out_turns_careful_once_a_picture_shows_a_lost_tap(actor):
    games = [play_blind(Link(lost_tap_number=200), 400, seed, Pace.FLAT_OUT, actor)[0] for seed in range(16)]
    # Only the taps that were already on their way may kill.
    assert all(game.score < 200 + MOST_IN_FLIGHT for game in games if game.end)
    unharmed = play_blind(Link(), 400, 0, Pace.FLAT_OUT, actor)[0]
    assert median(game.played_s for game in games if not game.end) > 1.2 * unharmed.played_s
