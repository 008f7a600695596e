"""Score and timer against the built-in game's truth, frame after frame, as drawn and after H.264.

python benchmarks/hud.py
"""

import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from random import Random

import av
import cv2
import numpy as np
from common import heading, row

from blind_game import ScriptedPolicy  # isort: skip

from timbertap import weights
from timbertap.basics.frame import Frame, Pixels
from timbertap.games.timberman.machine import Machine, Snapshot
from timbertap.games.timberman.renderer import Renderer
from timbertap.games.timberman.themes import THEMES
from timbertap.perception.detector import Detector
from timbertap.perception.watcher import Watcher

FRAMES_A_THEME = 400


def snapshots(look: int) -> list[Snapshot]:
    """Twenty chops a second, so the bar flashes in two frames of three, while it swings from empty to full."""
    machine, head_start, shots = Machine(look, drain=0), Random(look).randrange(10 ** (1 + look % 4)), []
    for tick in range(FRAMES_A_THEME):
        if tick % 3 == 2:
            machine.tap(0.5 + ScriptedPolicy().choose(machine.round.state) / 4, 0.6)
        shot = machine.tick()
        shots.append(replace(shot, score=head_start + shot.score, timer=abs(tick / 100 % 2 - 1)))
    return shots


def through_h264(pictures: Iterable[Pixels], size: tuple[int, int], bits_per_s: int) -> Iterator[Pixels]:
    with tempfile.TemporaryDirectory() as folder:
        with av.open(path := Path(folder, "a.mp4"), "w") as file:
            stream = file.add_stream("libx264", 60, {"preset": "ultrafast", "tune": "zerolatency"})
            (stream.width, stream.height), stream.bit_rate = size, bits_per_s
            for picture in pictures:
                file.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "bgr24")))
            file.mux(stream.encode(None))
        with av.open(path) as file:
            yield from (frame.to_ndarray(format="bgr24") for frame in file.decode(video=0))


def measure(detector: Detector, size: tuple[int, int], megabits_per_s: float) -> None:
    marks = []
    for look in range(len(THEMES)):
        shots, renderer, watcher = snapshots(look), Renderer(), Watcher(detector)
        pictures = (cv2.cvtColor(renderer.pixels(shot, size), cv2.COLOR_BGRA2BGR) for shot in shots)
        pictures = through_h264(pictures, size, round(1e6 * megabits_per_s)) if megabits_per_s else pictures
        for shot, picture in zip(shots, pictures, strict=True):
            reading = watcher.look(Frame(picture, shot.time_s)).reading
            is_near = reading.timer is not None and abs(reading.timer - shot.timer) <= 0.03
            marks.append((is_near, reading.score == shot.score, reading.score not in (None, shot.score)))
    title = f"{size[0]}x{size[1]}" + (f", H.264 at {megabits_per_s} Mbit/s" if megabits_per_s else "")
    row(title, len(marks), *(f"{share:.2%}" for share in np.mean(marks, axis=0)))


if __name__ == "__main__":
    heading("Built-in game", "Frames", "Timer within 0.03", "Score right", "Score wrong")
    for size, megabits_per_s in (((900, 1600), 0), ((450, 800), 4), ((180, 320), 2)):
        measure(Detector(weights.DETECTOR), size, megabits_per_s)
