"""The live status line, and the closing table."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from rich import box
from rich.live import Live
from rich.table import Table
from rich.text import Text

from ...bot.pilot import Pilot
from ...bot.rounds import RoundResult
from ...perception.reading import Screen
from ..replay.moments import Moment
from ..terminal import messages, print_json, results

REFRESH_S = 0.25
ANNOUNCE_AFTER_S = 2.5
"""A wait longer than the usual one between two rows gets a line of its own."""


class Scoreboard:
    def __init__(self, pilot: Pilot) -> None:
        self._pilot = pilot
        self._live = Live(console=messages, auto_refresh=False, transient=True, redirect_stdout=False)
        self._work_ms: Counter[float] = Counter()
        self._refreshed_s, self._told_guess = float("-inf"), ""
        self._waiting, self._waiting_since_s, self._announced = "", 0.0, ""
        if messages.is_terminal:
            self._live.start()

    def __call__(self, moment: Moment) -> None:
        if moment.sight and moment.sight.changed and moment.screen is Screen.PLAY:
            self._work_ms[round(moment.work_s * 1000, 2)] += 1
        if tally := moment.ended:
            messages.print(f"Round {len(self._pilot.finished)}: {tally.score} chops, ended by {tally.end}.")
        if (rules := self._pilot.rules).has_guessed and rules.guess != self._told_guess:
            self._told_guess = rules.guess
            messages.print(
                f"This tree has opposite branches in adjacent rows. There, only row {rules.guess} is now taken to kill."
                " If that is wrong, give --deadly-rows."
            )
        if moment.time_s - self._refreshed_s >= REFRESH_S:
            self._refreshed_s = moment.time_s
            self._refresh(moment)

    def close(self) -> None:
        self._live.stop()

    def print_results(self, rounds: Sequence[RoundResult], as_json: bool) -> None:
        times, counts = list(self._work_ms), list(self._work_ms.values())
        median, p99 = np.quantile(times, (0.5, 0.99), weights=counts, method="inverted_cdf") if times else (None, None)
        if as_json:
            rows = [tally._replace(chops_per_s=round(tally.chops_per_s, 1))._asdict() for tally in rounds]
            print_json({"games": rows, "frame_to_action_ms": {"median": median, "p99": p99}})
            return
        table = Table(box=box.SIMPLE_HEAD)
        for heading in ("Round", "Score", "Chops/s", "End"):
            table.add_column(heading, justify="right")
        for number, tally in enumerate(rounds, 1):
            table.add_row(str(number), str(tally.score), f"{tally.chops_per_s:.1f}", tally.end)
        results.print(table if rounds else "No round was played.")
        if times:
            results.print(f"Frame to action: median {median:.1f} ms, 99th percentile {p99:.1f} ms.")

    def _refresh(self, moment: Moment) -> None:
        pilot = self._pilot
        waiting = pilot.waiting_for(moment.time_s)
        if waiting != self._waiting:
            self._waiting, self._waiting_since_s = waiting, moment.time_s
        if waiting != self._announced and (not waiting or moment.time_s - self._waiting_since_s > ANNOUNCE_AFTER_S):
            messages.print(f"Waiting for the game: {waiting}." if waiting else "The game is back.")
            self._announced = waiting
        if not self._live.is_started:
            return
        status = f"Waiting: {waiting}"
        if not waiting and pilot.round:
            delay = f"{moment.delay_s * 1000:.0f} ms" if moment.delay_s else "unknown"
            status = f"{pilot.round.score} chops, {pilot.round.chops_per_s:.1f} a second, delay {delay}"
        self._live.update(Text(f"Round {len(pilot.finished) + 1} | {status}"), refresh=True)
