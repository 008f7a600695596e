"""Tracker and pacing together, without pixels."""

from dataclasses import replace
from random import Random
from statistics import median

import pytest
from blind_game import BlindGame, Link, hostile_link, play_blind

from timbertap.bot.pace import Pace
from timbertap.bot.pacer import Pacer
from timbertap.games.timberman.machine import Machine
from timbertap.games.timberman.quirks import Quirk
from timbertap.perception.tracking.evidence import View
from timbertap.perception.tracking.tuning import TUNING

pytestmark = pytest.mark.slow
with_and_without_a_counter = pytest.mark.parametrize("counter", [1, 0], ids=["counter", "no counter"])


@pytest.mark.parametrize("seed", range(40))
def test_no_link_is_bad_enough_to_kill_at_the_careful_pace(seed, actor):
    game, _ = play_blind(hostile_link(seed), 200, seed, policy=actor)
    assert (game.end, game.score) == (None, 200)


@pytest.mark.parametrize("seed", [20028, 20212, 20285, 20388, 20774])
def test_a_rounds_opening_is_safe_while_the_fall_is_unknown(seed, actor):
    game, _ = play_blind(hostile_link(seed), 30, seed, policy=actor)
    assert (game.end, game.score) == (None, 30)


@with_and_without_a_counter
@pytest.mark.parametrize("screenshot_s", [0, 0.3], ids=["stream", "screenshots"])
def test_no_hiccup_kills(counter, screenshot_s, actor):
    link = Link(hiccups=0.05, counter=counter, screenshot_s=screenshot_s)
    games = [BlindGame(link, seed, Pace.AUTO, actor) for seed in range(3)]
    assert [game.play(300).end for game in games] == [None] * 3
    assert sum(game.hiccups for game in games) > 12


@with_and_without_a_counter
def test_no_hiccup_kills_in_an_untimed_game_that_loses_fast_taps(counter, actor):
    link = Link(0.04, jitter=0.5, hiccups=0.02, counter=counter, has_bar=False, one_a_frame=True)
    games = [BlindGame(link, seed, Pace.AUTO, actor) for seed in (0, 9, 10)]
    assert [game.play(100).end for game in games] == [None] * 3
    assert sum(game.sent for game in games) > 306


@pytest.mark.parametrize("seed", [23, 37, 38, 42, 47])
def test_missed_boxes_do_not_move_a_tree_whose_taps_are_held(seed, actor):
    rng, noise = Random(seed), {"dropped_frames": 0.3, "missed_boxes": 0.4, "false_boxes": 0.3, "clear_misses": 0.01}
    link = Link(rng.choice((0, 0.05, 0.2)), hiccups=0.05, counter=0, stripes=rng.choice((0, 0.6)), **noise)
    assert play_blind(link, 90, seed, policy=actor)[0].end is None


def test_held_taps_that_land_one_by_one_are_not_given_up_half_way():
    pacer = Pacer(first_delay_s=0.1)
    pacer.note_new_picture(0)
    pacer.note_tap(0, firm=False)
    pacer.note_tap(0.02, firm=False)
    for frame in range(1, 60):
        pacer.note_new_picture(frame / 60)
    pacer.note_chop()
    assert max(pacer.lateness(missing=1, timer=0.5)) < 1


@with_and_without_a_counter
@pytest.mark.parametrize("quirk", Quirk)
def test_it_copes_with_each_quirk(quirk, counter, actor):
    game, _ = play_blind(Link(quirks=(quirk,), counter=counter), 150, 0, policy=actor)
    assert (game.end, game.score) == (None, 150)


def test_a_link_that_has_proved_lossy_is_not_waited_for(actor):
    game, _ = play_blind(Link(delay_s=0.1, lost_taps=0.02), 800, 0, policy=actor)
    assert game.score / game.played_s > 11


def test_a_lost_tap_is_waited_for_only_as_long_as_the_bar_allows(actor):
    machine = Machine(0, drain=5)  # A full bar lasts less than a hiccup.
    game = BlindGame(Link(lost_tap_number=60), 0, Pace.CAREFUL, actor, machine=machine).play(100)
    assert (game.end, game.score) == (None, 100)


def test_the_counter_makes_the_careful_pace_faster(actor):
    counted, uncounted = (play_blind(Link(counter=counter), 300, 0, policy=actor)[0] for counter in (1, 0))
    assert counted.played_s < 0.8 * uncounted.played_s


@pytest.mark.parametrize("seed", range(3))
def test_the_count_is_the_games_through_losses_stalls_and_misreadings(seed, actor):
    link = Link(delay_s=0.06, lost_taps=0.05, stalls=0.002, stripes=0.9, counter=0.8, wrong_scores=0.02)
    blind = BlindGame(link, seed, policy=actor)
    game = blind.play(200)
    assert game.end is None
    assert 0 <= game.score - blind.chopper.counter.score <= TUNING.most_in_flight


def test_one_misreading_does_not_prove_taps_that_are_too_young_to_show(actor):
    blind = BlindGame(Link(delay_s=0.3), 0, policy=actor)
    see, tracker, misread = blind.chopper.see, blind.chopper.tracker, []

    def see_too_much(view):
        limit = tracker.best.limit
        if limit > 20 and not misread and view.time_s - blind.pacer.taps_s[-1] < 0.02:
            see(view._replace(score=limit))
            misread.append(limit - tracker.best.landed)
        else:
            see(view)

    blind.chopper.see = see_too_much
    assert blind.play(60).end is None
    assert misread[0] > 0


def test_a_tree_is_read_again_to_the_end_where_pictures_are_few(actor):
    blind = BlindGame(Link(), 0, policy=actor)
    blind.play(20)
    chopper, tracker = blind.chopper, blind.chopper.tracker
    tracker.write_off([1] * 8)
    tracker.forget()
    for now_s in (60 + step / 3 for step in range(30)):
        chopper.see(View([], 4.3, now_s))
        if chopper.choose(now_s):
            return
    pytest.fail("It never tapped again.")


def test_auto_is_careful_while_that_holds_the_timer_and_then_outlasts_it(actor):
    def played(pace, chops):
        return BlindGame(Link(delay_s=0.1), 0, pace, actor, machine=Machine(0, drain=2)).play(chops)

    assert played(Pace.AUTO, 400).played_s == pytest.approx(played(Pace.CAREFUL, 400).played_s, rel=0.03)
    careful, auto = played(Pace.CAREFUL, 9999), played(Pace.AUTO, 9999)
    assert (careful.end, auto.end) == ("timer", "timer")
    assert auto.score > 1.25 * careful.score


def test_on_a_lossy_link_auto_risks_nothing_until_the_bar_is_nearly_empty(actor):
    for seed in range(4):
        game = BlindGame(Link(0.1, lost_taps=0.02), seed, Pace.AUTO, actor, machine=Machine(seed, drain=2)).play(9999)
        assert game.end == "timer" or game.timer < 2 * TUNING.last_reserve


def test_several_taps_are_in_flight():
    game, pacer = play_blind(Link(delay_s=0.1), 300, 0)
    assert game.score / game.played_s > 2 / pacer.delay_s


@pytest.mark.parametrize("delay_ms", range(30, 48, 2))
def test_two_taps_that_fall_either_side_of_a_frame_prove_no_gap(delay_ms, actor):
    """Taps answer frames, so at some delays every pair straddles one."""
    link = Link(delay_ms / 1000, jitter=0.1, one_a_frame=True, falls=False)
    game, pacer = play_blind(link, 150, 0, Pace.FLAT_OUT, actor)
    assert (game.end, pacer.spacing.gap_s > 1 / 60) == (None, True)


def test_one_lost_tap_in_hundreds_does_not_cost_auto_its_reserve(actor):
    links = (Link(0.1, lost_tap_number=lost, one_a_frame=True) for lost in (0, 60))
    clean, blemished = (BlindGame(link, 0, Pace.AUTO, actor, timed=True).play(9999) for link in links)
    assert blemished.score > 0.95 * clean.score  # The loss widens the gap a little. With no reserve it is 0.9.


def test_a_death_flat_out_ends_taps_that_share_a_frame(actor):
    blind = BlindGame(Link(), 0, Pace.FLAT_OUT, actor)
    blind.play(100)
    assert blind.pacer.spacing.gap_s < 1 / 60
    blind.chopper.note_death()
    assert blind.pacer.spacing.gap_s > 1 / 60


def test_the_games_least_gap_is_learned():
    game, pacer = play_blind(Link(least_gap_s=0.12), 200, 0)
    assert game.end is None
    assert 0.11 < pacer.spacing.gap_s < 0.16


@pytest.mark.parametrize("polls", [False, True])
def test_taps_stay_down_for_a_frame_only_where_the_game_needs_it(polls):
    game, pacer = play_blind(Link(polls=polls), 100, 0)
    assert (game.end, pacer.spacing.hold_s > 1 / 60) == (None, polls)


@with_and_without_a_counter
def test_flat_out_is_faster(counter):
    link = Link(delay_s=0.06, counter=counter)
    careful, flat_out = (play_blind(link, 400, 0, pace)[0] for pace in (Pace.CAREFUL, Pace.FLAT_OUT))
    uncounted = play_blind(replace(link, counter=0), 400, 0)[0] if counter else careful
    assert flat_out.end is None
    assert flat_out.played_s < min(0.75 * uncounted.played_s, 0.9 * careful.played_s)


@with_and_without_a_counter
@pytest.mark.parametrize("seed", range(4))
def test_flat_out_keeps_its_place_over_bare_stretches(seed, counter, actor):
    game, _ = play_blind(Link(delay_s=0.1, counter=counter), 600, seed, Pace.FLAT_OUT, actor)
    assert (game.end, game.score) == (None, 600)


@with_and_without_a_counter
def test_flat_out_turns_careful_once_a_picture_shows_a_lost_tap(counter, actor):
    link = Link(lost_tap_number=200, counter=counter)
    games = [play_blind(link, 400, seed, Pace.FLAT_OUT, actor)[0] for seed in range(12)]
    # Only the taps that were already on their way may kill.
    assert all(game.score < 200 + TUNING.most_in_flight for game in games if game.end)
    unharmed = play_blind(replace(link, lost_tap_number=0), 400, 0, Pace.FLAT_OUT, actor)[0]
    assert median(game.played_s for game in games if not game.end) > 1.2 * unharmed.played_s
