"""What the report plots, in steps that widen as a run grows long."""

from typing import Any

from ....perception.reading import Screen
from ..account import Entry

FIRST_STEP_S, MOST_STEPS = 0.05, 1500
_COMBINED_BY = {"score": max, "timer": min, "delayMs": max, "workMs": max}
_SUMMED = "chops", "lost", "doubts", "differences"


class Series:
    def __init__(self) -> None:
        self._step_s = FIRST_STEP_S
        self._steps: dict[int, dict[str, float]] = {}

    def __call__(self, entry: Entry) -> None:
        while entry.time_s > MOST_STEPS * self._step_s:
            steps, self._steps, self._step_s = self._steps, {}, 2 * self._step_s
            for step, values in steps.items():
                self._add(step // 2, values)
        moment, step = entry.moment, int(entry.time_s / self._step_s)
        counts = entry.chops, sum(tap.is_lost for tap in entry.settled), bool(entry.doubt), bool(moment.trial)
        self._add(step, {name: count for name, count in zip(_SUMMED, counts, strict=True) if count})
        for tap in entry.settled:
            if tap.delay_s is not None:
                self._add(step, {"delayMs": round(tap.delay_s * 1000)})
        if moment.sight and moment.screen is Screen.PLAY:
            self._add(step, {"score": moment.chops})
            if (timer := moment.sight.reading.timer) is not None:
                self._add(step, {"timer": round(timer * 100)})
            if moment.work_s:
                self._add(step, {"workMs": round(moment.work_s * 1000, 1)})

    def _add(self, step: int, values: dict[str, float]) -> None:
        known = self._steps.setdefault(step, {})
        for name, value in values.items():
            known[name] = _COMBINED_BY.get(name, sum)((known[name], value)) if name in known else value

    def as_json(self) -> dict[str, Any]:
        return {
            "stepS": self._step_s,
            "steps": [self._steps.get(step, {}) for step in range(max(self._steps, default=-1) + 1)],
        }
