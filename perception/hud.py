"""Reads the counter and the timer bar, each with a small network that looks along a strip of the frame."""

import itertools
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, cast

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from .. import weights
from ..basics.frame import Area, Frame, Pixels
from .boxes import Box
from .detector import open_network
from .lens import Lens
from .reading import Reading, Screen

COUNTER_STRIP_HEIGHT, COUNTER_HEIGHT = 32, 21
"""Pixels: the strip, and the counter's box in it. The strip reaches one such height beyond each end of the box."""

TIMER_STRIP_SIZE, TIMER_MARGINS = (128, 16), (0.1, 0.3)
"""The strip's pixels, and how far it reaches beyond the bar's box as shares of that box, across and down."""

BLANK = 10
"""The counter's network gives each column a chance of each digit and then of none, as CTC has it."""

OUTSIDE, FULL, EMPTY = range(3)
"""The timer's network gives each column a chance of each of these."""

LEAST_SCORE_CHANCE = 0.95
MOST_ILLEGIBLE = 0.5
"""Each network's last output is the chance that its strip is covered, cut off, or shows something else."""

MOST_TIMER_DOUBT = 0.03
"""The share of the bar that may be either full or empty."""

SAME_BOX = 0.7
"""The IoU above which a gauge reads alike from either box. A new digit takes a short counter below it."""

_second_core = ThreadPoolExecutor(1, "hud")


class Strip(NamedTuple):
    """An example to train on."""

    picture: Pixels
    truth: NDArray[Any] | None
    """The counter's digits, or each column's shares of OUTSIDE, FULL and EMPTY. None if it is illegible."""


class Gauge[T]:
    """The counter or the timer bar of one frame. Where its `usual` place is known, a thread starts on it at once."""

    def __init__(self, reader: Callable[[Frame, Box], T | None], frame: Frame, usual: Box | None = None) -> None:
        self._reader, self._frame, self._usual = reader, frame, usual
        self._early = _second_core.submit(reader, frame, usual) if usual else None

    def read(self, box: Box) -> T | None:
        if self._early and self._usual and box.iou(self._usual) > SAME_BOX:
            # On a busy machine the other thread may not have started, and to wait for it would take longer.
            value = self._reader(self._frame, self._usual) if self._early.cancel() else self._early.result()
            if value is not None or box == self._usual:
                return value
        return self._reader(self._frame, box)


class Hud:
    """Both gauges of one frame."""

    def __init__(self, frame: Frame, counter: Box | None = None, bar: Box | None = None) -> None:
        self._counter, self._timer = Gauge(read_score, frame, counter), Gauge(read_timer, frame, bar)

    def added_to(self, reading: Reading) -> Reading:
        """The reading with its score and timer filled in, as far as they can be read."""
        if reading.screen is Screen.OTHER or reading.tombstone:
            return reading
        counter, bar = reading.counter, reading.timer_bar if reading.player else None

        def is_in_view(box: Box, reach: float) -> bool:
            place = box._replace(left=box.left - reach, right=box.right + reach)
            return not any(cover.iou(place) for cover in reading.covers)

        # A cover beside the counter may hide a whole digit.
        score = self._counter.read(counter) if counter and is_in_view(counter, counter.height / 2) else None
        return replace(reading, score=score, timer=self._timer.read(bar) if bar and is_in_view(bar, 0) else None)


def read_score(frame: Frame, counter: Box) -> int | None:
    area = _around(counter, counter.height, counter.height * (COUNTER_STRIP_HEIGHT / COUNTER_HEIGHT - 1) / 2)
    width = 4 * round(area.width / area.height * COUNTER_STRIP_HEIGHT / 4)
    chances = _columns(weights.COUNTER_READER, Lens(area, (width, COUNTER_STRIP_HEIGHT)), frame)
    if chances is None:
        return None
    digits = [each for each, _ in itertools.groupby(chances.argmax(1).tolist()) if each != BLANK]
    if not digits or chance_of_spelling(digits, chances.tolist()) < LEAST_SCORE_CHANCE:
        return None
    return int("".join(map(str, digits)))


def chance_of_spelling(digits: list[int], columns: list[list[float]]) -> float:
    """CTC's forward algorithm: the total chance of every way in which the columns can spell the digits."""
    path = [BLANK, *(each for digit in digits for each in (digit, BLANK))]
    may_skip = [place > 1 and symbol != path[place - 2] for place, symbol in enumerate(path)]
    reached = [1.0] + [0.0] * (len(path) - 1)
    for column in columns:
        steps = zip(path, may_skip, reached, [0.0, *reached], [0.0, 0.0, *reached], strict=False)
        reached = [column[symbol] * (stay + step + skips * skip) for symbol, skips, stay, step, skip in steps]
    return reached[-1] + reached[-2]


def timer_strip(bar: Box) -> Area:
    return _around(bar, TIMER_MARGINS[0] * bar.width, TIMER_MARGINS[1] * bar.height)


def read_timer(frame: Frame, bar: Box) -> float | None:
    chances = _columns(weights.TIMER_READER, Lens(timer_strip(bar), TIMER_STRIP_SIZE), frame)
    if chances is None:
        return None
    sharpened = chances**3  # Or a slight doubt about many columns would add up.
    _, full, empty = (sharpened / sharpened.sum(1, keepdims=True)).sum(0).tolist()
    # One column, where the two parts meet, is rightly both.
    doubtful = np.minimum(chances[:, FULL], chances[:, EMPTY]).sum() - 0.5
    is_clear = full + empty > len(chances) / 2 and doubtful < MOST_TIMER_DOUBT * (full + empty)
    return round(full / (full + empty), 3) if is_clear else None


def _around(box: Box, across: float, down: float) -> Area:
    place = box.left - across, box.top - down, max(1, box.width + 2 * across), max(1, box.height + 2 * down)
    return Area(*map(round, place))


def _columns(reader: Path, lens: Lens, frame: Frame) -> NDArray[np.float32] | None:
    output = cast(NDArray[np.float32], _network(reader).run(None, {"picture": lens.view(frame)})[0])
    return output[:, :-1] if output[:, -1].max() < MOST_ILLEGIBLE else None


@cache
def _network(path: Path) -> onnxruntime.InferenceSession:
    return open_network(path, "reinstall timbertap")
