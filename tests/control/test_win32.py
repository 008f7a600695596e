"""The Windows back end and command line. Elsewhere, tests/test_wine.py runs these under Wine."""

import subprocess
import sys
import time
from contextlib import closing, contextmanager
from pathlib import Path
from random import Random

import cv2
import pytest
import win32con
import win32gui
from command import PROGRAM, in_process, wait_for
from footage import at_rest

from timbertap.basics import folders
from timbertap.basics.frame import Area
from timbertap.control.desktop.sentry import shows_alone
from timbertap.control.desktop.systems import open_presser, open_windows

TITLE = "timbertap game"


@contextmanager
def listening():
    """Yields a function that gives the clicks and keys which a window at 0, 0 has had since it was last asked."""
    heard, kind = [], win32gui.WNDCLASS()
    kind.lpszClassName = f"listener {time.time_ns()}"
    wanted = win32con.WM_LBUTTONDOWN, win32con.WM_KEYDOWN
    kind.lpfnWndProc = dict.fromkeys(wanted, lambda _, __, first, second: heard.append((first, second)) or 0)
    style = win32con.WS_POPUP | win32con.WS_VISIBLE
    window = win32gui.CreateWindow(win32gui.RegisterClass(kind), "listener", style, 0, 0, 700, 700, 0, 0, 0, None)
    win32gui.SetForegroundWindow(window)

    def take():
        wait_for(lambda: win32gui.PumpWaitingMessages() or heard, 5)
        return heard.pop()

    try:
        yield take
    finally:
        win32gui.DestroyWindow(window)


def test_each_click_lands_on_its_own_pixel():
    presser, rng = open_presser(), Random(0)
    with listening() as take:
        for _ in range(60):
            pixel = rng.randrange(5, 700), rng.randrange(5, 700)
            presser.button(pixel, True)
            presser.button(pixel, False)
            assert divmod(take()[1], 2**16) == pixel[::-1]


@pytest.mark.parametrize(("name", "code", "scan"), [("left", 0x25, 0x14B), ("right", 0x27, 0x14D), ("a", 0x41, 0x1E)])
def test_keys_carry_their_scan_code_and_arrows_the_extended_flag(name, code, scan):
    presser = open_presser()
    with listening() as take:
        presser.key(name, True)
        presser.key(name, False)
        heard, details = take()
    assert (heard, details >> 16 & 0x1FF) == (code, scan)


def test_a_small_window_in_front_is_a_cover():
    area, middle = Area(100, 100, 400, 500), (300, 350)
    with listening(), closing(open_windows()) as windows:
        assert shows_alone(windows.stacking_at(middle), area)
        style = win32con.WS_POPUP | win32con.WS_VISIBLE
        cover = win32gui.CreateWindowEx(win32con.WS_EX_TOPMOST, "STATIC", "", style, 495, 200, 8, 8, 0, 0, 0, None)
        try:
            assert not shows_alone(windows.stacking_at(middle), area)
        finally:
            win32gui.DestroyWindow(cover)


def open_game(timbertap):
    game = timbertap.start("game", "--size", "360x640", "--no-timer", "--json")
    with closing(open_windows()) as windows:
        wait_for(lambda: TITLE in dict(windows.titled()))
    return game


@pytest.mark.parametrize("options", [(), ("--keys", "left,right")], ids=["mouse", "keys"])
def test_it_plays_and_meets_no_branch(timbertap, options):
    game = open_game(timbertap)
    (tally,) = timbertap("play", "--screen", "--seconds", 6, "--json", *options).succeeded().lines[-1]["games"]
    assert (tally["score"] > 15, game.lines) == (True, [])


def test_an_overlay_makes_neither_the_title_ambiguous_nor_the_keys_wait(timbertap):
    open_game(timbertap)
    script = Path(__file__).parent.parent / "rigs" / "overlay.py"
    with subprocess.Popen([sys.executable, script, TITLE], stdout=subprocess.PIPE) as overlay:
        try:
            assert overlay.stdout.readline().strip() == b"ready"
            bot = timbertap(
                "play", "--screen", "--window", "timbertap", "--keys", "left,right", "--seconds", 5, "--json"
            )
        finally:
            overlay.kill()
    assert bot.succeeded().lines[-1]["games"][0]["score"] > 10


def test_redirected_output_keeps_a_korean_name():
    assert "녹화.png" in subprocess.run([PROGRAM, "replay", "녹화.png"], capture_output=True).stderr.decode()


def test_brackets_in_a_name_are_no_pattern_but_a_star_is(tmp_path, timbertap):
    for name in ("a[1].png", "a1.png"):
        cv2.imwrite(str(tmp_path / name), next(at_rest(0, 1))[0])
    for given, names in (("a[1].png", ["a[1].png"]), ("a[*.png", ["a[1].png"]), ("*.png", ["a1.png", "a[1].png"])):
        lines = timbertap("replay", tmp_path / given, "--json").succeeded().lines
        assert sorted(Path(line["file"]).name for line in lines) == names


def test_a_name_that_windows_refuses_is_named_as_given(tmp_path):
    cv2.imwrite(str(tmp_path / "a.png"), next(at_rest(0, 1))[0])
    said = in_process("replay", tmp_path / "a.png", "--report", tmp_path / "a?b.html")
    said.refused("a?b.html", code=1)
    assert "partial" not in said.err


def test_the_folder_is_named_once_and_keeps_what_the_last_release_stored(private_home):
    (old := private_home / "timbertap/timbertap/deaths/1").mkdir(parents=True)
    (old / "notes.jsonl").write_text("kept")
    assert folders.state_folder() == private_home / "timbertap"
    assert (private_home / "timbertap/deaths/1/notes.jsonl").read_text() == "kept"
