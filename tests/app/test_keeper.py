"""What unattended play does to a device, and when. The device is a list of what it was asked."""

from concurrent.futures import Future
from types import SimpleNamespace

import pytest

from timbertap.app.play import keeper
from timbertap.app.replay.moments import Moment
from timbertap.basics.errors import TimbertapError
from timbertap.basics.frame import Area
from timbertap.control.android.apps import parse_front
from timbertap.control.rig import App
from timbertap.perception.reading import Reading, Screen
from timbertap.perception.watcher import Sight

GAME, ADVERT, BANK = App("game", ".Main"), App("game", ".Advert"), App("bank", ".Main")


class AtOnce:
    def submit(self, errand):
        (future := Future()).set_running_or_notify_cancel()
        try:
            future.set_result(errand())
        except TimbertapError as error:
            future.set_exception(error)
        return future


class Device:
    def __init__(self, monkeypatch, may_restart=True):
        monkeypatch.setattr(keeper, "ThreadPoolExecutor", lambda *_: AtOnce())
        self.in_front, self.asked, self._now_s, self._chops = GAME, [], 0, 0
        self.keeper = keeper.Keeper(self, SimpleNamespace(is_resting=False), 10, may_restart, print)

    def shows(self, screen, seconds, front=GAME, obstructed="", chopping=False):
        self.in_front = front
        for _ in range(seconds):
            self._now_s, self._chops = self._now_s + 1, self._chops + chopping
            sight = Sight(Reading(screen, [], obstructed), self._now_s, True)
            self.keeper(Moment(self._now_s, sight, chops=self._chops, obstructed=bool(obstructed)))
        return self.asked

    def front(self):
        return self.in_front

    def wake(self):
        return False

    def press_back(self):
        self.asked.append("back")

    def restart(self, app):
        self.asked.append(app)


@pytest.fixture
def device(monkeypatch):
    (device := Device(monkeypatch)).shows(Screen.PLAY, 3, chopping=True)
    return device


def test_it_waits_then_presses_back_then_restarts_and_at_last_gives_up(device):
    assert device.shows(Screen.OTHER, 10, ADVERT) == []
    with pytest.raises(TimbertapError, match="game was restarted 3 times"):
        device.shows(Screen.OTHER, 1000, ADVERT)
    assert device.asked == ["back", "back", "back", GAME] * 3 + ["back"] * 3


def test_another_app_gets_no_back_key(device):
    assert device.shows(Screen.OTHER, 15, BANK) == [GAME]


def test_a_game_that_hangs_in_play_is_restarted_with_no_back_key(device):
    assert device.shows(Screen.PLAY, 15) == [GAME]


def test_nothing_is_done_behind_a_dropped_link(device):
    assert device.shows(Screen.OTHER, 100, obstructed="no link") == []


def test_an_app_that_only_shows_the_game_or_came_in_front_after_it_is_never_taken_for_it(monkeypatch):
    device = Device(monkeypatch)
    device.shows(Screen.PLAY, 30, BANK)
    device.shows(Screen.PLAY, 1, BANK, chopping=True)
    assert device.shows(Screen.OTHER, 100, BANK) == []
    device.shows(Screen.PLAY, 3, chopping=True)
    assert device.shows(Screen.OTHER, 15, BANK) == [GAME]


def test_a_game_that_is_found_in_an_advert_gets_no_tap_but_back(device):
    def obstacle(area):
        return [device.keeper.obstacle(area) for _ in ("ask", "hear")][-1]

    assert obstacle(Area(0, 0, 90, 160)) == ""
    device.in_front = ADVERT
    assert "advert" in (reason := obstacle(Area(20, 0, 50, 150)))
    assert device.shows(Screen.OTHER, 12, ADVERT, obstructed=reason) == ["back"]
    device.in_front = GAME
    assert obstacle(Area(20, 0, 50, 150)) == ""


def test_back_after_alone_never_restarts(monkeypatch):
    device = Device(monkeypatch, may_restart=False)
    device.shows(Screen.PLAY, 3, chopping=True)
    assert device.shows(Screen.OTHER, 200, ADVERT) == ["back"] * 3


@pytest.mark.parametrize(
    ("dump", "app"),
    [
        (b"    mResumedActivity: ActivityRecord{8f3c2d1 u0 a.b/.Main t41}", App("a.b", ".Main")),
        (b"  mCurrentFocus=Window{51e2b0a u10 a.b/a.b.Main$Inner}", App("a.b", "a.b.Main$Inner")),
        (
            b"ResumedActivity: ActivityRecord{1 u0 c/.C t1}\ntopResumedActivity=ActivityRecord{2 u0 a/.A} t2}",
            App("a", ".A"),
        ),
        (b"  mCurrentFocus=Window{51e2b0a u0 NotificationShade}", None),
        (b"  mCurrentFocus=Window{51e2b0a u0 a';reboot;'/.Main}", None),
    ],
)
def test_the_app_in_front_is_read_from_each_version_of_android(dump, app):
    assert parse_front(dump) == app
