"""Frame to action on one core, and replay on two, beside stock ultralytics. Parts: frames, replay."""

import itertools
import os
import tempfile
import time
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from common import choose_parts, heading, row, timbertap
from footage import played, write_video

from timbertap import weights
from timbertap.basics.frame import Frame
from timbertap.perception.detector import Detector
from timbertap.perception.finder import find_game
from timbertap.perception.lock import Lock

SIZE = (900, 1600)


def stock(name: str) -> Any:
    """Untrained, which takes the same time, less a little for finding no boxes."""
    import_module("timbertap.perception.training.network")  # Which keeps ultralytics offline.
    return import_module("ultralytics").YOLO(f"{name}.yaml")


def frames() -> None:
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    ours = timbertap("demo", "--seconds", 20, "--json").last_line["frame_to_action_ms"]
    heading("900x1600, one core", "Median, ms", "99th percentile, ms", "Times ours")
    row("timbertap, frame to action", ours["median"], ours["p99"], 1)
    pictures = [picture for picture, _ in itertools.islice(played(0, 200, size=SIZE), 0, None, 4)]
    for name, side, count in (("yolo26n", 640, 50), ("yolov3", 416, 10)):
        model, times_ms = stock(name), []
        model.predict(pictures[0], imgsz=side, verbose=False)
        import_module("torch").set_num_threads(1)
        for picture in pictures[:count]:
            started_s = time.perf_counter()
            model.predict(picture, imgsz=side, verbose=False)
            times_ms.append(1000 * (time.perf_counter() - started_s))
        median, p99 = np.quantile(times_ms, (0.5, 0.99))
        row(f"{name} at {side}, `predict`", f"{median:.1f}", f"{p99:.1f}", f"{median / ours['median']:.0f}")
    times_ms = stock_on_our_crop(pictures)
    median, p99 = np.quantile(times_ms, (0.5, 0.99))
    row("yolo26n on ONNX Runtime, on our crop", f"{median:.2f}", f"{p99:.2f}", f"{median / ours['median']:.1f}")
    os.sched_setaffinity(0, cores)


def stock_on_our_crop(pictures: list[Any]) -> list[float]:
    """Milliseconds for the lens and the detector alone, with yolo26n exported and run exactly as ours is."""
    from timbertap.perception.training.network import build_network, save_network

    reading = find_game(Detector(weights.DETECTOR), Frame(pictures[0]))
    lens, times_ms = Lock.on(reading.trunk, reading).lens, []
    with tempfile.TemporaryDirectory() as folder:
        save_network(build_network("yolo26n", 0), Path(folder), {})
        detector = Detector(Path(folder, "detector.onnx"))
    for picture in pictures * 11:
        started_s = time.perf_counter()
        lens.boxes(detector, lens.view(Frame(picture)))
        times_ms.append(1000 * (time.perf_counter() - started_s))
    return times_ms[len(pictures) :]


def replay() -> None:
    with tempfile.TemporaryDirectory() as folder:
        video = write_video(Path(folder, "a.mp4"), (picture for picture, _ in played(0, 3600, size=SIZE)))
        ours, model = timbertap("replay", video), stock("yolo26n")
        results = model.predict(video, stream=True, verbose=False)
        next(results)
        import_module("torch").set_num_threads(2)
        started_s = time.perf_counter()
        theirs = sum(1 for _ in itertools.islice(results, 200)) / (time.perf_counter() - started_s)
    heading("A minute of 900x1600 at 60 fps", "Frames a second", "Times real time")
    row("`timbertap replay`, start-up included", f"{3600 / ours.seconds:.0f}", f"{60 / ours.seconds:.1f}")
    row("yolo26n `predict`", f"{theirs:.0f}", f"{theirs / 60:.1f}")
    print(f"\nRatio {3600 / ours.seconds / theirs:.1f}. {ours.out}")


if __name__ == "__main__":
    choose_parts({"frames": frames, "replay": replay})
