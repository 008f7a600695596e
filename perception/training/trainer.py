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
from torch.utils.data import DataLoader, IterableDataset

from ...basics.files import write_atomically
from ...basics.frame import Pixels
from ..boxes import Box
from .export import as_input
from .job import Job
from .muon import Muon
from .network import DetectionModel, load_weights, save_network

BATCH = 32
WARM_UP_STEPS = 100
FINE_TUNING_PACE = 0.25
FINE_TUNING_REACH = 0.6
"""The share of the way to the fine-tuned weights that is kept. The rest adds little, and costs other games most."""

CHECKPOINT_S = 20.0
CHECKPOINT = "checkpoint.safetensors"

Example = tuple[Pixels, list[Box]]
Batch = dict[str, torch.Tensor]


class _Batches(IterableDataset[Batch]):
    """Examples in the form that ultralytics' loss takes."""

    def __init__(self, examples: Callable[[int], Iterable[Example]], seed: int) -> None:
        self._examples, self._seed = examples, seed

    def __iter__(self) -> Iterator[Batch]:
        examples = iter(self._examples(self._seed))
        while True:
            pictures, labels = zip(*itertools.islice(examples, BATCH), strict=True)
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
    steps, seed, from_scratch = job.steps, job.seed, not job.fine_tunes
    torch.set_num_threads(max(1, (os.cpu_count() or 2) - 1))  # One core draws the pictures.
    device = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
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
    optimisers, top_pace = _optimisers(network), 1 if from_scratch else FINE_TUNING_PACE

    def save_checkpoint() -> None:
        tensors = {name: tensor.cpu().contiguous() for name, tensor in both.state_dict().items()}
        write_atomically(checkpoint, safetensors.torch.save(tensors, job.mark))

    batches = DataLoader(_Batches(examples, seed * steps + done), batch_size=None, num_workers=1, prefetch_factor=8)
    try:
        for step, batch in zip(range(done + 1, steps + 1), batches, strict=False):
            pace = top_pace * min(1, (step - done) / WARM_UP_STEPS) * min(1, 0.02 + 1.6 * (1 - step / steps))
            loss = _learn(network, optimisers, pace, {name: tensor.to(device) for name, tensor in batch.items()})
            averaged.update_parameters(network)
            if time.perf_counter() - saved_s > CHECKPOINT_S:
                save_checkpoint()
                saved_s = time.perf_counter()
            yield step, loss
    except KeyboardInterrupt:
        save_checkpoint()
        raise
    save_checkpoint()  # Should the export fail, the training is not lost.
    network.load_state_dict(averaged.module.state_dict())
    if not from_scratch:
        for name, tensor in start.items():
            network.state_dict()[name].lerp_(tensor, 1 - FINE_TUNING_REACH)
    save_network(network, out, job.history())
    checkpoint.unlink(missing_ok=True)


def _learn(network: DetectionModel, optimisers: list[torch.optim.Optimizer], pace: float, batch: Batch) -> float:
    loss = _loss(network, batch)
    network.zero_grad()
    loss.backward()
    torch.nn.utils.clip_grad_norm_(network.parameters(), 10)
    for optimiser in optimisers:
        optimiser.param_groups[0]["lr"] = optimiser.defaults["lr"] * pace
        optimiser.step()
    return loss.item()


def _optimisers(network: DetectionModel) -> list[torch.optim.Optimizer]:
    """Muon for the inner convolutions, where it needs far fewer pictures than Adam, and Adam for the rest."""
    inner, others = [], []
    for name, parameter in network.named_parameters():
        (inner if name.endswith(".conv.weight") and parameter.requires_grad else others).append(parameter)
    return [Muon(inner, lr=0.01, weight_decay=0.03), torch.optim.AdamW(others, lr=0.004, weight_decay=0)]


def fastest_precision(pixels: torch.Tensor) -> torch.autocast:
    """bfloat16 halves the time on a processor that has it, and multiplies it on one that has not."""
    # Older versions of torch have no public way to ask, and train in float32.
    capabilities = getattr(torch.cpu, "get_capabilities", dict)()
    return torch.autocast("cpu", enabled=pixels.is_cpu and bool(capabilities.get("avx512_bf16")))


def _loss(network: DetectionModel, batch: Batch) -> torch.Tensor:
    pixels = batch["pixels"]
    with fastest_precision(pixels):
        output: Any = network.predict(as_input(pixels))
    output.update(boxes=output["boxes"].float(), scores=output["scores"].float())
    return network.loss(batch, output)[0].sum() / BATCH
