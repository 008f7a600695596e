"""`label add --screen` and `--adb`, while somebody else plays."""

import pytest
from command import Command, in_process, wait_for
from desktop import open_game, xdotool
from phone import Phone
from Xlib.display import Display

from timbertap.control.desktop.systems import open_windows
from timbertap.datasets.labels.store import Dataset

MAGENTA = 0xFF00FF


def test_a_window_is_captured_and_one_that_covers_it_is_not(display, timbertap, tmp_path):
    _, window = open_game(timbertap, "--no-timer")
    open_windows().close()  # Which settles XAUTHORITY.
    x11 = Display()
    cover = x11.screen().root.create_window(0, 0, 1200, 880, 0, 0, background_pixel=MAGENTA, override_redirect=True)
    cover.map()
    x11.sync()
    adding = timbertap.start(
        "label", "add", "--screen", "--window", xdotool("getwindowname", window), "--into", tmp_path
    )
    adding.says("Another window covers")
    x11.close()
    wait_for(lambda: xdotool("mousemove", 150, 500, "click", 1) or len(list(tmp_path.glob("labels/*.json"))) > 1)
    assert "frames added" in adding.signal().succeeded().out
    dataset = Dataset(tmp_path)
    for label in dataset.labels():
        pixels = dataset.frame_of(label).pixels
        assert label.size == (360, 640)
        assert (abs(pixels - [255, 0, 255]).sum(2) < 30).mean() < 0.01
    assert any(label.boxes for label in dataset.labels())


def test_a_device_is_captured_and_never_touched(adb_world, monkeypatch, private_home, tmp_path):
    monkeypatch.setenv("HOME", str(private_home))
    adb_world.wait_for_device()
    phone = Phone(adb_world, "ideal", timed=False, physical=(540, 960), size=(540, 960))
    try:
        with Command(adb_world.enter) as command:
            command(
                "label", "add", "--adb", "--device", "emulator-5554", "--seconds", 0.5, "--into", tmp_path
            ).succeeded()
        assert {label.size for label in Dataset(tmp_path).labels()} == {(540, 960)}
        assert (phone.score, phone.strays, adb_world.shell("ls /data/local/tmp")) == (0, [], "")
    finally:
        phone.close()


@pytest.mark.parametrize(
    ("options", "words"), [(["--screen"], "--window or --region"), ([], "either"), ([".", "--screen"], "either")]
)
def test_a_capture_must_say_where(tmp_path, options, words):
    in_process("label", "add", *options, "--into", tmp_path / "set").refused(words)
    assert not (tmp_path / "set").exists()
