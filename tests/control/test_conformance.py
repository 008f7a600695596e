"""What `control.rig` asks of a source and a tapper, of every one that there is."""

import os
import subprocess
import sys
import time
from contextlib import ExitStack, closing

import numpy as np
import pytest
from command import wait_for
from desktop import open_game
from phone import Phone, showing

from timbertap import api, weights
from timbertap.app.play.place import Place
from timbertap.app.play.rigs import open_rig
from timbertap.basics.tap import Tap
from timbertap.perception.detector import Detector
from timbertap.perception.watcher import Watcher

PLACES = {
    "screen and mouse": Place(screen=True),
    "screen and keys": Place(screen=True, keys="left,right"),
    "scrcpy": Place(adb=True, frames="scrcpy", taps="scrcpy"),
    "screenrecord and maatouch": Place(adb=True, frames="screenrecord", taps="maatouch"),
    "screencap and input": Place(adb=True, frames="screencap", taps="input"),
    "mirror": Place(screen=True, adb=True),
}


def conforms(rig, detector):
    watcher, policy, frames = Watcher(detector), api.load_policy(), []

    def reading():
        if frame := rig.source.next_frame(watcher.wanted_area, 0.05):
            assert (frame.pixels.dtype, frame.pixels.shape[2] in (3, 4)) == (np.uint8, True)
            frames.append((frame, frame.pixels.copy()))
            seen = watcher.look(api.Frame(frame.pixels, rig.clock.now(), frame.origin)).reading
            return None if rig.guard(watcher.game_area) or not seen.state else seen
        return None

    def at_rest():
        until_s = rig.clock.now() + 0.6
        while rig.clock.now() < until_s:
            reading()
        return wait_for(reading)

    wait_for(reading)
    for _ in range(2):
        before = at_rest()
        side, trunk = policy.choose(before.state), before.trunk
        assert not rig.tapper.busy
        started_s = time.perf_counter()
        rig.tapper.tap(Tap((trunk.x + side * trunk.width, trunk.top), side, hold_s=0.5))
        assert time.perf_counter() - started_s < 0.5, "it waited for the release"
        wait_for(lambda: not rig.tapper.busy)
        after = at_rest()
        assert (after.player, after.state[2:]) == (side, before.state[1:-1])
    assert all(np.array_equal(frame.pixels, copy) for frame, copy in frames)
    # Asked for no wait, it gives what it has, and soon has nothing new.
    assert not all(rig.source.next_frame(None, 0) for _ in range(50))


@pytest.mark.slow
def test_the_built_in_game(detector):
    conforms(api.built_in_game(timed=False), detector)


@pytest.mark.parametrize("name", [name for name, place in PLACES.items() if not place.adb])
def test_on_the_desktop(display, timbertap, name):
    open_game(timbertap, "--no-timer")
    subprocess.run([sys.executable, __file__, name], env=with_rigs(), check=True)


@pytest.mark.parametrize("name", [name for name, place in PLACES.items() if place.adb])
def test_on_android(display, adb_world, name):
    adb_world.wait_for_device()
    with ExitStack() as stack:
        phone = stack.enter_context(closing(Phone(adb_world, timed=False, physical=(540, 960), size=(540, 960))))
        if PLACES[name].screen:
            stack.enter_context(showing(phone))
        environment = with_rigs() | {"SCRCPY_SERVER_PATH": adb_world.jar, "HOME": adb_world.folder}
        subprocess.run([*adb_world.enter, sys.executable, __file__, name], env=environment, check=True)


def with_rigs():
    return os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}


# In a process of its own, as pyautogui keeps its first display, and ADB stays inside adbd's namespaces.
if __name__ == "__main__":
    shipped = Detector(weights.DETECTOR)
    with open_rig(PLACES[sys.argv[1]], shipped) as opened:
        conforms(opened, shipped)
