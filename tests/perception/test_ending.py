import pytest

from timbertap.basics.ending import Ending
from timbertap.perception.boxes import Box, Kind
from timbertap.perception.ending import LastTimer, read_ending
from timbertap.perception.grid import Grid
from timbertap.perception.reading import Reading, Screen, read_screen

TRUNK, STONE = Box(Kind.TRUNK, 200, 450, 300, 600), Box(Kind.TOMBSTONE, 110, 520, 180, 600)
FAINT_IN_ROW_6, CLEAR_IN_ROW_5 = Box(Kind.BRANCH, 100, 530, 200, 570, 0.4), Box(Kind.BRANCH, 100, 457, 200, 497, 0.9)


@pytest.mark.parametrize(
    ("branches", "end"),
    [([], Ending.TIMER), ([FAINT_IN_ROW_6], Ending.BRANCH), ([CLEAR_IN_ROW_5, FAINT_IN_ROW_6], Ending.TIMER)],
)
def test_a_faint_box_at_the_tombstone_counts_unless_row_5_rules_it_out(branches, end):
    assert read_ending(read_screen([TRUNK, STONE, *branches], TRUNK), Grid(250, 550, 73)) is end


@pytest.mark.parametrize(
    ("fill", "unseen_s", "end"),
    [
        (0.5, 0.02, Ending.BRANCH),
        (0.1, 0.02, Ending.BRANCH),
        (0.01, 0.02, Ending.TIMER),
        (0.15, 0.4, None),
        (None, 0, None),
    ],
)
def test_time_left_at_the_last_sight_of_play_means_a_branch(fill, unseen_s, end):
    timer = LastTimer()
    timer.see(Reading(Screen.PLAY, [], timer=fill), 10)
    for later_s in (0, 1, 2):
        timer.see(Reading(Screen.OVER, [], timer=0.5), 10 + unseen_s + later_s)
    assert timer.ending is end


def test_an_empty_bar_that_reads_as_full_is_no_time_left():
    timer = LastTimer()
    for time_s, fill in ((10, 0.03), (10.1, 0.98), (10.2, 0.98)):
        timer.see(Reading(Screen.PLAY, [], timer=fill), time_s)
    timer.see(Reading(Screen.OVER, []), 10.3)
    assert timer.ending == "timer"
