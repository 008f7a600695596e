"""Why a round ended, and the score that a counter gives, from moments made by hand."""

from random import Random

import pytest

from timbertap.app.replay.moments import Moment
from timbertap.app.replay.round_story import RoundStory
from timbertap.app.replay.scorekeeper import scored
from timbertap.basics.ending import Ending
from timbertap.basics.side import Side
from timbertap.basics.tap import Tap
from timbertap.bot.rounds import RoundTally
from timbertap.perception.boxes import Box, Kind
from timbertap.perception.reading import Reading, Screen
from timbertap.perception.watcher import Sight

BARE = (0,) * 6
GRAVE_ON_THE_LEFT = {"trunk": Box(Kind.TRUNK, 40, 0, 60, 30), "figure": Box(Kind.TOMBSTONE, 10, 0, 30, 30)}


def seen(time_s, screen=Screen.PLAY, reading=None, side=None, state=BARE, **beliefs):
    sight = Sight(Reading(screen, [], **reading or {}), time_s, changed=True)
    return Moment(time_s, sight, state=state, tap=side and Tap((0, 0), side, 0), tap_state=BARE, **beliefs)


def story_of(*moments):
    story = RoundStory()
    for number, moment in enumerate(moments):
        story.follow(moment, number, moment.time_s)
    return story


def test_the_fatal_tap_is_the_one_that_turned_back_under_the_branch():
    tree, sides = (0, 0, 0, 0, 0, -1), [Side.RIGHT, Side.LEFT, Side.LEFT]
    taps = [seen(place / 10, side=side, state=tree, in_flight=place + 1) for place, side in enumerate(sides)]
    dying = [
        seen(0.3, Screen.OVER, GRAVE_ON_THE_LEFT),
        seen(0.35, in_flight=3),
        seen(0.4, Screen.OVER, GRAVE_ON_THE_LEFT),
    ]
    story = story_of(*taps, *dying)
    assert "left tap at 0:00.10" in story.why(Ending.BRANCH)
    assert "lost or late" in story.why(Ending.BRANCH)
    assert ([tap.is_fatal for tap in story.taps], story.end_frame) == ([False, True, False], 3)


def test_a_branch_that_was_never_tracked_was_misread():
    story = story_of(seen(0, side=Side.LEFT, in_flight=1), seen(0.1, Screen.OVER, GRAVE_ON_THE_LEFT))
    assert "misread" in story.why(Ending.BRANCH)


@pytest.mark.parametrize(
    ("waiting", "cause"),
    [
        (lambda time_s: seen(time_s, chops=1, in_flight=1, side=Side.LEFT if time_s == 1.1 else None), "no effect"),
        (lambda time_s: seen(time_s, chops=1), "not sure enough"),
        (lambda time_s: seen(time_s, Screen.OTHER, {"doubt": "an advert"}, chops=1), "not recognised (an advert)"),
        (lambda time_s: Moment(time_s, None), "no picture came"),
    ],
)
def test_the_stall_that_emptied_the_timer_is_named(waiting, cause):
    start = seen(0.9, side=Side.LEFT, in_flight=1), seen(1, reading={"timer": 0.4}, chops=1)
    story = story_of(*start, *(waiting(tenths / 10) for tenths in range(11, 30)), seen(3, chops=2), seen(3.1, chops=3))
    assert "stall of 2.0 s from 0:01.00, with the bar at 40%" in story.why(Ending.TIMER)
    assert cause in story.why(Ending.TIMER)
    assert story.taps[0].delay_s == pytest.approx(0.1)


def test_steady_chops_are_no_stall():
    assert "no stall" in story_of(*(seen(chops / 10, chops=chops) for chops in range(30))).why(Ending.TIMER)


@pytest.mark.parametrize("seed", range(20))
def test_a_misread_counter_changes_no_score_and_loses_no_frame(seed):
    rng, rate = Random(seed), (10, 30, 60)[seed % 3]
    truth = [100 + frame * 20 // rate for frame in range(3 * rate)]
    wrong = (None, None, 7, 910)
    read = [
        rng.choice(wrong) if 1 < frame < len(truth) - 1 and rng.random() < 0.15 else score
        for frame, score in enumerate(truth)
    ]
    frames = [seen(frame / rate, reading={"score": score}) for frame, score in enumerate(read)]
    *counted, last = scored([*frames, Moment(3, None, ended=RoundTally().result)])
    assert [each.sight for each in counted] == [each.sight for each in frames]
    assert (last.ended.score, last.is_estimate) == (truth[-1], False)
    assert all(each.chops <= score for each, score in zip(counted, truth, strict=True))
