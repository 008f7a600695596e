"""Through a real adbd and adb server, against a stand-in phone."""

import re
import time

import pytest
from command import Command, wait_for
from desktop import open_game
from interruptions import Troublemaker
from phone import Phone, showing

SERVER, DIRECT = ("--device", "emulator-5554"), ("--device", "127.0.0.1:5555")

pytestmark = pytest.mark.slow


class Bench:
    def __init__(self, world, command):
        self.world, self.command, self.phone = world, command, None

    def plug_in(self, profile="ideal", **faults):
        self.phone = Phone(self.world, profile, **{"timed": False, "physical": (540, 960), "size": (540, 960)} | faults)
        return self.phone

    def play(self, *options, scrcpy=True):
        return self.command.start("play", "--adb", "--json", *options, *("--scrcpy-server", self.world.jar) * scrcpy)

    def goes_on(self, chops=8):
        before = self.phone.score
        wait_for(lambda: self.phone.score >= before + chops)

    def ends_cleanly(self, bot):
        bot.signal()
        wait_for(lambda: "frame_to_action_ms" in bot.out)
        wait_for(lambda: not self.phone.running)
        assert "Traceback" not in bot.err
        assert (self.phone.machine.finished, self.phone.strays, self.phone.pressed) == ([], [], False)
        assert self.world.shell("ls /data/local/tmp") == ""


@pytest.fixture
def bench(adb_world, monkeypatch, private_home):
    monkeypatch.setenv("HOME", str(private_home))
    adb_world.wait_for_device()
    with Command(adb_world.enter) as command:
        yield (bench := Bench(adb_world, command))
    if bench.phone:
        bench.phone.close()
    adb_world.limit_link(None)


@pytest.mark.parametrize("transport", [SERVER, DIRECT], ids=["server", "direct"])
@pytest.mark.parametrize(
    ("frames", "taps"), [("scrcpy", "scrcpy"), ("screenrecord", "maatouch"), ("screencap", "input")]
)
def test_each_method_plays_over_each_transport(bench, transport, frames, taps):
    bench.plug_in(scrcpy_version="4.1" if transport is SERVER else "2.7")
    bot = bench.play(*transport, "--frames", frames, "--taps", taps)
    bench.goes_on(20)
    bench.ends_cleanly(bot)


def test_a_bare_device_is_found_and_played_with_no_flags(bench):
    bench.plug_in(missing=("screenrecord", "app_process", "gzip"), warning=b"WARNING: linker\n", sdk=28)
    bot = bench.play(scrcpy=False)
    bench.goes_on()
    assert "frames by screencap, taps by input. Before Android 12" in bot.err
    bench.ends_cleanly(bot)


def test_slow_screenshots_serve_several_chops_each(bench):
    phone = bench.plug_in(capture_s=0.3, input_s=0.04)
    bot = bench.play("--frames", "screencap", "--taps", "input")
    bench.goes_on(6)
    screenshots = phone.screenshots
    bench.goes_on(20)
    assert phone.screenshots - screenshots < 15
    bench.ends_cleanly(bot)


def test_black_frames_and_a_wrong_jar_fall_back_and_say_why(bench):
    bench.plug_in(scrcpy_version="2.6", black=("screenrecord",))
    bot = bench.play()
    bench.goes_on()
    assert all(words in bot.err for words in ("version 2.6", "frames are black", "frames by screencap"))


@pytest.mark.parametrize("fault", ["empty_screenshots", "black_screenshots", "hung_screenshots"])
def test_it_recovers_from_a_bad_screenshot(bench, fault):
    phone = bench.plug_in()
    bot = bench.play("--frames", "screencap")
    bench.goes_on(5)
    setattr(phone, fault, 1)
    wait_for(lambda: not getattr(phone, fault))
    bench.goes_on()
    bench.ends_cleanly(bot)


@pytest.mark.parametrize("frames", ["scrcpy", "screenrecord"])
def test_it_catches_up_after_falling_behind_the_stream(bench, frames):
    bench.plug_in()
    bot = bench.play("--frames", frames)
    bench.goes_on()
    bench.world.stall(bot.process, 1.5)
    bench.goes_on(30)
    bench.ends_cleanly(bot)


def test_an_advert_that_shows_the_game_gets_no_tap(bench):
    phone = bench.plug_in()
    bot = bench.play(scrcpy=False)
    bench.goes_on(40)
    phone.frozen = True
    bot.says("the picture is frozen")
    phone.interruption, phone.frozen = "lookalike", False
    bot.says("an advert or another app is in front")
    phone.interrupt(None)
    bench.goes_on()
    bench.ends_cleanly(bot)


def test_it_taps_neither_a_frozen_picture_nor_an_advert(bench):
    phone = bench.plug_in()
    bot = bench.play("--back-after", 2)
    bench.goes_on()
    phone.frozen = True
    time.sleep(0.7)
    touches = len(phone.touches)
    time.sleep(1)
    phone.interruption, phone.frozen = "advert", False
    wait_for(lambda: phone.keys)
    assert (phone.keys, len(phone.touches) < touches + 3) == (["4"], True)
    bench.goes_on()
    bench.ends_cleanly(bot)


@pytest.mark.parametrize("frames", ["scrcpy", "screenrecord"])
def test_it_follows_a_landscape_tablet_through_rotation_and_an_override(bench, frames):
    phone = bench.plug_in(physical=(1280, 800), size=(1280, 800))
    bot = bench.play("--frames", frames)
    for size in ((800, 1280), (540, 1100)):
        bench.goes_on()
        with phone.turning():
            phone.size = size
    bench.goes_on()
    bench.ends_cleanly(bot)


@pytest.mark.parametrize("transport", [SERVER, DIRECT], ids=["server", "direct"])
def test_it_reconnects_after_adbd_is_killed(bench, transport):
    bench.plug_in()
    bot = bench.play(*transport)
    bench.goes_on()
    bench.world.drop_device()
    bot.says(f"{transport[1]} is back")
    bench.goes_on()
    bench.ends_cleanly(bot)


def test_a_touch_whose_release_went_down_with_the_link_is_lifted(bench):
    phone = bench.plug_in(loses_releases=True)
    bot = bench.play(*DIRECT)
    bench.goes_on(2)
    phone.frozen = True  # So that no later tap lifts it.
    bot.says("the picture is frozen")
    assert phone.pressed
    phone.loses_releases = False
    bench.world.drop_device()
    bot.says("127.0.0.1:5555 is back")
    bench.ends_cleanly(bot)


def test_it_outlives_the_adb_server_and_finds_the_device_without_one(bench):
    bench.plug_in()
    bot = bench.play()
    bench.goes_on()
    bench.world.shell("adb kill-server")
    bot.says("emulator-5554 is back")
    bench.ends_cleanly(bot)
    bench.play().says("127.0.0.1:5555: frames by scrcpy")


@pytest.mark.parametrize("flags", [(), ("--screen", "--adb")])
def test_frames_from_a_window_and_taps_through_adb(bench, display, flags):
    with showing(bench.plug_in("stock")):
        bot = bench.command.start("play", "--json", *flags)
        bench.goes_on(20)
        assert ("as both show the same game" in bot.err) == (not flags)
        bench.ends_cleanly(bot)


@pytest.mark.parametrize(
    ("faults", "words"),
    [
        ({"refusing": True}, "Security Settings"),
        ({"refusing": True, "scrcpy_version": "4.1"}, "Security Settings"),
        ({"deaf": True}, "Taps have no effect"),
        ({"black": ("app_process", "screenrecord", "screencap")}, "frames are black"),
    ],
)
def test_a_lasting_fault_ends_in_one_line(bench, faults, words):
    bench.plug_in(**faults)
    bench.play(scrcpy="scrcpy_version" in faults or "black" in faults).wait().refused(words, code=1)


def test_a_serial_never_reaches_a_shell(bench, tmp_path):
    bench.play("--device", f"x; touch {tmp_path}/hit $(touch {tmp_path}/hit)").wait().refused("No device answers")
    assert not list(tmp_path.iterdir())


def test_doctor_times_each_method_and_taps_only_the_game(bench, tmp_path):
    phone = bench.plug_in(interruption="advert")
    options = "doctor", "--adb", "--out", tmp_path, "--scrcpy-server", bench.world.jar
    assert "Taps were not tried" in bench.command(*options).out
    assert phone.touches == []
    phone.interrupt(None)
    report = bench.command(*options).succeeded().out
    assert all(words in report for words in ("Frames by screencap", "Taps by maatouch", "Expect about"))
    text = (tmp_path / "doctor.txt").read_text()
    assert all(words in text for words in ("onnxruntime 1.", "MB/s", "Frames by scrcpy", "Taps by input"))
    assert str(tmp_path.parent) not in text


def test_a_stock_emulator_gets_a_small_stream_fast_taps_and_no_screenshots(bench):
    phone = bench.plug_in("stock", physical=(900, 1600), size=(900, 1600))
    bot = bench.play(scrcpy=False)
    bench.goes_on()
    screenshots = phone.screenshots
    time.sleep(3)
    assert "frames by screenrecord, taps by maatouch.\n" in bot.err
    assert ["screenrecord", "--output-format=frames", "--size", "180x320", "-"] in phone.commands
    assert (phone.screenshots, [words for words in phone.commands if words[0] == "input"]) == (screenshots, [])
    bench.ends_cleanly(bot)


@pytest.mark.parametrize("frames", [1, 200], ids=["at once", "in play"])
def test_a_stream_that_locks_up_is_called_stuck_and_replaced(bench, frames):
    bench.plug_in("stock", stream_frames=frames)
    bot = bench.play(scrcpy=False)
    bot.says("The picture from screenrecord is stuck. Going on by screencap.")
    bench.goes_on()
    bench.ends_cleanly(bot)


def test_a_stream_that_is_too_much_for_the_link_loses_its_trial(bench):
    bench.plug_in("stock", ignores_size=True, link_bytes_per_s=6e6, physical=(900, 1600), size=(900, 1600))
    bench.play(scrcpy=False).says("frames by screencap")


def test_a_slow_link_is_named_with_its_remedy(bench):
    bench.plug_in("slow link")
    bot = bench.play(scrcpy=False)
    bot.says("The link is too slow to play well (")
    assert float(re.search(r"([\d.]+) MB/s\): show the game in a window", bot.err)[1]) < 2


@pytest.mark.parametrize(
    ("faults", "words"), [({"keeps_alive": True}, "keeping apps alive"), ({"displays": 2}, "second display")]
)
def test_a_game_on_another_display_gets_the_setting_to_change(bench, faults, words):
    phone = bench.plug_in(interruption="advert", **faults)
    bench.play().wait().refused(words)
    bench.command("play").refused(words)
    phone.interrupt(None)
    bench.play()
    bench.goes_on()


def test_with_no_flags_a_device_alone_is_played_through_adb(bench, display):
    phone = bench.plug_in(interruption="advert")
    bot = bench.command.start("play", "--json")
    bot.says("Waiting for the game")
    phone.interrupt(None)
    bot.says("Playing emulator-5554 through ADB, as no window here shows the game.")
    bench.goes_on()
    bench.ends_cleanly(bot)


@pytest.mark.parametrize("seed", [1, 35], ids=["another theme", "another tree"])
def test_with_no_flags_a_device_with_another_game_is_left_alone(bench, display, timbertap, seed):
    phone = bench.plug_in()
    open_game(timbertap, "--seed", seed, "--no-timer")
    bot = bench.command.start("play", "--seconds", 3, "--json").wait().succeeded()
    assert "by mouse. emulator-5554 does not show the same game." in bot.err
    assert (phone.touches, bot.lines[-1]["games"][0]["score"] > 3) == ([], True)


@pytest.mark.parametrize("names", [("offer", "sleep"), ("stubborn advert", "crash")], ids=" and ".join)
def test_unattended_it_gets_back_into_a_round(bench, names):
    trouble = Troublemaker(names=names)
    phone = bench.plug_in(timed=2, title=True, on_tick=trouble)
    bot = bench.play("--unattended", "--back-after", 2, "--stop-at", 25, "--games", 9, scrcpy=False)
    wait_for(lambda: len(trouble.made) == len(names), 90)
    wait_for(lambda: not phone.interruption and phone.machine.round.score < 5)
    wait_for(lambda: phone.machine.round.score > 5)
    assert (phone.strays, bot.code) == ([], None)
    assert bot.err.count("Restarting com.example.timber") == 2 * ("crash" in names)
