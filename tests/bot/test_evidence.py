"""What one wrong reading, or one lost tap, may and may not lead to."""

from random import Random

import numpy as np
import pytest
from blind_game import BlindGame, Link

from timbertap.basics.frame import FRAME_S
from timbertap.basics.side import Side
from timbertap.bot.fall import Fall, by_age
from timbertap.bot.pace import Pace
from timbertap.bot.pacer import Pacer
from timbertap.bot.spacing import Spacing
from timbertap.perception.tracking.evidence import Measurement, RowLikelihood, View
from timbertap.perception.tracking.hypothesis import Hypothesis, Transition, follow, survivors
from timbertap.perception.tracking.scenery import Scenery
from timbertap.perception.tracking.tracker import Tracker


def test_a_fall_learned_at_a_steady_pace_is_right_when_the_taps_stop():
    def lag(ages_s):
        return sum(max(0, 1 - age_s / (8 * FRAME_S)) for age_s in ages_s)

    fall, chops_s, rng = Fall(), np.arange(0, 200, 1.5) * FRAME_S, np.random.default_rng(0)
    for now_s in np.arange(60, 199) * FRAME_S:
        past_s = chops_s[chops_s <= now_s]
        fall.learn(by_age(past_s, now_s), lag(now_s - past_s) + rng.normal(0, 0.03))
    for now_s in chops_s[-1] + np.arange(12) * FRAME_S:
        assert fall.lag(by_age(chops_s, now_s)) == pytest.approx(lag(now_s - chops_s), abs=0.2)


def test_after_a_loss_taps_never_share_a_frame_again():
    spacing = Spacing()
    spacing.learn([1, FRAME_S], 0, lost=1)
    for _ in range(50):
        spacing.learn([0.8 * FRAME_S] * 4, 0, lost=0)
    assert spacing.gap_s > FRAME_S


def at_rest_after(chops):
    blind = BlindGame(Link(), 0)
    blind.play(chops)
    blind.chopper.tracker.write_off([1] * 8)
    return blind.chopper


def test_a_false_box_never_makes_it_guess_at_the_rules_of_a_tree_that_keeps_the_real_ones():
    chopper = at_rest_after(60)
    chopper.tracker.forget()
    boxes = [Measurement(0, Side.RIGHT), Measurement(1, Side.LEFT), Measurement(4, Side.LEFT)]
    for now_s in np.arange(10, 16, FRAME_S):
        chopper.see(View(boxes, 4.3, now_s))
        assert chopper.choose(now_s) is None


def test_a_chop_that_a_misreading_proved_is_taken_back():
    chopper = at_rest_after(20)
    landed, score = chopper.tracker.best.landed, chopper.counter.score
    chopper.tracker.note_tap()
    for frame, shown in enumerate([score + 1] * 2 + [score] * 2):
        chopper.see(View([], 4.3, chopper._pacer.taps_s[-1] + 0.2 + frame * FRAME_S, score=shown))
    assert (chopper.tracker.best.landed, chopper.tracker.in_flight) == (landed, 1)


def test_a_frame_that_shows_neither_branch_nor_score_proves_no_tap():
    chopper = at_rest_after(30)
    now_s, score = chopper._pacer.taps_s[-1] + 1, chopper.counter.score
    chopper.tracker.forget(chopper.tracker.best.landed)
    chopper.tracker.note_tap()
    for frame, shown in enumerate([score] * 30 + [None] * 4):
        chopper.see(View([], 4.3, now_s + frame * FRAME_S, score=shown))
    assert chopper.tracker.in_flight == 1


@pytest.mark.parametrize("pace", [Pace.CAREFUL, Pace.FLAT_OUT])
def test_a_cloud_that_passes_for_a_branch_does_not_kill(pace):
    for seed in range(3):
        blind, rng = BlindGame(Link(confidence=(0.8, 0.9)), seed, pace), Random(seed)

        def see_cloud(view, see=blind.chopper.see, rng=rng):
            cloud = [Measurement(4.25, Side.LEFT, rng.uniform(0.3, 0.65))] * (view.score > 5 and rng.random() < 0.5)
            see(view._replace(measurements=[*view.measurements, *cloud]))

        blind.chopper.see = see_cloud
        assert blind.play(200).end is None


def test_a_known_cloud_between_two_rows_counts_for_nothing_however_surely_it_is_boxed():
    scenery, branch = Scenery(), Measurement(3, Side.RIGHT, 0.85)
    scenery.discounted([branch, Measurement(4.5, Side.LEFT, 0.4)])
    assert [each.confidence for each in scenery.discounted([branch, Measurement(4.5, Side.LEFT, 0.8)])] == [0.85, 0]


def test_a_box_among_the_debris_does_not_make_scenery_of_a_branch_at_rest():
    boxes = [Measurement(1.7, Side.RIGHT, 0.9), Measurement(4, Side.LEFT, 0.7)]
    assert Scenery().discounted(boxes) == boxes


def test_one_false_box_under_a_branch_does_not_make_an_old_tree_crowded():
    tracker = Tracker()
    tracker.forget(landed=100)
    for frame in range(90):
        tracker.see(View([Measurement(2, Side.RIGHT), Measurement(3, Side.RIGHT)], 4.3, frame * FRAME_S))
    assert (tracker.best.is_crowded, tracker.crowded) == (True, False)


def test_hypotheses_that_lag_by_different_rows_are_not_merged():
    stripes = ((0.998, 0.001), (0.001, 0.001)) * 3
    assert len(survivors([Hypothesis(0, position, 5, 5, 0, stripes) for position in (2.5, 4.5)])) == 2


def test_a_tree_that_has_been_seen_half_way_is_never_taken_to_jump():
    fall = Fall()
    assert fall.may_be_jump
    for lag in (1.5, 2.5):
        fall.learn(by_age([0], 0), lag)
    assert not fall.may_be_jump


def test_a_slots_chances_never_add_up_to_more_than_one():
    hypothesis = Hypothesis(0, 0, 0, 0, 0, ((0.9, 0.05),))
    for ratios in ((300, 0.2), (0.0001, 0.0001)):
        rows = [RowLikelihood(*ratios, least_risk=0.03, low=False)]
        hypothesis = follow(hypothesis, Transition(0, 0, 0, 0, 1), rows, settled=False, crowded=False)
        assert sum(hypothesis.slots[0]) <= 1 + 1e-9


def test_a_lone_tap_at_the_start_is_waited_for_through_a_hiccup():
    pacer = Pacer(first_delay_s=0.1)
    pacer.note_new_picture(0)
    pacer.note_tap(0, firm=True)
    for frame in range(1, 150):
        pacer.note_new_picture(frame * FRAME_S)
    assert max(pacer.lateness(missing=1, timer=0.5)) < 1
