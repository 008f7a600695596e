"""Trains the detector on an endless supply of labelled pictures."""

import itertools
import os
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.torch
import torch
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn
from torch.utils.data import DataLoader, IterableDataset, get_worker_info

from ...basics.files import write_atomically
from ...basics.frame import Pixels
from ..boxes import Box
from .export import as_input
from .job import Job
from .learning import Learner, fastest_precision
from .network import DetectionModel, load_weights, save_network

FINE_TUNING_PACE = 0.25
FINE_TUNING_REACH = 0.6
"""The share of the way to the fine-tuned weights that is kept. The rest adds little, and costs other games most."""

CHECKPOINT_S = 20.0
CHECKPOINT = "checkpoint.safetensors"

type Example = tuple[Pixels, list[Box]]
type Batch = dict[str, torch.Tensor]


class _Batches(IterableDataset[Batch]):
    """Examples in the form that ultralytics' loss takes."""

    def __init__(self, examples: Callable[[int], Iterable[Example]], seed: int, size: int) -> None:
        self._examples, self._seed, self._size = examples, seed, size

    def __iter__(self) -> Iterator[Batch]:
        worker = get_worker_info()
        examples = iter(self._examples(self._seed + (worker.id << 32 if worker else 0)))
        while True:
            pictures, labels = zip(*itertools.islice(examples, self._size), strict=True)
            height, width = pictures[0].shape[:2]
            table = torch.tensor(
                [
                    (index, box.kind, box.x / width, box.y / height, box.width / width, box.height / height)
                    for index, boxes in enumerate(labels)
                    for box in boxes
                ]
            ).reshape(-1, 6)
            pixels = torch.from_numpy(np.stack(pictures))
            yield {"pixels": pixels, "batch_idx": table[:, 0], "cls": table[:, 1], "bboxes": table[:, 2:]}


def train_detector(
    network: DetectionModel,
    examples: Callable[[int], Iterable[Example]],
    out: Path,
    job: Job,
) -> Iterator[tuple[int, float]]:
    """Yields each step's number and loss, then writes the weights to `out`. Goes on from the job's checkpoint.

    `examples` gives the pictures for a seed.
    """
    steps = job.steps
    device = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
    # On a processor, one core draws pictures as fast as the others learn them. A GPU needs all but one to draw.
    spare_cores = max(1, (os.cpu_count() or 2) - 1)
    learning_cores, drawing_cores = (spare_cores, 1) if device.type == "cpu" else (1, spare_cores)
    torch.set_num_threads(learning_cores)
    network = network.to(device, memory_format=torch.channels_last)  # pyright: ignore[reportCallIssue]
    # Single checkpoints swing widely on what debris hides. Their running average does not.
    averaged = AveragedModel(
        network, multi_avg_fn=get_ema_multi_avg_fn(1 - 1 / min(500, 1 + steps / 8)), use_buffers=True
    )
    start = {name: tensor.clone() for name, tensor in network.state_dict().items() if tensor.is_floating_point()}
    both, checkpoint = torch.nn.ModuleDict({"live": network, "averaged": averaged}), out / CHECKPOINT
    if checkpoint.exists():
        job.check_made(checkpoint)
        load_weights(both, checkpoint)
    done, saved_s = int(averaged.n_averaged), time.perf_counter()
    learner = Learner(network, job.pace * (FINE_TUNING_PACE if job.fine_tunes else 1))

    def save_checkpoint() -> None:
        tensors = {name: tensor.cpu().contiguous() for name, tensor in both.state_dict().items()}
        write_atomically(checkpoint, safetensors.torch.save(tensors, job.mark))

    supply = _Batches(examples, job.seed * steps + done, job.batch)
    batches = DataLoader(supply, batch_size=None, num_workers=drawing_cores, prefetch_factor=8)
    try:
        for step, batch in zip(range(done + 1, steps + 1), batches, strict=False):
            loss = _loss(network, {name: tensor.to(device) for name, tensor in batch.items()})
            learner.learn(loss, step - done, step / steps)
            averaged.update_parameters(network)
            if time.perf_counter() - saved_s > CHECKPOINT_S:
                save_checkpoint()
                saved_s = time.perf_counter()
            yield step, loss.item()
    except KeyboardInterrupt:
        save_checkpoint()
        raise
    save_checkpoint()  # Should the export fail, the training is not lost.
    network.load_state_dict(averaged.module.state_dict())
    if job.fine_tunes:
        for name, tensor in start.items():
            network.state_dict()[name].lerp_(tensor, 1 - FINE_TUNING_REACH)
    save_network(network, out, job.history())
    checkpoint.unlink(missing_ok=True)


def _loss(network: DetectionModel, batch: Batch) -> torch.Tensor:
    pixels = batch["pixels"]
    with fastest_precision(pixels):
        output: Any = network.predict(as_input(pixels))
    output.update(boxes=output["boxes"].float(), scores=output["scores"].float())
    return network.loss(batch, output)[0].sum() / len(pixels)
