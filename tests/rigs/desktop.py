"""A screen of our own: Xvfb with a window manager."""

import os
import subprocess
from contextlib import contextmanager
from unittest import mock

from command import wait_for


@contextmanager
def desktop():
    server = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x900x24", "-nolisten", "tcp", "-noreset"]
    with running(server) as process:
        # A window would load Mesa's LLVM, after which importing torch's own copy crashes the process.
        settings = {"DISPLAY": f":{process.stdout.readline().strip()}", "SDL_FRAMEBUFFER_ACCELERATION": "0"}
        with mock.patch.dict(os.environ, settings), running(["openbox", "--startup", "echo ready"]) as manager:
            while "ready" not in (line := manager.stdout.readline()):
                assert line, "openbox did not start"
            yield


@contextmanager
def running(command):
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        try:
            yield process
        finally:
            process.terminate()


def xdotool(*arguments):
    return subprocess.check_output(["xdotool", *map(str, arguments)], text=True, timeout=30).strip()


def open_game(timbertap, *options):
    game = timbertap.start("game", "--size", "360x640", "--json", *options)
    # A search fails if a window goes away meanwhile, and the game opens a passing one first.
    search = ["xdotool", "search", "--onlyvisible", "--pid", str(game.process.pid)]
    window = wait_for(lambda: subprocess.run(search, capture_output=True, text=True).stdout.strip())
    xdotool("windowmove", "--sync", window, 100, 60, "mousemove", 1200, 40)
    return game, window
