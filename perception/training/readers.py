"""The two small networks that read the counter and the timer bar, and their training."""

import itertools
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from ..hud import BLANK, COUNTER_STRIP_HEIGHT, TIMER_STRIP_SIZE, Strip
from .export import as_input, write_onnx
from .job import Job
from .learning import Learner, fastest_precision

BATCH = 64
FORMAT = {"timbertap_reader": "1"}


class _Conv(nn.Module):
    def __init__(self, inputs: int, outputs: int, kernel: tuple[int, int], **options: tuple[int, int]) -> None:
        super().__init__()
        self.conv, self.norm = nn.Conv2d(inputs, outputs, kernel, bias=False, **options), nn.BatchNorm2d(outputs)  # pyright: ignore[reportArgumentType]

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        return self.norm(self.conv(features)).relu()


class Reader(nn.Module):
    """Folds a strip into one row of columns, then lets each column see further and further along it."""

    def __init__(self, height: int, strides: list[int], channels: int, dilations: list[int], classes: int) -> None:
        super().__init__()
        self.height, widths = height, [3, *(16 * (layer + 1) for layer in range(len(strides)))]
        self.folding = nn.Sequential(
            *(
                _Conv(*pair, (3, 3), stride=(2, stride), padding=(1, 1))
                for pair, stride in zip(itertools.pairwise(widths), strides, strict=True)
            ),
            _Conv(widths[-1], channels, (height >> len(strides), 1)),
        )
        self.along = nn.ModuleList(
            _Conv(channels, channels, (1, 3), padding=(0, each), dilation=(1, each)) for each in dilations
        )
        self.head = nn.Conv2d(channels, classes + 1, 1)

    def logits(self, pictures: torch.Tensor) -> torch.Tensor:
        """By picture, class and column. The last class stands apart: it says that the strip is illegible."""
        features = self.folding(as_input(pictures) - 0.5)
        for layer in self.along:
            features = features + layer(features)
        return self.head(features)[:, :, 0].float()

    def forward(self, picture: torch.Tensor) -> torch.Tensor:
        """For play: one picture's chances, by column and class."""
        logits = self.logits(picture[None])[0].T
        return torch.cat([logits[:, :-1].softmax(1), logits[:, -1:].sigmoid()], 1)

    def reading_loss(self, logits: torch.Tensor, truths: list[torch.Tensor]) -> torch.Tensor:
        raise NotImplementedError


class CounterReader(Reader):
    def __init__(self) -> None:
        super().__init__(COUNTER_STRIP_HEIGHT, [2, 1, 2], 96, [1, 1, 2], BLANK + 1)

    def reading_loss(self, logits: torch.Tensor, truths: list[torch.Tensor]) -> torch.Tensor:
        columns, lengths = logits.permute(2, 0, 1).log_softmax(2), torch.tensor([len(each) for each in truths])
        return functional.ctc_loss(columns, torch.cat(truths), torch.full_like(lengths, len(columns)), lengths, BLANK)


class TimerReader(Reader):
    def __init__(self) -> None:
        super().__init__(TIMER_STRIP_SIZE[1], [2, 1], 32, [1, 3, 9, 27, 9, 1], 3)

    def reading_loss(self, logits: torch.Tensor, truths: list[torch.Tensor]) -> torch.Tensor:
        # A column is a small share of a strip, so this would count for little beside the one verdict on legibility.
        return 8 * functional.cross_entropy(logits, torch.stack(truths).float())


def train_reader(reader: Reader, strips: Iterable[Strip], path: Path, job: Job) -> Iterator[tuple[int, float]]:
    """Yields each step's number and loss, then writes the reader to `path`."""
    learner, supply = Learner(reader.to(memory_format=torch.channels_last)), iter(strips)  # pyright: ignore[reportCallIssue]
    for step in range(1, job.steps + 1):
        pictures, truths = zip(*itertools.islice(supply, BATCH), strict=True)
        pixels, legible = torch.from_numpy(np.stack(pictures)), torch.tensor([each is not None for each in truths])
        with fastest_precision(pixels):
            logits = reader.logits(pixels)
        known = [torch.from_numpy(each) for each in truths if each is not None]
        loss = reader.reading_loss(logits[legible, :-1], known)
        loss = loss + functional.binary_cross_entropy_with_logits(logits[:, -1].amax(1), (~legible).float())
        learner.learn(loss, step, step / job.steps)
        yield step, loss.item()
    write_onnx(reader.eval(), (reader.height, 96), "columns", FORMAT | job.history(), path)
