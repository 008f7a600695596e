"""`timbertap train detector` and `timbertap train reader`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from ... import weights
from ...basics.errors import InputError
from ..terminal import messages, progress_bar
from . import options

STEPS_FROM_SCRATCH, STEPS_TO_FINE_TUNE = 18_000, 600
READER_STEPS = {"counter": 9_000, "timer": 5_000}


def detector(
    out: options.Out,
    dataset: Annotated[Path | None, typer.Argument(metavar="[DATASET]", help="Frames from `timbertap label`.")] = None,
    model: Annotated[
        str | None, typer.Option(metavar="NAME", help="Train yolov3, yolov3-tiny, yolo26n or the like from scratch.")
    ] = None,
    steps: Annotated[int | None, typer.Option(min=1, metavar="N", help="How many batches.")] = None,
    batch: Annotated[int, typer.Option(min=2, max=1024, metavar="N", help="Pictures a batch: 256 suits a GPU.")] = 32,
    start: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Start from this detector.safetensors instead.")
    ] = None,
    pace: Annotated[
        float, typer.Option("--learning-rate", min=0.01, max=2, metavar="SHARE", help="A share of the usual one.")
    ] = 1.0,
    seed: options.Seed = 0,
) -> None:
    """Fine-tune the shipped detector on a dataset.

    Without a dataset it trains from scratch on drawn scenes.
    After an interruption, the same command goes on where it stopped.

    Example: timbertap train detector my-frames --out my-weights
    """
    if any(out.glob("detector.onnx")) or any(out.glob("detector.safetensors")):
        raise InputError(f"{out} already holds a detector, and none is ever replaced: give --out another folder.")
    from ...datasets.labels.store import Dataset
    from ...datasets.synthetic.scenes import Scenes
    from ...perception.detector import Detector
    from ...perception.training.job import Job, fingerprint
    from ...perception.training.network import build_network, load_weights
    from ...perception.training.trainer import train_detector
    from ..labeling.fine_tuning import FineTuning

    tuning = FineTuning(Dataset(dataset), Detector(weights.DETECTOR)) if dataset else None
    network, fine_tunes = build_network(model, seed), bool(tuning and (start or not model))
    start = start or (weights.DETECTOR.with_suffix(".safetensors") if fine_tunes else None)
    if start:
        load_weights(network, start)
    steps = steps or (STEPS_TO_FINE_TUNE if fine_tunes else STEPS_FROM_SCRATCH)
    labels = [(label.picture, label.boxes) for label in Dataset(dataset).reviewed()[0]] if dataset else None
    job = Job(steps, seed, model, fingerprint(repr(labels).encode()) if labels else None, start, pace, batch)
    examples = tuning.examples() if tuning else Scenes
    out.mkdir(parents=True, exist_ok=True)
    try:
        with progress_bar("Training", steps) as report:
            for step, loss in train_detector(network, examples, out, job):
                report(step, f"loss {loss:.2f}")
    except KeyboardInterrupt:
        messages.print("Stopped. The same command goes on from here.")
        raise
    if tuning:
        tuning.compare(out / "detector.onnx")
    messages.print(f"Wrote the weights. Play with them by: --detector {out / 'detector.onnx'}")


def reader(
    gauge: Annotated[Literal["counter", "timer"], typer.Argument(help="Which one.")],
    out: options.Out,
    steps: Annotated[int | None, typer.Option(min=1, metavar="N", help="Batches of 64 pictures.")] = None,
    seed: options.Seed = 0,
) -> None:
    """Train the reader of the counter or of the timer bar anew, on drawings.

    This is how the shipped ones were made. It takes a few minutes.

    Example: timbertap train reader counter --out my-weights
    """
    path = out / f"{gauge}.onnx"
    if path.exists():
        raise InputError(f"{path} exists, and is never replaced: give --out another folder.")
    import torch

    from ...datasets.synthetic.strips import CounterStrips, TimerStrips
    from ...perception.training.job import Job
    from ...perception.training.readers import CounterReader, TimerReader, train_reader

    torch.manual_seed(seed)
    torch.set_num_threads(1)  # The networks are too small to share out.
    network, strips = (CounterReader(), CounterStrips) if gauge == "counter" else (TimerReader(), TimerStrips)
    job = Job(steps or READER_STEPS[gauge], seed, subcommand=f"reader {gauge}")
    with progress_bar("Training", job.steps) as report:
        for step, loss in train_reader(network, strips(seed), path, job):
            report(step, f"loss {loss:.2f}")
    messages.print(f"Wrote {path}. To play with it, put it in place of the one in {weights.DETECTOR.parent}")
