"""The bot and the game as two processes under Xvfb."""

import re
import signal
import time
from contextlib import closing, contextmanager

import numpy as np
import pytest
from command import wait_for
from desktop import open_game, xdotool
from PIL import Image
from Xlib import X
from Xlib.display import Display

from timbertap.basics.frame import Area
from timbertap.control.desktop.sentry import shows_alone
from timbertap.control.desktop.systems import open_windows
from timbertap.datasets.recording import Recording

pytestmark = pytest.mark.slow


@pytest.fixture
def x11(display):
    open_windows().close()  # Which settles XAUTHORITY.
    connection = Display()
    yield connection
    connection.close()


def open_bystander(x11, left, top, width, height, colour=0x808080):
    """A window that would hear of any click or key."""
    events = X.ButtonPressMask | X.KeyPressMask
    window = x11.screen().root.create_window(
        left, top, width, height, 0, 0, background_pixel=colour, event_mask=events, override_redirect=True
    )
    window.map()
    x11.sync()
    return window


def heard(x11):
    x11.sync()
    events = [x11.next_event() for _ in range(x11.pending_events())]
    return [event for event in events if event.type in (X.ButtonPress, X.KeyPress)]


def chops_in(recording):
    log = recording / "log.jsonl"
    return int(([0, *re.findall(r'"chops":(\d+)', log.read_text() if log.exists() else "")])[-1])


def goes_on(recording):
    before = chops_in(recording)
    wait_for(lambda: chops_in(recording) > before + 10)


@contextmanager
def between_taps(game):
    """A press that is already on its way goes to whichever window is there on arrival, and no bot can recall it."""
    game.process.send_signal(signal.SIGSTOP)
    time.sleep(0.5)
    yield
    game.process.send_signal(signal.SIGCONT)


def test_it_plays_three_rounds_running(display, timbertap):
    game, _ = open_game(timbertap, "--drain", 6)
    bot = timbertap("play", "--screen", "--region", "0,0,700,800", "--games", 3, "--json").succeeded()
    assert bot.err.startswith("To stop: F8")
    assert [each["end"] for each in bot.lines[-1]["games"]] == [each["end"] for each in game.lines] == ["timer"] * 3
    assert sum(each["score"] for each in game.lines) > 15


def test_it_follows_a_window_that_is_moved_resized_and_covered(x11, timbertap, tmp_path):
    backdrop = open_bystander(x11, 0, 0, 1280, 900)
    backdrop.configure(stack_mode=X.Below)
    x11.sync()
    game, window = open_game(timbertap, "--no-timer")
    bot = timbertap.start("play", "--screen", "--record", tmp_path)
    goes_on(tmp_path)
    with between_taps(game):
        xdotool("windowmove", "--sync", window, 700, 30)
    goes_on(tmp_path)
    xdotool("windowsize", "--sync", window, 450, 800)
    goes_on(tmp_path)
    with between_taps(game):
        cover = open_bystander(x11, 650, 300, 400, 400)
    bot.says("Waiting for the game")
    cover.destroy()
    x11.sync()
    goes_on(tmp_path)
    bot.signal().succeeded()
    assert (heard(x11), game.lines) == ([], [])


def test_no_pixel_of_a_covering_window_is_recorded_whatever_its_size(x11, timbertap, tmp_path):
    game, _ = open_game(timbertap, "--no-timer")
    bot = timbertap.start("play", "--screen", "--record", tmp_path)
    for size, seconds in (((300, 50), 0.6), ((8, 8), 0.6), ((100, 20), 0.025)):
        goes_on(tmp_path)
        cover = open_bystander(x11, 150, 290, *size, colour=0xFF00FF)
        time.sleep(seconds)
        cover.destroy()
        x11.sync()
    goes_on(tmp_path)
    time.sleep(1.5)
    bot.signal().succeeded()
    frames = [frame.pixels.astype(int) for _, frame in Recording(tmp_path).entries(pytest.fail) if frame]
    magenta = [(np.minimum(each[..., 0], each[..., 2]) - each[..., 1]).max() for each in frames]
    assert len(frames) > 10
    assert max(magenta) < 100
    assert (heard(x11), game.lines) == ([], [])


def test_every_window_in_front_counts_even_one_that_came_and_went_between_two_looks(x11):
    below, game = open_bystander(x11, 0, 0, 900, 900), open_bystander(x11, 100, 100, 400, 600)
    area, middle = Area(110, 110, 380, 580), (300, 400)
    with closing(open_windows()) as windows:
        open_bystander(x11, 490, 100, 50, 50)
        assert shows_alone(windows.stacking_at(middle), area)
        open_bystander(x11, 489, 689, 1, 1).destroy()
        x11.sync()
        assert not shows_alone(windows.stacking_at(middle), area)
        assert shows_alone(windows.stacking_at(middle), area)
        below.configure(x=480, stack_mode=X.Above)
        x11.sync()
        assert (stacking := windows.stacking_at(middle)).window == game.id
        assert not shows_alone(stacking, area)


def test_a_named_key_starts_each_round(display, timbertap):
    game, _ = open_game(timbertap, "--title", "--drain", 3)
    timbertap("play", "--restart", "enter", "--stop-at", 5, "--games", 2).succeeded()
    assert game.lines == [{"score": 5, "end": "timer"}] * 2


def test_keys_go_only_to_the_game(x11, timbertap, tmp_path):
    game, _ = open_game(timbertap, "--no-timer")
    terminal = open_bystander(x11, 800, 100, 300, 300)
    terminal.set_input_focus(X.RevertToParent, X.CurrentTime)
    x11.sync()
    bot = timbertap.start(
        "play", "--screen", "--window", "timbertap game", "--keys", "left,right", "--record", tmp_path
    )
    goes_on(tmp_path)
    with between_taps(game):
        terminal.set_input_focus(X.RevertToParent, X.CurrentTime)
        x11.sync()
    bot.says("another window has the keyboard")
    assert heard(x11) == []


@pytest.mark.parametrize(("action", "reason"), [(("key", "F8"), "F8 was pressed"), (("mousemove", 0, 0), "corner")])
def test_it_stops_with_the_button_released(x11, timbertap, tmp_path, action, reason):
    open_game(timbertap, "--no-timer")
    bot = timbertap.start("play", "--screen", "--record", tmp_path)
    goes_on(tmp_path)
    wait_for(lambda: xdotool(*action) or bot.code is not None)
    assert reason in bot.succeeded().err
    assert not x11.screen().root.query_pointer().mask & X.Button1Mask


def test_doctor_reads_the_game_and_saves_only_its_area(display, timbertap, tmp_path):
    assert "picture is black" in timbertap("doctor", "--screen", "--out", tmp_path).out
    assert [path.name for path in tmp_path.iterdir()] == ["doctor.txt"]
    open_game(timbertap)
    said = timbertap("doctor", "--screen", "--out", tmp_path).succeeded().out
    assert re.search(r"The game is in play.*Taps by mouse: \d+ ms to show", said, re.DOTALL)
    with Image.open(tmp_path / "doctor-screen.png") as picture:
        assert picture.width < picture.height


def test_doctor_offers_the_whole_picture_and_saves_it_only_when_asked(x11, timbertap, tmp_path):
    open_bystander(x11, 0, 0, 900, 700)
    assert "add --whole-screen" in timbertap("doctor", "--screen", "--out", tmp_path).out
    assert not list(tmp_path.glob("*.png"))
    timbertap("doctor", "--screen", "--whole-screen", "--out", tmp_path)
    with Image.open(tmp_path / "doctor-screen-whole.png") as picture:
        assert picture.size == (1280, 900)


def test_keys_follow_one_click_even_where_the_window_has_the_keyboard(display, timbertap, tmp_path):
    """It may have it for an address bar."""
    _, window = open_game(timbertap, "--no-timer")
    xdotool("windowfocus", "--sync", window)
    timbertap.start("play", "--keys", "left,right", "--record", tmp_path)
    goes_on(tmp_path)
    assert "x:1200" not in xdotool("getmouselocation")


def test_a_region_off_the_screen_or_an_absent_window_gets_one_line(display, timbertap):
    timbertap("play", "--screen", "--region", "1000,0,540,960").refused("not wholly on", "1280x900")
    timbertap("play", "--screen", "--window", "nothing").refused("No window")


def test_no_display_and_wayland_get_one_line(timbertap, monkeypatch):
    timbertap("play", "--screen").refused("no display")
    timbertap("game").refused("run this on a desktop")
    monkeypatch.setenv("WAYLAND_DISPLAY", "wayland-0")
    timbertap("play", "--screen").refused("Wayland")
