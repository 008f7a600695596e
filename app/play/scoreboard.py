"""The live status line, and the closing figures."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from rich.live import Live
from rich.text import Text

from ...bot.pilot import Pilot
from ...bot.rounds import RoundResult
from ...perception.reading import Screen
from ..replay.moments import Moment
from ..terminal import messages, print_json, results
from .idling import Idling
from .ledger import as_record, print_table, totals

REFRESH_S = 0.25


class Scoreboard:
    def __init__(self, pilot: Pilot, idling: Idling) -> None:
        self._pilot, self._idling = pilot, idling
        self._live = Live(console=messages, auto_refresh=False, transient=True, redirect_stdout=False)
        self._work_ms: Counter[float] = Counter()
        self._refreshed_s, self._told_guess = float("-inf"), ""
        if messages.is_terminal:
            self._live.start()

    def __call__(self, moment: Moment) -> None:
        if moment.sight and moment.sight.changed and moment.screen is Screen.PLAY:
            self._work_ms[round(moment.work_s * 1000, 2)] += 1
        if (rules := self._pilot.rules).has_guessed and rules.guess != self._told_guess:
            self._told_guess = rules.guess
            messages.print(
                f"This tree has opposite branches in adjacent rows. There, only row {rules.guess} is now taken to kill."
                " If that is wrong, give --deadly-rows."
            )
        if self._live.is_started and moment.time_s - self._refreshed_s >= REFRESH_S:
            self._refreshed_s = moment.time_s
            self._refresh(moment)

    def close(self) -> None:
        self._live.stop()

    def print_results(self, rounds: Sequence[RoundResult], as_json: bool) -> None:
        times, counts = list(self._work_ms), list(self._work_ms.values())
        median, p99 = np.quantile(times, (0.5, 0.99), weights=counts, method="inverted_cdf") if times else (None, None)
        if as_json:
            work = {"median": median, "p99": p99}
            print_json({"games": list(map(as_record, rounds)), **totals(rounds), "frame_to_action_ms": work})
            return
        print_table(rounds)
        if times:
            results.print(f"Frame to action: median {median:.1f} ms, 99th percentile {p99:.1f} ms.")

    def _refresh(self, moment: Moment) -> None:
        pilot = self._pilot
        waiting = self._idling.reason or pilot.waiting_for(moment.time_s)
        status = f"Waiting: {waiting}"
        if not waiting and pilot.round:
            delay = f"{moment.delay_s * 1000:.0f} ms" if moment.delay_s else "unknown"
            status = f"{pilot.round.score} chops, {pilot.round.chops_per_s:.1f} a second, delay {delay}"
        self._live.update(Text(f"Round {len(pilot.finished) + 1} | {status}"), refresh=True)
