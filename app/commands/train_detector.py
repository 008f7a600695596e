"""`timbertap train detector`."""

from pathlib import Path
from typing import Annotated

import typer

from ...basics.errors import InputError
from ..terminal import messages, progress_bar


def detector(
    out: Annotated[Path, typer.Option(metavar="DIR", help="Folder for the weights.")],
    steps: Annotated[int, typer.Option(min=1, help="Batches of 32 pictures.")] = 18_000,
    seed: Annotated[int, typer.Option(min=0)] = 0,
) -> None:
    """Train the detector from scratch on scenes that timbertap draws."""
    from ...datasets.scenes import Scenes
    from ...perception.training import train_detector

    if (out / "detector.onnx").exists():
        raise InputError(f"{out} already holds a detector: choose another folder for --out.")
    with progress_bar("Training", steps) as report:
        train_detector(Scenes, out, steps, seed, lambda step, loss: report(step, f"loss {loss:.2f}"))
    messages.print(f"Wrote {out / 'detector.onnx'}. Play with it by --detector.")
