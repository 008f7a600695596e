"""Each round as it ends: a line for the user and one in the history file. And the closing table of them all."""

import json
from collections.abc import Callable, Sequence
from datetime import datetime
from pathlib import Path

from rich import box
from rich.table import Table

from ...basics.ending import Ending
from ...basics.errors import InputError
from ...basics.folders import state_folder
from ...bot.rounds import RoundResult
from ..replay.moments import Moment
from ..terminal import messages, results

HISTORY_VERSION = 1
ROWS_SHOWN = 10


class Ledger:
    """Lines, history and table all come from `rounds`, so they agree."""

    def __init__(self, rounds: Callable[[], Sequence[RoundResult]], history: Path, game: str) -> None:
        self._rounds, self._history, self._game = rounds, history, game
        self._entered, self._can_write = 0, True

    def __call__(self, moment: Moment) -> None:
        if moment.ended:
            self._enter([each for each in self._rounds() if each.end is not Ending.STOPPED])

    def close(self) -> None:
        self._enter(self._rounds())

    def _enter(self, rounds: Sequence[RoundResult]) -> None:
        for result in rounds[self._entered :]:
            self._entered += 1
            if result.end is not Ending.STOPPED:
                messages.print(f"Round {self._entered}: {result.score} chops, ended by {result.end}.")
            if self._can_write:
                self._append(result)

    def _append(self, result: RoundResult) -> None:
        time = datetime.now().astimezone().isoformat(timespec="seconds")
        line = {"version": HISTORY_VERSION, "time": time, "game": self._game} | as_record(result)
        try:
            self._history.parent.mkdir(parents=True, exist_ok=True)
            with self._history.open("ab") as file:  # In one write, so that the lines of two runs do not mix.
                file.write(f"{json.dumps(line)}\n".encode())
        except OSError as error:
            self._can_write = False
            messages.print(f"Cannot add to {self._history} ({error.strerror}). The game goes on without a history.")


def history_file(named: Path | None) -> Path:
    if named and (named.suffix.lower() != ".jsonl" or named.is_dir()):  # A slip must not add lines to some other file.
        raise InputError(f"{named} is no place for a history: give --history a file whose name ends in .jsonl.")
    return named or state_folder() / "history.jsonl"


def as_record(result: RoundResult) -> dict[str, object]:
    return result._replace(chops_per_s=round(result.chops_per_s, 1))._asdict()


def totals(rounds: Sequence[RoundResult]) -> dict[str, float]:
    scores = [each.score for each in rounds]
    return {"best": max(scores, default=0), "mean": round(sum(scores) / max(1, len(scores)), 1), "total": sum(scores)}


def print_table(rounds: Sequence[RoundResult]) -> None:
    """The last few rounds, and the best."""
    if not rounds:
        results.print("No round was played.")
        return
    best = max(range(len(rounds)), key=lambda index: rounds[index].score)
    table = Table(box=box.SIMPLE_HEAD)
    for heading in ("Round", "Score", "Chops/s", "End"):
        table.add_column(heading, justify="right")
    for index in sorted({best, *range(len(rounds))[-ROWS_SHOWN:]}):
        score, end, chops_per_s = rounds[index]
        table.add_row(str(index + 1), str(score), f"{chops_per_s:.1f}", end)
    results.print(table)
    count = f"{len(rounds)} round" + "s" * (len(rounds) > 1)
    results.print("{}: best {best}, mean {mean}, total {total}.".format(count, **totals(rounds)))
