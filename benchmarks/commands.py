"""Times each command on a small input and on a large one, with its peak memory.

Parts: start, play, replay, stills, label. `play` needs a display.
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from unittest import mock

from common import choose_parts, heading, row, timbertap

# isort: split
import cv2
from command import Command
from footage import at_rest, played, virtual_run, write_video
from playwright.sync_api import sync_playwright

from timbertap.datasets.labels.store import Dataset

scratch = tempfile.TemporaryDirectory()
folder = Path(scratch.name)


def timed(name: str, size: str, *arguments: object) -> None:
    result = timbertap(*arguments)
    row(f"`{name}`", size, f"{result.seconds:.2f}", f"{result.peak_mb:.0f}")


def start() -> None:
    started_s = time.perf_counter()
    subprocess.run([sys.executable, "-c", "import torch"], check=True)
    row("`import torch`, for scale", "", f"{time.perf_counter() - started_s:.2f}", "")
    timed("--help", "", "--help")
    cv2.imwrite(str(folder / "one.png"), next(played(0, 1, size=(900, 1600)))[0])
    timed("replay", "one picture", "replay", folder / "one.png")
    for algo in ("a2c", "t-a2c", "a3c"):
        timed(f"train policy --algo {algo}", "default", "train", "policy", "--algo", algo, "--out", folder / algo)
    timed("train policy --game hungrycat", "default", "train", "policy", "--game", "hungrycat", "--out", folder / "cat")
    timed(
        "cat --animation", "15 s", "cat", "--policy", folder / "cat/policy.safetensors", "--animation", folder / "a.gif"
    )
    timed("train policy", "ten times the steps", "train", "policy", "--steps", 4_000_000, "--out", folder / "long")


def play() -> None:
    for seconds in (2, 20):
        timed("demo", f"{seconds} s", "demo", "--seconds", seconds, "--animation", folder / "demo.gif")
    with Command() as command:
        command.start("game", "--size", "450x800")
        time.sleep(2)
        timed("doctor --screen", "", "doctor", "--screen", "--out", folder)
        started_s = time.perf_counter()  # On Linux every process has this same clock.
        command("play", "--screen", "--seconds", 2, "--record", folder / "first").succeeded()
    lines = map(json.loads, (folder / "first" / "log.jsonl").read_text().splitlines())
    tapped_s = next(line["t"] for line in lines if "tap" in line)
    row("`play --screen`: the first tap", "", f"{tapped_s - started_s:.2f}", "")


@mock.patch("timbertap.app.replay.recorder.MOST_WAITING_PICTURES", float("inf"))  # The virtual clock outruns any disk.
def replay() -> None:
    for seconds in (20, 200):
        run, size, report = folder / f"run{seconds}", f"a recording of {seconds} s", folder / "report.html"
        virtual_run(seconds=seconds, record=run, timed=False)
        timed("replay", size, "replay", run)
        result = timbertap("replay", run, "--report", report)
        page_mb = report.stat().st_size / 1e6
        row("`replay --report`", f"{size}, to {page_mb:.1f} MB", f"{result.seconds:.2f}", f"{result.peak_mb:.0f}")
        timed("replay --video", size, "replay", run, "--video", folder / "annotated.mp4")


def stills() -> None:
    shots = [cv2.imencode(".png", picture)[1].tobytes() for picture, _, _ in at_rest(0, 25, (900, 1600))]
    for count in (50, 500):
        (place := folder / f"stills{count}").mkdir()
        for index in range(count):
            (place / f"{index}.png").write_bytes(shots[7 * index % len(shots)])
        timed("replay --report", f"{count} screenshots of 900x1600", "replay", place, "--report", folder / "s.html")


def label() -> None:
    for count in (1000, 10_000):
        video = write_video(folder / f"{count}.mp4", (picture for picture, _ in played(0, count, 5, (450, 800))))
        frames, export, size = folder / f"set{count}", folder / f"export{count}", f"{count:,} frames"
        timed("replay", f"a video of {size}", "replay", video)
        timed("label add", size, "label", "add", video, "--into", frames)
        dataset = Dataset(frames)
        for each in dataset.labels():
            dataset.save(replace(each, reviewed=True))
        timed("label check", size, "label", "check", frames)
        timed("label check", f"{size}, again", "label", "check", frames)
        timed("label export", size, "label", "export", frames, "--format", "yolo", "--out", export)
        timed("label import", size, "label", "import", export, "--into", folder / f"again{count}")
        page(frames, f"{len(dataset.labels()):,} frames")


def page(frames: Path, size: str) -> None:
    with Command() as command, sync_playwright() as playwright:
        server = command.start("label", "serve", frames)
        server.says("Labeling at")
        tab = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        times_s, shown = [], "n => document.getElementById('position').textContent.startsWith(n + ' ')"
        for number in range(1, 32):
            started_s = time.perf_counter()
            tab.keyboard.press("d") if times_s else tab.goto(re.findall(r"http\S+", server.err)[0])
            tab.wait_for_function(shown, arg=number)
            times_s.append(time.perf_counter() - started_s)
    row("`label serve`: opening the page", size, f"{times_s[0]:.2f}", "")
    row("`label serve`: the slowest of 30 steps", size, f"{max(times_s[1:]):.2f}", "")


if __name__ == "__main__":
    heading("Command", "Input", "Seconds", "Peak MB")
    choose_parts({"start": start, "play": play, "replay": replay, "stills": stills, "label": label})
