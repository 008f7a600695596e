"""Pressing play."""

from timbertap.bot.starter import BUTTON_STILL_S, Starter
from timbertap.perception.boxes import Box, Kind
from timbertap.perception.reading import Reading, Screen


def test_a_title_screen_whose_button_is_often_missed_gets_its_press_and_no_chop():
    starter, presses = Starter(None), []
    title = Reading(Screen.OTHER, [], play_button=Box(Kind.PLAY_BUTTON, 0, 0, 20, 10))
    for tick in range(30):
        starter.see(Reading(Screen.PLAY, []) if tick % 3 else title, tick / 60)
        assert starter.may_be_title(tick / 60)
        presses += [(tick % 3, tap.point) for tap in [starter.press_button(tick / 60, BUTTON_STILL_S)] if tap]
    assert presses == [(0, (10, 5))]
