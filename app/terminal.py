"""Where words go: JSON Lines and results to standard output, progress and messages to standard error."""

import json
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console

LONG_WORK_S = 2.0

# No markup: a file's name must stay text.
messages = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
results = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)


def print_json(line: dict[str, object]) -> None:
    print(json.dumps(line), flush=True)


@contextmanager
def progress_bar(title: str, total: int | None) -> Iterator[Callable[[int, str], None]]:
    """Yields a function that takes how much is done, and a note. A log gets a line every tenth of long work."""
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeRemainingColumn(),
        TextColumn("{task.fields[note]}", markup=False),
    )
    tenths, started_s = 0, time.monotonic()
    with Progress(*columns, console=messages, redirect_stdout=False, disable=not messages.is_terminal) as bar:
        task = bar.add_task(title, total=total, note="")

        def report(done: int, note: str = "") -> None:
            nonlocal tenths
            bar.update(task, completed=done, note=note)
            is_long = time.monotonic() - started_s > LONG_WORK_S
            if bar.disable and is_long and total and total >= 100 and done * 10 // total > tenths:
                tenths = done * 10 // total
                messages.print(f"{title}: {done}/{total} {note}")

        yield report
